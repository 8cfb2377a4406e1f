// Runs the points of a plan side by side, and reports them in order.
#pragma once
#include "store/store.h"
#include "study/point.h"
#include "study/shard.h"

typedef struct SweepRow {
    int64_t point;
    Row row;
    double speedup;   // NAN without a baseline, or if either run failed
    double noise_pct; // how far other seeds move its workload's time; NAN without a `workload_axis`
} SweepRow;

Cell sweep_cell(const SweepRow *row, int column); // borrowed; the column may be COLUMN_SPEEDUP

typedef struct SweepProgress {
    int64_t total, finished;
    int64_t reused; // of those finished: found in the store
} SweepProgress;

typedef struct Sweep {
    const Plan *plan;
    Shard shard;
    int threads;
    Store *store; // or NULL

    // Called on the caller's thread. `progress` stops the sweep by returning false.
    void (*row)(void *context, const SweepRow *row);
    bool (*progress)(void *context, const SweepProgress *progress);
    void *context;
} Sweep;

// Fails if it was stopped or the store failed, but not for a point that cannot run.
bool sweep_run(const Sweep *sweep, Error *error);
