// One cycle of one SMSP: wake warps, find the eligible ones, pick and issue.
#include <stdlib.h>

#include "core/state.h"

void smsp_init(Smsp *smsp, const Hardware *hardware) {
    smsp->next = END_OF_TIME;
    smsp->froze = -1;
    smsp->heap = heap_create(MAX_WARPS_PER_SMSP);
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

static void make_ready(Smsp *smsp, Warp *warp, Cycle now) {
    Gate *gate = &smsp->gates[warp->next->unit];
    warp->state = WARP_READY;
    warp->ready_at = now;
    warp->throttled_before = gate->throttled - max64(0, gate->opens - now);
    warp->held_before = gate->held;
    gate->ready |= UINT64_C(1) << warp->bit;
    smsp->ready_units |= 1U << warp->next->unit;
}

static void wake_warps(Smsp *smsp, Cycle now) {
    for (uint64_t due = wheel_take(&smsp->wheel, smsp_clock(smsp, now)); due; due &= due - 1) {
        Warp *warp = smsp->warps[lowest_bit(due)];
        warp->counted = warp->other_until = now;
        make_ready(smsp, warp, now);
    }
    while (heap_first_time(&smsp->heap) <= now)
        make_ready(smsp, smsp->warps[heap_take(&smsp->heap)], now);
}

static uint64_t eligible_warps(const Smsp *smsp, Cycle now) {
    uint64_t eligible = 0;
    for (unsigned units = smsp->ready_units; units; units &= units - 1) {
        const Gate *gate = &smsp->gates[lowest_bit(units)];
        eligible |= gate->opens <= now ? gate->ready : 0;
    }
    return eligible;
}

static void freeze(Sm *sm, Smsp *smsp) {
    smsp->frozen++;
    smsp->froze = sm->now;
    sm->counters.port_cycles++;
    for (unsigned units = smsp->ready_units; units; units &= units - 1) {
        Gate *gate = &smsp->gates[lowest_bit(units)];
        gate->held += gate->opens <= sm->now;
    }
}

// Splits the cycles since the warp's last issue among their reasons.
static void leave_gate(Smsp *smsp, const Warp *warp, Cycle now) {
    Gate *gate = &smsp->gates[warp->next->unit];
    gate->ready &= ~(UINT64_C(1) << warp->bit);
    if (!gate->ready) smsp->ready_units &= ~(1U << warp->next->unit);

    int64_t *stalls = warp->next->profile->stall_cycles;
    stalls[STALL_SELECTED]++;
    stalls[STALL_WAIT] += warp->counted - warp->resolved;
    if (warp->resolved > warp->since)
        stalls[STALL_BRANCH_RESOLVING] += warp->resolved - warp->since;
    if (warp->ready_at > warp->counted) {
        stalls[warp->cause] += warp->other_until - warp->counted;
        stalls[STALL_BARRIER] += warp->ready_at - warp->other_until;
    }
    if (warp->ready_at == now) return;
    int64_t throttled = gate->throttled - warp->throttled_before;
    int64_t held = gate->held - warp->held_before;
    if (throttled) stalls[unit_throttle(warp->next->unit)] += throttled;
    stalls[STALL_DISPATCH_STALL] += held;
    stalls[STALL_NOT_SELECTED] += now - warp->ready_at - throttled - held;
}

static Cycle next_event(const Smsp *smsp, Cycle now) {
    Cycle next = heap_first_time(&smsp->heap);
    for (unsigned units = smsp->ready_units; units; units &= units - 1)
        next = min64(next, smsp->gates[lowest_bit(units)].opens);
    if (smsp->wheel.occupied)
        next = min64(next, now + 1 + wheel_distance(&smsp->wheel, smsp_clock(smsp, now + 1)));
    return max64(next, now + 1);
}

bool smsp_step(Sm *sm, Smsp *smsp, Error *error) {
    Cycle now = sm->now;
    int64_t width = sm->hardware.scheduler.issue_width;
    wake_warps(smsp, now);
    for (int issued = 0; issued < width; issued++) {
        uint64_t eligible = eligible_warps(smsp, now);
        if (!eligible) break;
        if (smsp->ports_free >= (now + 1) * width) {
            if (!issued) freeze(sm, smsp);
            break;
        }
        int picked = scheduler_pick(&smsp->scheduler, eligible);
        if (picked == NO_WARP) break;
        sm->counters.issue_cycles += !issued;
        leave_gate(smsp, smsp->warps[picked], now);
        if (!issue_instruction(sm, smsp->warps[picked], error)) return false;
    }
    smsp->next = next_event(smsp, now);
    return true;
}
