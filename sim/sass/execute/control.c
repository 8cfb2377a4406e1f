// Branches, divergence and reconvergence. One group of a warp's threads runs until it must wait or
// yields; the others are parked.
#include "sass/execute/machine.h"

// How often a group yields in vain before the threads that wait for it go on alone. That lets the
// holder of a lock release it while others of its warp spin.
enum { PATIENCE = 32 };

static void park(WarpValues *warp, Group group) {
    warp->groups[warp->group_count++] = group;
    warp->active &= ~group.lanes;
}

static Group unpark(WarpValues *warp, int index) {
    Group group = warp->groups[index];
    warp->group_count--;
    memmove(&warp->groups[index], &warp->groups[index + 1],
            (size_t)(warp->group_count - index) * sizeof group);
    return group;
}

static bool waits_with(const Group *group, const Group *other) {
    return other->waiting == group->waiting &&
           (group->waiting != WAITING_AT_BSYNC || other->awaited == group->awaited);
}

// Makes the groups that wait with this one, within `lanes`, ready; those at one place become one.
static void release(WarpValues *warp, Group waiter, uint32_t lanes) {
    Group released[WARP_SIZE];
    int count = 0;
    for (int i = warp->group_count; i-- > 0;) {
        if (!waits_with(&waiter, &warp->groups[i]) || !(warp->groups[i].lanes & lanes)) continue;
        Group group = unpark(warp, i);
        if (waiter.waiting == WAITING_AT_BSYNC) warp->convergence[waiter.awaited] &= ~group.lanes;
        int same = 0;
        while (same < count && released[same].pc != group.pc) same++;
        if (same == count) released[count++] = (Group){.pc = group.pc};
        released[same].lanes |= group.lanes;
    }
    while (count) park(warp, released[--count]);
}

// Releases one set of groups whose awaited threads have all arrived or ended, if there is one.
static bool release_satisfied(WarpValues *warp) {
    for (int i = warp->group_count; i-- > 0;) {
        Group group = warp->groups[i];
        if (group.waiting != WAITING_AT_BSYNC && group.waiting != WAITING_AT_WARPSYNC) continue;
        uint32_t expected =
            group.waiting == WAITING_AT_BSYNC ? warp->convergence[group.awaited] : group.awaited;
        uint32_t missing = expected & warp->alive;
        for (int k = 0; k < warp->group_count; k++)
            if (waits_with(&group, &warp->groups[k])) missing &= ~warp->groups[k].lanes;
        // A barrier that a recursive call has taken over does not concern the caller's threads.
        if (missing || !(expected & group.lanes)) continue;
        release(warp, group, expected);
        return true;
    }
    return false;
}

static int last_group(const WarpValues *warp, Waiting waiting) {
    int index = warp->group_count - 1;
    while (index >= 0 && warp->groups[index].waiting != waiting) index--;
    return index;
}

static bool release_early(WarpValues *warp, Waiting waiting) {
    int index = last_group(warp, waiting);
    if (index >= 0) release(warp, warp->groups[index], ALL_LANES);
    return index >= 0;
}

static void resume(WarpValues *warp, int index) {
    Group group = unpark(warp, index);
    warp->active = group.lanes;
    warp->pc = group.pc;
    warp->idle_yields = 0;
}

// The running group is gone. If all others wait for each other, the weakest claim gives way.
static void run_another(WarpValues *warp) {
    if (!warp->group_count) return;
    while (release_satisfied(warp)) continue;
    bool ready = last_group(warp, WAITING_FOR_TURN) >= 0 || release_early(warp, WAITING_AT_BSYNC) ||
                 release_early(warp, WAITING_AT_WARPSYNC);
    resume(warp, last_group(warp, ready ? WAITING_FOR_TURN : WAITING_AT_BARRIER));
}

// Threads that go nowhere run first.
static void jump(WarpValues *warp, uint32_t lanes, uint32_t target) {
    if (lanes == warp->active) {
        warp->pc = target;
        return;
    }
    if (lanes) park(warp, (Group){.lanes = lanes, .pc = target});
    warp->idle_yields = lanes ? 0 : warp->idle_yields;
    warp->pc++;
}

// BRA.DIV and BRA.CONV ask whether the threads that pass the guard are the whole of a mask. The
// running group goes one way.
static uint32_t branching_lanes(const WarpValues *warp, const Op *op, uint32_t mask) {
    if (op_has(op, FLAG_ANY)) return mask ? warp->active : 0;
    if (!op_has(op, FLAG_DIV) && !op_has(op, FLAG_CONV)) return mask;
    uint32_t members = ALL_LANES;
    if (op->source_count) {
        members = (uint32_t)values_lane(warp, &op->sources[0], 0);
        if (op->sources[0].inverted) members = ~members;
    }
    bool converged = (members & warp->alive) == mask;
    return mask && converged == op_has(op, FLAG_CONV) ? warp->active : 0;
}

static uint32_t lanes_like(const WarpValues *warp, const Value *value, int lane, uint32_t among) {
    const uint32_t *low = values_word(warp, value, 0), *high = values_word(warp, value, 1);
    uint32_t same = 0;
    FOR_LANES(i) same |= lane_bit_if(i, (low[i] == low[lane]) & (high[i] == high[lane]));
    return same & among;
}

// The target is a register's value plus the op's, both in bytes.
static bool jump_indirect(const Machine *machine, WarpValues *warp, const Op *op, uint32_t mask,
                          Error *error) {
    while (mask) {
        int lane = lowest_bit(mask);
        uint64_t address = values_lane(warp, &op->sources[0], lane);
        if (!op_has(op, FLAG_ABS)) address = (uint32_t)(address + op->target);
        uint32_t target = 0;
        if (!program_find_code(machine->program, address, &target)) {
            if (machine->ending) *machine->ending = ENDING_ILLEGAL_JUMP;
            return fault(machine, warp, lane, error,
                         "jumps to 0x%llx, where there is no instruction",
                         (unsigned long long)address);
        }
        uint32_t lanes = lanes_like(warp, &op->sources[0], lane, mask);
        mask &= ~lanes;
        if (!mask) {
            jump(warp, lanes, target);
            return true;
        }
        park(warp, (Group){.lanes = lanes, .pc = target});
    }
    warp->pc++;
    return true;
}

static bool call_driver(Machine *machine, WarpValues *warp, const Op *op, uint32_t mask,
                        Error *error) {
    machine->outputs.unknown = 0;
    if (!machine->provide(machine, warp, op, mask, error)) return false;
    values_commit(warp, op, &machine->outputs, mask);
    return true;
}

static void exit_lanes(WarpValues *warp, uint32_t mask) {
    warp->alive &= ~mask;
    warp->active &= ~mask;
    if (warp->active)
        warp->pc++;
    else
        run_another(warp);
}

static void wait_for_others(WarpValues *warp, uint32_t lanes, Waiting waiting, uint32_t awaited) {
    park(warp, (Group){lanes, warp->pc + 1, waiting, awaited});
    if (warp->active)
        warp->pc++;
    else
        run_another(warp);
}

static void reconverge(WarpValues *warp, const Op *op, uint32_t mask) {
    uint32_t expected = warp->convergence[op->selector] & warp->alive;
    if (expected & mask && expected & ~mask)
        wait_for_others(warp, mask, WAITING_AT_BSYNC, op->selector);
    else
        warp->pc++;
}

static void synchronise(WarpValues *warp, const Op *op, uint32_t mask) {
    const Value *members = &op->sources[0];
    uint32_t awaited = op->source_count ? mask : ALL_LANES;
    FOR_LANES_IN(i, op->source_count ? mask : 0)
    awaited |= (uint32_t)values_lane(warp, members, (int)i);
    if (mask && awaited & warp->alive & ~warp->active) {
        wait_for_others(warp, mask, WAITING_AT_WARPSYNC, awaited);
        return;
    }
    warp->pc++;
    if (!op_has(op, FLAG_EXCLUSIVE) && !op_has(op, FLAG_COLLECTIVE)) return;
    // Threads that name different masks go on separately.
    for (uint32_t lanes = 0; mask; mask &= ~lanes) {
        lanes = lanes_like(warp, members, lowest_bit(mask), mask);
        if (lanes != mask) park(warp, (Group){.lanes = lanes, .pc = warp->pc});
    }
}

static void yield(WarpValues *warp) {
    warp->pc++;
    if (!warp->group_count) return;
    while (release_satisfied(warp)) continue;
    if (last_group(warp, WAITING_FOR_TURN) < 0) {
        warp->idle_yields += warp->idle_yields < PATIENCE; // so that a spinning warp repeats itself
        if (warp->idle_yields < PATIENCE || !release_early(warp, WAITING_AT_BSYNC)) return;
    }
    // It goes to the back of the queue, and joins any group that is ready at the same place.
    Group yielding = {.lanes = warp->active, .pc = warp->pc};
    for (int i = warp->group_count; i-- > 0;)
        if (warp->groups[i].waiting == WAITING_FOR_TURN && warp->groups[i].pc == yielding.pc)
            yielding.lanes |= unpark(warp, i).lanes;
    memmove(&warp->groups[1], &warp->groups[0], (size_t)warp->group_count++ * sizeof yielding);
    warp->groups[0] = yielding;
    resume(warp, last_group(warp, WAITING_FOR_TURN));
}

static void cast_votes(WarpValues *warp, const Op *op, uint32_t barrier, uint32_t mask) {
    uint32_t round = ++warp->poll_rounds[barrier];
    Poll *poll = &warp->block->polls[barrier][round % 2];
    if (poll->round != round) *poll = (Poll){.round = round, .needs_all = op_has(op, FLAG_AND)};
    uint32_t ayes = warp_predicate(warp, op->conditions[0]);
    poll->ayes += (uint32_t)count_bits(mask & ayes);
    poll->noes += (uint32_t)count_bits(mask & ~ayes);
    const Doubt *doubt = &warp->doubts[FIRST_PREDICATE + op->conditions[0].index];
    if (doubt->lanes & mask) poll->unknown = true, poll->origin = doubt->origin;
    warp->last_poll = poll;
}

// A warp arrives at a barrier once, with the last of its groups.
static bool arrive(const Machine *machine, WarpValues *warp, const Op *op, Effect *effect,
                   Error *error) {
    int lane = lowest_bit(warp->active);
    effect->barrier = (uint32_t)values_lane(warp, &op->sources[0], lane) % MAX_BARRIERS;
    // Where both come from one register, the count is in its high half.
    int shift = value_is_register(&op->sources[0]) && value_is_register(&op->sources[1]) ? 16 : 0;
    effect->barrier_threads = (uint32_t)values_lane(warp, &op->sources[1], lane) >> shift & 0xfff;
    if (effect->mask && effect->barrier_threads % WARP_SIZE)
        return fault(machine, warp, lane, error,
                     "waits for %u threads, which is not a multiple of 32",
                     effect->barrier_threads);
    for (int i = 0; effect->mask && i < warp->group_count; i++) {
        if (warp->groups[i].waiting == WAITING_AT_BARRIER) continue;
        effect->mask = 0;
        park(warp, (Group){warp->active, warp->pc, WAITING_AT_BARRIER, 0});
        run_another(warp);
        return true;
    }
    for (int i = effect->mask ? warp->group_count : 0; i-- > 0;) {
        Group *group = &warp->groups[i];
        effect->mask |= group->lanes;
        if (group->pc == warp->pc)
            warp->active |= unpark(warp, i).lanes;
        else
            *group = (Group){.lanes = group->lanes, .pc = group->pc + 1};
    }
    if (effect->mask && op_has(op, FLAG_RED)) cast_votes(warp, op, effect->barrier, effect->mask);
    warp->pc++;
    return true;
}

// BSSY, BREAK and BMOV.
static void change_convergence(Machine *machine, WarpValues *warp, const Op *op, uint32_t mask) {
    uint32_t *expected = &warp->convergence[op->selector];
    if (op->action == ACTION_EXPECT) *expected = mask;
    if (op->action == ACTION_BREAK) *expected &= ~mask;
    if (op->action == ACTION_RESTORE)
        *expected = (uint32_t)values_lane(warp, &op->sources[0], lowest_bit(mask));
    if (op->action == ACTION_SAVE) {
        lanes_fill(machine->outputs.words[0], *expected);
        machine->outputs.unknown = 0;
        values_commit(warp, op, &machine->outputs, mask);
        if (op_has(op, FLAG_CLEAR)) *expected = 0;
    }
}

bool control_execute(Machine *machine, WarpValues *warp, const Op *op, Effect *effect,
                     Error *error) {
    uint32_t next = warp->pc + 1, mask = effect->mask;
    if (op->condition_count) mask &= warp_predicate(warp, op->conditions[0]);
    switch (op->action) {
    case ACTION_BRANCH:
    case ACTION_CALL: jump(warp, branching_lanes(warp, op, mask), op->target); break;
    case ACTION_RETURN:
    case ACTION_INDIRECT:
        if (op->selector != SERVICE_NONE && !call_driver(machine, warp, op, mask, error))
            return false;
        if (!jump_indirect(machine, warp, op, mask, error)) return false;
        break;
    case ACTION_EXIT: exit_lanes(warp, mask); break;
    case ACTION_RECONVERGE: reconverge(warp, op, mask); break;
    case ACTION_WARPSYNC: synchronise(warp, op, mask); break;
    case ACTION_SLEEP:
        effect->nanoseconds =
            mask ? (uint32_t)values_lane(warp, &op->sources[0], lowest_bit(mask)) : 0;
        yield(warp);
        break;
    case ACTION_YIELD: yield(warp); break;
    case ACTION_BARRIER: return arrive(machine, warp, op, effect, error);
    default:
        if (mask) change_convergence(machine, warp, op, mask);
        warp->pc++;
    }
    effect->taken = warp->active && warp->pc != next;
    return true;
}
