// Exact arithmetic modulo a prime, in which sums and products do not depend on their order.
#pragma once
#include <stdint.h>

#define FIELD_PRIME UINT32_C(0x7fffffff)

static inline __attribute__((always_inline)) uint32_t field_reduce(uint64_t value) {
    value = (value & FIELD_PRIME) + (value >> 31);
    uint32_t near = (uint32_t)(value & FIELD_PRIME) + (uint32_t)(value >> 31);
    return near >= FIELD_PRIME ? near - FIELD_PRIME : near;
}

static inline uint32_t field_negate(uint32_t value) {
    return field_reduce(FIELD_PRIME - field_reduce(value));
}

static inline uint32_t field_from_integer(int64_t value) {
    return value < 0 ? field_negate(field_reduce(-(uint64_t)value)) : field_reduce((uint64_t)value);
}

// A decimal such as 2.5e-1f, as the fraction that it is. So 0.5 times 2 is 1.
uint32_t field_from_decimal(const char *text, uint32_t length);
