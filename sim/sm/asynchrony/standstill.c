// The report of an SM on which no warp can ever go on.
#include <stdlib.h>

#include "model/holdup.h"
#include "model/position.h"
#include "sm/asynchrony/state.h"

static Suspension wait_of(const Sm *sm, const Warp *warp) {
    if (!sm->asynchrony || !asynchrony_holds(sm, warp)) return (Suspension){.at = PC_ENDED};
    if (waits_of(sm, warp)->suspended)
        return sm->links.runner->suspension(sm->links.runner, warp->number);
    return (Suspension){.at = (Pc)stamp_index(warp->holder->result)};
}

// One that waits for an mbarrier tells most, since barriers as a rule wait for such a warp.
static const Warp *telling_warp(const Sm *sm) {
    const Warp *found = NULL;
    for (const Warp *warp = sm->warps; warp < sm->warps + sm->warp_count; warp++) {
        bool held = wait_of(sm, warp).at != PC_ENDED;
        if (held && waits_of(sm, warp)->suspended) return warp;
        if (!found && (held || warp->state == WARP_PARKED)) found = warp;
    }
    return found;
}

bool sm_waits_for_mbarrier(const Sm *sm) {
    const Warp *warp = telling_warp(sm);
    return warp && sm->asynchrony && waits_of(sm, warp)->suspended;
}

bool sm_report_deadlock(const Sm *sm, Error *error) {
    const Workload *workload = sm->kernel->workload;
    const Warp *warp = telling_warp(sm);
    if (!warp) return error_set(error, "deadlock in cycle %lld", (long long)sm->now);
    const Block *block = warp->block;
    int warps = sm->kernel->warps_per_block;
    Pc at = wait_of(sm, warp).at;
    error_set(error,
              "deadlock in cycle %lld: every running warp of block %lld waits at a barrier that "
              "cannot fill",
              (long long)sm->now, (long long)block->report.block);
    position_blame(workload,
                   at == PC_ENDED ? warp->last_barrier->instruction : &workload->instructions[at],
                   error);
    Suspension *waits = NEW(Suspension, (size_t)warps);
    for (int i = 0; i < warps; i++) waits[i] = wait_of(sm, &block->warps[i]);
    holdups_describe(workload, waits, error);
    free(waits);
    barrier_describe(sm, block, error);
    if (warps > block->running)
        error_append(error, "\n%d of its warps had ended", warps - block->running);
    return false;
}
