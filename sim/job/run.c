#include "job/run.h"

#include "base/arithmetic.h"

#include <stdio.h>
#include <string.h>

bool run_adopt(Run *run, Workload *workload) {
    run->workload = workload;
    if (workload && workload->warnings) text_add(&run->warnings, workload->warnings);
    return workload != NULL;
}

bool run_blame(const Run *run, Error *error) {
    if (!error->file[0])
        snprintf(error->file, sizeof error->file, "%s", run->workload->source->name);
    return false;
}

static void take_gpu_warnings(Run *run) {
    const char *fresh = gpu_warnings(run->gpu) + run->gpu_warnings_taken;
    text_add(&run->warnings, fresh);
    run->gpu_warnings_taken += strlen(fresh);
}

bool run_launch(Run *run, GpuOptions options, Error *error) {
    run->workers = options.workers;
    return run_launch_on(run, gpu_create(&run->hardware, options), error);
}

bool run_launch_on(Run *run, Gpu *gpu, Error *error) {
    run->gpu_warnings_taken = 0;
    run->gpu = gpu;
    if (!gpu_launch(run->gpu, run->workload, error)) return run_blame(run, error);
    take_gpu_warnings(run);
    return true;
}

bool run_finish(Run *run, const Watcher *watcher, Error *error) {
    enum { SHORTEST_STEP = 1 << 8, WORK_PER_STEP = 1 << 15 };
    Cycle step = SHORTEST_STEP;
    Cycle until = 0;
    int64_t work = 0;
    while (!gpu_finished(run->gpu)) {
        Counters now = gpu_counters(run->gpu);
        if (watcher && !watcher->progress(watcher->context, run))
            return error_set(error, "the run was cancelled");
        // Idle cycles cost nothing, so the step follows the work done.
        bool light = counters_work(&now) - work < WORK_PER_STEP;
        step = light ? min64(step * 2, INT32_MAX) : max64(step / 2, SHORTEST_STEP);
        work = counters_work(&now);
        until = watcher ? max64(until, now.cycles) + step : END_OF_TIME;
        if (!gpu_run(run->gpu, until, error)) return run_blame(run, error);
    }
    while (!gpu_is_counted(run->gpu)) {
        if (watcher && !watcher->progress(watcher->context, run))
            return error_set(error, "the run was cancelled");
        if (!gpu_count_more(run->gpu, error)) return run_blame(run, error);
    }
    take_gpu_warnings(run);
    run->results = gpu_results(run->gpu);
    return true;
}

bool run_record(Run *run, RecorderOptions options, const Watcher *watcher, Recorder **recorder,
                Error *error) {
    *recorder = recorder_create(run->gpu, &run->hardware, run->workload, options);
    while (!recorder_finished(*recorder)) {
        if (watcher && !watcher->progress(watcher->context, run))
            return error_set(error, "the run was cancelled");
        if (!recorder_step(*recorder, error)) return run_blame(run, error);
    }
    return run_finish(run, watcher, error);
}

Report run_report(const Run *run) {
    return (Report){&run->hardware,       run->workload,         gpu_occupancy(run->gpu),
                    &run->results,        gpu_profile(run->gpu), run->warnings.data,
                    gpu_why_all(run->gpu)};
}

void run_close(Run *run) {
    gpu_destroy(run->gpu);
    if (run->workers) run->workers->close(run->workers);
    if (run->workload) run->workload->destroy(run->workload);
    text_free(&run->warnings);
    *run = (Run){0};
}
