// Without the pragma, the compiler would unroll the loop and start several loads at once.
__global__ void sum(const float *x, float *out) {
    float sum = 0;
#pragma unroll 1
    for (int i = 0; i < 100; i++) sum += x[i * blockDim.x + threadIdx.x];
    out[threadIdx.x] = sum;
}

int main() {
    float *x, *out;
    cudaMalloc(&x, 100 * 1024 * sizeof(float));
    cudaMalloc(&out, 1024 * sizeof(float));
    for (int warps : {1, 4, 12, 24}) sum<<<1, 32 * warps>>>(x, out);
    return cudaDeviceSynchronize();
}
