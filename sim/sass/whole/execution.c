// Shares a call's blocks among the workers, and gathers what they did.
#include "base/number.h"
#include "model/occupancy.h"
#include "model/position.h"
#include "sass/link/state.h"
#include "sass/whole/state.h"

#include <stdlib.h>

enum { BATCHES_PER_WORKER = 16, LARGEST_BATCH = 64 };

// What such blocks compute depends on their order, so one worker runs them in the order of the
// grid.
static bool blocks_interact(const Plan *plan, const KernelCall *call) {
    const Program *program = plan->program;
    for (uint32_t i = 0; i < program->workload.instruction_count; i++)
        if (plan->steps[i].polls ||
            (program->ops[i].action == ACTION_ATOMIC && program->ops[i].space != SPACE_SHARED) ||
            program->ops[i].reduces)
            return true;
    return call->kernel->allocates;
}

static void run_worker(void *workers, int number) {
    blocks_run((Worker *)workers + number);
}

static bool run_workers(Worker *workers, int count, const ExecutionOptions *options) {
    for (;;) {
        workers_run(options->workers, run_worker, workers, count);
        int64_t done = 0, finished = 0;
        for (const Worker *worker = workers; worker < workers + count; worker++) {
            done += worker->blocks_done;
            finished += worker->finished;
        }
        if (finished == count) return true;
        if (options->progress && !options->progress(options->context, done)) return false;
    }
}

static int in_order_of_blocks(const void *left, const void *right) {
    const Printed *a = left, *b = right;
    if (a->turn != b->turn) return a->turn > b->turn ? 1 : -1;
    return (a->order > b->order) - (a->order < b->order);
}

static void gather_output(Worker *workers, int count, Execution *execution) {
    LIST(Printed) all = {0};
    bool cut = false;
    for (Worker *worker = workers; worker < workers + count; worker++) {
        for (size_t i = 0; i < worker->printed.count; i++)
            *LIST_PUSH(all) = worker->printed.items[i];
        cut |= worker->printed_bytes > MOST_PRINTED_BYTES;
        execution->called_driver |= worker->allocated || worker->printed.count;
        free(worker->printed.items);
    }
    if (count > 1 && all.count) qsort(all.items, all.count, sizeof(Printed), in_order_of_blocks);
    for (size_t i = 0; i < all.count; i++) {
        Text *text = &all.items[i].text;
        if (count == 1 || all.items[i].turn <= workers->plan->first_failed)
            text_add_bytes(&execution->output, text_string(text), text->length);
        text_free(text);
    }
    if (cut)
        text_printf(&execution->warnings,
                    "printf's output is cut at the limit of %sB for a launch\n",
                    number_suffixed(MOST_PRINTED_BYTES).text);
    free(all.items);
}

static void gather_uses(const Worker *workers, int count, Execution *execution) {
    for (uint32_t buffer = 0; buffer < workers->plan->program->image.buffer_count; buffer++) {
        AllocationUse total = {0};
        for (const Worker *worker = workers; worker < workers + count; worker++) {
            const AllocationUse *use = &worker->uses[buffer];
            if (use->end) use_widen(&total, use->first, use->end);
            total.written |= use->written;
            total.changed |= use->changed;
            total.steers |= use->steers;
        }
        if (total.end) *LIST_PUSH(execution->uses) = total;
    }
}

// cuda::barrier reads the nanoseconds, but only to choose how long it sleeps.
static void warn_of_clock(const Program *program, Text *warnings) {
    bool has_mbarriers = false;
    for (uint32_t i = 0; i < program->workload.instruction_count; i++)
        has_mbarriers |=
            program->ops[i].action == ACTION_MBARRIER || program->instructions[i].spins;
    for (uint32_t i = 0; i < program->workload.instruction_count; i++) {
        Special special = program->ops[i].selector;
        if (program->ops[i].compute != COMPUTE_SPECIAL || !special_is_clock(special) ||
            (has_mbarriers && special >= SPECIAL_NANOSECONDS))
            continue;
        text_printf(warnings,
                    "the clock that %s reads only counts its readings, since values are computed "
                    "apart from the timing; events and the report have the simulated time\n",
                    position_of(&program->workload, &program->instructions[i]).text);
        return;
    }
}

static void gather(Worker *workers, int count, Execution *execution, Error *error) {
    const Plan *plan = workers->plan;
    const Race *race = NULL;
    uint32_t late = UINT32_MAX;
    for (Worker *worker = workers; worker < workers + count; worker++) {
        execution->warp_instructions += worker->instructions;
        if (worker->late_access - 1 < late) late = worker->late_access - 1;
        if (worker->race.block >= 0 && (!race || worker->race.block < race->block))
            race = &worker->race;
        if (worker->ending == ENDING_DONE || worker->failed_block != plan->first_failed) continue;
        execution->ending = worker->ending;
        text_add(&execution->diagnostics, text_string(&worker->diagnostics));
        *error = worker->error;
    }
    if (race) races_describe(plan->program, race, &execution->warnings);
    const Workload *workload = &plan->program->workload;
    if (late != UINT32_MAX)
        text_printf(
            &execution->warnings,
            "%s reaches the shared memory of a block that has ended, which can fail on a GPU; "
            "is a cluster.sync() missing at the end?\n",
            position_of(workload, &workload->instructions[late]).text);
    warn_of_clock(plan->program, &execution->warnings);
    gather_output(workers, count, execution);
    gather_uses(workers, count, execution);
}

static void execute(Plan *plan, int count, const ExecutionOptions *options, Execution *execution,
                    Error *error) {
    const Program *program = plan->program;
    Worker *workers = NEW(Worker, (size_t)count);
    for (int i = 0; i < count; i++)
        workers[i] = (Worker){.plan = plan,
                              .last_buffers = NEW(uint32_t, program->workload.instruction_count),
                              .uses = NEW(AllocationUse, program->image.buffer_count),
                              .race.block = -1};
    if (!run_workers(workers, count, options)) {
        execution->ending = ENDING_STOPPED;
        error_set(error, "the run was cancelled");
    }
    gather(workers, count, execution, error);
    for (int i = 0; i < count; i++) {
        blocks_release(&workers[i]);
        free(workers[i].last_buffers);
        free(workers[i].uses);
        text_free(&workers[i].diagnostics);
    }
    free(workers);
}

bool execution_run(const KernelCall *call, ExecutionOptions options, Execution *execution,
                   Error *error) {
    *execution = (Execution){.ending = ENDING_STOPPED};
    Program *program = call_program(call, error);
    if (!program) return false;
    program_keep_all_values(program);
    const Hardware *hardware = call->kernel->module->hardware;
    const Launch *launch = &program->workload.launch;
    Plan plan = {.program = program,
                 .heap = options.heap,
                 .blocks = dim3_count(launch->grid),
                 .cluster_blocks = launch_cluster_blocks(launch),
                 .most_resident = occupancy_wave(hardware, launch,
                                                 occupancy_compute(hardware, launch).blocks_per_sm),
                 .first_failed = INT64_MAX};
    plan_steps(&plan, options.timed);
    int64_t threads = options.workers && !blocks_interact(&plan, call) ? options.threads : 1;
    int count = (int)min64(min64(threads, MAX_TASKS), plan.blocks);
    plan.batch = max64(1, min64(plan.blocks / count / BATCHES_PER_WORKER, LARGEST_BATCH));
    plan.batch = round_up(plan.batch, plan.cluster_blocks);
    execution->ending = ENDING_DONE;
    execute(&plan, count, &options, execution, error);
    free(plan.steps);
    free(plan.numbers.items);
    program->workload.destroy(&program->workload);
    return execution->ending == ENDING_DONE;
}

void execution_release(Execution *execution) {
    text_free(&execution->output);
    text_free(&execution->diagnostics);
    text_free(&execution->warnings);
    free(execution->uses.items);
    *execution = (Execution){0};
}
