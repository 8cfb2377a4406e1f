// Every type and layout of wgmma, on numbers whose sums are exact.
#include "../../../workloads/silicon/hopper/hopper.cuh"
#include "check.h"

#define DENSE ".sync.aligned.m64n32"
#define SPARSE ".sp.sync.aligned.m64n32"
PRODUCT(Transposed, 16, DENSE "k16.f32.f16.f16", SS, ", 1, 1, 1, 1");
PRODUCT(WideTransposed, 64, ".sync.aligned.m64n128k16.f32.bf16.bf16", RS, ", 1, 1, 1");
PRODUCT(NegatedA, 16, DENSE "k16.f32.f16.f16", SS, ", -1, 1, 1, 0");
PRODUCT(NegatedB, 16, DENSE "k16.f32.bf16.bf16", RS, ", 1, -1, 0");
PRODUCT(NegatedFragment, 16, DENSE "k16.f32.f16.f16", RS, ", -1, 1, 0");
PRODUCT(Sum16, 8, DENSE "k16.f16.f16.f16", SS, ", 1, 1, 0, 0");
PRODUCT(Tf32, 16, DENSE "k8.f32.tf32.tf32", SS, ", 1, 1");
PRODUCT(Tf32Fragment, 16, DENSE "k8.f32.tf32.tf32", RS, ", 1, 1");
PRODUCT(Fp8, 16, DENSE "k32.f32.e4m3.e5m2", SS, ", 1, 1");
PRODUCT(Fp8Fragment, 8, DENSE "k32.f16.e4m3.e4m3", RS, ", 1, 1");
PRODUCT(Int8, 16, DENSE "k32.s32.s8.u8", SS, "");
PRODUCT(Int8Fragment, 16, DENSE "k32.s32.u8.s8.satfinite", RS, "");
PRODUCT(Bits, 16, DENSE "k256.s32.b1.b1.and.popc", SS, "");
PRODUCT(Sparse, 16, SPARSE "k32.f32.f16.f16", SS ", %7, 1", ", 1, 1, 0, 0");
PRODUCT(SparseFragment, 16, SPARSE "k32.f32.f16.f16", RS ", %7, 0", ", 1, 1, 1");
PRODUCT(SparseInt8, 16, SPARSE "k64.s32.s8.s8", SS ", %7, 0", "");

enum { WORDS = 8192 };

template <typename Product>
__global__ void multiply(const uint32_t *in, uint32_t *out, int leading, int stride, int swizzle, int offset) {
    for (int i = threadIdx.x; i < WORDS; i += blockDim.x) ((uint32_t *)pool)[i] = in[i];
    fence_async();
    __syncthreads();
    const uint32_t *own = in + 4 * threadIdx.x, patterns[] = {0x4, 0x8, 0xc, 0x9, 0xd, 0xe};
    uint32_t d[Product::words], metadata = 0;
    for (int i = 0; i < 8; i++) metadata |= patterns[(threadIdx.x * 7 + i * i) % 6] << 4 * i;
    for (uint32_t &word : d) word = threadIdx.x;
    Factors f = {descriptor(pool + offset, leading, stride, swizzle), descriptor(pool + 16384 + offset, leading, stride, swizzle),
                 in[0] == 1, {own[0], own[1], own[2], own[3]}, metadata};
    begin_products();
    Product::run(d, f);
    f.adds = 1;
    Product::run(d, f);
    commit_products();
    wait_for_products<0>();
    for (int i = 0; i < Product::words; i++) out[threadIdx.x * Product::words + i] = d[i];
}

// Each element of `bits` bits is one of four values.
uint32_t *elements(int bits, std::vector<uint32_t> values) {
    std::vector<uint32_t> words(WORDS);
    for (uint32_t &word : words)
        for (int at = 0; at < 32; at += bits) word |= values[next_random() % 4] << at;
    return on_device(words);
}

template <typename Product> void check(const char *name, const uint32_t *in, bool sparse = false) {
    uint32_t *out = zeros_on_device<uint32_t>(256 * Product::words);
    const int layouts[][4] = {{128, 512, SWIZZLE_NONE, 16}, {4096, 1024, SWIZZLE_128, 0}, {4096, 1024, SWIZZLE_128, 64},
                              {2048, 512, SWIZZLE_64, 0}, {1024, 256, SWIZZLE_32, 256}};
    for (const int *layout : layouts) {
        if (sparse && layout[2] == SWIZZLE_32) continue;
        launch(multiply<Product>, {1, 256, 4 * WORDS}, in, out, layout[0], layout[1], layout[2], layout[3]);
        printf("%d+%d ", layout[2], layout[3]);
        show(name, out, 256 * Product::words);
    }
}

int main() {
    uint32_t *halves = elements(16, {0, 0x3c00, 0xc000, 0x3800}), *brains = elements(16, {0, 0x3f80, 0xc000, 0x3f00});
    uint32_t *floats = elements(32, {0, 0x3f800fff, 0xc0001800, 0x3f000000}), *bytes = elements(8, {0, 0x38, 0xc0, 0x3c});
#define CHECK_FORM(Form, ...) check<Form>(#Form, __VA_ARGS__)
    CHECK_FORM(Ss8, halves), CHECK_FORM(Ss64, halves), CHECK_FORM(Rs32, halves), CHECK_FORM(Transposed, halves);
    CHECK_FORM(WideTransposed, brains), CHECK_FORM(NegatedA, halves), CHECK_FORM(NegatedB, brains);
    CHECK_FORM(NegatedFragment, halves), CHECK_FORM(Sum16, halves), CHECK_FORM(Tf32, floats), CHECK_FORM(Tf32Fragment, floats);
    CHECK_FORM(Fp8, bytes), CHECK_FORM(Fp8Fragment, bytes), CHECK_FORM(Int8, bytes), CHECK_FORM(Int8Fragment, bytes);
    CHECK_FORM(Bits, bytes), CHECK_FORM(Sparse, halves, true), CHECK_FORM(SparseFragment, halves, true);
    CHECK_FORM(SparseInt8, bytes, true);
}
