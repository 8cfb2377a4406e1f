// Only the number of blocks changes from launch to launch.
__global__ void chain(float *out) {
    float x = threadIdx.x;
#pragma unroll 256
    for (int i = 0; i < 4096; i++) x += 1;
    out[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

int main() {
    float *out;
    cudaMalloc(&out, 256 * 1024 * sizeof(float));
    for (int blocks : {64, 128, 129, 256}) chain<<<blocks, 1024>>>(out);
    return cudaDeviceSynchronize();
}
