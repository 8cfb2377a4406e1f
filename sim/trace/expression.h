// Expression trees, and what each operator means for one thread.
#pragma once
#include "base/alloc.h"
#include "base/arithmetic.h"
#include "base/error.h"

// The operators that always evaluate both operands. -a is 0 - a, !a is a == 0 and ~a is a ^ -1;
// log2 and hash ignore their second operand.
// clang-format off
#define STRICT_OPERATORS(X)                                                                        \
    X(ADD) X(SUBTRACT) X(MULTIPLY) X(DIVIDE) X(REMAINDER) X(SHIFT_LEFT) X(SHIFT_RIGHT)             \
    X(AND) X(OR) X(XOR) X(LESS) X(AT_MOST) X(GREATER) X(AT_LEAST) X(EQUAL) X(UNEQUAL)              \
    X(MIN) X(MAX) X(CDIV) X(LOG2) X(HASH)
// clang-format on

typedef enum TermKind {
    TERM_CONSTANT,
    TERM_VARIABLE, // in a program: `value` is its number
    TERM_BUILTIN,  // as parsed: `value` is a Builtin
    TERM_NAME,     // as parsed: `value` is the statement that declares it
    TERM_CHOOSE,   // a ? b : c, and so && and ||
#define X(name) TERM_##name,
    STRICT_OPERATORS(X)
#undef X
} TermKind;

// An index into a list of terms; 0 is none.
typedef uint32_t TermId;

typedef struct Term {
    TermKind kind;
    TermId operands[3];
    int64_t value;
    Span span;
} Term;

typedef LIST(Term) TermList;

typedef enum Fault { FAULT_NONE, FAULT_OVERFLOW, FAULT_ZERO, FAULT_SHIFT, FAULT_LOG } Fault;

static inline const char *fault_text(Fault fault) {
    switch (fault) {
    case FAULT_ZERO: return "division by zero";
    case FAULT_SHIFT: return "a shift count outside 0 to 63";
    case FAULT_LOG: return "log2 of a number below 1";
    default: return "the result overflows 64 bits";
    }
}

static inline Fault apply_division(TermKind kind, int64_t a, int64_t b, int64_t *result) {
    if (b == 0) return FAULT_ZERO;
    if (b == -1 && a == INT64_MIN) return kind == TERM_REMAINDER ? FAULT_NONE : FAULT_OVERFLOW;
    // On many processors a narrow division is several times faster.
    bool narrow = (uint64_t)(a | b) <= UINT32_MAX;
    int64_t quotient = narrow ? (int64_t)((uint32_t)a / (uint32_t)b) : a / b;
    int64_t remainder = a - quotient * b;
    if (kind == TERM_CDIV) quotient += remainder != 0 && (remainder > 0) == (b > 0);
    *result = kind == TERM_REMAINDER ? remainder : quotient;
    return FAULT_NONE;
}

static inline Fault apply_shift(TermKind kind, int64_t a, int64_t b, int64_t *result) {
    if (b < 0 || b > 63) return FAULT_SHIFT;
    *result = kind == TERM_SHIFT_RIGHT ? a >> b : (int64_t)((uint64_t)a << b);
    return kind == TERM_SHIFT_LEFT && *result >> b != a ? FAULT_OVERFLOW : FAULT_NONE;
}

// Applies a strict operator. It never traps, so it is safe on the values of inactive lanes.
// Inlined, so that a caller's constant `kind` leaves a single case.
__attribute__((always_inline)) static inline Fault apply(TermKind kind, int64_t a, int64_t b,
                                                         int64_t *result) {
    *result = 0;
    switch (kind) {
    case TERM_ADD: return __builtin_add_overflow(a, b, result) ? FAULT_OVERFLOW : FAULT_NONE;
    case TERM_SUBTRACT: return __builtin_sub_overflow(a, b, result) ? FAULT_OVERFLOW : FAULT_NONE;
    case TERM_MULTIPLY: return __builtin_mul_overflow(a, b, result) ? FAULT_OVERFLOW : FAULT_NONE;
    case TERM_DIVIDE:
    case TERM_REMAINDER:
    case TERM_CDIV: return apply_division(kind, a, b, result);
    case TERM_SHIFT_LEFT:
    case TERM_SHIFT_RIGHT: return apply_shift(kind, a, b, result);
    case TERM_AND: *result = a & b; break;
    case TERM_OR: *result = a | b; break;
    case TERM_XOR: *result = a ^ b; break;
    case TERM_LESS: *result = a < b; break;
    case TERM_AT_MOST: *result = a <= b; break;
    case TERM_GREATER: *result = a > b; break;
    case TERM_AT_LEAST: *result = a >= b; break;
    case TERM_EQUAL: *result = a == b; break;
    case TERM_UNEQUAL: *result = a != b; break;
    case TERM_MIN: *result = min64(a, b); break;
    case TERM_MAX: *result = max64(a, b); break;
    case TERM_LOG2:
        if (a < 1) return FAULT_LOG;
        *result = highest_bit((uint64_t)a);
        break;
    case TERM_HASH: *result = (int64_t)(scramble((uint64_t)a + 1) >> 33); break;
    default: break;
    }
    return FAULT_NONE;
}

// The trips of `for i in from..to step step`, for step > 0. There may be more than INT64_MAX.
static inline uint64_t count_trips(int64_t from, int64_t to, int64_t step) {
    if (from >= to) return 0;
    uint64_t distance = (uint64_t)to - (uint64_t)from;
    return step == 1 ? distance : (distance - 1) / (uint64_t)step + 1;
}

// Those that differ between threads come first, and are the first variables of every warp.
typedef enum Builtin {
    BUILTIN_TID,
    BUILTIN_LANE,
    BUILTIN_WARP,
    BUILTIN_BID,
    BUILTIN_GID,
    BUILTIN_THREAD_INDEX, // each of these four is followed by its .y and .z
    BUILTIN_BLOCK_INDEX = BUILTIN_THREAD_INDEX + 3,
    BUILTIN_BLOCK_SIZE = BUILTIN_BLOCK_INDEX + 3,
    BUILTIN_GRID_SIZE = BUILTIN_BLOCK_SIZE + 3,
    BUILTIN_SMS = BUILTIN_GRID_SIZE + 3,
    BUILTIN_COUNT,
    BUILTIN_VARIABLE_COUNT = BUILTIN_BLOCK_SIZE,
} Builtin;
