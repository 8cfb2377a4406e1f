#include "transpose.h"

__global__ void transpose_kernel(const float *in, float *out, int side) {
    int x = blockIdx.x * 32 + threadIdx.x;
    for (int y = blockIdx.y * 32 + threadIdx.y; y < (blockIdx.y + 1) * 32; y += 8) out[x * side + y] = in[y * side + x];
}

void transpose(const float *in, float *out, int side) {
    transpose_kernel<<<dim3(side / 32, side / 32), dim3(32, 8)>>>(in, out, side);
}
