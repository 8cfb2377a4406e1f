// The plan that the command line of `smsim sweep` describes, with or without a study file.
#pragma once
#include "cli/console.h"
#include "cli/options.h"
#include "study/plan.h"

// Prints what is wrong, if anything is. Whatever it returns, call plan_free afterwards.
Status sweep_plan(const Arguments *arguments, Plan *plan);
