// Reruns a workload with one thing changed at a time, and ranks the changes by what they gained.
#pragma once
#include "job/row.h"
#include "view/explanation.h"

// The first run is repeated some dozens of times, so `auto` takes all SMs only for a short one.
#define EXPLAIN_PATIENCE (3 * WORK_PER_SECOND)

typedef struct Inquiry {
    Request request; // its job must have `hardware`
    const Run *base; // of that request, finished; the explanation points into it
    int threads;
    // Called on the caller's thread. Returning false stops the runs.
    bool (*progress)(int64_t finished, int64_t total);
    bool only_fixes;
} Inquiry;

// Whatever it returns, call explanation_free afterwards.
bool explain(const Inquiry *inquiry, Explanation *explanation, Error *error);

int64_t explain_budget(const Run *base); // of warp instructions, for each rerun
