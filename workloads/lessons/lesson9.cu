__global__ void from_global(const float *x, float *out, int stride) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x;
    float sum = 0;
    for (int t = 0; t < 16; t++) sum += x[(t * gridDim.x * blockDim.x + thread) * stride];
    out[thread] = sum;
}

// `volatile` keeps the compiler from reading the word only once.
__global__ void from_shared(float *out, int stride) {
    __shared__ volatile float words[32 * 33];
    float sum = 0;
    for (int t = 0; t < 256; t++) sum += words[threadIdx.x % 32 * stride];
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

int main() {
    const int blocks = 768, threads = blocks * 256;
    float *x, *out;
    cudaMalloc(&x, threads * 16 * 8 * sizeof(float));
    cudaMalloc(&out, threads * sizeof(float));
    for (int stride : {1, 2, 8}) from_global<<<blocks, 256>>>(x, out, stride);
    for (int stride : {1, 2, 32, 33}) from_shared<<<blocks, 256>>>(out, stride);
    return cudaDeviceSynchronize();
}
