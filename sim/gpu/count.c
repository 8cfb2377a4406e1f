// Totals from every block, where one SM has timed only a sample. The blocks run untimed.
#include "base/arithmetic.h"
#include "gpu/state.h"
#include "gpu/untimed.h"
#include "sm/access.h"

enum { INSTRUCTIONS_PER_CALL = 1 << 16 };

typedef struct Counter {
    Gpu *gpu;
    PrivateLines private_lines;
    Access access;
    InstructionProfile unused;
} Counter;

static void count_issue(void *context, Pc at, const Effect *effect, Skimmed skimmed) {
    (void)skimmed;
    Counter *counter = context;
    const Instruction *instruction = &counter->gpu->workload->instructions[at];
    BlockWork *work = &counter->gpu->count.work;
    work->instructions++;
    work->flops += (int64_t)instruction->flops * count_lanes(effect->mask);
    if (!effect->mask) return;
    Issue issue = {instruction, effect, .traffic = &work->traffic, .profile = &counter->unused};
    if (instruction->operation == OP_BULK_COPY || instruction->operation == OP_PRODUCT)
        access_count_bulk(&issue);
    else if (instruction->operation >= OP_LOAD)
        access_plan(&counter->gpu->hardware, &counter->private_lines, &issue, &counter->access);
}

static bool blocks_may_differ(const Workload *workload) {
    bool differ = workload->exits_vary;
    for (uint32_t i = 0; i < workload->instruction_count; i++)
        differ |= workload->instructions[i].path_varies || workload->instructions[i].address_varies;
    return differ;
}

bool gpu_is_counted(const Gpu *gpu) {
    int64_t blocks = dim3_count(gpu->workload->launch.grid);
    bool sampled = gpu->engine->blocks < blocks || gpu->waves.left_out;
    return !gpu->options.counts_every_block || !sampled || gpu->count.blocks == blocks ||
           (!gpu->count.blocks && !blocks_may_differ(gpu->workload));
}

bool gpu_count_more(Gpu *gpu, Error *error) {
    const Workload *workload = gpu->workload;
    Count *count = &gpu->count;
    int64_t blocks = dim3_count(workload->launch.grid), budget = gpu->options.work_budget;
    if (!count->runner)
        count->runner = workload->open(workload, 1,
                                       min64(budget, INT64_MAX / 2 / gpu->hardware.gpu.sm_count) *
                                           gpu->hardware.gpu.sm_count);
    Counter counter = {.gpu = gpu, .private_lines = private_lines_of(0, 1, workload->local_bytes)};
    Untimed run = {workload,
                   count->runner,
                   count_issue,
                   &counter,
                   budget / launch_warps(&workload->launch) + 1,
                   NULL};
    int64_t until = count->work.instructions + count->blocks + INSTRUCTIONS_PER_CALL;
    for (; count->blocks < blocks && count->work.instructions + count->blocks < until;
         count->blocks++) {
        Stop stop = untimed_run_block(&run, count->blocks, error);
        if (stop == STOP_FAILED) return false;
        if (stop == STOP_SPENT)
            return error_set(error,
                             "block %lld could not be counted within the budget of %lld warp "
                             "instructions; shorten the work, or raise --budget",
                             (long long)count->blocks, (long long)budget);
    }
    return true;
}

void count_replace_totals(const Count *count, Results *results) {
    const Traffic *traffic = &count->work.traffic;
    if (!count->blocks) return;
    results->warp_instructions = count->work.instructions;
    results->flops = count->work.flops;
    results->gflops = (double)results->flops / results->time_ns;
    results->global_bytes = traffic->global_bytes;
    results->global_load_requests = traffic->load_requests;
    results->global_load_sectors = traffic->load_sectors;
    results->global_store_requests = traffic->store_requests;
    results->global_store_sectors = traffic->store_sectors;
    results->shared_wavefronts = traffic->shared_wavefronts;
    results->bank_conflicts = traffic->bank_conflicts;
}

void count_release(Count *count) {
    if (count->runner) count->runner->close(count->runner);
    *count = (Count){0};
}
