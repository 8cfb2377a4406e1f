// Normalises rows of 2,048 activations by their root mean square, as a transformer's layer does.
// limit: DRAM
// grid: 256/SM
// block: 256
// args: random:2M/SM:f32 random:8K:f32 zeros:2M/SM
extern "C" __global__ void rmsnorm(const float4 *__restrict__ in, const float4 *__restrict__ gains,
                                   float4 *out) {
    __shared__ float partial[8];
    int first = blockIdx.x * 512 + threadIdx.x;
    float4 x[2] = {in[first], in[first + 256]};
    float sum = 0;
    for (float4 v : x) sum += v.x * v.x + v.y * v.y + v.z * v.z + v.w * v.w;
    for (int distance = 16; distance; distance /= 2) sum += __shfl_xor_sync(~0u, sum, distance);
    if (threadIdx.x % 32 == 0) partial[threadIdx.x / 32] = sum;
    __syncthreads();
    sum = 0;
    for (float part : partial) sum += part;
    float scale = rsqrtf(sum / 2048 + 1e-6f);
    for (int i = 0; i < 2; i++) {
        float4 gain = gains[threadIdx.x + 256 * i];
        out[first + 256 * i] = {x[i].x * scale * gain.x, x[i].y * scale * gain.y,
                                x[i].z * scale * gain.z, x[i].w * scale * gain.w};
    }
}
