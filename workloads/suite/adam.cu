// One step of the Adam optimiser, which streams four arrays in and three out.
// limit: DRAM
// grid: 96/SM
// block: 256
// args: random:96K/SM:f32 random:96K/SM:f32 random:96K/SM:f32 random:96K/SM:f32 f32:0.001
extern "C" __global__ void adam(float *weights, float *means, float *variances,
                                const float *__restrict__ gradients, float rate) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float gradient = gradients[i], weight = weights[i];
    float mean = 0.9f * means[i] + 0.1f * gradient;
    float variance = 0.999f * variances[i] + 0.001f * gradient * gradient;
    means[i] = mean;
    variances[i] = variance;
    weights[i] = weight - rate * mean * rsqrtf(variance + 1e-8f);
}
