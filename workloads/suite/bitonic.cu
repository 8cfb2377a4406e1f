// Sorts runs of 512 keys in shared memory with a bitonic network.
// limit: shared memory
// grid: 16/SM
// block: 256
// args: random:32K/SM:u32
extern "C" __global__ void bitonic(unsigned *keys) {
    __shared__ unsigned run[512];
    unsigned thread = threadIdx.x, first = blockIdx.x * 512 + thread;
    run[thread] = keys[first];
    run[thread + 256] = keys[first + 256];
#pragma unroll 1
    for (unsigned size = 2; size <= 512; size *= 2) {
        for (unsigned stride = size / 2; stride; stride /= 2) {
            __syncthreads();
            unsigned low = 2 * thread - (thread & (stride - 1)), high = low + stride;
            unsigned a = run[low], b = run[high];
            run[low & size ? high : low] = min(a, b);
            run[low & size ? low : high] = max(a, b);
        }
    }
    __syncthreads();
    keys[first] = run[thread];
    keys[first + 256] = run[thread + 256];
}
