// Looking into the SM between two calls of sm_run. Nothing here changes it.
#include "sm/state.h"

SmCounters sm_counters(const Sm *sm) {
    SmCounters counters = sm->counters;
    counters.cycles = sm->now;
    counters.instructions = sm_work(sm) - counters.blocks_started * sm->kernel->warps_per_block;
    for (int i = 0; i < sm->hardware.sm.smsps; i++) counters.port_cycles += sm->smsps[i].frozen;
    counters.adu_busy = sm->adu.busy;
    counters.lsu = lsu_counters(&sm->lsu);
    return counters;
}

int64_t sm_work(const Sm *sm) {
    return sm->kernel->work_budget - sm->work_left;
}

Runner *sm_runner(const Sm *sm) {
    return sm->links.runner;
}

int sm_warp_count(const Sm *sm) {
    return sm->warp_count;
}

const Instruction *sm_some_next_instruction(const Sm *sm) {
    for (const Warp *warp = sm->warps; warp < sm->warps + sm->warp_count; warp++)
        if (warp->state != WARP_ABSENT && warp->next) return warp->next->instruction;
    return NULL;
}

static Stall stall_when_ready(const Warp *warp, Cycle cycle) {
    const Gate *gate = &warp->smsp->gates[warp->next->unit];
    if (gate->shuts <= cycle && cycle < gate->opens) return gate->throttle;
    return warp->smsp->froze == cycle ? STALL_DISPATCH_STALL : STALL_NOT_SELECTED;
}

static Stall stall_in(const Warp *warp, Cycle cycle) {
    if (cycle < warp->since) return STALL_SELECTED;
    if (warp->state == WARP_DRAINING || warp->state == WARP_ABSENT)
        return cycle < warp->released ? STALL_BARRIER : STALL_DRAIN;
    if (warp->state == WARP_READY) return stall_when_ready(warp, cycle);
    if (cycle < warp->resolved) return STALL_BRANCH_RESOLVING;
    if (warp->state == WARP_COUNTING || cycle < warp->counted) return STALL_WAIT;
    return cycle < warp->other_until ? warp->cause : STALL_BARRIER;
}

static const Decoded *awaited_in(const Sm *sm, const Warp *warp, Stall stall) {
    if (stall == STALL_BARRIER && (warp->cause != stall || sm->now > warp->other_until))
        return warp->last_barrier;
    if (stall == STALL_WAIT) return stamp_producer(sm, warp->fixed);
    return stall == warp->cause ? warp->awaited : NULL;
}

WarpView sm_warp_view(const Sm *sm, int number) {
    const Warp *warp = &sm->warps[number];
    // The launch ends as its last warps retire, so those were still there in its last cycle.
    bool just_retired = warp->state == WARP_ABSENT && warp->smsp && warp->ready_at == sm->now;
    if ((warp->state == WARP_ABSENT && !just_retired) || warp->state == WARP_STARTING)
        return (WarpView){0};
    WarpView view = {
        .resident = true,
        .smsp = (int)(warp->smsp - sm->smsps),
        .block = warp->block->report.block,
        .warp = (int)(warp - warp->block->warps),
        .barrier = warp->barrier,
        .held = sm->asynchrony && asynchrony_holds(sm, warp),
        .stall = stall_in(warp, sm->now - 1),
    };
    const Decoded *shown = view.stall == STALL_SELECTED ? warp->last : warp->next;
    const Decoded *awaited = awaited_in(sm, warp, view.stall);
    if (shown) view.instruction = shown->instruction;
    if (awaited) view.awaited = awaited->instruction;
    return view;
}
