// Sixty-four fused layers of a small neural network, whose activations stay on the tensor cores.
// limit: tensor pipe
// grid: 24/SM
// block: 128
// args: random:384K/SM:f16 random:8K:f16 zeros:96K/SM i32:64
#include <cuda_fp16.h>

// D += A B for a tile of 16 by 8 by 16, as two instructions where only Turing's exists.
static __device__ void multiply(unsigned (&d)[2], const unsigned *a, uint2 b) {
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k16.row.col.f16.f16.f16.f16 {%0,%1},{%2,%3,%4,%5},{%6,%7},{%0,%1};"
        : "+r"(d[0]), "+r"(d[1])
        : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b.x), "r"(b.y));
#else
    for (int half = 0; half < 2; half++)
        asm("mma.sync.aligned.m16n8k8.row.col.f16.f16.f16.f16 {%0,%1},{%2,%3},{%4},{%0,%1};"
            : "+r"(d[0]), "+r"(d[1])
            : "r"(a[2 * half]), "r"(a[2 * half + 1]), "r"(half ? b.y : b.x));
#endif
}

static __device__ unsigned rectified(unsigned pair) {
    half2 value = reinterpret_cast<half2 &>(pair);
    value = __hmul2(value, __hgt2(value, half2{}));
    return reinterpret_cast<unsigned &>(value);
}

// A warp takes 32 samples through layers of 64 neurons that share their weights. Both are stored in
// the order of the fragments.
extern "C" __global__ void mlp(const unsigned *__restrict__ in, const uint2 *__restrict__ weights,
                               unsigned *out, int layers) {
    int thread = blockIdx.x * 128 + threadIdx.x, lane = threadIdx.x % 32;
    unsigned x[2][16];
    uint2 w[8][4];
    for (int i = 0; i < 32; i++) x[i / 16][i % 16] = in[(blockIdx.x * 32 + i) * 128 + threadIdx.x];
    for (int i = 0; i < 32; i++) w[i / 4][i % 4] = weights[i * 32 + lane];
#pragma unroll 1
    for (int layer = 0; layer < layers; layer++)
#pragma unroll
        for (int tile = 0; tile < 2; tile++) {
            unsigned sums[8][2] = {};
            for (int k = 0; k < 4; k++)
                for (int n = 0; n < 8; n++) multiply(sums[n], &x[tile][4 * k], w[n][k]);
            for (int i = 0; i < 16; i++) x[tile][i] = rectified(sums[i / 2][i % 2]);
        }
    for (int i = 0; i < 8; i++) {
        half2 sum = {};
        for (int j = 0; j < 4; j++) sum += reinterpret_cast<half2 &>(x[i / 4][i % 4 * 4 + j]);
        out[i * gridDim.x * 128 + thread] = reinterpret_cast<unsigned &>(sum);
    }
}
