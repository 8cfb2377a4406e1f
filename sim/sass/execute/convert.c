// Conversions between types. The caller has set the host's rounding mode to the op's.
#include "sass/execute/compute.h"

#include <math.h>

// Saturates. NaN gives 0 from the narrow types and the top bit from or to the 64-bit ones.
static uint64_t integer_bits(const Op *op, double value) {
    int bits = type_bits(op->type), magnitude_bits = bits - type_is_signed(op->type);
    if (isnan(value))
        return bits == 64 || op->source_type == TYPE_F64 ? UINT64_C(1) << (bits - 1) : 0;
    uint64_t highest = UINT64_MAX >> (64 - magnitude_bits);
    double limit = 2 * (double)(UINT64_C(1) << (magnitude_bits - 1));
    value = real_whole(value, op->rounding);
    if (value >= limit) return highest;
    if (value >= 0) return (uint64_t)value;
    if (!type_is_signed(op->type)) return 0;
    return value <= -limit ? ~highest : (uint64_t)(int64_t)value;
}

static uint64_t from_integer(const Op *op, uint64_t bits) {
    int64_t value = type_extend(op->source_type, bits);
    if (!value) return 0; // clang converts unsigned words by subtracting, which can round to -0
    bool huge = op->source_type == TYPE_U64 && value < 0;
    if (!type_is_float(op->type)) return integer_bits(op, huge ? (double)bits : (double)value);
    if (op->type == TYPE_F32 && op->rounding == ROUND_NEAREST)
        return float_bits(huge ? (float)bits : (float)value);
    if (op->type == TYPE_F64) return double_bits(huge ? (double)bits : (double)value);
    // Bits that a double would round away are gathered into one that it keeps.
    bool negative = value < 0 && !huge;
    uint64_t magnitude = negative ? -(uint64_t)value : (uint64_t)value;
    if (magnitude >> 53 && magnitude & 0x7ff) magnitude = (magnitude | 0x800) >> 11 << 11;
    return real_bits(op->type, negative ? -(double)magnitude : (double)magnitude, op->rounding);
}

static double source_value(const Op *op, uint64_t bits) {
    return real_value(op->source_type,
                      op->source_type == TYPE_F32 ? real_flushed(op, TYPE_F32, bits) : bits);
}

// Between FP32 and FP64, a NaN keeps its sign and the top of its fraction.
static uint64_t converted_nan(Type to, uint64_t bits) {
    if (to == TYPE_F32) return bits >> 63 << 31 | 0x7fc00000 | (bits >> 29 & 0x3fffff);
    return bits >> 31 << 63 | UINT64_C(0x7ff8) << 48 | (bits & 0x3fffff) << 29;
}

static uint64_t convert(const Op *op, uint64_t bits) {
    if (!type_is_float(op->source_type)) return from_integer(op, bits);
    double value = source_value(op, bits);
    if (!type_is_float(op->type)) return integer_bits(op, value);
    if (isnan(value) && type_bits(op->type) + type_bits(op->source_type) == 32 + 64)
        return converted_nan(op->type, bits);
    uint64_t result = real_bits(op->type, value, op->rounding);
    return op->type == TYPE_F32 ? real_flushed(op, TYPE_F32, result) : result;
}

static uint64_t round_to_whole(const Op *op, uint64_t bits) {
    return real_bits(op->type, real_whole(source_value(op, bits), op->rounding), op->rounding);
}

// Neighbouring lanes often hold the same value.
static inline void map_lanes(const Op *op, const Inputs *in, Outputs *out,
                             uint64_t (*function)(const Op *, uint64_t)) {
    uint64_t result = 0;
    FOR_LANES(i) {
        if (i == 0 || input_pair(in, 0, i) != input_pair(in, 0, i - 1))
            result = function(op, input_pair(in, 0, i));
        output_pair(out, i, result);
    }
}

// The common conversions, where the host's give the same bits. Returns false for the others.
VECTORISED static bool convert_at_once(const Op *op, const Inputs *restrict in,
                                       Outputs *restrict out) {
    const uint32_t *low = in->low[0];
    Type from = op->source_type, to = op->type;
    uint32_t odd = 0;
    if (to == TYPE_F32 && op->rounding != ROUND_NEAREST) return false;
    if (from == TYPE_S32 && to == TYPE_F32) {
        FOR_LANES(i) out->words[0][i] = float_bits((float)(int32_t)low[i]);
    } else if (from == TYPE_F32 && to == TYPE_F64 && !op_has(op, FLAG_FTZ)) {
        FOR_LANES(i) output_pair(out, i, double_bits(as_float(low[i])));
        FOR_LANES(i) odd |= isnan(as_float(low[i]));
    } else if (from == TYPE_F64 && to == TYPE_F32 && !op_has(op, FLAG_FTZ)) {
        FOR_LANES(i) out->words[0][i] = float_bits((float)as_double(input_pair(in, 0, i)));
        FOR_LANES(i) odd |= isnan(as_float(out->words[0][i]));
    } else if (from == TYPE_F32 && (to == TYPE_S32 || to == TYPE_U32) &&
               op->rounding == ROUND_TO_ZERO) {
        FOR_LANES(i) odd |= low[i] >= float_bits(0x1p31F); // or negative
        if (!odd) FOR_LANES(i) out->words[0][i] = (uint32_t)(int32_t)as_float(low[i]);
    } else {
        return false;
    }
    return !odd;
}

void compute_convert(const Op *op, const Inputs *restrict in, Outputs *restrict out) {
    if (!convert_at_once(op, in, out)) map_lanes(op, in, out, convert);
}

void compute_round(const Op *op, const Inputs *restrict in, Outputs *restrict out) {
    map_lanes(op, in, out, round_to_whole);
}

static uint64_t packed_bits(const Op *op, uint32_t bits) {
    double value = real_value(op->source_type, bits);
    if (op_has(op, FLAG_RELU) && value <= 0) value = 0;
    if (op_has(op, FLAG_SATFINITE) && fabs(value) > real_largest(op->type))
        value = copysign(real_largest(op->type), value);
    return real_bits(op->type, value, op->rounding);
}

// F2FP: one or two results, the first the higher, shifted into the last source if that is another.
void compute_pack(const Op *op, const Inputs *restrict in, Outputs *restrict out) {
    Packing packing = op->selector;
    int bits = type_bits(op->type);
    FOR_LANES(i) {
        uint32_t first = in->low[0][i], second = in->low[1][i];
        uint64_t packed = packing == PACKING_TWO_SOURCES ? in->low[2][i] : second;
        if (packing == PACKING_PAIR) {
            second = first;
            first = (uint32_t)((uint64_t)first >> type_bits(op->source_type));
        }
        packed = packed << bits | packed_bits(op, first);
        if (packing != PACKING_ONE_SOURCE) packed = packed << bits | packed_bits(op, second);
        out->words[0][i] = (uint32_t)packed;
    }
}

// F2IP and I2IP: two saturated results, the first the higher, shifted into the third source.
void compute_pack_integers(const Op *op, const Inputs *restrict in, Outputs *restrict out) {
    int bits = (int)min64(type_bits(op->type), 16);
    FOR_LANES(i) {
        uint32_t packed = in->low[2][i];
        for (int source = 0; source < 2; source++)
            packed =
                packed << bits | ((uint32_t)convert(op, in->low[source][i]) & ((1U << bits) - 1));
        out->words[0][i] = packed;
    }
}
