// A sweep before it runs: what is fixed, what varies and what to show. Flags and study files both
// build one, through these functions.
#pragma once
#include "job/row.h"
#include "study/axis.h"

enum {
    MAX_AXES = 16,
    MAX_SETTINGS = 1000,    // fixed, or in one design
    MAX_SWEEP_FILES = 1000, // workloads, configs and arguments, together
    MAX_SWEEP_BYTES = 1 << 30,
    MAX_COMPARED_POINTS = 20000, // of a sweep whose designs are summed up
    COLUMN_SPEEDUP = -2,         // stands beside a row's columns where the plan has a baseline
};

// How the results are shown. Columns are a row's, or COLUMN_SPEEDUP.
typedef struct Display {
    const char *title, *answer; // or NULL
    LIST(int) columns;          // of the text table
    int best;
    bool best_is_highest;
    const Axis *x;      // NULL only if there are no axes
    const Axis *series; // the default for `x` is another axis; may be NULL
    int y;
    bool heatmap;
} Display;

typedef struct PlanConfig {
    Hardware hardware;
    const char *path; // from the working folder; NULL for a built-in one
} PlanConfig;

// Read-only once finished. It must not be moved.
typedef struct Plan {
    Job job; // options that no setting names
    Changes fixed;
    Axis axes[MAX_AXES]; // the first changes most slowly
    size_t axis_count;
    int64_t point_count;
    Display display;
    bool sharded;
    const Axis *workload_axis; // if designs are compared over several workloads; else NULL
    bool too_large_to_compare;
    int64_t suite_size; // the SMs of the baseline, if the plan has kernels of the suite

    LIST(Input) inputs; // workloads and arguments
    LIST(PlanConfig) configs;
    size_t file_count; // workloads, configs and arguments
    size_t input_bytes;
    LIST(char *) strings;
} Plan;

void plan_start(Plan *plan);
void plan_free(Plan *plan);

// These copy their strings. `beside` is the study file that gave them, or NULL.
const char *plan_keep(Plan *plan, const char *string);
bool plan_set(Plan *plan, Changes *changes, Setting setting, const Input *beside, Error *error);
// An --arg, or with a variable's name a --symbol.
bool plan_add_argument(Plan *plan, Changes *changes, const char *variable, const char *text,
                       const Input *beside, Error *error);
Axis *plan_add_axis(Plan *plan, Setting named, Error *error);
bool plan_add_item(Plan *plan, Axis *axis, const char *item, const Input *beside, Error *error);
bool plan_add_list(Plan *plan, Axis *axis, const char *items, const Input *beside, Error *error);

// Whether the plan already fixes or varies this setting.
bool plan_has(const Plan *plan, const Setting *named);

// Fails with the nearest name.
Axis *plan_find_axis(Plan *plan, const char *name, Error *error);

// The speed-up of a point is over the one that has this value in its place.
bool plan_set_baseline(Plan *plan, const char *name, const char *value, Error *error);
bool plan_has_baseline(const Plan *plan);
bool plan_only_lists_suite(const Plan *plan); // so that no two points compare

// Checks the whole, and fills in the defaults.
bool plan_finish(Plan *plan, Error *error);
