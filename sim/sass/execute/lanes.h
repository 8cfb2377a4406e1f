// A register of all 32 threads, and helpers that let the compiler vectorise loops over it.
#pragma once
#include "base/arithmetic.h"
#include "base/hints.h"
#include "model/instruction.h"

#include <string.h>

typedef uint32_t Lanes[WARP_SIZE];

#define ALL_LANES UINT32_MAX
// NOLINTBEGIN(bugprone-macro-parentheses): `lane` is being declared
#define FOR_LANES(lane) for (int lane = 0; (lane) < WARP_SIZE; (lane)++)
#define FOR_LANES_IN(lane, mask)                                                                   \
    for (uint32_t rest = (mask), lane = 0; rest && ((lane) = (uint32_t)lowest_bit(rest), true);    \
         rest &= rest - 1)
// NOLINTEND(bugprone-macro-parentheses)

// A table, because the baseline vector units cannot shift each element by its own amount.
LANE_HELPER uint32_t lane_bit(int lane) {
    static const Lanes bits = {1U << 0,  1U << 1,  1U << 2,  1U << 3,  1U << 4,  1U << 5,  1U << 6,
                               1U << 7,  1U << 8,  1U << 9,  1U << 10, 1U << 11, 1U << 12, 1U << 13,
                               1U << 14, 1U << 15, 1U << 16, 1U << 17, 1U << 18, 1U << 19, 1U << 20,
                               1U << 21, 1U << 22, 1U << 23, 1U << 24, 1U << 25, 1U << 26, 1U << 27,
                               1U << 28, 1U << 29, 1U << 30, 1U << 31};
    return bits[lane];
}

LANE_HELPER uint32_t lane_bit_if(int lane, bool condition) {
    return lane_bit(lane) & -(uint32_t)condition;
}

LANE_HELPER uint32_t lane_in(uint32_t mask, int lane) {
    return (mask & lane_bit(lane)) != 0;
}

LANE_HELPER uint32_t lane_choose(uint32_t mask, int lane, uint32_t if_in, uint32_t otherwise) {
    return otherwise ^ ((if_in ^ otherwise) & -lane_in(mask, lane));
}

LANE_HELPER void lanes_fill(uint32_t *lanes, uint32_t value) {
    FOR_LANES(lane) lanes[lane] = value;
}

// memcpy would move 16 bytes at a time, and a wider load of what narrower stores wrote must wait.
LANE_HELPER void lanes_copy(void *restrict to, const void *restrict from) {
    typedef uint32_t Eight __attribute__((vector_size(32), aligned(1), may_alias));
    Eight *wide = to;
    const Eight *given = from;
    wide[0] = given[0];
    wide[1] = given[1];
    wide[2] = given[2];
    wide[3] = given[3];
}

// Replaces the lanes of the mask.
LANE_HELPER void lanes_put(uint32_t *restrict to, const uint32_t *restrict from, uint32_t mask) {
    if (mask == ALL_LANES)
        lanes_copy(to, from);
    else
        FOR_LANES(i) to[i] = lane_choose(mask, i, from[i], to[i]);
}

LANE_HELPER uint64_t join_words(uint32_t low, uint32_t high) {
    return (uint64_t)high << 32 | low;
}

LANE_HELPER float as_float(uint32_t bits) {
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

LANE_HELPER uint32_t float_bits(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

LANE_HELPER double as_double(uint64_t bits) {
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

LANE_HELPER uint64_t double_bits(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}
