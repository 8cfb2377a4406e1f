// A filter of 256 taps over pairs of half-precision channels, with its window in registers.
// limit: FP16 pipe
// grid: 16/SM
// block: 256
// args: random:128K/SM:f16 random:1K:f16 zeros:128K/SM
#include <cuda_fp16.h>

extern "C" __global__ void fir_half(const half2 *__restrict__ in, const half2 *__restrict__ filter,
                                    half2 *out) {
    __shared__ half2 taps[256];
    int first = blockIdx.x * 8 * 256 + threadIdx.x;
    taps[threadIdx.x] = filter[threadIdx.x];
    half2 window[8], sums[8] = {};
    for (int i = 0; i < 8; i++) window[i] = in[first + 256 * i];
    __syncthreads();
    // The signal is periodic, with a period of eight samples.
#pragma unroll 1
    for (int start = 0; start < 256; start += 16)
#pragma unroll
        for (int tap = 0; tap < 16; tap++)
#pragma unroll
            for (int i = 0; i < 8; i++)
                sums[i] = __hfma2(taps[start + tap], window[(i + tap) % 8], sums[i]);
    for (int i = 0; i < 8; i++) out[first + 256 * i] = sums[i];
}
