// Each thread shows the value of each formula as the offset of a store.
#include "variables.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>

#define SAME(formula) shown[(uint32_t)(formula)] = 0;
#define PAIR(device, host) SAME(device)
#define HALVES(low, high) __floats2half2_rn(low, high)

static __device__ uint32_t bit_field(uint32_t word, uint32_t start, uint32_t length) {
    asm("bfe.u32 %0, %0, %1, %2;" : "+r"(word) : "r"(start), "r"(length));
    return word;
}

static __device__ uint32_t pack_bytes(int high, int low, uint32_t rest) {
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %0;" : "+r"(rest) : "r"(high), "r"(low));
    return rest;
}

__global__ void integers(volatile char *shown, const Variables *variables) {
    DECLARE_VARIABLES(variables[threadIdx.x]);
#define INTEGERS
#include "formulas.def"
}

__global__ void reals(volatile char *shown, const Variables *variables) {
    DECLARE_VARIABLES(variables[threadIdx.x]);
#define REALS
#include "formulas.def"
}

__global__ void functions(volatile char *shown, const Variables *variables) {
    DECLARE_VARIABLES(variables[threadIdx.x]);
#define FUNCTIONS
#include "formulas.def"
}
