// A softmax over short rows of half-precision scores, with a block of one warp for each row.
// limit: occupancy (blocks)
// grid: 64/SM
// block: 32
// args: random:64K/SM:f16 zeros:64K/SM i32:512
#include <cuda_fp16.h>

extern "C" __global__ void softmax(const half *scores, half *out, int length) {
    const half *row = scores + blockIdx.x * length;
    float most = -1e30f, sum = 0;
#pragma unroll 1
    for (int i = threadIdx.x; i < length; i += 32) most = fmaxf(most, row[i]);
    for (int distance = 16; distance; distance /= 2)
        most = fmaxf(most, __shfl_xor_sync(~0u, most, distance));
#pragma unroll 1
    for (int i = threadIdx.x; i < length; i += 32) sum += __expf(float(row[i]) - most);
    for (int distance = 16; distance; distance /= 2) sum += __shfl_xor_sync(~0u, sum, distance);
#pragma unroll 1
    for (int i = threadIdx.x; i < length; i += 32)
        out[blockIdx.x * length + i] = __fdividef(__expf(float(row[i]) - most), sum);
}
