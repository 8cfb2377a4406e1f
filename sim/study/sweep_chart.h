// A sweep's chart: one axis runs along x, and each combination of the others is a series.
#pragma once
#include "study/sweep.h"
#include "view/chart.h"

// Fails, naming the limit, if the plan has too much to draw.
bool sweep_chart_check(const Plan *plan, Error *error);

// `values` has the plotted result of every point, or NAN.
void sweep_chart_svg(const Plan *plan, const double *values, Text *out);
void sweep_chart_text(const Plan *plan, const double *values, Text *out);
