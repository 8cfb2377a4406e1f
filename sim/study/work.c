#include "study/work.h"

#include <math.h>

// A block size that makes blocks overlap keeps the bytes that threads move, but DRAM sees fewer.
#define DRAM_TOLERANCE 0.1

// Overhead may add a quarter of the work for twice the threads, and at most as much again.
#define OVERHEAD_SHARE 0.25
#define MOST_COUNTED_GROWTH 4

Work work_of(const Run *finished) {
    const Workload *workload = finished->workload;
    const Results *results = &finished->results;
    const InstructionProfile *profile = gpu_profile(finished->gpu);
    int64_t other = 0;
    for (uint32_t i = 0; i < workload->instruction_count; i++) {
        const Instruction *instruction = &workload->instructions[i];
        if (instruction->flops == 0 && !instruction_reaches_global(instruction) &&
            !instruction->spill)
            other += profile[i].stall_cycles[STALL_SELECTED];
    }
    double other_share = (double)other / fmax((double)results->simulated_instructions, 1);
    return (Work){.flops = (double)results->flops,
                  .global_bytes = (double)results->global_bytes,
                  .other = other_share * (double)results->warp_instructions *
                           results->threads_per_instruction,
                  .threads = (double)dim3_count(workload->launch.grid) *
                             (double)dim3_count(workload->launch.block),
                  .dram_bytes = (double)(results->dram_read_bytes + results->dram_write_bytes)};
}

static bool differs(double before, double after) {
    return fabs(after - before) > WORK_TOLERANCE * before;
}

static bool falls(double before, double after, double tolerance) {
    return after < before * (1 - tolerance);
}

static void add_difference(Text *out, const char *what, double before, double after) {
    text_add(out, out->length ? " and " : "the work changes, to ");
    if (before == 0)
        text_printf(out, "some %s from none", what);
    else
        text_printf(out, "%.4g%% of the %s", round(1000 * after / before) / 10, what);
}

// Each new thread has its own start and end, such as a partial sum to store. Growth that is far
// less than that of the threads is this overhead, and is paid for in the time.
static double less_overhead(double before, double after, double thread_growth) {
    return after > before && after <= before * (1 + OVERHEAD_SHARE * thread_growth) ? before
                                                                                    : after;
}

void work_compare(Work before, Work after, Freedom freedom, Text *difference) {
    if (freedom == FREE_NOTHING) return;
    if (freedom_adds_blocks(freedom)) {
        double growth = fmin(after.threads / before.threads - 1, MOST_COUNTED_GROWTH);
        after.flops = less_overhead(before.flops, after.flops, growth);
        after.global_bytes = less_overhead(before.global_bytes, after.global_bytes, growth);
        after.other = less_overhead(before.other, after.other, growth);
    }
    if (differs(before.flops, after.flops))
        add_difference(difference, "floating-point operations", before.flops, after.flops);
    if (differs(before.global_bytes, after.global_bytes))
        add_difference(difference, "global bytes", before.global_bytes, after.global_bytes);
    if (difference->length) return;

    // Beside arithmetic or traffic, other instructions may be overhead: they may grow, or go away
    // with the threads that ran them. If each thread just runs fewer, that may be less work.
    bool other_is_all = before.flops == 0 && before.global_bytes == 0;
    bool fewer_each =
        falls(before.other, after.other, WORK_TOLERANCE) &&
        falls(before.other / before.threads, after.other / after.threads, WORK_TOLERANCE);
    if (other_is_all ? differs(before.other, after.other) : freedom == FREE_PARAM && fewer_each)
        add_difference(difference, "integer, shared-memory and control instructions", before.other,
                       after.other);
    else if (freedom == FREE_GRID && falls(before.dram_bytes, after.dram_bytes, DRAM_TOLERANCE))
        add_difference(difference, "data read and written", before.dram_bytes, after.dram_bytes);
}
