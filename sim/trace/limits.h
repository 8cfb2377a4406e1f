// What a trace may not exceed. docs/limits.md lists the same figures.
#pragma once
#include <stdint.h>

enum {
    TRACE_MAX_BYTES = 4 << 20,
    TRACE_MAX_NAME_BYTES = 128,
    TRACE_MAX_NESTING = 64, // of braces; each `else if` counts as one more
    TRACE_MAX_EXPRESSION_DEPTH = 200,
    TRACE_MAX_STATEMENTS = 250000,   // as written, and again after unrolling
    TRACE_MAX_TERMS = 1000000,       // of expressions, likewise
    TRACE_MAX_UNROLL_WORK = 8000000, // trips, statements and terms visited while unrolling
    TRACE_MAX_VARIABLES = 1000,      // values that the run computes, in scope at once
    TRACE_MAX_WORDS = 8192,          // register words and predicates
    TRACE_MAX_BUFFERS = 1000,
    TRACE_MAX_MBARRIERS = 64,
    TRACE_MAX_BULK_BYTES = 1 << 18,     // of one copy
    TRACE_MAX_LIVENESS_WORK = 50000000, // registers times branches, loops and exits
};

#define TRACE_MAX_BUFFER_BYTES (INT64_C(1) << 45) // of all buffers together
#define TRACE_MAX_THREADS (INT64_C(1) << 56)      // in a launch
#define TRACE_MAX_SIZE INT64_C(0x7fffffff)        // of a dimension, `regs` or `smem`
