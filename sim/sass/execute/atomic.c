// What an atomic instruction leaves in memory.
#include "sass/execute/compute.h"
#include "sass/execute/machine.h"

#include <math.h>

static uint64_t real_result(const Op *op, uint64_t old, uint64_t operand) {
    double a = real_value(op->type, real_flushed(op, op->type, old));
    double b = real_value(op->type, real_flushed(op, op->type, operand));
    bool compares = op_has(op, FLAG_MIN) || op_has(op, FLAG_MAX);
    double result = compares ? real_extreme(a, b, op_has(op, FLAG_MIN)) : a + b;
    return real_flushed(op, op->type, real_bits(op->type, result, ROUND_NEAREST));
}

static uint64_t integer_result(const Op *op, uint64_t old, uint64_t operand) {
    if (op_has(op, FLAG_POPC)) return old + 1;
    if (op_has(op, FLAG_ARRIVE)) return mbarrier_arrive_in_memory(old);
    if (op_has(op, FLAG_INC)) return old >= operand ? 0 : old + 1;
    if (op_has(op, FLAG_DEC)) return old == 0 || old > operand ? operand : old - 1;
    if (op_has(op, FLAG_AND)) return old & operand;
    if (op_has(op, FLAG_OR)) return old | operand;
    if (op_has(op, FLAG_XOR)) return old ^ operand;
    if (!op_has(op, FLAG_MIN) && !op_has(op, FLAG_MAX)) return old + operand;
    bool less = type_is_signed(op->type)
                    ? type_extend(op->type, old) < type_extend(op->type, operand)
                    : old < operand;
    return less == op_has(op, FLAG_MIN) ? old : operand;
}

bool atomic_apply(const Op *op, void *memory, const void *operand, const void *swapped) {
    bool compares = op_has(op, FLAG_CAS) || op_has(op, FLAG_CAST);
    if (compares && memcmp(memory, operand, op->bytes) != 0) return false;
    if (compares || op_has(op, FLAG_EXCH)) {
        memcpy(memory, compares ? swapped : operand, op->bytes);
        return true;
    }
    size_t size = (size_t)type_bits(op->type) / 8;
    for (size_t at = 0; at < op->bytes; at += size) {
        uint64_t old = 0, given = 0;
        memcpy(&old, (char *)memory + at, size);
        memcpy(&given, (const char *)operand + at, size);
        uint64_t result = (type_is_float(op->type) ? real_result : integer_result)(op, old, given);
        memcpy((char *)memory + at, &result, size);
    }
    return true;
}
