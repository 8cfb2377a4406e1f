// One cycle of one SMSP: wake warps, find the eligible ones, pick and issue.
#include <stdlib.h>

#include "core/state.h"

void smsp_init(Smsp *smsp, const Hardware *hardware) {
    smsp->next = END_OF_TIME;
    smsp->froze = -1;
    smsp->heap = heap_create(MAX_WARPS_PER_SMSP);
    for (int unit = 0; unit < UNIT_COUNT; unit++) smsp->gates[unit].throttle = unit_throttle(unit);
    scheduler_init(&smsp->scheduler, hardware);
    smsp->gates[PIPE_MIO].queue = entries_create(hardware->lsu.queue_depth);
    smsp->gates[PIPE_GLOBAL].queue = entries_create(hardware->lsu.global_queue_depth);
    smsp->gates[UNIT_ADU].queue = entries_create(hardware->adu.queue_depth);
}

void smsp_release(Smsp *smsp) {
    free(smsp->heap.keys);
    for (int unit = 0; unit < UNIT_COUNT; unit++) free(smsp->gates[unit].queue.free);
}

void smsp_sleep_until(Warp *warp, Cycle time) {
    heap_add(&warp->smsp->heap, time, warp->bit);
    warp->smsp->next = min64(warp->smsp->next, time);
}

static ALWAYS_INLINE void make_ready(Smsp *smsp, Warp *warp, Cycle now) {
    unsigned unit = warp->next->unit;
    Gate *gate = &smsp->gates[unit];
    warp->state = WARP_READY;
    warp->ready_at = now;
    warp->throttled_before = gate->throttled - max64(0, gate->opens - now);
    warp->held_before = gate->held;
    gate->ready |= UINT64_C(1) << warp->bit;
    smsp->ready_units |= 1U << unit;
}

static OUT_OF_LINE void wake_from_heap(Smsp *smsp, Cycle now) {
    while (smsp->heap.first <= now) {
        Warp *warp = smsp->warps[heap_take(&smsp->heap)];
        int64_t *stalls = warp->next->profile->stall_cycles;
        stalls[STALL_WAIT] += warp->counted - warp->resolved;
        stalls[warp->cause] += warp->other_until - warp->counted;
        stalls[STALL_BARRIER] += now - warp->other_until;
        make_ready(smsp, warp, now);
    }
}

static ALWAYS_INLINE void wake_warps(Smsp *smsp, Cycle now) {
    for (uint64_t due = wheel_take(&smsp->wheel, smsp_clock(smsp, now)); due; due &= due - 1) {
        Warp *warp = smsp->warps[lowest_bit(due)];
        warp->next->profile->stall_cycles[STALL_WAIT] += now - warp->resolved;
        make_ready(smsp, warp, now);
    }
    if (UNLIKELY(smsp->heap.first <= now)) wake_from_heap(smsp, now);
}

static ALWAYS_INLINE uint64_t eligible_warps(const Smsp *smsp, Cycle now) {
    uint64_t eligible = 0;
    for (unsigned units = smsp->ready_units; units; units &= units - 1) {
        const Gate *gate = &smsp->gates[lowest_bit(units)];
        eligible |= gate->opens <= now ? gate->ready : 0;
    }
    return eligible;
}

// The register ports are busy. The pipeline stands still if that holds back an eligible warp.
static ALWAYS_INLINE bool hold_back(Smsp *smsp, Cycle now) {
    bool held = false;
    for (unsigned units = smsp->ready_units; units; units &= units - 1) {
        Gate *gate = &smsp->gates[lowest_bit(units)];
        if (gate->opens > now) continue;
        gate->held++;
        held = true;
    }
    if (!held) return false;
    smsp->frozen++;
    smsp->froze = now;
    return true;
}

// Splits the cycles since the warp became ready among their reasons.
static ALWAYS_INLINE void leave_gate(Smsp *smsp, const Warp *warp, Cycle now) {
    unsigned unit = warp->next->unit;
    Gate *gate = &smsp->gates[unit];
    gate->ready ^= UINT64_C(1) << warp->bit;
    if (!gate->ready) smsp->ready_units ^= 1U << unit;

    int64_t *stalls = warp->next->profile->stall_cycles;
    stalls[STALL_SELECTED]++;
    if (warp->ready_at == now) return;
    int64_t throttled = gate->throttled - warp->throttled_before;
    int64_t held = gate->held - warp->held_before;
    stalls[gate->throttle] += throttled;
    stalls[STALL_DISPATCH_STALL] += held;
    stalls[STALL_NOT_SELECTED] += now - warp->ready_at - throttled - held;
}

static ALWAYS_INLINE Cycle next_event(const Smsp *smsp, Cycle now) {
    Cycle next = smsp->heap.first;
    for (unsigned units = smsp->ready_units; units; units &= units - 1) {
        Cycle opens = smsp->gates[lowest_bit(units)].opens;
        if (opens <= now + 1) return now + 1;
        next = min64(next, opens);
    }
    if (!smsp->wheel.occupied) return next;
    return min64(next, now + 1 + wheel_distance(&smsp->wheel, smsp_clock(smsp, now + 1)));
}

typedef enum Issued { ISSUED_NONE, ISSUED_ONE, ISSUE_FAILED } Issued;

static ALWAYS_INLINE Issued issue_one(Sm *sm, Smsp *smsp, Cycle now, Error *error) {
    uint64_t eligible = eligible_warps(smsp, now);
    int picked = eligible ? scheduler_pick(&smsp->scheduler, eligible) : NO_WARP;
    if (picked == NO_WARP) return ISSUED_NONE;
    Warp *warp = smsp->warps[picked];
    leave_gate(smsp, warp, now);
    return issue_instruction(sm, smsp, warp, now, error) ? ISSUED_ONE : ISSUE_FAILED;
}

static ALWAYS_INLINE bool ports_busy(const Sm *sm, const Smsp *smsp, Cycle now) {
    return smsp->ports_free >= (now + 1) * sm->hardware.scheduler.issue_width;
}

static OUT_OF_LINE Issued issue_further(Sm *sm, Smsp *smsp, Cycle now, Error *error) {
    for (int slot = 1; slot < sm->hardware.scheduler.issue_width && !ports_busy(sm, smsp, now);
         slot++) {
        Issued issued = issue_one(sm, smsp, now, error);
        if (issued != ISSUED_ONE) return issued;
        sm->further_issues++;
    }
    return ISSUED_ONE;
}

bool smsp_step(Sm *sm, Smsp *smsp, Cycle now, Error *error) {
    wake_warps(smsp, now);
    if (!ports_busy(sm, smsp, now)) {
        Issued issued = issue_one(sm, smsp, now, error);
        if (UNLIKELY(sm->hardware.scheduler.issue_width > 1) && issued == ISSUED_ONE)
            issued = issue_further(sm, smsp, now, error);
        if (UNLIKELY(issued == ISSUE_FAILED)) return false;
    } else if (hold_back(smsp, now)) {
        smsp->next = now + 1;
        return true;
    }
    smsp->next = next_event(smsp, now);
    return true;
}
