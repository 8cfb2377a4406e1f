// Before the run, a few blocks run untimed and for a bounded time, to learn what the simulated SM
// cannot see: which of its lines other blocks use too, and whether blocks differ in work.
#pragma once
#include "memory/l2.h"

typedef struct Probe {
    BufferSharing *sharing; // for each buffer; the caller frees it, and the warnings
    Text warnings;
} Probe;

// `wave` is the number of blocks that the GPU holds at once. Fails on a probed block's error.
bool probe_blocks(const Workload *workload, int64_t wave, int64_t step_budget, Probe *probe,
                  Error *error);
