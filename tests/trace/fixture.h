// Loads and runs traces without the core.
#pragma once
#include "base/alloc.h"
#include "base/arithmetic.h"
#include "trace/trace.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

enum { TEST_SMS = 10, TEST_MOST_REGS = 255, TEST_STEP_BUDGET = 100000 };

typedef struct Issue {
    const Instruction *instruction;
    int warp;
    Effect effect;
} Issue;

typedef struct Trace {
    Source source;
    Workload *workload; // NULL if it did not load
    bool failed;
    Error error;
    LIST(Issue) issues;
} Trace;

// `text` must outlive the trace. Neither fails the test.
Trace *try_load(const char *text, LaunchOptions options);
// Runs each warp of a block in turn, up to a few thousand instructions in all.
void try_run(Trace *trace, int64_t block);

// Both must succeed. `run` runs block 0.
Trace *load(const char *text);
Trace *run(const char *text);
void discard(Trace *trace);

// The issues of block 0, as "ldg fadd:0000ffff | ldg": a mask unless it is full, and a bar
// between warps.
void assert_issues(const char *text, const char *expected);

// Loading or running block 0 fails with a message that holds `part`, at "LINE:COLUMN" if given.
void assert_refused_with(const char *text, LaunchOptions options, const char *place,
                         const char *part);
void assert_refused(const char *text, const char *place, const char *part);

// A seeded number from 0 to count - 1.
int pick(uint64_t *seed, int count);
