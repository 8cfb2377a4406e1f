// A share of a sweep, for one task of a job array.
#pragma once
#include "base/error.h"

// Part `index`, from 0, has every `count`th point.
typedef struct Shard {
    int64_t index, count;
} Shard;

// Reads I/N, where I counts from 1.
bool shard_parse(const char *text, Shard *shard, Error *error);
