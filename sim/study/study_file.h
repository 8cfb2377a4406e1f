// A study in YAML, which docs/studies.md describes.
#pragma once
#include "study/plan.h"

// Adds the study to a plan. What the plan already fixes or varies wins over it.
bool study_read(const Input *file, Plan *plan, Error *error);
