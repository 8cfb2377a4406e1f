// The variables and notation of formulas.def, for both the device and the host.
#pragma once
#include <stdint.h>
#include <string.h>

#ifdef __CUDACC__
#define SHARED_FUNCTION static __device__
#else
#define SHARED_FUNCTION static inline
#endif

typedef struct Variables {
    uint32_t a, b, c;
    float x, y, z;
    double d, e;
} Variables;

#define DECLARE_VARIABLES(from)                                                                    \
    uint32_t a = (from).a, b = (from).b, c = (from).c;                                             \
    int32_t i = (int32_t)a, j = (int32_t)b;                                                        \
    uint64_t p = (uint64_t)a << 32 | b, q = (uint64_t)c << 32 | a;                                 \
    float x = (from).x, y = (from).y, z = (from).z;                                                \
    double d = (from).d, e = (from).e;                                                             \
    (void)i, (void)j, (void)p, (void)q, (void)x, (void)y, (void)z, (void)d, (void)e

// Each gives one word, which is the same for every NaN.
#define FOLD(wide) fold((uint64_t)(wide))
#define FLOAT(value) float_word(value)
#define DOUBLE(value) double_word(value)

SHARED_FUNCTION uint32_t fold(uint64_t wide) {
    return (uint32_t)wide + 3 * (uint32_t)(wide >> 32);
}

SHARED_FUNCTION uint32_t float_word(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return value != value ? 1 : bits;
}

SHARED_FUNCTION uint32_t double_word(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return value != value ? 1 : fold(bits);
}
