// The SM's life and its loop over cycles.
#include <stdlib.h>

#include "base/alloc.h"
#include "sm/state.h"

Sm *sm_create(const DecodedKernel *kernel, SmLinks links) {
    Sm *sm = ARENA_NEW(links.arena, Sm, 1);
    sm->hardware = *kernel->hardware;
    sm->kernel = kernel;
    sm->program = kernel->program;
    sm->ideal_banks = kernel->workload->ideal_banks;
    sm->links = links;
    links.runner->clock = &sm->now;
    links.runner->sm = links.number;
    sm->work_left = kernel->work_budget;
    sm->warp_count = kernel->block_slots * kernel->warps_per_block;

    size_t warps = (size_t)sm->warp_count;
    sm->blocks = ARENA_NEW(links.arena, Block, (size_t)kernel->block_slots);
    sm->warps = ARENA_NEW(links.arena, Warp, warps);
    sm->slots = ARENA_NEW(links.arena, Slot, warps * kernel->workload->slot_count);
    if (kernel->has_tallies) sm->tallies = NEW(Tally, warps * MAX_TALLIES);
    sm->smsps = ARENA_NEW(links.arena, Smsp, (size_t)sm->hardware.sm.smsps);
    sm->smsps_end = sm->smsps + sm->hardware.sm.smsps;
    for (Smsp *smsp = sm->smsps; smsp < sm->smsps_end; smsp++) smsp_init(smsp, &sm->hardware);
    blocks_init(sm);
    fetch_init(sm);
    constants_init(sm);
    lsu_init(&sm->lsu, kernel, links.port, links.number, links.arena);
    sm->next_notice = END_OF_TIME;
    if (kernel->has_asynchrony || links.sms) asynchrony_create(sm);
    return sm;
}

void sm_destroy(Sm *sm) {
    if (!sm) return;
    asynchrony_destroy(sm);
    lsu_release(&sm->lsu);
    fetch_release(sm);
    constants_release(sm);
    scoreboard_release(sm);
    for (Smsp *smsp = sm->smsps; smsp < sm->smsps_end; smsp++) smsp_release(smsp);
    free(sm->admission.offers);
    free(sm->admission.arrivals_and_exits.keys);
    free(sm->tallies);
}

bool sm_idle(const Sm *sm) {
    return !sm->admission.resident_blocks && !sm->admission.offer_count;
}

void sm_rest(Sm *sm, Cycle until) {
    sm->now = until;
}

static void hand_out_answers(Sm *sm) {
    for (Warp *warp = sm->warps; warp < sm->warps + sm->warp_count; warp++)
        if (warp->pending) scoreboard_take_answers(sm, warp);
    issue_reconsider_gates(sm);
}

void sm_take_answers(Sm *sm, Cycle horizon) {
    sm->horizon = horizon;
    bool wakes = !sm_idle(sm) && sm_next_event(sm) < horizon;
    if (wakes) prefetch_for_answers(sm);
    lsu_take_answers(&sm->lsu);
    if (sm->pending_count) hand_out_answers(sm);
    if (sm->asynchrony) asynchrony_take_answers(sm);
    if (wakes) prefetch_for_window(sm);
}

// Runs the cycle `now`, and says whether the next is known to be busy too.
static ALWAYS_INLINE bool run_cycle(Sm *sm, Cycle now, bool *busy, Error *error) {
    if (UNLIKELY(sm->admission.next <= now) && !blocks_step(sm, error)) return false;
    Smsp *smsp = sm->smsps;
    do {
        if (smsp->next > now) continue;
        if (UNLIKELY(!smsp_step(sm, smsp, now, error))) return false;
        *busy |= smsp->next == now + 1;
    } while (++smsp < sm->smsps_end);
    return true;
}

static Cycle next_known_event(const Sm *sm) {
    Cycle next = sm->admission.next;
    for (const Smsp *smsp = sm->smsps; smsp < sm->smsps_end; smsp++) next = min64(next, smsp->next);
    return next;
}

static bool awaits_answers(const Sm *sm) {
    return sm->pending_count || (sm->asynchrony && asynchrony_awaits_answers(sm));
}

Cycle sm_next_event(const Sm *sm) {
    if (sm->asynchrony && sm_idle(sm)) return END_OF_TIME;
    return awaits_answers(sm) ? sm->now : next_known_event(sm);
}

static void wake_everything(Sm *sm) {
    sm->admission.next = sm->now;
    for (int i = 0; i < sm->hardware.sm.smsps; i++) sm->smsps[i].next = sm->now;
}

OUT_OF_LINE bool sm_run(Sm *sm, Cycle until, Error *error) {
    bool every = sm->kernel->step_every_cycle;
    if (sm_idle(sm)) return true;
    while (sm->now < until) {
        Cycle now = sm->now;
        bool busy = false;
        if (UNLIKELY(every)) wake_everything(sm);
        if (!run_cycle(sm, now, &busy, error)) return false;
        Cycle next = busy ? now + 1 : next_known_event(sm);
        if (UNLIKELY(next == END_OF_TIME || sm->work_left < 0)) {
            if (sm_idle(sm) || sm->work_left < 0) break;
            if (!awaits_answers(sm) && !sm->links.sms) return sm_report_deadlock(sm, error);
        }
        sm->now = busy || every ? now + 1 : min64(max64(next, now + 1), until);
    }
    blocks_count_residency(sm, sm->now);
    return true;
}
