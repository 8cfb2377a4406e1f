#include "study/sweep.h"

#include "base/arithmetic.h"
#include "study/batch.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct Running {
    const Sweep *sweep;
    int64_t total;
    int time_column;
    _Atomic double *baseline_times; // by group: 0 until known, NAN for a failure; or NULL
    double *noise_pcts;             // by workload, each from its first design; or NULL
    atomic_int_least64_t reused;
    // By workload: of the first point for which it matters; SMS_AUTO until then.
    SmChoice first_choices[MAX_SWEEP_FILES];
} Running;

Cell sweep_cell(const SweepRow *row, int column) {
    return column == COLUMN_SPEEDUP ? cell_real(row->speedup) : row->row.cells[column];
}

static Row simulate(const Point *point, const Watcher *watcher, Store *store, Record *record) {
    Run run;
    Error error;
    bool finished = job_run(&point->request.job, watcher, &run, &error);
    Row row = row_of_run(&point->request, &run, finished ? NULL : &error);
    bool cancelled = !finished && !watcher->progress(watcher->context, &run);
    if (store && !cancelled) store_add(store, record, run.workload, &row);
    run_close(&run);
    return row;
}

// A point that is run only as another's baseline is left for its own turn to store and to count.
static Row obtain_row(Running *running, int64_t index, bool own_turn, const Watcher *watcher) {
    Store *store = running->sweep->store;
    Point point;
    Record record = {0};
    Row row = {0};
    point_open(running->sweep->plan, index, &point);
    if (store) record = record_of(&point.request, point.values, point.value_count);
    if (store && store_find(store, &record, &row))
        running->reused += own_turn;
    else
        row = simulate(&point, watcher, own_turn ? store : NULL, &record);
    record_free(&record);
    point_close(&point);
    return row;
}

static double time_of(const Running *running, const Row *row) {
    return cell_number(row->cells[running->time_column]);
}

// Makes sure that the baseline's time is known by the time that this row is delivered.
static void note_baseline(Running *running, const SweepRow *row, const Watcher *watcher) {
    const Sweep *sweep = running->sweep;
    int64_t baseline = point_baseline(sweep->plan, row->point);
    _Atomic double *time = &running->baseline_times[point_group(sweep->plan, row->point)];
    bool comes_earlier =
        baseline < row->point && baseline % sweep->shard.count == sweep->shard.index;
    if (baseline == row->point) {
        *time = time_of(running, &row->row);
    } else if (!comes_earlier && *time == 0) {
        Row other = obtain_row(running, baseline, false, watcher);
        *time = time_of(running, &other);
        row_free(&other);
    }
}

static double time_with_seed(const Point *point, int64_t further, const Watcher *watcher) {
    Hardware hardware;
    Run run = {0};
    Error error;
    job_hardware(&point->request.job, &hardware, &error);
    Figure seed = number_plain(hardware.gpu.seed ^ further);
    JobDraft draft = draft_start(&point->request.job);
    draft_apply(&draft, &(Setting){SETTING_KEY, "gpu.seed", seed.text, 0});
    double time = job_run(&draft.job, watcher, &run, &error) ? run.results.time_ns : NAN;
    run_close(&run);
    draft_free(&draft);
    return time;
}

// Rows are delivered in order, so the first design's noise is known before any that needs it.
static void measure_noise(Running *running, const SweepRow *row, const Watcher *watcher) {
    enum { OTHER_SEEDS = 2 };
    const Plan *plan = running->sweep->plan;
    double least = time_of(running, &row->row), most = least;
    Point point;
    point_open(plan, row->point, &point);
    for (int64_t further = 1; further <= OTHER_SEEDS && !isnan(least); further++) {
        double time = time_with_seed(&point, further, watcher);
        least = fmin(least, time);
        most = fmax(most, time);
    }
    point_close(&point);
    running->noise_pcts[point_position(plan->workload_axis, row->point)] = 100 * (most / least - 1);
}

static void work(void *context, int64_t task, const Watcher *watcher, void *product) {
    Running *running = context;
    SweepRow *row = product;
    row->point = task * running->sweep->shard.count + running->sweep->shard.index;
    row->row = obtain_row(running, row->point, true, watcher);
    if (running->baseline_times) note_baseline(running, row, watcher);
    if (running->noise_pcts && point_design(running->sweep->plan, row->point) == 0)
        measure_noise(running, row, watcher);
}

// SMS_AUTO for a point that failed, or that has only one SM to simulate.
static SmChoice choice_of(const Row *row) {
    if (row_error(row)) return SMS_AUTO;
    double sms = cell_number(row->cells[row_find_column("simulated_sms")]);
    double simulated = cell_number(row->cells[row_find_column("simulated_instructions")]);
    double all = cell_number(row->cells[row_find_column("warp_instructions")]);
    return sms > 1 ? SMS_ALL : sms == 1 && simulated < all ? SMS_ONE : SMS_AUTO;
}

// Only runs of one workload are compared with each other.
static void warn_of_mixed_choices(Running *running, SweepRow *delivered) {
    const Axis *workloads = running->sweep->plan->workload_axis;
    SmChoice *first =
        &running->first_choices[workloads ? point_position(workloads, delivered->point) : 0];
    Row *row = &delivered->row;
    SmChoice choice = choice_of(row);
    if (*first == SMS_AUTO) *first = choice;
    if (choice == SMS_AUTO || choice == *first) return;
    Text warnings = {0};
    text_printf(&warnings,
                "%ssome points ran on one SM and some on all (see simulated_sms), which can itself "
                "move the time by a few percent; --sms all or --sms one treats them alike\n",
                row_warnings(row) ? row_warnings(row) : "");
    cell_free(&row->cells[COLUMN_WARNINGS]);
    row->cells[COLUMN_WARNINGS] = cell_text(warnings.data);
    text_free(&warnings);
}

static bool deliver(void *context, int64_t task, void *product) {
    (void)task;
    Running *running = context;
    const Sweep *sweep = running->sweep;
    SweepRow *row = product;
    if (!plan_only_lists_suite(sweep->plan)) warn_of_mixed_choices(running, row);
    row->speedup = running->baseline_times
                       ? running->baseline_times[point_group(sweep->plan, row->point)] /
                             time_of(running, &row->row)
                       : NAN;
    const Axis *workloads = sweep->plan->workload_axis;
    row->noise_pct = workloads ? running->noise_pcts[point_position(workloads, row->point)] : NAN;
    sweep->row(sweep->context, row);
    return true;
}

static bool progress(void *context, int64_t finished) {
    Running *running = context;
    const Sweep *sweep = running->sweep;
    SweepProgress now = {running->total, finished, min64(running->reused, finished)};
    return sweep->progress(sweep->context, &now) &&
           !(sweep->store && store_has_failed(sweep->store));
}

static void release(void *product) {
    row_free(&((SweepRow *)product)->row);
}

bool sweep_run(const Sweep *sweep, Error *error) {
    const Plan *plan = sweep->plan;
    Running running = {
        .sweep = sweep,
        .total = divide_up(max64(plan->point_count - sweep->shard.index, 0), sweep->shard.count),
        .time_column = row_find_column("time_ns")};
    if (plan_has_baseline(plan))
        running.baseline_times = alloc_zeroed((size_t)point_group(plan, plan->point_count - 1) + 1,
                                              sizeof *running.baseline_times);
    if (plan->workload_axis) running.noise_pcts = NEW(double, (size_t)plan->workload_axis->count);
    Batch batch = {running.total, sweep->threads, sizeof(SweepRow), &running,
                   work,          deliver,        progress,         release};
    bool finished = batch_run(&batch, error);
    free(running.noise_pcts);
    free((void *)running.baseline_times);
    return (!sweep->store || store_commit(sweep->store, error)) && finished;
}
