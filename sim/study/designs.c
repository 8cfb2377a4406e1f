#include "study/designs.h"

#include "model/launch_text.h"

#include <math.h>
#include <stdlib.h>

void designs_start(Designs *designs, const Plan *plan) {
    *designs = (Designs){.plan = plan,
                         .rows = NEW(SweepRow, (size_t)plan->point_count),
                         .count = plan->point_count / plan->workload_axis->count,
                         .best = -1};
}

void designs_add(Designs *designs, const SweepRow *row) {
    designs->rows[row->point] = *row;
    designs->rows[row->point].row = row_copy(&row->row);
}

void designs_free(Designs *designs) {
    for (int64_t i = 0; designs->rows && i < designs->plan->point_count; i++)
        row_free(&designs->rows[i].row);
    free(designs->rows);
    free(designs->items);
}

static double value_at(const Designs *designs, int64_t point, int column) {
    const SweepRow *row = &designs->rows[point];
    return row_error(&row->row) ? NAN : cell_number(sweep_cell(row, column));
}

double designs_speedup(const Designs *designs, int64_t point) {
    const Plan *plan = designs->plan;
    if (plan_has_baseline(plan)) return designs->rows[point].speedup;
    int time = row_find_column("time_ns");
    int64_t first = point_of_design(plan, 0, point_position(plan->workload_axis, point));
    return value_at(designs, first, time) / value_at(designs, point, time);
}

bool is_within_noise(double speedup, double noise_pct) {
    return speedup != 1 && 100 * (fmax(speedup, 1 / speedup) - 1) <= noise_pct;
}

double geometric_mean(const double *values, size_t count) {
    double logarithms = 0, known = 0;
    for (size_t i = 0; i < count; i++) {
        if (isnan(values[i])) continue;
        logarithms += log(values[i]);
        known++;
    }
    return known > 0 ? exp(logarithms / known) : NAN;
}

// A geometric mean of counts such as bank conflicts would be 0 wherever one of them is.
static bool has_zeros(const Designs *designs, int column) {
    for (int64_t point = 0; point < designs->plan->point_count; point++)
        if (value_at(designs, point, column) <= 0) return true;
    return false;
}

static double mean_merit(const Designs *designs, int64_t number, bool arithmetic) {
    const Plan *plan = designs->plan;
    double sum = 0, known = 0;
    for (int64_t workload = 0; workload < plan->workload_axis->count; workload++) {
        int64_t point = point_of_design(plan, number, workload);
        double value = value_at(designs, point, plan->display.best);
        if (launch_warned_of_bound(row_warnings(&designs->rows[point].row))) return NAN;
        if (isnan(value)) continue;
        sum += arithmetic ? value : log(value);
        known++;
    }
    return known == 0 ? NAN : arithmetic ? sum / known : exp(sum / known);
}

// The workloads' noise is taken to be independent, so that it partly cancels in the mean.
static Design sum_up(const Designs *designs, int64_t number) {
    const Plan *plan = designs->plan;
    size_t count = (size_t)plan->workload_axis->count;
    double *speedups = NEW(double, count), squares = 0;
    Design design = {.best_case = point_of_design(plan, number, 0)};
    for (size_t i = 0; i < count; i++) {
        int64_t point = point_of_design(plan, number, (int64_t)i);
        double speedup = speedups[i] = designs_speedup(designs, point);
        if (isnan(speedup)) continue;
        bool first = design.workloads++ == 0;
        if (first || speedup > designs_speedup(designs, design.best_case)) design.best_case = point;
        if (first || speedup < designs_speedup(designs, design.worst_case))
            design.worst_case = point;
        squares += pow(fmax(designs->rows[point].noise_pct, 0), 2);
    }
    design.geomean = geometric_mean(speedups, count);
    design.noise_pct = design.workloads ? sqrt(squares) / (double)design.workloads : NAN;
    free(speedups);
    return design;
}

static int64_t workloads_run(const Designs *designs, int64_t number) {
    const Plan *plan = designs->plan;
    int64_t ran = 0;
    for (int64_t workload = 0; workload < plan->workload_axis->count; workload++)
        ran += !row_error(&designs->rows[point_of_design(plan, number, workload)].row);
    return ran;
}

// A design must not win by failing to run the slow workloads.
static bool beats_the_best(const Designs *designs, int64_t number) {
    double merit = designs->items[number].merit;
    if (isnan(merit) || designs->best < 0) return !isnan(merit);
    int64_t more = workloads_run(designs, number) - workloads_run(designs, designs->best);
    double best = designs->items[designs->best].merit;
    return more ? more > 0 : designs->plan->display.best_is_highest ? merit > best : merit < best;
}

void designs_finish(Designs *designs) {
    designs->items = NEW(Design, (size_t)designs->count);
    designs->arithmetic_merit = has_zeros(designs, designs->plan->display.best);
    for (int64_t number = 0; number < designs->count; number++) {
        designs->items[number] = sum_up(designs, number);
        designs->items[number].merit = mean_merit(designs, number, designs->arithmetic_merit);
        if (beats_the_best(designs, number)) designs->best = number;
    }
}
