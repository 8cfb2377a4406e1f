// The flaw in a run's accesses that its counters blame most, without a rerun.
#pragma once
#include "view/report.h"

// Adds a sentence with its line and its remedy. Returns false if no flaw is plainly costly.
bool costliest_flaw_describe(const Report *report, Text *out);
