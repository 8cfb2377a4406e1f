// Sums up a sweep over several workloads. A design is one combination of the other axes' values.
#pragma once
#include "study/sweep.h"

// Speed-ups are over the plan's baseline, or else over the first design.
typedef struct Design {
    int64_t workloads;             // that ran both here and in the baseline
    double geomean, noise_pct;     // NAN if there are none
    int64_t best_case, worst_case; // points
    double merit;                  // the mean of the result that picks the best
} Design;

typedef struct Designs {
    const Plan *plan;
    SweepRow *rows; // of each point; without cells until it has been added
    int64_t count;
    Design *items;         // NULL until finished
    bool arithmetic_merit; // as the result has zeros; else its mean is geometric
    int64_t best;          // -1 if none ran
} Designs;

void designs_start(Designs *designs, const Plan *plan); // for a plan with a `workload_axis`
void designs_add(Designs *designs, const SweepRow *row);
void designs_finish(Designs *designs);
void designs_free(Designs *designs);

double designs_speedup(const Designs *designs, int64_t point); // NAN if either run failed

// Whether the run's time changed, but by no more than other seeds change it.
bool is_within_noise(double speedup, double noise_pct);

// Of the values that are not NAN. NAN if there is none.
double geometric_mean(const double *values, size_t count);
