#include "study/display.h"

#include "view/chart.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

const char *display_column_name(int column) {
    return column == COLUMN_SPEEDUP ? "speedup" : row_column_name(column);
}

static bool find_column(const char *name, int *column, Error *error) {
    *column = strcasecmp(name, "speedup") == 0 ? COLUMN_SPEEDUP : row_find_column(name);
    if (*column != NO_COLUMN) return true;
    Nearest nearest = nearest_start(name, strlen(name));
    nearest_offer(&nearest, "speedup");
    for (int i = 0; i < ROW_COLUMN_COUNT; i++) nearest_offer(&nearest, row_column_name(i));
    error_set(error, "there is no result called '%.100s'", name);
    return error_suggest(error, &nearest);
}

static bool find_number(const char *name, int *column, Error *error) {
    if (!find_column(name, column, error)) return false;
    const ResultField *field = row_column_result(*column);
    return *column == COLUMN_SPEEDUP || *column == COLUMN_SMEM_PER_BLOCK ||
           (field && (field->type == RESULT_COUNT || field->type == RESULT_REAL)) ||
           error_set(error, "%s is not a number, so it cannot be ranked or plotted", name);
}

static void add_column(Display *display, int column) {
    for (size_t i = 0; i < display->columns.count; i++)
        if (display->columns.items[i] == column) return;
    *LIST_PUSH(display->columns) = column;
}

bool display_add_columns(Display *display, const char *names, Error *error) {
    for (const char *at = names + strspn(names, ", "); *at; at += strspn(at, ", ")) {
        size_t length = strcspn(at, ", ");
        char *name = alloc_string(at, length);
        int column = NO_COLUMN;
        bool found = find_column(name, &column, error);
        free(name);
        if (!found) return false;
        add_column(display, column);
        at += length;
    }
    return true;
}

bool display_set_y(Display *display, const char *name, Error *error) {
    return find_number(name, &display->y, error);
}

static bool more_is_better(const char *name) {
    static const char *const marks[] = {
        "speedup", "gflops", "_pct", "_gbs", "_per_sm", "_per_scheduler", "_per_instruction"};
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (strstr(name, marks[i])) return true;
    return false;
}

bool display_set_best(Display *display, const char *goal, Error *error) {
    bool lowest = strncasecmp(goal, "min:", 4) == 0;
    bool highest = strncasecmp(goal, "max:", 4) == 0;
    if (!find_number(goal + (lowest || highest ? 4 : 0), &display->best, error)) return false;
    display->best_is_highest =
        highest || (!lowest && more_is_better(display_column_name(display->best)));
    return true;
}

// The first axis of numbers that has several, and else the first that is not the series.
static const Axis *default_x(const Plan *plan) {
    const Axis *chosen = NULL;
    int chosen_merit = -1;
    for (const Axis *axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
        int merit =
            4 * (axis != plan->display.series) + 2 * (axis->count > 1) + axis_takes_ranges(axis);
        if (merit <= chosen_merit) continue;
        chosen = axis;
        chosen_merit = merit;
    }
    return chosen;
}

bool display_finish(Plan *plan, Error *error) {
    Display *display = &plan->display;
    bool baseline = plan_has_baseline(plan);
    const Axis *workloads = plan->workload_axis;
    bool grouped_bars = workloads && display->series != workloads &&
                        plan->point_count / workloads->count <= MAX_CHART_SERIES &&
                        (baseline || workloads->count > MAX_CHART_SERIES);
    if (!display->x && grouped_bars) display->x = workloads;
    if (display->best == NO_COLUMN && display->y == NO_COLUMN && baseline && workloads)
        display->y = COLUMN_SPEEDUP;
    if (display->best == NO_COLUMN) display->best = row_find_column("time_ns");
    if (display->y == NO_COLUMN) display->y = display->best;
    if (!display->x) display->x = default_x(plan);
    if (display->columns.count == 0) {
        add_column(display, row_find_column("time_ns"));
        if (baseline) add_column(display, COLUMN_SPEEDUP);
        add_column(display, display->best);
        add_column(display, display->y);
        display_add_columns(display, "achieved_pct,sm_pct,dram_pct,bound,bottleneck", error);
    }
    if (baseline) add_column(display, COLUMN_SPEEDUP);

    bool wanted = display->best == COLUMN_SPEEDUP || display->y == COLUMN_SPEEDUP;
    for (size_t i = 0; i < display->columns.count; i++)
        wanted |= display->columns.items[i] == COLUMN_SPEEDUP;
    return baseline || !wanted ||
           error_set(error, "speedup needs a baseline: give one of an axis's values as --baseline "
                            "NAME=VALUE, or under `baseline:` in a study");
}
