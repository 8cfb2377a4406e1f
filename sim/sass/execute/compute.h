// What each arithmetic instruction computes. opcodes.c says which opcode uses which.
#pragma once
#include "sass/decode/op.h"

// Computes all 32 lanes, whichever are active.
typedef void Compute(const Op *op, const Inputs *restrict in, Outputs *restrict out);

#define DECLARE_COMPUTE(NAME, name, ...) Compute compute_##name;
COMPUTATIONS(DECLARE_COMPUTE)
#undef DECLARE_COMPUTE

// matrix.c
typedef double Row[MAX_TENSOR_DEPTH];
void matrix_transpose(uint32_t *lanes);
void matrix_read_fragment(const Op *op, const WarpValues *warp, Row *a); // A as it is stored
void matrix_spread_row(const Op *op, const WarpValues *warp, int row,
                       double *values); // a sparse one
uint64_t matrix_sum_bits(const Op *op, double sum);

// atomic.c. Each has the op's bytes. Returns false if a comparison kept it from storing.
bool atomic_apply(const Op *op, void *memory, const void *operand, const void *swapped);

// formats.c. To FP32, real_bits rounds in the host's mode.
double real_value(Type type, uint64_t bits);
void real_values(Type type, const uint32_t *restrict bits, double *restrict values); // of all lanes
uint64_t real_bits(Type type, double value, Rounding rounding);
double real_whole(double value, Rounding rounding);
double real_largest(Type type);                                // of a type narrower than FP32
uint64_t real_flushed(const Op *op, Type type, uint64_t bits); // by the op's .FTZ
double real_extreme(double a, double b, bool minimum);         // NaN loses, and -0 is below +0

LANE_HELPER uint64_t input_pair(const Inputs *in, int source, int lane) {
    return join_words(in->low[source][lane], in->high[source][lane]);
}

LANE_HELPER void output_pair(Outputs *out, int lane, uint64_t value) {
    out->words[0][lane] = (uint32_t)value;
    out->words[1][lane] = (uint32_t)(value >> 32);
}

// The lanes in which the op's comparison holds, from those with each outcome.
static inline uint32_t comparison_holds(const Op *op, uint32_t less, uint32_t equal,
                                        uint32_t greater) {
    return (op->comparison & IF_LESS ? less : 0) | (op->comparison & IF_EQUAL ? equal : 0) |
           (op->comparison & IF_GREATER ? greater : 0) |
           (op->comparison & IF_UNORDERED ? ~(less | equal | greater) : 0);
}

// A comparison's outcome, joined to the op's first condition by its .AND, .OR or .XOR.
static inline uint32_t with_condition(const Op *op, const Inputs *in, uint32_t holds) {
    if (op_has(op, FLAG_OR)) return holds | in->predicates[0];
    return op_has(op, FLAG_XOR) ? holds ^ in->predicates[0] : holds & in->predicates[0];
}
