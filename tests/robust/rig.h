// Lines of sh, run in the test's own folder under caps on memory and processor time.
#pragma once
#include "support/files.h"
#include "support/run.h"

#include <criterion/criterion.h>

// In the line, `smsim` is the program and $ROOT the repository. The caps are far above what any
// test needs: they only turn a hang or a runaway allocation into a failure.
Outcome shell(const char *line);
Outcome shell_with_memory(const char *line, int mebibytes);

// Returns the standard output of a line that must succeed.
const char *output_of(const char *line);

void expect_refusal(const char *line, int status, const char *words);

// The names in the test's folder, with a space after each.
const char *folder_listing(void);

const char *replaced(const char *text, const char *old, const char *new);

// The piece so many times, with each `@` in it replaced by a count from 0.
const char *repeated(const char *piece, int times);

// A listing of one kernel for sm_89, from instructions that each end in a semicolon.
const char *listing_of(const char *symbol, const char *instructions);
