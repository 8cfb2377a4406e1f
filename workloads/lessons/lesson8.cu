// __maxnreg__ limits a kernel's registers. Under the lower limit the weights do not fit.
template <int limit> __global__ void __maxnreg__(limit) weigh(const float *x, float *out) {
    int thread = blockIdx.x * 512 + threadIdx.x;
    float weights[40], sum = 0;
    for (int j = 0; j < 40; j++) weights[j] = x[j * 1024 + thread];
#pragma unroll 1
    for (int i = 1; i <= 8; i++)
        for (int j = 0; j < 40; j++) sum += weights[j] * x[(i * 40 + j) * 1024 + thread];
    out[thread] = sum;
}

int main() {
    float *x, *out;
    cudaMalloc(&x, 9 * 40 * 1024 * sizeof(float));
    cudaMalloc(&out, 1024 * sizeof(float));
    weigh<64><<<2, 512>>>(x, out);
    weigh<32><<<2, 512>>>(x, out);
    return cudaDeviceSynchronize();
}
