// What the tests of sweeps and databases share. All that these return lives until the test ends.
#pragma once
#include "support/files.h"
#include "support/run.h"
#include "support/sql.h"

#include <criterion/criterion.h>
#include <string.h>

// A trace that takes microseconds, with the params `n` and `seed`.
const char *small_trace(void);

// The member of a successful run's JSON that a path such as "runs/2/block" leads to; or NULL.
json_t *json_at(Outcome outcome, const char *path);
double number_at(Outcome outcome, const char *path);
const char *string_at(Outcome outcome, const char *path);

// One member of each of a sweep's rows, as JSON with spaces between.
const char *column_of(Outcome outcome, const char *name);
