// One load per thread is in flight, and each value gets `math` multiply-adds.
template <int math> __global__ void sum(const float *x, float *out, int count) {
    int first = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
#pragma unroll 1
    for (int i = first; i < count; i += gridDim.x * blockDim.x) {
        float value = x[i];
        for (int j = 0; j < math; j++) sum = 0.5f * sum + value;
    }
    out[first] = sum;
}

int main() {
    const int count = 24 << 20, sms = 128;
    float *x, *out;
    cudaMalloc(&x, count * sizeof(float));
    cudaMalloc(&out, sms * 48 * 32 * sizeof(float));
    for (int warps : {4, 8, 16, 48}) sum<1><<<sms * warps / 4, 128>>>(x, out, count);
    sum<32><<<sms * 12, 128>>>(x, out, count);
    return cudaDeviceSynchronize();
}
