#include "trace/value.h"
#include <string.h>

// Within these bounds no lane of an affine value overflows.
#define LARGEST_BASE (INT64_C(1) << 61)
#define LARGEST_STRIDE (INT64_C(1) << 55)

static inline bool make_affine(int64_t base, int64_t stride, Value *result) {
    if (stride && (base < -LARGEST_BASE || base > LARGEST_BASE || stride < -LARGEST_STRIDE ||
                   stride > LARGEST_STRIDE))
        return false;
    *result = (Value){.base = base, .stride = stride};
    return true;
}

static inline bool affine_sum(TermKind kind, Value a, Value b, Value *result) {
    int64_t base = 0;
    return !apply(kind, a.base, b.base, &base) &&
           make_affine(base, kind == TERM_ADD ? a.stride + b.stride : a.stride - b.stride, result);
}

static inline bool affine_scale(Value a, int64_t factor, Value *result) {
    int64_t base = 0;
    int64_t stride = 0;
    return !__builtin_mul_overflow(a.base, factor, &base) &&
           !__builtin_mul_overflow(a.stride, factor, &stride) && make_affine(base, stride, result);
}

// The quotient is affine if all active lanes share it, or if the divisor divides the stride.
static bool affine_divide(Value a, int64_t divisor, bool remainder, uint32_t mask, Value *result) {
    int64_t first = value_lane(&a, lowest_bit(mask));
    int64_t last = value_lane(&a, last_lane(mask));
    if (divisor <= 0 || first < 0 || last < 0) return false;
    int64_t quotient = 0;
    apply_division(TERM_DIVIDE, first, divisor, &quotient);
    int64_t floor = quotient * divisor;
    if (last >= floor && last - floor < divisor)
        return remainder ? make_affine(a.base - floor, a.stride, result)
                         : make_affine(quotient, 0, result);
    if (a.stride % divisor) return false;
    int64_t stride = a.stride / divisor;
    return remainder ? make_affine(first - floor, 0, result)
                     : make_affine(quotient - lowest_bit(mask) * stride, stride, result);
}

// Keeping the low bits is a remainder, and clearing them subtracts it.
static bool affine_and(Value a, int64_t bits, uint32_t mask, Value *result) {
    int64_t low = bits < 0 ? ~bits : bits;
    Value remainder;
    if (low == INT64_MAX || (low & (low + 1)) || !affine_divide(a, low + 1, true, mask, &remainder))
        return false;
    if (bits < 0) return affine_sum(TERM_SUBTRACT, a, remainder, result);
    *result = remainder;
    return true;
}

static int order_in_lane(Value a, Value b, int lane) {
    int64_t left = value_lane(&a, lane);
    int64_t right = value_lane(&b, lane);
    return (left > right) - (left < right);
}

// Two lines cross at most once, so what holds at both ends holds between them.
static bool affine_compare(TermKind kind, Value a, Value b, uint32_t mask, Value *result) {
    int first = order_in_lane(a, b, lowest_bit(mask));
    int last = order_in_lane(a, b, last_lane(mask));
    bool cross = first * last < 0;
    if (cross) return false;
    if (kind == TERM_MIN || kind == TERM_MAX) {
        *result = (first + last < 0) == (kind == TERM_MIN) ? a : b;
        return true;
    }
    int64_t at_first = 0;
    int64_t at_last = 0;
    apply(kind, first, 0, &at_first);
    apply(kind, last, 0, &at_last);
    return at_first == at_last && make_affine(at_first, 0, result);
}

// For operands without lanes, of which one has a stride. Declines where a lane might fault.
static inline bool apply_affine(TermKind kind, Value a, Value b, uint32_t mask, Value *result) {
    bool shifts = !b.stride && b.base >= 0 && b.base < 63;
    switch (kind) {
    case TERM_ADD: return affine_sum(TERM_ADD, a, b, result);
    case TERM_SUBTRACT: return affine_sum(TERM_SUBTRACT, a, b, result);
    case TERM_MULTIPLY:
        return b.stride ? !a.stride && affine_scale(b, a.base, result)
                        : affine_scale(a, b.base, result);
    case TERM_SHIFT_LEFT: return shifts && affine_scale(a, INT64_C(1) << b.base, result);
    case TERM_SHIFT_RIGHT:
        return shifts && affine_divide(a, INT64_C(1) << b.base, false, mask, result);
    case TERM_DIVIDE:
    case TERM_REMAINDER:
        return !b.stride && affine_divide(a, b.base, kind == TERM_REMAINDER, mask, result);
    case TERM_AND:
        return b.stride ? !a.stride && affine_and(b, a.base, mask, result)
                        : affine_and(a, b.base, mask, result);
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

static const int64_t *spread(const Value *value, Lanes room) {
    if (value->lanes) return value->lanes;
    int64_t next = value->base;
    for (int lane = 0; lane < WARP_SIZE; lane++, next += value->stride) room[lane] = next;
    return room;
}

// Returns whether any lane faults, active or not.
__attribute__((always_inline)) static inline bool apply_each(TermKind kind, const int64_t *a,
                                                             const int64_t *b, Lanes result) {
    unsigned faults = 0;
    for (int lane = 0; lane < WARP_SIZE; lane++)
        faults |= apply(kind, a[lane], b[lane], &result[lane]);
    return faults != 0;
}

// Each operator gets a loop of its own, with no dispatch inside it.
static bool apply_to_all(TermKind kind, const int64_t *a, const int64_t *b, Lanes result) {
    switch (kind) {
#define X(name)                                                                                    \
    case TERM_##name: return apply_each(TERM_##name, a, b, result);
        STRICT_OPERATORS(X)
#undef X
    default: return true;
    }
}

// The operands' lanes may be in `room`, which takes the result.
static bool apply_by_lane(Evaluator *evaluator, const Term *term, const Value operands[2],
                          uint32_t mask, Lanes room) {
    Lanes left;
    Lanes right;
    Lanes result = {0};
    const int64_t *a = spread(&operands[0], left);
    const int64_t *b = spread(&operands[1], right);
    evaluator->work += WARP_SIZE / 4;
    if (apply_to_all(term->kind, a, b, result))
        for (; mask; mask &= mask - 1) {
            int lane = lowest_bit(mask);
            Fault fault = apply(term->kind, a[lane], b[lane], &result[lane]);
            if (!fault) continue;
            evaluator->failure = (Failure){fault, lane, term->span};
            return false;
        }
    memcpy(room, result, sizeof result);
    return true;
}

static bool evaluate_operator(Evaluator *evaluator, const Term *term, uint32_t mask, Lanes *room,
                              Value *result);

// It may use the rows from `room` on, and leaves lanes only in the first.
static inline bool evaluate(Evaluator *evaluator, TermId id, uint32_t mask, Lanes *room,
                            Value *result) {
    const Term *term = &evaluator->terms[id];
    if (term->kind > TERM_VARIABLE) return evaluate_operator(evaluator, term, mask, room, result);
    *result = term->kind == TERM_CONSTANT ? (Value){.base = term->value}
                                          : evaluator->variables[term->value];
    return true;
}

// Each side sees only its own lanes, so the side not taken cannot fault.
static bool evaluate_choice(Evaluator *evaluator, const Term *term, uint32_t mask, Lanes *room,
                            Value *result) {
    Value sides[2];
    if (!evaluate(evaluator, term->operands[0], mask, room, &sides[0])) return false;
    uint32_t chosen = value_truth(&sides[0], mask);
    if (chosen == mask || !chosen)
        return evaluate(evaluator, term->operands[chosen ? 1 : 2], mask, room, result);
    if (!evaluate(evaluator, term->operands[1], chosen, room, &sides[0]) ||
        !evaluate(evaluator, term->operands[2], mask & ~chosen, room + 1, &sides[1]))
        return false;
    for (int lane = 0; lane < WARP_SIZE; lane++)
        (*room)[lane] = value_lane(&sides[chosen >> lane & 1 ? 0 : 1], lane);
    *result = (Value){.lanes = *room};
    return true;
}

static bool evaluate_operator(Evaluator *evaluator, const Term *term, uint32_t mask, Lanes *room,
                              Value *result) {
    evaluator->work++;
    if (term->kind == TERM_CHOOSE) return evaluate_choice(evaluator, term, mask, room, result);
    Value operands[2];
    if (!evaluate(evaluator, term->operands[0], mask, room, &operands[0]) ||
        !evaluate(evaluator, term->operands[1], mask, room + 1, &operands[1]))
        return false;
    Value a = operands[0];
    Value b = operands[1];
    if (!a.lanes && !b.lanes) {
        *result = (Value){0};
        if (a.stride || b.stride ? apply_affine(term->kind, a, b, mask, result)
                                 : !apply(term->kind, a.base, b.base, &result->base))
            return true;
    }
    *result = (Value){.lanes = *room};
    return apply_by_lane(evaluator, term, operands, mask, *room);
}

bool value_evaluate(Evaluator *evaluator, TermId id, uint32_t mask, Value *result) {
    return evaluate(evaluator, id, mask, evaluator->scratch, result);
}

void value_keep(Value *kept, const Value *value, Lanes room) {
    *kept = *value;
    if (value->lanes) kept->lanes = memcpy(room, value->lanes, sizeof(Lanes));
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
    if (!value->lanes && !stride->lanes && affine_sum(TERM_ADD, *value, *stride, value)) return;
    for (int lane = 0; lane < WARP_SIZE; lane++)
        apply(TERM_ADD, value_lane(value, lane), value_lane(stride, lane), &room[lane]);
    *value = (Value){.lanes = room};
}
