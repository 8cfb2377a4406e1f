// The launch sets the number of warps: <<<1, 32 * warps>>>.
__global__ void chain(float *out) {
    float x = threadIdx.x;
#pragma unroll
    for (int i = 0; i < 1000; i++) x += 1;
    out[threadIdx.x] = x;
}

int main() {
    float *out;
    cudaMalloc(&out, 256 * sizeof(float));
    for (int warps : {1, 2, 4, 8}) chain<<<1, 32 * warps>>>(out);
    return cudaDeviceSynchronize();
}
