#include "teach/expectation.h"

#include "base/alloc.h"
#include "base/number.h"
#include "base/typography.h"
#include "gpu/verdict.h"
#include "view/report.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

enum { MAX_VALUE_BYTES = 48, UNEQUAL = ORDER_BELOW | ORDER_ABOVE };

// Each comes before those that it starts with.
static const struct {
    const char *sign;
    unsigned orders;
} comparisons[] = {
    {">=", ORDER_ABOVE | ORDER_EQUAL},
    {"≥", ORDER_ABOVE | ORDER_EQUAL},
    {"<=", ORDER_BELOW | ORDER_EQUAL},
    {"≤", ORDER_BELOW | ORDER_EQUAL},
    {"!=", UNEQUAL},
    {"≠", UNEQUAL},
    {"==", ORDER_EQUAL},
    {"=", ORDER_EQUAL},
    {">", ORDER_ABOVE},
    {"<", ORDER_BELOW},
};

static bool skip(const char **at, const char *prefix) {
    if (!text_starts_with(*at, prefix)) return false;
    *at += strlen(prefix);
    return true;
}

static void skip_spaces(const char **at) {
    for (size_t length = 1; length > 0; *at += length)
        length = strspn(*at, " \t") + wide_space_length(*at);
}

static bool parse_number(char *value, Expectation *expectation, Error *error) {
    const char *name = expectation->field->name;
    size_t length = strlen(value);
    if (value[length - 1] == '%' && strstr(name, "_pct")) value[--length] = '\0';
    if (expectation->field->type == RESULT_COUNT && number_has_thousands_point(value))
        return error_set(error, "%s is a whole number, not '%s'%s", name, value,
                         number_hint(value));
    char *end = value;
    if (strspn(value, "0123456789.eE+-") == length) expectation->number = strtod(value, &end);
    if (end > value && !*end) return true;
    int64_t thousandths = 0;
    if (!number_parse(value, MILLI, &thousandths))
        return error_set(error, "%s is compared with a number, not with '%s'%s", name, value,
                         number_hint(value));
    expectation->number = (double)thousandths / MILLI;
    const char *suffix = strpbrk(value, "KMGkmg");
    if (suffix) expectation->suffix = (char)toupper(*suffix);
    return true;
}

typedef struct Vocabulary {
    const char *words[BUSY_COUNT + STALL_COUNT + 1];
    size_t count;
} Vocabulary;

static void add_word(Vocabulary *vocabulary, const char *word) {
    for (size_t i = 0; i < vocabulary->count; i++)
        if (strcmp(vocabulary->words[i], word) == 0) return;
    vocabulary->words[vocabulary->count++] = word;
}

// Asks for the verdict on a run that each unit, the launch and each stall would dominate.
static Vocabulary verdict_words(const ResultField *field) {
    Vocabulary vocabulary = {0};
    if (field->offset == offsetof(Results, imbalance)) {
        for (int i = 0; i < IMBALANCE_COUNT; i++) add_word(&vocabulary, imbalance_names[i]);
        return vocabulary;
    }
    for (int cause = 0; cause <= BUSY_COUNT + STALL_COUNT; cause++) {
        Evidence evidence = {.launch_latency = cause == BUSY_COUNT};
        Results results = {.cycles = 1};
        if (cause < BUSY_COUNT) evidence.busiest.of[cause] = 1;
        if (cause > BUSY_COUNT) results.stall[cause - BUSY_COUNT - 1] = 1;
        verdict_decide(&evidence, &results);
        add_word(&vocabulary, *(const ResultWORD *)result_member(&results, field));
    }
    return vocabulary;
}

static Vocabulary resource_words(void) {
    Vocabulary vocabulary = {0};
    for (Resource r = 0; r < RESOURCE_COUNT; r++) add_word(&vocabulary, resource_name(r));
    return vocabulary;
}

static bool parse_word(const char *value, Expectation *expectation, Error *error) {
    const ResultField *field = expectation->field;
    if (expectation->orders != ORDER_EQUAL && expectation->orders != UNEQUAL)
        return error_set(error, "%s is not a number, so compare it with == or !=", field->name);
    Vocabulary known = field->type == RESULT_WORD ? verdict_words(field) : resource_words();
    Nearest nearest = nearest_start(value, strlen(value));
    for (size_t i = 0; i < known.count; i++) {
        nearest_offer(&nearest, known.words[i]);
        if (!text_is_word(value, strlen(value), known.words[i])) continue;
        expectation->word = known.words[i];
        if (field->type == RESULT_LIMITERS) expectation->resource = (Resource)i;
        return true;
    }
    error_set(error, "%s is never '%s'", field->name, value);
    if (nearest.best) return error_suggest(error, &nearest);
    for (size_t i = 0; i < known.count; i++)
        error_append(error, "%s%s", i == 0 ? "; it is one of " : ", ", known.words[i]);
    return false;
}

static bool parse_value(const char *at, Expectation *expectation, Error *error) {
    size_t length = strlen(at);
    while (length > 0 && strchr(" \t\r\n", at[length - 1])) length--;
    if (length > 2 && strchr("'\"", at[0]) && at[length - 1] == at[0]) at++, length -= 2;
    if (length == 0) return error_set(error, "a value must follow the comparison");
    if (strchr("<>=", *at)) return error_set(error, "compare with <, <=, ==, !=, >= or >");
    if (length >= MAX_VALUE_BYTES) return error_set(error, "the value is too long");
    char value[MAX_VALUE_BYTES];
    snprintf(value, sizeof value, "%.*s", (int)length, at);
    ResultType type = expectation->field->type;
    return type == RESULT_COUNT || type == RESULT_REAL ? parse_number(value, expectation, error)
                                                       : parse_word(value, expectation, error);
}

bool expectation_parse(const char *text, Expectation *expectation, Error *error) {
    *expectation = (Expectation){.text = text};
    const char *at = text;
    skip_spaces(&at);
    size_t length = strspn(at, NAME_CHARACTERS);
    if (length == 0)
        return error_set(error, "a condition starts with a result's name, as in 'dram_pct>=80'%s",
                         number_hint(text));
    expectation->field = result_find(at, length, error);
    if (!expectation->field) return false;
    at += length;
    skip_spaces(&at);
    if (!*at)
        return error_set(error, "it has no comparison; quote the whole condition, as in "
                                "'dram_pct>=80', or the shell takes < and > for itself");
    for (size_t i = 0; i < COUNT_OF(comparisons) && !expectation->orders; i++)
        if (skip(&at, comparisons[i].sign)) expectation->orders = comparisons[i].orders;
    if (!expectation->orders) return error_set(error, "compare with <, <=, ==, !=, >= or >");
    skip_spaces(&at);
    return parse_value(at, expectation, error);
}

// Only all SMs together show what reaches DRAM, so they are simulated however long that takes.
void expectation_demand(const Expectation *expectation, GpuOptions *options) {
    size_t offset = expectation->field->offset;
    if (offset == offsetof(Results, dram_read_bytes) ||
        offset == offsetof(Results, dram_write_bytes))
        options->patience = INT64_MAX;
    options->counts_every_block |= result_is_counted(expectation->field);
}

void expectation_actual(const Expectation *expectation, const Results *results, Text *out) {
    result_format(results, expectation->field, out);
}

bool expectation_holds(const Expectation *expectation, const Results *results) {
    Text actual = {0};
    expectation_actual(expectation, results, &actual);
    unsigned order = UNEQUAL;
    if (expectation->field->type == RESULT_LIMITERS) {
        if (results->limiters >> expectation->resource & 1) order = ORDER_EQUAL;
    } else if (expectation->word) {
        if (strcmp(text_string(&actual), expectation->word) == 0) order = ORDER_EQUAL;
    } else {
        double number = strtod(text_string(&actual), NULL), wanted = expectation->number;
        order = number < wanted ? ORDER_BELOW : number > wanted ? ORDER_ABOVE : ORDER_EQUAL;
    }
    text_free(&actual);
    return order & expectation->orders;
}
