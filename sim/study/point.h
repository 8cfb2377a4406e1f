// One point of a plan: a value of each axis. Points are numbered from 0, and made when needed.
#pragma once
#include "study/plan.h"
#include "view/json.h"

// It points into the plan and into itself, so it must not be moved.
typedef struct Point {
    Request request;
    Setting values[MAX_AXES]; // one for each axis
    size_t value_count;

    const PlanConfig *config;
    const Input *workload;
    Figure rooms[MAX_AXES], size_room;
    JobDraft draft;
    ArgumentList symbols;
} Point;

void point_open(const Plan *plan, int64_t index, Point *point);
void point_close(Point *point);

// Adds the command that runs it from the working folder, which need not be the study's.
void point_spell(const Point *point, Text *out);

// Which of the axis's values the point has.
static inline int64_t point_position(const Axis *axis, int64_t index) {
    return index / axis->stride % axis->count;
}

// The axis's setting at a point, whose text may be kept in `room`.
static inline Setting point_value(const Axis *axis, int64_t index, Figure *room) {
    return axis_value(axis, point_position(axis, index), room);
}

// The point that this one's speed-up is measured against.
int64_t point_baseline(const Plan *plan, int64_t index);

// The points that share a baseline form a group, and groups are numbered from 0.
int64_t point_group(const Plan *plan, int64_t index);

// For a plan with a `workload_axis`. Designs are numbered from 0, in the order of the points.
int64_t point_design(const Plan *plan, int64_t index);
int64_t point_of_design(const Plan *plan, int64_t design, int64_t workload);

// The axis's value at a point, and that as a member under the axis's column.
Cell axis_cell(const Axis *axis, int64_t index);
void axis_json(const Axis *axis, int64_t index, Json *json);

Text axis_column(const Axis *axis); // its name; the caller frees it
