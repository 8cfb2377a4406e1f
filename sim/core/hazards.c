// When a warp can issue again. All that its next instruction waits for is known once the last one
// has issued, so the warp sleeps until then; only a barrier's release comes later.
#include "core/state.h"

typedef struct Wait {
    Cycle until;
    Stall cause;
    const Decoded *awaited;
} Wait;

static void wait_for(Wait *wait, Cycle until, Stall cause, const Decoded *awaited) {
    if (until > wait->until) *wait = (Wait){until, cause, awaited};
}

static void check_tallies_and_fences(const Warp *warp, Wait *wait) {
    const Instruction *instruction = warp->next->instruction;
    if (instruction->operation == OP_FENCE)
        wait_for(wait, warp->stores_visible, STALL_MEMBAR, NULL);
    if (!instruction->wait_tally) return;
    const Tally *tally = &warp->tallies[instruction->wait_tally - 1];
    int64_t needed = tally->count - min64(instruction->wait_pending, TALLY_DEPTH - 1);
    if (needed > 0)
        wait_for(wait, tally->done[(needed - 1) % TALLY_DEPTH], tally->producer->result_stall,
                 tally->producer);
}

// Fills in the fixed-latency wait, on the SMSP's clock, and the longest other one, on the SM's.
static void check_scoreboard(const Sm *sm, const Warp *warp, Wait *fixed, Wait *other) {
    const Decoded *next = warp->next;
    for (uint32_t i = 0; i < next->waits.count; i++) {
        const Slot *slot = &warp->slots[next->waits.slots[i]];
        Cycle forward = slot->fixed_unit == next->unit ? 0 : next->forward;
        wait_for(fixed, slot->fixed + forward, STALL_WAIT, &sm->program[slot->fixed_producer]);
        wait_for(other, slot->ready, slot->stall, &sm->program[slot->producer]);
    }
}

// The profile names the producer behind an instruction's longest wait.
static void note_awaited(Decoded *next, const Decoded *awaited, Cycle cycles) {
    if (cycles <= next->longest_wait || !awaited) return;
    next->longest_wait = cycles;
    next->profile->awaited = awaited->instruction;
}

static void begin_wait(Warp *warp, Wait wait) {
    warp->state = WARP_WAITING;
    warp->other_until = wait.until;
    warp->cause = wait.cause;
    warp->awaited = wait.awaited;
    note_awaited(warp->next, wait.awaited, wait.until - warp->since);
}

static Decoded *peek(const Sm *sm, const Warp *warp) {
    const Instruction *next = sm->runner->peek(sm->runner, warp->number);
    return next ? &sm->program[next - sm->workload->instructions] : NULL;
}

// A warp whose last instruction is a barrier still waits there before it ends.
static void drain(Sm *sm, Warp *warp) {
    warp->counted = warp->resolved = warp->other_until = warp->since;
    scheduler_demote(&warp->smsp->scheduler, warp->bit);
    warp->state = warp->barrier == NO_BARRIER ? WARP_DRAINING : WARP_PARKED;
    if (warp->state == WARP_PARKED) return;
    warp->released = max64(warp->released, warp->since);
    blocks_schedule(sm, warp,
                    max64(warp->released + sm->hardware.launch.exit_latency, warp->busy_until));
    barrier_warp_ended(sm, warp->block);
}

void hazards_start_warp(Sm *sm, Warp *warp) {
    warp->since = warp->resolved = warp->counted = sm->now;
    warp->next = peek(sm, warp);
    if (!warp->next) {
        drain(sm, warp);
        return;
    }
    Cycle fetched = max64(sm->now, sm->hardware.launch.first_fetch);
    begin_wait(warp, (Wait){fetched, STALL_NO_INSTRUCTION, NULL});
    smsp_sleep_until(warp, fetched);
}

// After a barrier that defers, math goes on and the warp waits at whatever comes next.
static bool meets_barrier(const Warp *warp) {
    bool deferred = warp->last->unit < MATH_PIPE_COUNT || warp->last->instruction->defers;
    return !deferred || warp->next->unit >= MATH_PIPE_COUNT;
}

void hazards_plan_wait(Sm *sm, Warp *warp, Cycle branch_cycles) {
    Smsp *smsp = warp->smsp;
    Cycle now = sm->now, clock = smsp_clock(smsp, now);
    const Decoded *last = warp->last, *next = warp->next = peek(sm, warp);
    warp->since = now + 1;
    warp->resolved = now + 1 + branch_cycles;
    if (!next) {
        drain(sm, warp);
        return;
    }

    // A compiler spaces out a warp's own instructions to one unit, so that counts as a fixed wait.
    Cycle spacing = next->unit == last->unit ? ticks_to_cycles(last->interval) : 0;
    Wait fixed = {clock + max64(last->stall + branch_cycles, spacing), STALL_WAIT, NULL};
    Wait other = {0};
    check_scoreboard(sm, warp, &fixed, &other);
    if (next->gated) check_tallies_and_fences(warp, &other);
    warp->counted = now + (fixed.until - clock);
    bool only_fixed = other.until <= warp->counted;
    begin_wait(warp, only_fixed ? (Wait){warp->counted, STALL_WAIT, fixed.awaited} : other);

    if ((warp->barrier != NO_BARRIER || warp->released > warp->other_until) &&
        meets_barrier(warp)) {
        scheduler_demote(&smsp->scheduler, warp->bit);
        warp->state = WARP_PARKED;
        if (warp->barrier == NO_BARRIER) hazards_unpark(sm, warp);
    } else if (only_fixed && fixed.until - clock < WHEEL_CYCLES) {
        warp->counted = END_OF_TIME; // known at its wake-up, since the SMSP's clock may stand still
        wheel_add(&smsp->wheel, fixed.until, warp->bit);
    } else {
        if (warp->cause == STALL_LONG_SCOREBOARD) scheduler_demote(&smsp->scheduler, warp->bit);
        smsp_sleep_until(warp, warp->other_until);
    }
}

void hazards_unpark(Sm *sm, Warp *warp) {
    if (!warp->next) {
        drain(sm, warp);
        return;
    }
    warp->state = WARP_WAITING;
    note_awaited(warp->next, warp->last_barrier, warp->released - warp->other_until);
    smsp_sleep_until(warp, max64(warp->other_until, warp->released));
}
