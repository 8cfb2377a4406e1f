// Loads listings and runs a block of them untimed. All that these return lives until the test ends.
#pragma once
#include "sass/sass.h"
#include "support/files.h"

#include <criterion/criterion.h>

enum { MOST_THREADS = 128, MOST_SHOWN = 64 };

// Kernels show a value by storing a byte at that offset in their first buffer.
#define SHOWN "zeros:4G"

typedef struct Request {
    const char *text;   // the listing
    const char *config; // h100 if NULL
    const char *kernel;
    const char *arguments[4];
    const void *file; // for an argument file:
    size_t file_bytes;
    Dim3 grid, block; // one block of 32 threads if not set
    int64_t dynamic_smem, block_index;
} Request;

typedef struct Issue {
    uint32_t index; // of the instruction
    Effect effect;
} Issue;

typedef struct Trial {
    const Workload *workload; // NULL if it did not load
    bool failed;
    Error error;
    uint32_t shown[MOST_THREADS][MOST_SHOWN];
    int shown_count[MOST_THREADS];
    Issue issues[256]; // the first of warp 0
    int issue_count;
} Trial;

Trial *load(Request request);
Trial *attempt(Request request); // loads and runs
Trial *run(Request request);     // the same, but an error fails the test
void expect_error(Request request, const char *words);

// A listing of one kernel for sm_90 from instructions that each end in ';'. One may be preceded by
// its high word of encoding in angle brackets. `usage` is the line from -res-usage, or NULL.
const char *assemble(const char *usage, const char *instructions);

// Runs instructions in which R0 starts as the thread's index; they leave a value in R1 to be shown.
Trial *attempt_code(const char *instructions);
Trial *run_code(const char *instructions);

// Calls `check` with each committed listing of kernels/NAME.cu.
void for_each_build(const char *name, void (*check)(const char *path, const char *text));
