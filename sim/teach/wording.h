// A condition and its outcome as a sentence for a student. It uses only the C library.
#pragma once
#include "teach/expectation.h"

// "the share of issue slots in use must be at least 90%"
void wording_demand(const Expectation *expectation, Text *out);

// "The share of issue slots in use is 42%, but must be at least 90%.", and then any hint.
void wording_outcome(const Expectation *expectation, const Results *results, Text *out);
