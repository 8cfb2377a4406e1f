// What nvcc makes of kernels/formulas.def, against the same formulas in C.
#include "base/arithmetic.h"
#include "base/alloc.h"
#include "sass/harness.h"
#include "sass/kernels/variables.h"

#include <math.h>
#include <stdlib.h>

enum { ROUNDS = 16 };

typedef struct Expected {
    const char *formula;
    uint32_t value;
} Expected;

static uint32_t reversed(uint32_t word) {
    uint32_t result = 0;
    for (int bit = 0; bit < 32; bit++) result = result << 1 | (word >> bit & 1);
    return result;
}

static double clamped(double value, double lowest, double highest) {
    return fmin(fmax(value, lowest), highest);
}

static float rounded_down(double value) {
    float nearest = (float)value;
    return nearest > value ? nextafterf(nearest, -INFINITY) : nearest;
}

// To a format with that many digits and that range of exponents.
static float narrowed(double value, int digits, int lowest, int highest) {
    if (!isfinite(value) || value == 0) return (float)value;
    double unit = ldexp(1, (int)max64(ilogb(value), lowest) - digits + 1);
    value = rint(value / unit) * unit;
    return (float)(fabs(value) >= ldexp(2, highest) ? value * INFINITY : value);
}

#define HALF(value) narrowed(value, 11, -14, 15)
#define SUM_OF_BYTES(term)                                                                         \
    __extension__({                                                                                \
        uint32_t sum = 0;                                                                          \
        for (int at = 0; at < 32; at += 8) sum += (uint32_t)(term);                                \
        sum;                                                                                       \
    })
#define SAME(formula) *next++ = (Expected){#formula, (uint32_t)(formula)};
#define PAIR(device, host) *next++ = (Expected){#device, (uint32_t)(host)};

static Expected *expect_integers(Variables variables, Expected *next) {
    DECLARE_VARIABLES(variables);
#define INTEGERS
#include "sass/kernels/formulas.def"
    return next;
}

static Expected *expect_reals(Variables variables, Expected *next) {
    DECLARE_VARIABLES(variables);
#define REALS
#include "sass/kernels/formulas.def"
    return next;
}

static Expected *expect_functions(Variables variables, Expected *next) {
    DECLARE_VARIABLES(variables);
#define FUNCTIONS
#include "sass/kernels/formulas.def"
    return next;
}

static uint64_t next_random(uint64_t *state) {
    return scramble(++*state);
}

static uint32_t random_word(uint64_t *state) {
    static const uint32_t edges[] = {0, 1, 2, 0x7fffffff, 0x80000000, 0xffffffff, 0xffff, 255};
    uint64_t bits = next_random(state);
    if (bits % 4 == 0) return edges[bits / 4 % COUNT_OF(edges)];
    return (uint32_t)(bits >> 32) >> (bits % 4 == 1 ? bits / 4 % 32 : 0);
}

static double moderate_real(uint64_t *state) {
    return (double)(int32_t)next_random(state) / 0x1p29;
}

// Of any size that a type with that largest exponent holds, and a little beyond.
static double random_real(uint64_t *state, int exponent) {
    static const double edges[] = {0, -0.0, 1, 2.5, -0.5, INFINITY, -INFINITY, NAN, 65520, 0x1p31};
    uint64_t bits = next_random(state);
    if (bits % 4 == 0) return edges[bits / 4 % COUNT_OF(edges)];
    int range = bits % 4 == 1 ? exponent + 20 : 16;
    return ldexp(moderate_real(state) / 3, (int)(bits / 4 % (2 * range)) - range);
}

static Variables random_variables(uint64_t *state, bool moderate) {
    Variables variables = {0};
    uint32_t *words[] = {&variables.a, &variables.b, &variables.c};
    float *floats[] = {&variables.x, &variables.y, &variables.z};
    for (int i = 0; i < 3; i++) {
        *words[i] = random_word(state);
        *floats[i] = (float)(moderate ? moderate_real(state) : random_real(state, 127));
    }
    variables.d = random_real(state, 1023);
    variables.e = random_real(state, 1023);
    return variables;
}

static void compare(const char *path, const char *text, const char *kernel,
                    Expected *(*expect)(Variables, Expected *), int64_t tolerance) {
    uint64_t state = 0;
    for (int round = 0; round < ROUNDS; round++) {
        Variables all[MOST_THREADS];
        for (int i = 0; i < MOST_THREADS; i++) all[i] = random_variables(&state, tolerance > 0);
        const Trial *trial =
            run((Request){text, .kernel = kernel, .arguments = {SHOWN, "file:v"}, .file = all,
                          .file_bytes = sizeof all, .block = {MOST_THREADS, 1, 1}});
        for (int thread = 0; thread < MOST_THREADS; thread++) {
            Expected expected[MOST_SHOWN];
            Variables v = all[thread];
            int count = (int)(expect(v, expected) - expected);
            if (trial->shown_count[thread] != count)
                cr_assert_fail("%s: %d values", path, trial->shown_count[thread]);
            for (int i = 0; i < count; i++)
                if (llabs((int64_t)trial->shown[thread][i] - expected[i].value) > tolerance)
                    cr_assert_fail("%s: %s is %#x, not %#x, for %#x %#x %#x, %a %a %a, %a %a", path,
                                   expected[i].formula, trial->shown[thread][i], expected[i].value,
                                   v.a, v.b, v.c, v.x, v.y, v.z, v.d, v.e);
        }
    }
}

static void check_integers(const char *path, const char *text) {
    compare(path, text, "integers", expect_integers, 0);
}

Test(arithmetic, integers_equal_those_of_c) {
    for_each_build("arithmetic", check_integers);
}

static void check_reals(const char *path, const char *text) {
    compare(path, text, "reals", expect_reals, 0);
}

Test(arithmetic, floating_point_equals_that_of_c_to_the_bit) {
    for_each_build("arithmetic", check_reals);
}

static void check_functions(const char *path, const char *text) {
    compare(path, text, "functions", expect_functions, 8);
}

Test(arithmetic, library_functions_are_within_a_few_units_in_the_last_place) {
    for_each_build("arithmetic", check_functions);
}
