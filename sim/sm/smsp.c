// One cycle of one SMSP: wake warps, find the eligible ones, pick and issue.
#include <stdlib.h>

#include "sm/state.h"

void smsp_init(Smsp *smsp, const Hardware *hardware) {
    smsp->next = END_OF_TIME;
    smsp->froze = -1;
    smsp->heap = heap_create(MAX_WARPS_PER_SMSP);
    for (int unit = 0; unit < UNIT_COUNT; unit++)
        smsp->gates[unit] = (Gate){.unit_mask = 1U << unit, .throttle = unit_throttle(unit)};
    scheduler_init(&smsp->scheduler, hardware);
    smsp->gates[PIPE_MIO].queue = entries_create(hardware->lsu.queue_depth);
    smsp->gates[PIPE_GLOBAL].queue = entries_create(hardware->lsu.global_queue_depth);
    smsp->gates[UNIT_TEXTURE].queue = entries_create(hardware->lsu.queue_depth);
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

// Cycles in which the gate was open but busy register ports held its warps back.
static int64_t held_cycles(const Smsp *smsp, const Gate *gate) {
    return smsp->frozen - gate->frozen;
}

static ALWAYS_INLINE void make_ready(Smsp *smsp, Warp *warp, Cycle now) {
    Gate *gate = warp->gate;
    warp->state = WARP_READY;
    warp->ready_at = now;
    warp->throttled_before = gate->throttled - max64(0, gate->opens - now);
    warp->held_before = held_cycles(smsp, gate);
    gate->ready |= warp->mask;
    smsp->ready |= warp->mask;
}

static OUT_OF_LINE void wake_from_heap(Smsp *smsp, Cycle now) {
    while (smsp->heap.first <= now) {
        Warp *warp = smsp->warps[heap_take(&smsp->heap)];
        warp->profile->stall_cycles[STALL_WAIT] += warp->counted - warp->resolved;
        warp->profile->stall_cycles[warp->cause] += warp->other_until - warp->counted;
        warp->profile->stall_cycles[STALL_BARRIER] += now - warp->other_until;
        make_ready(smsp, warp, now);
    }
}

static ALWAYS_INLINE void wake_warps(Smsp *smsp, Cycle now) {
    for (uint64_t due = wheel_take(&smsp->wheel, smsp_clock(smsp, now)); due; due &= due - 1) {
        Warp *warp = smsp->warps[lowest_bit(due)];
        warp->profile->stall_cycles[STALL_WAIT] += now - warp->resolved;
        make_ready(smsp, warp, now);
    }
    if (UNLIKELY(smsp->heap.first <= now)) wake_from_heap(smsp, now);
}

static ALWAYS_INLINE uint64_t eligible_warps(Smsp *smsp, Cycle now) {
    uint64_t eligible = smsp->ready;
    for (unsigned units = smsp->shut_units; units; units &= units - 1) {
        const Gate *gate = &smsp->gates[lowest_bit(units)];
        bool open = gate->opens <= now;
        eligible ^= open ? 0 : gate->ready;
        smsp->shut_units ^= open ? units & -units : 0;
    }
    return eligible;
}

// The register ports are busy and hold back an eligible warp, so the pipeline stands still.
static ALWAYS_INLINE void freeze(Smsp *smsp, Cycle now) {
    for (unsigned units = smsp->shut_units; units; units &= units - 1)
        smsp->gates[lowest_bit(units)].frozen++;
    smsp->frozen++;
    smsp->froze = now;
}

// Splits the cycles since the warp became ready among their reasons.
static ALWAYS_INLINE void leave_gate(Smsp *smsp, const Warp *warp, Cycle now) {
    Gate *gate = warp->gate;
    gate->ready ^= warp->mask;
    smsp->ready ^= warp->mask;

    int64_t *stalls = warp->profile->stall_cycles;
    int64_t waited = now - warp->ready_at;
    stalls[STALL_SELECTED]++;
    if (!waited) return;
    int64_t throttled = gate->throttled - warp->throttled_before;
    int64_t held = held_cycles(smsp, gate) - warp->held_before;
    stalls[gate->throttle] += throttled;
    stalls[STALL_DISPATCH_STALL] += held;
    stalls[STALL_NOT_SELECTED] += waited - throttled - held;
}

static ALWAYS_INLINE Cycle next_event(const Smsp *smsp, Cycle now) {
    Cycle next = smsp->heap.first;
    uint64_t unhindered = smsp->ready;
    for (unsigned units = smsp->shut_units; units; units &= units - 1) {
        const Gate *gate = &smsp->gates[lowest_bit(units)];
        unhindered ^= gate->ready;
        next = min64(next, gate->ready ? gate->opens : END_OF_TIME);
    }
    if (unhindered || next <= now + 1) return now + 1;
    if (!smsp->wheel.occupied) return next;
    return min64(next, now + 1 + wheel_distance(&smsp->wheel, smsp_clock(smsp, now + 1)));
}

typedef enum Issued { ISSUED_NONE, ISSUED_ONE, ISSUE_FAILED } Issued;

static ALWAYS_INLINE Issued issue_one(Sm *sm, Smsp *smsp, uint64_t eligible, Cycle now,
                                      Error *error) {
    int picked = scheduler_pick(&smsp->scheduler, eligible);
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
        // Not eligible_warps: shut_units leaves out a gate that is shut for this cycle only.
        uint64_t eligible = 0;
        for (const Gate *gate = smsp->gates; gate < smsp->gates + UNIT_COUNT; gate++)
            if (gate->opens <= now) eligible |= gate->ready;
        Issued issued = eligible ? issue_one(sm, smsp, eligible, now, error) : ISSUED_NONE;
        if (issued != ISSUED_ONE) return issued;
        sm->counters.further_issues++;
    }
    return ISSUED_ONE;
}

bool smsp_step(Sm *sm, Smsp *smsp, Cycle now, Error *error) {
    wake_warps(smsp, now);
    uint64_t eligible = eligible_warps(smsp, now);
    if (eligible && ports_busy(sm, smsp, now)) {
        freeze(smsp, now);
        smsp->next = now + 1;
        return true;
    }
    if (eligible) {
        Issued issued = issue_one(sm, smsp, eligible, now, error);
        if (UNLIKELY(sm->hardware.scheduler.issue_width > 1) && issued == ISSUED_ONE)
            issued = issue_further(sm, smsp, now, error);
        if (UNLIKELY(issued == ISSUE_FAILED)) return false;
    }
    smsp->next = next_event(smsp, now);
    return true;
}
