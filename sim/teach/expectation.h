// A condition on a run's results, such as `dram_pct>=80`. It uses only the C library, so the
// playground can check exercises too.
#pragma once
#include "gpu/gpu.h"

// The orders of the actual value, against the wanted one, that meet a condition.
typedef enum Order { ORDER_BELOW = 1, ORDER_EQUAL = 2, ORDER_ABOVE = 4 } Order;

typedef struct Expectation {
    const char *text; // as written; borrowed
    const ResultField *field;
    unsigned orders;
    double number;     // for a count or a real
    const char *word;  // for a result such as `bound`
    Resource resource; // for `limiters`, which equals each resource that it lists
    char suffix;       // K, M or G, if the number was written with one

    // Only in an exercise. The strings are borrowed, and may be NULL.
    bool in_words;
    const char *subject, *hint;
    const char *kernel; // of a program, whose launches it is about
    double points;
} Expectation;

// Makes sure that the run will measure what the condition tests on every block.
void expectation_demand(const Expectation *expectation, GpuOptions *options);

// Fails, with the nearest name, on an unknown result or a word that the result never has.
bool expectation_parse(const char *text, Expectation *expectation, Error *error);

// A real is compared as JSON and CSV print it, to ten digits.
bool expectation_holds(const Expectation *expectation, const Results *results);

// Adds the value that the condition tests.
void expectation_actual(const Expectation *expectation, const Results *results, Text *out);
