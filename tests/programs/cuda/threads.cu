// Has no race of its own, and uses all that the threads which execute blocks share.
#include <cstdio>

__global__ void count(int *bins, float *total, int *own) {
    __shared__ int seen;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (threadIdx.x == 0) seen = 0;
    __syncthreads();
    atomicAdd(&seen, 1);
    own[i] += i;
    atomicAdd(&bins[i % 7], 1);
    atomicAdd(total, 1.0f);
    if (i % 20000 == 0) printf("thread %d\n", i);
}

__global__ void scale(int *own) {
    own[blockIdx.x * blockDim.x + threadIdx.x] *= 3;
    if (blockIdx.x % 100 == 0 && threadIdx.x == 0) printf("block %d\n", blockIdx.x);
}

int main() {
    enum { BLOCKS = 512, THREADS = 128 };
    int *bins, *own;
    float *total, sum = 0;
    cudaMalloc(&bins, 7 * sizeof *bins);
    cudaMalloc(&own, BLOCKS * THREADS * sizeof *own);
    cudaMalloc(&total, sizeof *total);
    cudaMemset(total, 0, sizeof *total);
    count<<<BLOCKS, THREADS>>>(bins, total, own);
    scale<<<BLOCKS, THREADS>>>(own);
    cudaMemcpy(&sum, total, sizeof sum, cudaMemcpyDeviceToHost);
    return sum != BLOCKS * THREADS;
}
