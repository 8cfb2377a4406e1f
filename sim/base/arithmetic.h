// Arithmetic helpers shared by every layer.
#pragma once
#include <stdint.h>

static inline int64_t min64(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t max64(int64_t a, int64_t b) {
    return a > b ? a : b;
}

// For a >= 0 and b > 0.
static inline int64_t divide_up(int64_t a, int64_t b) {
    return (a + b - 1) / b;
}

static inline int64_t round_up(int64_t a, int64_t unit) {
    return divide_up(a, unit) * unit;
}

// 0 where there is no whole.
static inline double share_of(int64_t part, int64_t whole) {
    return whole > 0 ? (double)part / (double)whole : 0;
}

static inline int count_bits(uint64_t bits) {
    return __builtin_popcountll(bits);
}

// For bits != 0.
static inline int lowest_bit(uint64_t bits) {
    return __builtin_ctzll(bits);
}

// For bits != 0.
static inline int highest_bit(uint64_t bits) {
    return 63 - __builtin_clzll(bits);
}

// A fixed scramble, the same on every machine.
static inline uint64_t scramble(uint64_t x) {
    x = (x ^ x >> 31) * 0x9e3779b97f4a7c15U;
    x = (x ^ x >> 29) * 0xd6e8feb86659fd93U;
    return x ^ x >> 32;
}
