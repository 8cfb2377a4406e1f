// Loads a plan's workloads once before the sweep, so that a slip is one error and not every row's.
#pragma once
#include "study/plan.h"

// Fails for a param that no workload has, and for a workload that no setting could make load.
// Gives each axis its unit.
bool plan_rehearse(Plan *plan, Error *error);
