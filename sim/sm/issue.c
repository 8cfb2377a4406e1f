// What issuing an instruction does to the register ports, its unit and the warp's scoreboard.
#include "base/alloc.h"
#include "sm/l1.h"
#include "sm/state.h"

enum { LONGEST_SLEEP_NS = 1000000 }; // as PTX defines it

static OUT_OF_LINE void learn_reuse(const Sm *sm, Reuse *reuse, const Decoded *decoded,
                                    const Decoded *previous) {
    *reuse = (Reuse){decoded, previous,
                     decode_port_use(&sm->hardware, sm->ideal_banks, decoded->instruction,
                                     previous->instruction)};
}

static ALWAYS_INLINE const PortUse *port_use_after(Sm *sm, const Decoded *decoded,
                                                   const Decoded *previous) {
    if (previous + 1 == decoded) return &decoded->warm;
    Reuse *reuse = &sm->reuse[stamp_index(decoded->result) % REUSE_ENTRIES];
    if (UNLIKELY(reuse->decoded != decoded || reuse->previous != previous))
        learn_reuse(sm, reuse, decoded, previous);
    return &reuse->use;
}

static ALWAYS_INLINE void use_ports(Sm *sm, Smsp *smsp, const Warp *warp, const Decoded *decoded,
                                    Cycle now) {
    const PortUse *use = &decoded->cold;
    if (smsp->last_warp == warp && warp->last) use = port_use_after(sm, decoded, warp->last);
    smsp->last_warp = warp;

    int64_t width = sm->hardware.scheduler.issue_width, slot = now * width;
    if (sm->ideal_banks) {
        smsp->ports_free = max64(smsp->ports_free, slot) + use->cycles[0];
        return;
    }
    int64_t latest = 0;
    for (int bank = 0; bank < sm->hardware.registers.banks; bank++) {
        smsp->bank_free[bank] = max64(smsp->bank_free[bank], slot) + use->cycles[bank];
        latest = max64(latest, smsp->bank_free[bank]);
    }
    smsp->ports_free = latest - use->slack * width;
}

// Returns when the instruction passes on to its unit.
static Ticks pass_gate(Gate *gate, Cycle now, Ticks interval) {
    Ticks start = max64(gate->busy, ticks_from_cycles(now));
    gate->busy = start + interval;
    return start;
}

static ALWAYS_INLINE void shut_gate(Smsp *smsp, Gate *gate, Cycle now, Ticks until) {
    gate->shuts = now + 1;
    gate->opens = ticks_to_cycles(until);
    if (gate->opens <= gate->shuts) return;
    gate->throttled += gate->opens - gate->shuts;
    smsp->shut_units |= gate->unit_mask;
}

static ALWAYS_INLINE void use_pipe(Smsp *smsp, Gate *gate, Cycle now, Ticks interval) {
    shut_gate(smsp, gate, now, pass_gate(gate, now, interval) + interval);
}

// Only a full queue shuts the gate of a unit that the SMSPs share.
static void shut_while_full(const Sm *sm, Smsp *smsp, Gate *gate, Cycle now) {
    Ticks room = entries_room(&gate->queue);
    gate->undecided = room == UNANSWERED;
    shut_gate(smsp, gate, now, gate->undecided ? ticks_from_cycles(sm->horizon) : room);
}

void issue_reconsider_gates(Sm *sm) {
    static const int units[] = {PIPE_MIO, PIPE_GLOBAL, UNIT_TEXTURE};
    for (Smsp *smsp = sm->smsps; smsp < sm->smsps_end; smsp++)
        for (size_t i = 0; i < COUNT_OF(units); i++)
            if (smsp->gates[units[i]].undecided)
                shut_while_full(sm, smsp, &smsp->gates[units[i]], sm->now - 1);
}

// Returns when the first begins.
static Ticks take_turns(Sm *sm, Warp *warp, Ticks arrival, int64_t turns) {
    Ticks turn = ticks_from_milli(sm->hardware.adu.interval);
    Ticks first = server_take(&sm->adu, arrival, turns * turn);
    warp->profile->adu_turns += turns;
    entries_hold(&warp->gate->queue,
                 ticks_from_cycles(ticks_to_cycles(first + (turns - 1) * turn)));
    shut_while_full(sm, warp->smsp, warp->gate, sm->now);
    return first;
}

Cycle issue_take_turns(Sm *sm, Warp *warp, const Decoded *decoded, int64_t turns) {
    return ticks_to_cycles(
        take_turns(sm, warp, pass_gate(warp->gate, sm->now, decoded->interval), turns));
}

static Completion use_adu(Sm *sm, Warp *warp, const Decoded *decoded) {
    Operation operation = decoded->instruction->operation;
    bool arrives = (operation == OP_BARRIER || operation == OP_ARRIVE) && sm->effect.mask;
    Ticks arrival = pass_gate(warp->gate, sm->now, decoded->interval);
    if (arrives)
        arrival =
            max64(arrival, ticks_from_cycles(warp->block->barriers[sm->effect.barrier].reset_at));
    int64_t turns = operation == OP_MATCH ? max64(sm->effect.groups, 1) : 1;
    bool loads = decoded->instruction->constant.read && operation == OP_CONSTANT;
    if (loads) turns = constants_begin_load(sm, decoded->instruction);
    Ticks turn = ticks_from_milli(sm->hardware.adu.interval);
    Ticks first_turn = take_turns(sm, warp, arrival, turns);
    Cycle taken = ticks_to_cycles(first_turn + (turns - 1) * turn);
    Cycle read = loads ? constants_finish_load(sm, ticks_to_cycles(first_turn)) : taken;
    if (arrives) barrier_arrive(sm, warp, decoded, taken);
    return (Completion){max64(taken, read) + stamp_cycles(decoded->result), taken + 1};
}

static void issue_access(Sm *sm, Warp *warp, const Decoded *decoded) {
    if (!sm->effect.mask) {
        scoreboard_enter(warp, decoded, (Completion){sm->now + 1, sm->now + 1});
        return;
    }
    Issue issue = {.instruction = decoded->instruction,
                   .effect = &sm->effect,
                   .arrival = pass_gate(warp->gate, sm->now, decoded->interval),
                   .warp = warp->number,
                   .slot = (int)(warp->block - sm->blocks),
                   .traffic = &warp->block->report.work.traffic,
                   .profile = warp->profile};
    lsu_issue(&sm->lsu, &issue, scoreboard_spare_flight(sm));
    scoreboard_enter_access(sm, warp, decoded);
    if (UNLIKELY(decoded->instruction->signals))
        asynchrony_send(sm, warp->block, decoded, sm->effect.signals, sm->effect.signal_count,
                        max64(sm->now + 1, ticks_to_cycles(sm->lsu.cluster_link.free)));
    shut_while_full(sm, warp->smsp, warp->gate, sm->now);
}

// A sleep ends at the next tick of a timer whose period is the first power of two above its length.
static Cycle end_of_sleep(const Sm *sm) {
    int64_t ns = sm->hardware.scheduler.least_sleep_ns;
    while (ns <= min64(sm->effect.nanoseconds, LONGEST_SLEEP_NS)) ns *= 2;
    return round_up(sm->now + 1, divide_up(ns * sm->hardware.gpu.clock_mhz, 1000));
}

static void issue_to_pipe(Sm *sm, Warp *warp, const Decoded *decoded) {
    use_pipe(warp->smsp, warp->gate, sm->now, decoded->interval);
    bool commits = decoded->instruction->operation == OP_COMMIT;
    Cycle done = sm->now + max64(stamp_cycles(decoded->result), 1);
    if (decoded->instruction->operation == OP_SLEEP && sm->effect.mask)
        done = warp->sleeps_until = end_of_sleep(sm);
    if (decoded->instruction->empties_l1 && sm->effect.mask) l1_empty(&sm->lsu);
    if (commits) done = max64(done, warp->copies_done);
    Completion completion = {done, min64(done, sm->now + sm->hardware.lsu.read_latency)};
    if (commits)
        scoreboard_enter_commit(sm, warp, decoded, completion);
    else
        scoreboard_enter(warp, decoded, completion);
}

// Returns the cycles that a taken branch adds.
static OUT_OF_LINE INLINE_CALLEES Cycle issue_scoreboarded(Sm *sm, Warp *warp,
                                                           const Decoded *decoded) {
    if (UNLIKELY(decoded->asynchronous))
        asynchrony_issue(sm, warp, decoded);
    else if (decoded->unit == UNIT_ADU)
        scoreboard_enter(warp, decoded, use_adu(sm, warp, decoded));
    else if (decoded->unit == PIPE_MIO || decoded->unit == PIPE_GLOBAL ||
             decoded->unit == UNIT_TEXTURE)
        issue_access(sm, warp, decoded);
    else
        issue_to_pipe(sm, warp, decoded);
    return sm->effect.taken ? decoded->taken_cycles : 0;
}

static ALWAYS_INLINE void issue_plain(Smsp *smsp, Warp *warp, const Decoded *decoded, Cycle now) {
    use_pipe(smsp, warp->gate, now, decoded->interval);
    Stamp ready = stamp_from_cycles(smsp_clock(smsp, now)) + decoded->result;
    for (uint32_t i = 0; i < decoded->writes.count; i++)
        warp->slots[decoded->writes.slots[i]].fixed = ready;
}

static ALWAYS_INLINE void count_work(Sm *sm, Warp *warp, const Decoded *decoded) {
    sm->work_left--;
    warp->instructions++;
    warp->flops += decoded->warp_flops;
    if (!UNLIKELY(sm->effect.mask != UINT32_MAX)) return;
    int64_t idle = WARP_SIZE - count_lanes(sm->effect.mask);
    sm->counters.idle_lanes += idle;
    warp->flops -= idle * decoded->instruction->flops;
}

ALWAYS_INLINE bool issue_instruction(Sm *sm, Smsp *smsp, Warp *warp, Cycle now, Error *error) {
    const Decoded *decoded = warp->next;
    Pc next = sm->links.runner->execute(sm->links.runner, warp->number, &sm->effect, error);
    if (UNLIKELY(next == PC_FAILED)) return false;
    count_work(sm, warp, decoded);
    if (decoded->streak &&
        (warp->streak += decoded->streak) >= sm->hardware.scheduler.yield_after) {
        smsp->scheduler.favoured = 0;
        warp->streak = 0;
    }
    use_ports(sm, smsp, warp, decoded, now);
    Cycle branch_cycles = 0;
    if (decoded->plain)
        issue_plain(smsp, warp, decoded, now);
    else
        branch_cycles = issue_scoreboarded(sm, warp, decoded);
    warp->last = decoded;
    hazards_plan_wait(sm, smsp, warp, next, now, branch_cycles);
    return true;
}
