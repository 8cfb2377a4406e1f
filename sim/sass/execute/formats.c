// Between the bits of each floating-point type and their value.
#include "sass/execute/compute.h"

#include <math.h>

// The types narrower than FP32. Those without an infinity use its exponent for numbers, and the
// narrowest have no NaN either.
typedef struct Format {
    int exponent_bits, fraction_bits;
    uint32_t largest; // the bits of the greatest number
    bool has_infinity;
} Format;

enum { TF32_SPARE_BITS = 13, E8_BIAS = 127, E8_NAN = 0xff };

static Format narrow_format(Type type) {
    switch (type) {
    case TYPE_E2M1: return (Format){2, 1, 0x7, false};
    case TYPE_E2M3: return (Format){2, 3, 0x1f, false};
    case TYPE_E3M2: return (Format){3, 2, 0x1f, false};
    case TYPE_E4M3: return (Format){4, 3, 0x7e, false};
    case TYPE_E5M2: return (Format){5, 2, 0x7b, true};
    case TYPE_BF16: return (Format){8, 7, 0x7f7f, true};
    case TYPE_TF32: return (Format){8, 10, 0x3fbff, true};
    default: return (Format){5, 10, 0x7bff, true};
    }
}

static uint32_t sign_bit(Format format) {
    return 1U << (format.exponent_bits + format.fraction_bits);
}

static int bias(Format format) {
    return (1 << (format.exponent_bits - 1)) - 1;
}

static double narrow_value(Format format, uint32_t bits) {
    uint32_t magnitude = bits & (sign_bit(format) - 1);
    // Placed in a float, the bits are off only by the difference of the two biases.
    double value = (double)as_float(magnitude << (23 - format.fraction_bits)) *
                   as_float((uint32_t)(254 - bias(format)) << 23);
    if (magnitude > format.largest)
        value = format.has_infinity && magnitude == format.largest + 1 ? INFINITY : NAN;
    return bits & sign_bit(format) ? -value : value;
}

double real_value(Type type, uint64_t bits) {
    switch (type) {
    case TYPE_F64: return as_double(bits);
    case TYPE_F32: return as_float((uint32_t)bits);
    case TYPE_TF32: return as_float((uint32_t)bits >> TF32_SPARE_BITS << TF32_SPARE_BITS);
    case TYPE_E8: return (uint8_t)bits == E8_NAN ? NAN : ldexp(1, (uint8_t)bits - E8_BIAS);
    default: return narrow_value(narrow_format(type), (uint32_t)bits);
    }
}

VECTORISED void real_values(Type type, const uint32_t *restrict bits, double *restrict values) {
    if (type == TYPE_F32) {
        FOR_LANES(i) values[i] = as_float(bits[i]);
        return;
    }
    uint32_t odd = type != TYPE_F16 && type != TYPE_BF16;
    Format format = narrow_format(type);
    float scale = as_float((uint32_t)(254 - bias(format)) << 23);
    FOR_LANES(i) {
        uint32_t magnitude = bits[i] & 0x7fff;
        odd |= magnitude > format.largest;
        values[i] =
            (double)as_float(bits[i] >> 15 << 31 | magnitude << (23 - format.fraction_bits)) *
            scale;
    }
    if (odd) FOR_LANES(i) values[i] = real_value(type, bits[i]);
}

// Compilers expand floor into a subtraction, whose zero has the wrong sign when rounding down.
double real_whole(double value, Rounding rounding) {
    switch (rounding) {
    case ROUND_DOWN: return copysign(floor(value), value);
    case ROUND_UP: return ceil(value);
    case ROUND_TO_ZERO: return trunc(value);
    default: return nearbyint(value);
    }
}

static uint32_t narrow_bits(Format format, double value, Rounding rounding) {
    uint32_t sign = signbit(value) ? sign_bit(format) : 0;
    if (isnan(value)) return sign_bit(format) - 1;
    if (isinf(value)) return sign | (format.largest + format.has_infinity);
    if (value == 0) return sign;
    int exponent = (int)max64(ilogb(value), 1 - bias(format));
    double units = fabs(real_whole(ldexp(value, format.fraction_bits - exponent), rounding));
    // The leading 1 of `units` adds the last 1 to the exponent's field.
    uint32_t magnitude =
        ((uint32_t)(exponent + bias(format) - 1) << format.fraction_bits) + (uint32_t)units;
    bool saturates = !format.has_infinity || rounding == ROUND_TO_ZERO ||
                     rounding == (sign ? ROUND_UP : ROUND_DOWN);
    return sign | (magnitude <= format.largest ? magnitude : format.largest + !saturates);
}

// A scale is a power of two, without a sign or a zero.
static uint32_t scale_bits(double value, Rounding rounding) {
    if (!isfinite(value)) return E8_NAN;
    int exponent = (int)max64(ilogb(value), -E8_BIAS);
    bool rises = rounding == ROUND_UP && fabs(value) > ldexp(1, exponent);
    return (uint32_t)min64(exponent + E8_BIAS + rises, E8_NAN);
}

// Whatever the host's rounding mode is.
static float rounded_single(double value, Rounding rounding) {
    float single = (float)value;
    bool falls = rounding == ROUND_DOWN || (rounding == ROUND_TO_ZERO && value > 0);
    bool rises = rounding == ROUND_UP || (rounding == ROUND_TO_ZERO && value < 0);
    if (falls && single > value) return nextafterf(single, -INFINITY);
    return rises && single < value ? nextafterf(single, INFINITY) : single;
}

uint64_t real_bits(Type type, double value, Rounding rounding) {
    switch (type) {
    case TYPE_F64: return isnan(value) ? UINT64_C(0xfff8) << 48 : double_bits(value);
    case TYPE_F32: return isnan(value) ? INT32_MAX : float_bits(rounded_single(value, rounding));
    case TYPE_TF32: return narrow_bits(narrow_format(type), value, rounding) << TF32_SPARE_BITS;
    case TYPE_E8: return scale_bits(value, rounding);
    default: return narrow_bits(narrow_format(type), value, rounding);
    }
}

double real_largest(Type type) {
    if (type == TYPE_E8) return ldexp(1, E8_BIAS);
    return narrow_value(narrow_format(type), narrow_format(type).largest);
}

uint64_t real_flushed(const Op *op, Type type, uint64_t bits) {
    if (!op_has(op, FLAG_FTZ)) return bits;
    uint64_t exponent = real_bits(type, INFINITY, ROUND_NEAREST);
    return bits & exponent || type == TYPE_F64 ? bits : bits & 1U << (type_bits(type) - 1);
}

double real_extreme(double a, double b, bool minimum) {
    if (isunordered(a, b)) return isnan(a) ? b : a;
    return (a == b ? signbit(a) != 0 : a < b) == minimum ? a : b;
}
