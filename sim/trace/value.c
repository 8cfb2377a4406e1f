#include "trace/value.h"

#include "base/hints.h"
#include <string.h>

// Within these bounds no lane of an affine value overflows.
#define LARGEST_BASE (INT64_C(1) << 61)
#define LARGEST_STRIDE (INT64_C(1) << 55)

static inline bool make_affine(int64_t base, int64_t stride, Value *result) {
    if (stride && (base < -LARGEST_BASE || base > LARGEST_BASE || stride < -LARGEST_STRIDE ||
                   stride > LARGEST_STRIDE))
        return false;
    *result = (Value){base, stride, NULL};
    return true;
}

static inline bool affine_sum(TermKind kind, const Value *a, const Value *b, Value *result) {
    int64_t base = 0;
    return !apply(kind, a->base, b->base, &base) &&
           make_affine(base, kind == TERM_ADD ? a->stride + b->stride : a->stride - b->stride,
                       result);
}

static inline bool affine_scale(const Value *a, int64_t factor, Value *result) {
    int64_t base = 0;
    int64_t stride = 0;
    return !__builtin_mul_overflow(a->base, factor, &base) &&
           !__builtin_mul_overflow(a->stride, factor, &stride) && make_affine(base, stride, result);
}

// The quotient is affine if all active lanes share it, or if the divisor divides the stride.
static bool affine_divide(const Value *a, int64_t divisor, bool remainder, uint32_t mask,
                          Value *result) {
    int64_t first = value_lane(a, lowest_bit(mask));
    int64_t last = value_lane(a, highest_bit(mask));
    if (divisor <= 0 || first < 0 || last < 0) return false;
    int64_t quotient = 0;
    apply_division(TERM_DIVIDE, first, divisor, &quotient);
    int64_t floor = quotient * divisor;
    if (last >= floor && last - floor < divisor)
        return remainder ? make_affine(a->base - floor, a->stride, result)
                         : make_affine(quotient, 0, result);
    if (a->stride % divisor) return false;
    int64_t stride = a->stride / divisor;
    return remainder ? make_affine(first - floor, 0, result)
                     : make_affine(quotient - lowest_bit(mask) * stride, stride, result);
}

// Keeping the low bits is a remainder, and clearing them subtracts it.
static bool affine_and(const Value *a, int64_t bits, uint32_t mask, Value *result) {
    int64_t low = bits < 0 ? ~bits : bits;
    Value remainder;
    if (low == INT64_MAX || (low & (low + 1)) || !affine_divide(a, low + 1, true, mask, &remainder))
        return false;
    if (bits < 0) return affine_sum(TERM_SUBTRACT, a, &remainder, result);
    *result = remainder;
    return true;
}

static int order_in_lane(const Value *a, const Value *b, int lane) {
    int64_t left = value_lane(a, lane);
    int64_t right = value_lane(b, lane);
    return (left > right) - (left < right);
}

// Two lines cross at most once, so what holds at both ends holds between them.
static bool affine_compare(TermKind kind, const Value *a, const Value *b, uint32_t mask,
                           Value *result) {
    int first = order_in_lane(a, b, lowest_bit(mask));
    int last = order_in_lane(a, b, highest_bit(mask));
    if (first * last < 0) return false;
    if (kind == TERM_MIN || kind == TERM_MAX) {
        *result = (first + last < 0) == (kind == TERM_MIN) ? *a : *b;
        return true;
    }
    int64_t at_first = 0;
    int64_t at_last = 0;
    apply(kind, first, 0, &at_first);
    apply(kind, last, 0, &at_last);
    return at_first == at_last && make_affine(at_first, 0, result);
}

// For operands without lanes, of which one has a stride. Declines where a lane might fault.
static inline bool apply_affine(TermKind kind, const Value *a, const Value *b, uint32_t mask,
                                Value *result) {
    bool shifts = !b->stride && b->base >= 0 && b->base < 63;
    switch (kind) {
    case TERM_ADD: return affine_sum(TERM_ADD, a, b, result);
    case TERM_SUBTRACT: return affine_sum(TERM_SUBTRACT, a, b, result);
    case TERM_MULTIPLY:
        return b->stride ? !a->stride && affine_scale(b, a->base, result)
                         : affine_scale(a, b->base, result);
    case TERM_SHIFT_LEFT: return shifts && affine_scale(a, INT64_C(1) << b->base, result);
    case TERM_SHIFT_RIGHT:
        return shifts && affine_divide(a, INT64_C(1) << b->base, false, mask, result);
    case TERM_DIVIDE:
    case TERM_REMAINDER:
        return !b->stride && affine_divide(a, b->base, kind == TERM_REMAINDER, mask, result);
    case TERM_AND:
        return b->stride ? !a->stride && affine_and(b, a->base, mask, result)
                         : affine_and(a, b->base, mask, result);
    case TERM_LESS:
    case TERM_AT_MOST:
    case TERM_GREATER:
    case TERM_AT_LEAST:
    case TERM_EQUAL:
    case TERM_UNEQUAL:
    case TERM_MIN:
    case TERM_MAX: return affine_compare(kind, a, b, mask, result);
    default: return false;
    }
}

static const int64_t *spread(const Value *value, int64_t *restrict room) {
    if (value->lanes) return value->lanes;
    int64_t next = value->base;
    int64_t stride = value->stride;
#pragma GCC unroll 8
    for (int lane = 0; lane < WARP_SIZE; lane++, next += stride) room[lane] = next;
    return room;
}

// Returns whether any lane faults, active or not.
__attribute__((always_inline)) static inline bool
apply_each(TermKind kind, const int64_t *a, const int64_t *b, int64_t *restrict result) {
    unsigned faults = 0;
    for (int lane = 0; lane < WARP_SIZE; lane++)
        faults |= apply(kind, a[lane], b[lane], &result[lane]);
    return faults != 0;
}

// The commonest operator, in a form that compilers vectorize. A sum has overflowed if its sign is
// that of neither operand.
static bool add_each(const int64_t *a, const int64_t *b, int64_t *restrict result) {
    int64_t signs = 0;
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        int64_t sum = (int64_t)((uint64_t)a[lane] + (uint64_t)b[lane]);
        signs |= (sum ^ a[lane]) & (sum ^ b[lane]);
        result[lane] = sum;
    }
    return signs < 0;
}

// Each operator gets a loop of its own, with no dispatch inside it.
static bool apply_to_all(TermKind kind, const int64_t *a, const int64_t *b,
                         int64_t *restrict result) {
    if (kind == TERM_ADD) return add_each(a, b, result);
    switch (kind) {
#define X(name)                                                                                    \
    case TERM_##name: return apply_each(TERM_##name, a, b, result);
        STRICT_OPERATORS(X)
#undef X
    default: return true;
    }
}

// Where no lane is negative, dividing by a power of two is a shift and the remainder a mask.
static bool divide_by_shifting(TermKind kind, const int64_t *a, int64_t divisor,
                               int64_t *restrict result) {
    if ((kind != TERM_DIVIDE && kind != TERM_REMAINDER) || divisor <= 0 || divisor & (divisor - 1))
        return false;
    int shift = kind == TERM_DIVIDE ? lowest_bit((uint64_t)divisor) : 0;
    uint64_t kept = kind == TERM_DIVIDE ? UINT64_MAX : (uint64_t)divisor - 1;
    int64_t signs = 0;
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        signs |= a[lane];
        result[lane] = (int64_t)((uint64_t)a[lane] >> shift & kept);
    }
    return signs >= 0;
}

// Out of line, so that affine values do not pay for its stack frame.
static OUT_OF_LINE bool apply_by_lane(Evaluator *evaluator, const Term *term, const Value *left,
                                      const Value *right, uint32_t mask, Lanes *room) {
    evaluator->work += WARP_SIZE / 4;
    const int64_t *a = spread(left, room[1]);
    if (value_is_uniform(right) && divide_by_shifting(term->kind, a, right->base, room[0]))
        return true;
    const int64_t *b = spread(right, room[2]);
    if (!apply_to_all(term->kind, a, b, room[0])) return true;
    for (; mask; mask &= mask - 1) {
        int lane = lowest_bit(mask);
        Fault fault = apply(term->kind, a[lane], b[lane], &room[0][lane]);
        if (!fault) continue;
        evaluator->failure = (Failure){fault, lane, term->span};
        return false;
    }
    return true;
}

static OUT_OF_LINE bool evaluate_operator(Evaluator *evaluator, const Term *term, uint32_t mask,
                                          Lanes *room, Value *result);

// Returns a variable, or `spare` filled in, or NULL after a fault. It may use the rows from `room`
// on, and leaves lanes only in the first.
static inline const Value *evaluate(Evaluator *evaluator, TermId id, uint32_t mask, Lanes *room,
                                    Value *spare) {
    const Term *term = &evaluator->terms[id];
    if (term->kind == TERM_VARIABLE) return &evaluator->variables[term->value];
    if (term->kind != TERM_CONSTANT)
        return evaluate_operator(evaluator, term, mask, room, spare) ? spare : NULL;
    *spare = (Value){.base = term->value};
    return spare;
}

// Each side sees only its own lanes, so the side not taken cannot fault.
static OUT_OF_LINE bool evaluate_choice(Evaluator *evaluator, const Term *term, uint32_t mask,
                                        Lanes *room, Value *result) {
    Value spares[2];
    const Value *condition = evaluate(evaluator, term->operands[0], mask, room, &spares[0]);
    if (!condition) return false;
    uint32_t chosen = value_truth(condition, mask);
    if (chosen == mask || !chosen) {
        const Value *side = evaluate(evaluator, term->operands[chosen ? 1 : 2], mask, room, spares);
        if (side) *result = *side;
        return side != NULL;
    }
    const Value *yes = evaluate(evaluator, term->operands[1], chosen, room + 1, &spares[0]);
    if (!yes) return false;
    const Value *no = evaluate(evaluator, term->operands[2], mask & ~chosen, room + 2, &spares[1]);
    if (!no) return false;
    for (int lane = 0; lane < WARP_SIZE; lane++)
        room[0][lane] = value_lane(chosen >> lane & 1 ? yes : no, lane);
    *result = (Value){.lanes = room[0]};
    return true;
}

static bool evaluate_operator(Evaluator *evaluator, const Term *term, uint32_t mask, Lanes *room,
                              Value *result) {
    evaluator->work++;
    if (term->kind == TERM_CHOOSE) return evaluate_choice(evaluator, term, mask, room, result);
    Value spares[2];
    const Value *a = evaluate(evaluator, term->operands[0], mask, room + 1, &spares[0]);
    if (!a) return false;
    const Value *b = evaluate(evaluator, term->operands[1], mask, room + 2, &spares[1]);
    if (!b) return false;
    if (!a->lanes && !b->lanes) {
        int64_t uniform = 0;
        if (a->stride || b->stride) {
            if (apply_affine(term->kind, a, b, mask, result)) return true;
        } else if (!apply(term->kind, a->base, b->base, &uniform)) {
            return make_affine(uniform, 0, result);
        }
    }
    *result = (Value){.lanes = room[0]};
    return apply_by_lane(evaluator, term, a, b, mask, room);
}

const Value *value_evaluate(Evaluator *evaluator, TermId id, uint32_t mask) {
    return evaluate(evaluator, id, mask, evaluator->scratch, &evaluator->result);
}

void value_keep(Value *kept, const Value *value, Lanes room) {
    *kept = (Value){value->base, value->stride, value->lanes ? room : NULL};
    if (value->lanes) memcpy(room, value->lanes, sizeof(Lanes));
}

Value value_from_lanes(const Lanes lanes, uint32_t mask) {
    Value line = {.base = lanes[0], .stride = mask & 2 ? lanes[1] - lanes[0] : 0};
    for (; mask; mask &= mask - 1)
        if (lanes[lowest_bit(mask)] != value_lane(&line, lowest_bit(mask)))
            return (Value){.lanes = lanes};
    return line;
}

uint32_t value_truth(const Value *value, uint32_t mask) {
    if (value_is_uniform(value)) return value->base ? mask : 0;
    uint32_t truth = 0;
    for (int lane = 0; lane < WARP_SIZE; lane++)
        truth |= (uint32_t)(value_lane(value, lane) != 0) << lane;
    return truth & mask;
}

void value_advance(Value *value, const Value *stride, Lanes room) {
    if (!value->lanes && !stride->lanes && affine_sum(TERM_ADD, value, stride, value)) return;
    for (int lane = 0; lane < WARP_SIZE; lane++)
        apply(TERM_ADD, value_lane(value, lane), value_lane(stride, lane), &room[lane]);
    *value = (Value){.lanes = room};
}
