// mbarriers and bulk copies. Each acts once for the warp, however many of its lanes are active.
#include "trace/limits.h"
#include "trace/runner.h"

#include <inttypes.h>

typedef struct Running {
    TraceRunner *runner;
    TraceWarp *warp;
    Effect *effect;
    Error *error;
    int rank;
} Running;

static Mbarrier *mbarrier_of(const TraceRunner *runner, int64_t warp, uint32_t id) {
    return &runner->mbarriers[warp / runner->warps_per_block * TRACE_MAX_MBARRIERS + id];
}

// An absent term gives 0.
static bool read_number(const Running *running, TermId term, const char *what, int64_t lowest,
                        int64_t highest, int64_t *value) {
    const TraceWarp *warp = running->warp;
    *value = 0;
    if (!term) return true;
    if (!warp_evaluate_uniform(running->runner, warp, term, what, value, running->error))
        return false;
    if (*value >= lowest && *value <= highest) return true;
    error_at(running->error, running->runner->program->workload.source, warp->step->span,
             "%s is from %" PRId64 " to %" PRId64 ", but this is %" PRId64, what, lowest, highest,
             *value);
    return warp_blame(warp, lowest_bit(warp->active), running->error);
}

bool errands_deliver(Runner *base, int slot, Signal signal, Pc from, Error *error) {
    const TraceRunner *runner = (TraceRunner *)base;
    const Workload *workload = &runner->program->workload;
    Mbarrier *mbarrier =
        mbarrier_of(runner, (int64_t)slot * runner->warps_per_block, signal.mbarrier);
    if (!base->clock || (mbarrier->expected && mbarrier_apply(mbarrier, signal))) return true;
    return error_at(
        error, workload->source, workload->instructions[from].span,
        mbarrier->expected
            ? "mbarrier %u gets an arrival more than its phase has, while it waits for bytes"
            : "mbarrier %u is used before its mbar.init; is a `bar` missing after that?",
        signal.mbarrier);
}

bool errands_retry(Runner *base, int number) {
    return errands_suspension(base, number).state.phase !=
           ((TraceRunner *)base)->warps[number].awaited.state.phase;
}

Suspension errands_suspension(Runner *base, int number) {
    const TraceRunner *runner = (TraceRunner *)base;
    Suspension suspension = runner->warps[number].awaited;
    suspension.state = *mbarrier_of(runner, number, suspension.mbarrier);
    return suspension;
}

static void add_signal(const Running *running, Signal signal) {
    running->runner->signals[running->effect->signal_count++] = signal;
}

static bool copy(const Running *running, uint32_t id) {
    TraceRunner *runner = running->runner;
    const Step *step = running->warp->step;
    const Access *access = &runner->program->accesses.items[step->access];
    int64_t index = 0;
    if (!read_number(running, access->index, "the index of a copy of this size in its buffer", 0,
                     access->elements - 1, &index))
        return false;
    runner->row =
        (BulkRow){access->base + (uint64_t)(index * access->stride), (uint32_t)access->stride};
    running->effect->copy = (BulkCopy){&runner->row, 1, runner->row.bytes};
    running->effect->space = SPACE_GLOBAL;
    running->effect->buffer = access->buffer;
    for (int rank = 0; rank < launch_cluster_blocks(&runner->program->workload.launch); rank++)
        if (step->errand == ERRAND_MULTICAST ||
            (step->errand == ERRAND_LOAD && rank == running->rank))
            add_signal(
                running,
                (Signal){.mbarrier = id, .bytes = (int32_t)-access->stride, .rank = (uint8_t)rank});
    return true;
}

static bool arrive(const Running *running, uint32_t id) {
    TraceRunner *runner = running->runner;
    const Step *step = running->warp->step;
    int64_t bytes = 0, rank = running->rank,
            blocks = launch_cluster_blocks(&runner->program->workload.launch);
    if (!(step->errand == ERRAND_REMOTE
              ? read_number(running, step->terms[1], "a rank in the cluster", 0, blocks - 1, &rank)
              : read_number(running, step->terms[1], "the number of bytes to expect", 0,
                            MAX_MBARRIER_COUNT, &bytes)))
        return false;
    Signal signal = {.mbarrier = id, .arrivals = 1, .bytes = (int32_t)bytes, .rank = (uint8_t)rank};
    if (rank == running->rank)
        return errands_deliver(&runner->runner,
                               (int)(running->warp - runner->warps) / runner->warps_per_block,
                               signal, step->pc, running->error);
    add_signal(running, signal);
    return true;
}

bool errands_run(TraceRunner *runner, TraceWarp *warp, Effect *effect, Error *error) {
    const Step *step = warp->step;
    int number = (int)(warp - runner->warps);
    Running running = {
        runner, warp, effect, error,
        launch_rank(&runner->program->workload.launch, warp->variables[BUILTIN_BID].base)};
    int64_t id = 0, value = 0;
    effect->signals = runner->signals;
    effect->signal_count = 0;
    if (!read_number(&running, step->terms[0], "an mbarrier's ID", 0, TRACE_MAX_MBARRIERS - 1, &id))
        return false;
    switch (step->errand) {
    case ERRAND_INIT:
        if (!read_number(&running, step->terms[1], "the number of arrivals", 1, MAX_MBARRIER_COUNT,
                         &value))
            return false;
        *mbarrier_of(runner, number, (uint32_t)id) =
            (Mbarrier){.expected = (int32_t)value, .pending = (int32_t)value};
        return true;
    case ERRAND_ARRIVE:
    case ERRAND_REMOTE: return arrive(&running, (uint32_t)id);
    case ERRAND_NONE:
        if (!read_number(&running, step->terms[1], "the number of a phase", -1, INT64_MAX, &value))
            return false;
        warp->awaited = (Suspension){step->pc, (uint32_t)id, {.phase = value & 1}};
        effect->suspends = !errands_retry(&runner->runner, number);
        return true;
    default: return copy(&running, (uint32_t)id);
    }
}
