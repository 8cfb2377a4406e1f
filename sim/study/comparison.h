// Prepares a plan that runs several designs on several workloads, so that they compare fairly.
#pragma once
#include "study/plan.h"

void plan_prepare_comparison(Plan *plan); // once its points are counted
