#include "gpu/untimed.h"

#include <stdlib.h>

#include "base/arithmetic.h"

// `orderly` is cleared by an mbarrier or a barrier of only some warps, which are not followed.
static Stop run_warp(const Untimed *run, int warp, int64_t *allowance, bool *orderly,
                     Error *error) {
    Runner *runner = run->runner;
    Effect effect = {0};
    for (Pc at = runner->peek(runner, warp); at != PC_ENDED;) {
        if (run->passes && runner->pass_over) {
            Pc end = runner->pass_over(runner, warp, *allowance);
            *allowance -= end - at;
            run->passes[at]++;
            run->passes[end]--;
            at = end;
        }
        if (*allowance <= 0) return STOP_SPENT;
        --*allowance;
        Skimmed skimmed = runner->skimmed ? runner->skimmed(runner, warp) : (Skimmed){1, 1};
        Pc next = runner->execute(runner, warp, &effect, error);
        if (next == PC_FAILED) return STOP_FAILED;
        run->issued(run->context, at, &effect, skimmed);
        *orderly &= run->workload->instructions[at].operation != OP_AWAIT;
        if (run->workload->instructions[at].operation == OP_BARRIER) {
            *orderly &= !effect.mask || !effect.barrier_threads;
            return STOP_BARRIER;
        }
        at = next;
    }
    return STOP_ENDED;
}

Stop untimed_run_block(const Untimed *run, int64_t block, Error *error) {
    if (!run->runner->start_block(run->runner, 0, block, error)) return STOP_FAILED;
    int warps = launch_warps(&run->workload->launch);
    int64_t *allowances = NEW(int64_t, (size_t)warps);
    for (int warp = 0; warp < warps; warp++) allowances[warp] = run->warp_allowance;

    // The warps go from barrier to barrier together, and none passes one that another missed.
    unsigned stops = 1U << STOP_BARRIER;
    bool orderly = true;
    while ((stops & ~(1U << STOP_ENDED)) == 1U << STOP_BARRIER) {
        stops = 0;
        for (int warp = 0; warp < warps && !(stops >> STOP_FAILED & 1); warp++)
            stops |= 1U << run_warp(run, warp, &allowances[warp], &orderly, error);
    }
    free(allowances);
    // Warps that ran out of order may have read what was not yet written.
    Stop stop = (Stop)highest_bit(stops);
    return stop == STOP_FAILED && !orderly ? STOP_SPENT : stop;
}
