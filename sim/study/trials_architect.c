// What an architect can change: each size, width and rate doubled, and each latency halved.
#include "base/arithmetic.h"
#include "model/hardware_text.h"
#include "study/trial.h"

// What a run must use for a key to matter.
typedef enum Unit {
    UNIT_ANY,
    UNIT_ROOM,
    UNIT_GLOBAL,
    UNIT_ATOMIC,
    UNIT_SHARED,
    UNIT_BARRIER,
    UNIT_WGMMA,
    UNIT_TMA,
    UNIT_COUNT
} Unit;

typedef struct Lever {
    size_t offset; // of the key, in Hardware
    Unit unit;
    bool halved;
} Lever;

#define DOUBLED(member, unit)                                                                      \
    { offsetof(Hardware, member), UNIT_##unit, false }
#define HALVED(member, unit)                                                                       \
    { offsetof(Hardware, member), UNIT_##unit, true }

static const Lever levers[] = {
    DOUBLED(sm.max_warps, ROOM),
    DOUBLED(sm.max_blocks, ROOM),
    DOUBLED(sm.registers, ROOM),
    DOUBLED(sm.shared_bytes, ROOM),
    DOUBLED(sm.barriers, ROOM),
    DOUBLED(sm.smsps, ANY),
    DOUBLED(scheduler.issue_width, ANY),
    HALVED(launch.latency, ANY),
    HALVED(launch.block_interval, ANY),
    HALVED(adu.barrier_latency, BARRIER),
    HALVED(shared.latency, SHARED),
    HALVED(shared.wavefront_interval, SHARED),
    DOUBLED(wgmma.lanes, WGMMA),
    HALVED(wgmma.latency, WGMMA),
    HALVED(tma.latency, TMA),
    DOUBLED(tma.max_lines, TMA),
    DOUBLED(l1.bytes, GLOBAL),
    DOUBLED(l1.bytes_per_cycle, GLOBAL),
    HALVED(l1.latency, GLOBAL),
    DOUBLED(port.read_bytes_per_cycle, GLOBAL),
    DOUBLED(port.write_bytes_per_cycle, GLOBAL),
    DOUBLED(l2.bytes, GLOBAL),
    DOUBLED(l2.bytes_per_cycle, GLOBAL),
    HALVED(l2.latency, GLOBAL),
    HALVED(l2.atomic_latency, ATOMIC),
    HALVED(l2.float_atomic_latency, ATOMIC),
    HALVED(l2.atomic_interval, ATOMIC),
    DOUBLED(dram.bandwidth_gbs, GLOBAL),
    HALVED(dram.latency, GLOBAL),
};

static const HardwareKey *key_at(size_t offset) {
    const HardwareKey *key = hardware_keys;
    while (key->offset != offset) key++;
    return key;
}

static Figure key_figure(const Hardware *hardware, const HardwareKey *key) {
    Text text = {0};
    hardware_format(hardware, key, &text);
    Figure made = figure_printf("%s", text_string(&text));
    text_free(&text);
    return made;
}

static void add_value(const Hardware *hardware, size_t offset, int64_t value, Trials *trials) {
    const HardwareKey *key = key_at(offset);
    Hardware changed = *hardware;
    int64_t *member = (int64_t *)((char *)&changed + offset);
    value = max64(key->lowest, min64(value, key->highest));
    if (value == *member) return;
    *member = value;
    Trial *trial = LIST_PUSH(*trials);
    *trial = (Trial){FOR_ARCHITECT, key->name, key_figure(hardware, key),
                     .to = key_figure(&changed, key)};
    trial_set(trial, SETTING_KEY, key->name, trial->to);
}

// A level cannot be made faster than the one in front of it.
static int64_t least_latency(const Hardware *hardware, size_t offset) {
    Cycle l1 = hardware->l1.bytes ? hardware->l1.latency : 0;
    Cycle l2 = hardware->l2.bytes ? hardware->l2.latency : 0;
    if (offset == offsetof(Hardware, dram.latency)) return max64(l1, l2);
    return offset == offsetof(Hardware, l2.latency) ? l1 : 0;
}

static void pull(const Hardware *hardware, size_t offset, bool halved, Trials *trials) {
    int64_t value = *(const int64_t *)((const char *)hardware + offset);
    add_value(hardware, offset,
              halved ? max64(value / 2, least_latency(hardware, offset)) : value * 2, trials);
}

// A limit that lets no more blocks in, and leaves L1 alone, gives the very same run.
static void settle_if_idle(const Run *base, Trial *trial) {
    Hardware changed = base->hardware;
    Error error;
    if (!config_change(&changed, &(Define){trial->name, trial->to.text}, 1, &error)) return;
    Occupancy then = occupancy_compute(&changed, &base->workload->launch);
    const Occupancy *now = gpu_occupancy(base->gpu);
    trial->finished = then.blocks_per_sm == now->blocks_per_sm && then.carveout == now->carveout;
    trial->results = base->results;
}

void trials_for_architect(const Run *base, Trials *trials) {
    const Hardware *hardware = &base->hardware;
    const InstructionProfile *profile = gpu_profile(base->gpu);
    bool pipes[PIPE_COUNT] = {false};
    bool units[UNIT_COUNT] = {[UNIT_ANY] = true,
                              [UNIT_ROOM] = true,
                              [UNIT_SHARED] = base->results.shared_wavefronts > 0,
                              [UNIT_BARRIER] = base->workload->launch.barriers > 0};
    for (uint32_t i = 0; i < base->workload->instruction_count; i++) {
        const Instruction *instruction = &base->workload->instructions[i];
        if (profile[i].stall_cycles[STALL_SELECTED] == 0) continue;
        pipes[instruction_reaches_global(instruction) ? PIPE_GLOBAL : instruction->pipe] |=
            instruction->operation != OP_PRODUCT;
        units[UNIT_WGMMA] |= instruction->operation == OP_PRODUCT && hardware->wgmma.lanes;
        units[UNIT_TMA] |= instruction->operation == OP_BULK_COPY;
        units[UNIT_ATOMIC] |=
            instruction->pipe == PIPE_GLOBAL && operation_is_atomic(instruction->operation);
    }
    units[UNIT_GLOBAL] = pipes[PIPE_GLOBAL];

    for (size_t i = 0; i < COUNT_OF(levers); i++) {
        size_t count = trials->count;
        if (units[levers[i].unit]) pull(hardware, levers[i].offset, levers[i].halved, trials);
        if (levers[i].unit == UNIT_ROOM && trials->count > count)
            settle_if_idle(base, &trials->items[count]);
    }
    for (size_t pipe = 0; pipe < MATH_PIPE_COUNT; pipe++) {
        size_t offset = offsetof(Hardware, pipes) + pipe * sizeof(PipeConfig);
        if (!pipes[pipe]) continue;
        pull(hardware, offset + offsetof(PipeConfig, lanes), false, trials);
        pull(hardware, offset + offsetof(PipeConfig, latency), true, trials);
    }
    size_t policy = offsetof(Hardware, scheduler.policy);
    for (int64_t choice = 0; key_at(policy)->choices[choice]; choice++)
        add_value(hardware, policy, choice, trials);
}
