// Seeded data with the structure that real inputs have, for the suite's kernels.
#pragma once
#include "base/error.h"

#define SUITE_DATA "data:"

// Makes the words that data:KIND:COUNT:LIMIT stands for, the same on every machine. Returns NULL
// with an error; else the caller frees them.
uint32_t *suite_data(const char *recipe, size_t *count, Error *error);
