// The whole solution.
#include "transpose.h"

__global__ void transpose_kernel(const float *in, float *out, int side) {
    __shared__ float tile[32][33];
    int left = blockIdx.x * 32, top = blockIdx.y * 32, x = threadIdx.x;
    for (int y = threadIdx.y; y < 32; y += 8) tile[y][x] = in[(top + y) * side + left + x];
    __syncthreads();
    for (int y = threadIdx.y; y < 32; y += 8) out[(left + y) * side + top + x] = tile[x][y];
}

void transpose(const float *in, float *out, int side) {
    transpose_kernel<<<dim3(side / 32, side / 32), dim3(32, 8)>>>(in, out, side);
}
