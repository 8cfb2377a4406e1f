#include "job/suite_data.h"

#include "base/alloc.h"
#include "base/arithmetic.h"

#include <math.h>
#include <string.h>

enum { MAX_COUNT = 1 << 26, LONGEST_ROW = 200 }; // the latter in times the shortest

typedef struct Recipe {
    uint64_t count, limit, seed;
} Recipe;

static uint64_t draw(const Recipe *recipe, uint64_t index) {
    return scramble(scramble(recipe->seed + index));
}

static void uniform(const Recipe *recipe, uint32_t *out) {
    for (uint64_t i = 0; i < recipe->count; i++)
        out[i] = (uint32_t)(draw(recipe, i) % recipe->limit);
}

// Each lies somewhere in its own share of the range.
static void ascending(const Recipe *recipe, uint32_t *out) {
    for (uint64_t i = 0; i < recipe->count; i++)
        out[i] = (uint32_t)((i * recipe->limit + draw(recipe, i) % recipe->limit) / recipe->count);
}

// The nth value is about 1/n as common as the first, as words are: each octave is equally likely.
static void zipf(const Recipe *recipe, uint32_t *out) {
    uint64_t octaves = (uint64_t)highest_bit(recipe->limit) + 1;
    for (uint64_t i = 0; i < recipe->count; i++) {
        uint64_t random = draw(recipe, i), first = UINT64_C(1) << (uint32_t)random % octaves;
        out[i] = (uint32_t)((first - 1 + (random >> 32) % first) % recipe->limit);
    }
}

// A power law with the exponent 4/3. Roots are exact on every machine, as pow is not.
static uint64_t row_weight(const Recipe *recipe, uint64_t row) {
    double root = sqrt((double)((draw(recipe, row) >> 40) + 1) * 0x1p-24);
    return (uint64_t)(16 * fmin(1 / (root * sqrt(root)), LONGEST_ROW));
}

// Where each row starts and the last one ends, with `limit` elements in all.
static void skewed_rows(const Recipe *recipe, uint32_t *out) {
    uint64_t total = 0, sum = 0;
    for (uint64_t row = 0; row < recipe->count; row++) total += row_weight(recipe, row);
    for (uint64_t row = 0; row < recipe->count; row++) {
        sum += row_weight(recipe, row);
        out[row + 1] = (uint32_t)((double)sum / (double)total * (double)recipe->limit);
    }
}

static const struct {
    const char *name;
    void (*fill)(const Recipe *recipe, uint32_t *out);
    size_t further_words;
} kinds[] = {{"uniform", uniform, 0},
             {"ascending", ascending, 0},
             {"zipf", zipf, 0},
             {"skewed_rows", skewed_rows, 1}};

static bool take_number(const char **text, int64_t highest, uint64_t *number) {
    if (*(*text)++ != ':') return false;
    size_t length = strcspn(*text, ":");
    int64_t value = 0;
    bool valid = text_to_integer(*text, length, &value) && value >= 1 && value <= highest;
    *text += length;
    *number = (uint64_t)value;
    return valid;
}

uint32_t *suite_data(const char *recipe, size_t *count, Error *error) {
    const char *name = recipe + strlen(SUITE_DATA), *rest = name + strcspn(name, ":");
    size_t kind = 0;
    while (kind < COUNT_OF(kinds) && !text_is_word(name, (size_t)(rest - name), kinds[kind].name))
        kind++;
    Recipe parsed = {0};
    if (kind == COUNT_OF(kinds) || !take_number(&rest, MAX_COUNT, &parsed.count) ||
        !take_number(&rest, INT32_MAX, &parsed.limit) || *rest) {
        error_set(error, "'%.100s' is not data:KIND:COUNT:LIMIT, with a count of at most 64M",
                  recipe);
        return NULL;
    }
    for (const char *at = recipe; *at; at++) parsed.seed = scramble(parsed.seed + (uint8_t)*at);
    *count = parsed.count + kinds[kind].further_words;
    uint32_t *words = NEW(uint32_t, *count);
    kinds[kind].fill(&parsed, words);
    return words;
}
