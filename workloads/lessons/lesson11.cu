// `run` neighbouring threads take the same side.
__global__ void sides(float *out, int run) {
    float x = threadIdx.x;
    if (threadIdx.x / run % 2 == 0)
        for (int i = 0; i < 2000; i++) x = x * x + 1;
    else
        for (int i = 0; i < 2000; i++) x = x * x + 2;
    out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

int main() {
    float *out;
    cudaMalloc(&out, 384 * 512 * sizeof(float));
    for (int run : {32, 16, 1}) sides<<<384, 512>>>(out, run);
    return cudaDeviceSynchronize();
}
