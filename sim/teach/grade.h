// How a run meets a list of conditions and the check of its work, in each format.
#pragma once
#include "base/alloc.h"
#include "teach/expectation.h"
#include "teach/same_work.h"
#include "view/csv.h"
#include "view/json.h"

typedef LIST(Expectation) Expectations;

typedef struct Grade {
    const Expectations *expectations;
    const Results *results; // NULL for a run that failed, which passes nothing
    const WorkCheck *work;  // NULL unless there is a reference
} Grade;

void expectations_demand(const Expectations *expectations, GpuOptions *options);

void grade_add_marked(bool met, const char *words, Text *out); // after "yes" or "NO"

// These add nothing if there is nothing to meet.
void grade_text(Grade grade, Text *out);
void grade_json(Grade grade, Json *json);
void grade_csv_header(Grade grade, Csv *csv);
void grade_csv(Grade grade, Csv *csv);

// Adds a line for each condition that fails: "FILE: expected dram_pct>=80, but dram_pct is 26.1".
// Work that differs gets its place, as an error would.
void grade_failures(Grade grade, const char *file, Text *out);
