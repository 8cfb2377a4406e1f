// When a warp can issue again. All that its next instruction waits for is known once the last one
// has issued, so the warp sleeps until then; only a barrier's release, and the answers of a
// memory system that all SMs use, come later.
#include "sm/state.h"

typedef struct Wait {
    Cycle until;
    Stall cause;
    const Decoded *awaited;
} Wait;

static void wait_for(Wait *wait, Cycle until, Stall cause, const Decoded *awaited) {
    if (until > wait->until) *wait = (Wait){until, cause, awaited};
}

// A fence for the whole GPU visits every slice of L2. An SM makes one such round at a time. Fences
// can join it as it starts, and those that come later share the next.
static Cycle end_of_fence(Sm *sm, Cycle arrival) {
    Cycle latency = sm->hardware.l2.fence_latency;
    if (arrival > sm->fences_done - latency + sm->hardware.l2.fence_window)
        sm->fences_done = max64(arrival, sm->fences_done) + latency;
    return max64(sm->fences_done, arrival + latency);
}

static void check_tallies_and_fences(Sm *sm, const Warp *warp, Wait *wait) {
    const Instruction *instruction = warp->next->instruction;
    if (instruction->operation == OP_FENCE) {
        Cycle least = instruction->bypass_l1 ? end_of_fence(sm, warp->since) : 0;
        wait_for(wait, max64(warp->stores_visible, least), STALL_MEMBAR, NULL);
    }
    if (!instruction->wait_tally) return;
    const Tally *tally = &warp->tallies[instruction->wait_tally - 1];
    int64_t needed = tally_needed(tally, instruction);
    if (needed > 0)
        wait_for(wait, tally->done[(needed - 1) % TALLY_DEPTH], tally->producer->result_stall,
                 tally->producer);
}

static ALWAYS_INLINE Stamp check_fixed_latencies(const Warp *warp, const Decoded *next,
                                                 Stamp earliest) {
    for (uint32_t i = 0; i < next->waits.count; i++) {
        Stamp ready = warp->slots[next->waits.slots[i]].fixed;
        if (ready + next->forward <= earliest) continue;
        earliest =
            max64(earliest, (ready ^ next->result) & STAMP_UNIT ? ready + next->forward : ready);
    }
    return earliest;
}

static void check_scoreboard(const Warp *warp, Wait *wait) {
    const Decoded *next = warp->next;
    for (uint32_t i = 0; i < next->waits.count; i++) {
        const Slot *slot = &warp->slots[next->waits.slots[i]];
        if (slot->ready > wait->until)
            *wait = (Wait){slot->ready, slot->producer->result_stall, slot->producer};
    }
}

static ALWAYS_INLINE void note_awaited(const Warp *warp, Stall stall, Stamp producer,
                                       Cycle cycles) {
    AwaitedKind kind = awaited_kind(stall);
    if (kind != AWAITED_KINDS)
        awaited_vote(&warp->profile->awaited[kind], stamp_index(producer) + 1, cycles);
}

static void begin_wait(Warp *warp, Wait wait) {
    warp->state = WARP_WAITING;
    warp->other_until = wait.until;
    warp->cause = wait.cause;
    warp->awaited = wait.awaited;
    if (wait.awaited)
        note_awaited(warp, wait.cause, wait.awaited->result, wait.until - warp->resolved);
}

static ALWAYS_INLINE const Decoded *move_to(const Sm *sm, Smsp *smsp, Warp *warp, Pc pc) {
    const Decoded *next = warp->next = &sm->program[pc];
    warp->gate = &smsp->gates[next->unit];
    warp->profile = &sm->links.profile[pc];
    return next;
}

static void plan_retirement(Sm *sm, const Warp *warp) {
    if (scoreboard_unanswered(warp)) return;
    blocks_schedule(sm, warp,
                    max64(warp->released + sm->hardware.launch.exit_latency, warp->busy_until));
}

// A warp whose last instruction is a barrier still waits there before it ends.
static OUT_OF_LINE void drain(Sm *sm, Warp *warp) {
    warp->next = NULL;
    warp->counted = warp->resolved = warp->other_until = warp->since;
    scheduler_demote(&warp->smsp->scheduler, warp->bit);
    warp->state = warp->barrier == NO_BARRIER ? WARP_DRAINING : WARP_PARKED;
    if (warp->state == WARP_PARKED) return;
    warp->released = max64(warp->released, warp->since);
    for (uint32_t i = 0; i < sm->kernel->workload->slot_count; i++)
        warp->busy_until =
            max64(warp->busy_until, stamp_cycles(warp->slots[i].fixed) + warp->smsp->frozen);
    plan_retirement(sm, warp);
    barrier_warp_ended(sm, warp->block);
    if (sm->asynchrony) asynchrony_warp_ended(sm, warp);
}

void hazards_start_warp(Sm *sm, Warp *warp) {
    warp->since = warp->resolved = warp->counted = sm->now;
    Pc first = sm->links.runner->peek(sm->links.runner, warp->number);
    if (first == PC_ENDED) {
        drain(sm, warp);
        return;
    }
    move_to(sm, warp->smsp, warp, first);
    if (!sm->at_hand[first]) fetch_next(sm, warp);
    Cycle fetched = max64(max64(sm->now, fetch_start(sm)), warp->fetched);
    begin_wait(warp, (Wait){fetched, STALL_NO_INSTRUCTION, NULL});
    smsp_sleep_until(warp, fetched);
}

// After a barrier that defers, math goes on and the warp waits at whatever comes next.
static bool meets_barrier(const Warp *warp) {
    bool deferred = warp->last->unit < MATH_PIPE_COUNT || warp->last->instruction->defers;
    return !deferred || warp->next->unit >= MATH_PIPE_COUNT;
}

static bool block_if_unanswered(Warp *warp) {
    const Decoded *awaited = scoreboard_unanswered(warp);
    if (!awaited) return false;
    bool fenced = warp->next->instruction->operation == OP_FENCE;
    warp->state = WARP_BLOCKED;
    warp->other_until = END_OF_TIME;
    warp->cause = fenced ? STALL_MEMBAR : awaited->result_stall;
    if (awaited == warp->holder && warp->held_until == END_OF_TIME) warp->cause = warp->held_for;
    warp->awaited = fenced ? NULL : awaited;
    scheduler_demote(&warp->smsp->scheduler, warp->bit);
    return true;
}

static ALWAYS_INLINE Wait longest_wait(Sm *sm, const Warp *warp) {
    Wait wait = {warp->counted, STALL_WAIT, NULL};
    check_scoreboard(warp, &wait);
    wait_for(&wait, warp->sleeps_until, STALL_SLEEPING, NULL);
    wait_for(&wait, warp->held_until, warp->held_for, warp->holder);
    wait_for(&wait, warp->fetched, STALL_NO_INSTRUCTION, NULL);
    wait_for(&wait, warp->constant_arrives, STALL_IMC_MISS, warp->last);
    if (warp->next->gated) check_tallies_and_fences(sm, warp, &wait);
    if (wait.cause == STALL_WAIT) wait.awaited = stamp_producer(sm, warp->fixed);
    return wait;
}

static ALWAYS_INLINE bool parks_after(const Warp *warp, Wait wait) {
    return (warp->barrier != NO_BARRIER || warp->released > wait.until) && meets_barrier(warp);
}

static ALWAYS_INLINE void sleep_or_park(Sm *sm, Warp *warp, Wait wait, bool parks) {
    begin_wait(warp, wait);
    if (parks || wait.cause == STALL_LONG_SCOREBOARD)
        scheduler_demote(&warp->smsp->scheduler, warp->bit);
    if (!parks)
        smsp_sleep_until(warp, wait.until);
    else if (warp->barrier == NO_BARRIER)
        hazards_unpark(sm, warp);
    else
        warp->state = WARP_PARKED;
}

// Returns false if the warp has only a short fixed wait after all.
static OUT_OF_LINE bool plan_long_wait(Sm *sm, Warp *warp, Cycle fixed_cycles) {
    warp->counted = sm->now + fixed_cycles;
    if (warp->pending && block_if_unanswered(warp)) return true;
    Wait wait = longest_wait(sm, warp);
    bool parks = parks_after(warp, wait);
    if (wait.cause == STALL_WAIT && !parks && fixed_cycles < WHEEL_CYCLES) return false;
    sleep_or_park(sm, warp, wait, parks);
    return true;
}

void hazards_reconsider(Sm *sm, Warp *warp) {
    if (warp->state == WARP_DRAINING) plan_retirement(sm, warp);
    if (warp->state != WARP_BLOCKED || block_if_unanswered(warp)) return;
    Wait wait = longest_wait(sm, warp);
    sleep_or_park(sm, warp, wait, parks_after(warp, wait));
}

ALWAYS_INLINE void hazards_plan_wait(Sm *sm, Smsp *smsp, Warp *warp, Pc pc, Cycle now,
                                     Cycle branch_cycles) {
    warp->since = now + 1;
    warp->resolved = now + 1 + branch_cycles;
    if (UNLIKELY(pc == PC_ENDED)) {
        drain(sm, warp);
        return;
    }
    const Decoded *last = warp->last;
    const Decoded *next = move_to(sm, smsp, warp, pc);
    if (branch_cycles) warp->profile->stall_cycles[STALL_BRANCH_RESOLVING] += branch_cycles;

    if (UNLIKELY(!sm->at_hand[pc])) fetch_next(sm, warp);

    Cycle clock = smsp_clock(smsp, now);
    Stamp counted =
        stamp_from_cycles(clock + branch_cycles) + last->stall[next->unit == last->unit];
    warp->fixed = check_fixed_latencies(warp, next, counted);
    Cycle wake = stamp_cycles(warp->fixed), cycles = wake - clock;
    bool may_wait_longer = max64(warp->busy_until, warp->released) > now + cycles ||
                           warp->pending || warp->barrier != NO_BARRIER || next->gated ||
                           cycles >= WHEEL_CYCLES;
    if (may_wait_longer && plan_long_wait(sm, warp, cycles)) return;

    warp->state = WARP_COUNTING;
    if (stamp_has_producer(warp->fixed))
        note_awaited(warp, STALL_WAIT, warp->fixed, cycles - 1 - branch_cycles);
    wheel_add(&smsp->wheel, wake, warp->mask);
}

void hazards_unpark(Sm *sm, Warp *warp) {
    if (!warp->next) {
        drain(sm, warp);
        return;
    }
    warp->state = WARP_WAITING;
    note_awaited(warp, STALL_BARRIER, warp->last_barrier->result,
                 max64(0, warp->released - warp->other_until));
    smsp_sleep_until(warp, max64(warp->other_until, warp->released));
}
