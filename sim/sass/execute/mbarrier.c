// mbarriers, whose state is in shared memory in the form that compiled code gives it.
#include "model/position.h"
#include "sass/execute/compute.h"
#include "sass/execute/machine.h"

// From sm_90. Each count is held negated. The phase is the top bit, as before.
enum { EXPECTED_AT = 1, BYTES_AT = 21, PENDING_AT = 43, PHASE_AT = 63, BYTES_BITS = 22 };

static Mbarrier unpack(uint64_t state) {
    int32_t bytes =
        (int32_t)((uint32_t)(state >> BYTES_AT) << (32 - BYTES_BITS)) >> (32 - BYTES_BITS);
    return (Mbarrier){.expected = (int32_t)(-(state >> EXPECTED_AT) & MAX_MBARRIER_COUNT),
                      .pending = (int32_t)(-(state >> PENDING_AT) & MAX_MBARRIER_COUNT),
                      .bytes = -bytes,
                      .phase = state >> PHASE_AT};
}

static uint64_t pack(Mbarrier mbarrier) {
    return (-(uint64_t)mbarrier.expected & MAX_MBARRIER_COUNT) << EXPECTED_AT |
           (-(uint64_t)mbarrier.bytes & ((1U << BYTES_BITS) - 1)) << BYTES_AT |
           (-(uint64_t)mbarrier.pending & MAX_MBARRIER_COUNT) << PENDING_AT |
           (uint64_t)mbarrier.phase << PHASE_AT;
}

// The high word counts up until it carries into the phase, and then starts again from the low one.
uint64_t mbarrier_arrive_in_memory(uint64_t state) {
    uint32_t low = (uint32_t)state, high = (uint32_t)(state >> 32) + 1;
    return join_words(low, high << 1 ? high : high + low + (1U << 30));
}

static uint64_t read_state(BlockValues *block, uint32_t address) {
    uint64_t state = 0;
    PageCursor cursor = pages_cursor(&block->shared);
    pages_read(&cursor, address, &state, sizeof state);
    return state;
}

static void write_state(BlockValues *block, uint32_t address, uint64_t state) {
    PageCursor cursor = pages_cursor(&block->shared);
    pages_write(&cursor, address, &state, sizeof state, 0);
}

bool mbarrier_check(const Machine *machine, const WarpValues *warp, int lane, uint32_t address,
                    Error *error) {
    if (address % sizeof(uint64_t) == 0)
        return cluster_check(machine, warp, lane, address, sizeof(uint64_t), error);
    if (machine->ending) *machine->ending = ENDING_MISALIGNED_ADDRESS;
    return fault(machine, warp, lane, error, "has an mbarrier that is not aligned to 8 bytes");
}

static bool misuse(const Machine *machine, const BlockValues *block, Signal signal, Pc from,
                   Mbarrier state, Error *error) {
    error_set(error, "the mbarrier at shared address %u of block %lld ", signal.mbarrier,
              (long long)block->linear_index);
    if (state.expected)
        error_append(error, "gets %d arrival%s when its phase has %d left", signal.arrivals,
                     signal.arrivals == 1 ? "" : "s", state.pending);
    else
        error_append(error, "is used before it is initialised; is a barrier missing after that?");
    if (machine->ending) *machine->ending = ENDING_TRAP;
    return position_blame(&machine->program->workload, &machine->program->instructions[from],
                          error);
}

static bool apply(const Machine *machine, BlockValues *block, Signal signal, Pc from,
                  Error *error) {
    uint64_t state = read_state(block, signal.mbarrier);
    if (machine->program->architecture < 90) {
        write_state(block, signal.mbarrier, mbarrier_arrive_in_memory(state));
        return true;
    }
    Mbarrier mbarrier = unpack(state);
    if (!mbarrier.expected || !mbarrier_apply(&mbarrier, signal))
        return machine_is_untimed(machine) || misuse(machine, block, signal, from, mbarrier, error);
    write_state(block, signal.mbarrier, pack(mbarrier));
    return true;
}

bool mbarrier_deliver(Runner *runner, int slot, Signal signal, Pc from, Error *error) {
    Machine *machine = (Machine *)runner;
    return apply(machine, &machine->blocks[slot], signal, from, error);
}

static Signal signal_of(const Op *op, uint32_t address, int32_t amount) {
    Signal signal = {.mbarrier = address & SHARED_OFFSET_MASK,
                     .rank = (uint8_t)(address >> RANK_SHIFT),
                     .drops = op_has(op, FLAG_OPTOUT)};
    switch ((MbarrierForm)op->selector) {
    case MBARRIER_ARRIVE_EXPECT: signal.arrivals = 1, signal.bytes = amount; break;
    case MBARRIER_EXPECT: signal.bytes = amount; break;
    case MBARRIER_EXPECT_ONE: signal.bytes = 1; break;
    case MBARRIER_COMPLETE: signal.bytes = -amount; break;
    case MBARRIER_LATER_BYTE: signal.bytes = -1; break;
    case MBARRIER_ARRIVE_MANY: signal.arrivals = amount; break;
    default: signal.arrivals = 1;
    }
    return signal;
}

// Each lane gets the state as it found it. With .TMASK all get the first one's, and their mask.
static bool change(Machine *machine, WarpValues *warp, const Op *op, Effect *effect,
                   const uint32_t *addresses, Error *error) {
    Outputs *out = &machine->outputs;
    FOR_LANES_IN(i, effect->mask) {
        uint64_t source = values_lane(warp, op->sources, (int)i);
        Signal signal = signal_of(op, addresses[i], (int32_t)(source & MAX_MBARRIER_COUNT));
        if (op->selector >= MBARRIER_LATER_ARRIVAL || signal.rank != warp->block->rank) {
            machine->signals[effect->signal_count++] = signal;
            continue;
        }
        out->words[0][i] = op_has(op, FLAG_TMASK) ? effect->mask : 0;
        out->words[1][i] = (uint32_t)(read_state(warp->block, signal.mbarrier) >> 32);
        if (op_has(op, FLAG_TMASK)) out->words[1][i] = out->words[1][lowest_bit(effect->mask)];
        if (op->selector == MBARRIER_INIT)
            write_state(warp->block, signal.mbarrier, source);
        else if (!apply(machine, warp->block, signal, (Pc)warp->pc, error))
            return false;
    }
    return true;
}

static bool has_ended(BlockValues *block, uint32_t mbarrier, bool phase) {
    return unpack(read_state(block, mbarrier)).phase != phase;
}

// A warp is not suspended while other threads of its own could run, and perhaps end the phase.
static bool may_suspend(const WarpValues *warp) {
    for (int i = 0; i < warp->group_count; i++)
        if (warp->groups[i].waiting == WAITING_FOR_TURN) return false;
    return true;
}

static void test(Machine *machine, WarpValues *warp, const Op *op, Effect *effect,
                 const uint32_t *addresses) {
    const uint32_t *phases = values_word(warp, op->sources, 0);
    int first = lowest_bit(effect->mask);
    uint32_t mbarrier = addresses[first] & SHARED_OFFSET_MASK, passed = 0, alike = 0;
    bool phase = phases[first] >> 31, ended = has_ended(warp->block, mbarrier, phase);
    FOR_LANES_IN(i, effect->mask) {
        bool same = addresses[i] == addresses[first] && phases[i] >> 31 == phase;
        alike |= lane_bit_if((int)i, same);
        passed |=
            lane_bit_if((int)i, same ? ended
                                     : has_ended(warp->block, addresses[i] & SHARED_OFFSET_MASK,
                                                 phases[i] >> 31));
    }
    machine->outputs.predicates[0] = machine_is_untimed(machine) ? ALL_LANES : passed;
    if (ended) return;
    effect->suspends = op_has(op, FLAG_TRYWAIT) && alike == effect->mask && may_suspend(warp);
    warp->awaited.pc = warp->pc;
    warp->awaited.lanes = effect->mask;
    warp->awaited.mbarrier = mbarrier;
    warp->awaited.phase = phase;
}

bool mbarrier_execute(Machine *machine, WarpValues *warp, const Op *op, Effect *effect,
                      Error *error) {
    Lanes addresses;
    uint32_t checked = UINT32_MAX;
    FOR_LANES_IN(i, effect->mask) {
        addresses[i] = cluster_address(warp, &op->address, (int)i);
        // Only an arrival without a result can go to another block, and code may leave out its own
        // rank.
        if (!op_has(op, FLAG_RED))
            addresses[i] = (addresses[i] & SHARED_OFFSET_MASK) | warp->block->rank << RANK_SHIFT;
        if ((addresses[i] != checked || checked == UINT32_MAX) &&
            !mbarrier_check(machine, warp, (int)i, addresses[i], error))
            return false;
        checked = addresses[i];
    }
    machine->outputs.unknown = 0;
    if (op->selector == MBARRIER_TEST)
        test(machine, warp, op, effect, addresses);
    else if (!change(machine, warp, op, effect, addresses, error))
        return false;
    values_commit(warp, op, &machine->outputs, effect->mask);
    return true;
}

bool mbarrier_retry(Runner *runner, int number) {
    Machine *machine = (Machine *)runner;
    WarpValues *warp = &machine->warps[number];
    if (!has_ended(warp->block, warp->awaited.mbarrier, warp->awaited.phase)) return false;
    warp->predicates[machine->ops[warp->awaited.pc].verdicts[0]] |= warp->awaited.lanes;
    return true;
}

Suspension mbarrier_suspension(Runner *runner, int number) {
    WarpValues *warp = &((Machine *)runner)->warps[number];
    return (Suspension){(Pc)warp->awaited.pc, warp->awaited.mbarrier,
                        unpack(read_state(warp->block, warp->awaited.mbarrier))};
}
