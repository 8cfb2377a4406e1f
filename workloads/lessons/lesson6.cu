// Each load waits for the one before it. The launch sets the block size and the shared memory:
// <<<blocks, threads, bytes>>>.
__global__ void follow(const int *links, int *out) {
    int thread = blockIdx.x * blockDim.x + threadIdx.x, next = 0;
    for (int i = 0; i < 20; i++) next = __ldcg(&links[next + thread / 32 % 4096 * 8]);
    out[thread] = next;
}

int main() {
    const int threads = 128 * 3072;
    int *links, *out;
    cudaMalloc(&links, 4096 * 8 * sizeof(int));
    cudaMalloc(&out, threads * sizeof(int));
    cudaMemset(links, 0, 4096 * 8 * sizeof(int));
    for (int block : {256, 32, 1024}) follow<<<threads / block, block>>>(links, out);
    follow<<<threads / 256, 256, 32 << 10>>>(links, out);
    return cudaDeviceSynchronize();
}
