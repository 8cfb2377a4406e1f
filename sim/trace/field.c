#include "trace/field.h"

#include <ctype.h>

static uint32_t power(uint32_t base, uint32_t exponent) {
    uint32_t result = 1;
    for (; exponent; exponent /= 2, base = field_reduce((uint64_t)base * base))
        if (exponent % 2) result = field_reduce((uint64_t)result * base);
    return result;
}

uint32_t field_from_decimal(const char *text, uint32_t length) {
    const int64_t period = FIELD_PRIME - 1; // of powers
    const char *at = text, *end = text + length;
    uint32_t digits = 0;
    int64_t exponent = 0, places = 0;
    for (int step = 0; at < end && tolower(*at) != 'e'; at++) {
        if (*at == '.') step = 1;
        if (!isdigit(*at)) continue;
        digits = field_reduce(UINT64_C(10) * digits + (uint64_t)(*at - '0'));
        places += step;
    }
    for (int sign = 1; at < end; at++) {
        if (*at == '-') sign = -1;
        if (isdigit(*at)) exponent = (10 * exponent + (int64_t)sign * (*at - '0')) % period;
    }
    uint32_t scale = power(10, (uint32_t)((exponent - places + 2 * period) % period));
    return field_reduce((uint64_t)digits * scale);
}
