// Words for what the warps of a block wait for in a deadlock.
#pragma once
#include "model/workload.h"

// Adds a line to the error for each run of warps that wait alike. `waits` has an element for each
// warp, whose `at` is PC_ENDED if there is nothing to say of it.
void holdups_describe(const Workload *workload, const Suspension *waits, Error *error);
