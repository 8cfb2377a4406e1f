#include "sm/decode.h"

#include "base/alloc.h"

Stall unit_throttle(int unit) {
    if (unit == PIPE_GLOBAL) return STALL_LG_THROTTLE;
    if (unit == UNIT_TEXTURE) return STALL_TEX_THROTTLE;
    if (unit == PIPE_MIO || unit == PIPE_SFU || unit == UNIT_ADU) return STALL_MIO_THROTTLE;
    return STALL_MATH_PIPE_THROTTLE;
}

static bool reused(const Operand *operand, const Operand *before) {
    return before->kept && before->first == operand->first && before->words >= operand->words;
}

PortUse decode_port_use(const Hardware *hardware, bool ideal_banks, const Instruction *instruction,
                        const Instruction *previous) {
    PortUse use = {.slack = ideal_banks ? 0 : (uint8_t)hardware->registers.read_slack};
    int banks = (int)hardware->registers.banks, words = 0;
    // Other instructions read their sources later, in cycles that math leaves free.
    if (instruction->operation != OP_MATH) return use;
    for (int i = 0; i < MAX_OPERANDS; i++) {
        const Operand *operand = &instruction->operands[i];
        if (previous && reused(operand, &previous->operands[i])) continue;
        words += operand->words;
        // The words of a wide operand are read together, so there is no free port to slip into.
        if (operand->words > 1) use.slack = 0;
        for (int word = 0; word < operand->words; word++)
            use.cycles[(operand->first + word) % banks]++;
    }
    // The tensor pipe reads its operands all through its interval.
    if (instruction->pipe == PIPE_TENSOR && !ideal_banks)
        use.slack = (uint8_t)divide_up(words, banks);
    bool wide_multiply = instruction->rate == RATE_WIDE_MULTIPLY;
    if (wide_multiply) use.slack = 0;
    for (int bank = 0; bank < banks; bank++) {
        int64_t cycles = ideal_banks ? divide_up(words, banks) : use.cycles[bank];
        use.cycles[bank] =
            (uint8_t)max64(cycles, wide_multiply ? hardware->registers.wide_multiply_cycles : 0);
    }
    return use;
}

static void decode_math(const Hardware *hardware, const Instruction *instruction,
                        Decoded *decoded) {
    const PipeConfig *pipe = &hardware->pipes[instruction->pipe];
    if (pipe->on_fp32) decoded->unit = PIPE_FP32;
    decoded->interval = ticks_from_cycles(instruction->work) * MILLI / pipe->lanes;
    decoded->result = stamp_from_cycles(pipe->latency + instruction->delay);
    if (instruction->pipe == PIPE_SFU || instruction->scoreboarded)
        decoded->result_stall = STALL_SHORT_SCOREBOARD;
    decoded->plain =
        decoded->result_stall == STALL_WAIT && !instruction->holds.count && !instruction->tally;
}

static void decode_adu(const Hardware *hardware, Cycle latency, Decoded *decoded) {
    decoded->unit = UNIT_ADU;
    decoded->interval = ticks_from_cycles(hardware->adu.issue_interval);
    decoded->result = stamp_from_cycles(latency);
    decoded->result_stall = STALL_SHORT_SCOREBOARD;
}

// Nsight Compute charges a wait for an mbarrier to the long scoreboard, and one for the results of
// wgmma to the barrier.
static void decode_asynchronous(const Hardware *hardware, const Instruction *instruction,
                                Decoded *decoded) {
    decoded->unit = PIPE_CONTROL;
    decoded->asynchronous = true;
    decoded->result_stall = STALL_BARRIER;
    switch (instruction->operation) {
    case OP_SIGNAL:
    case OP_AWAIT:
        decode_adu(hardware, hardware->mbarrier.latency, decoded);
        decoded->interval = ticks_from_cycles(hardware->lsu.issue_interval);
        decoded->result_stall = STALL_LONG_SCOREBOARD;
        decoded->holds_warp = instruction->operation == OP_AWAIT && !instruction->writes.count;
        break;
    case OP_BULK_COPY:
    case OP_BULK_COMMIT: decoded->result_stall = STALL_LONG_SCOREBOARD; break;
    case OP_WARPGROUP:
        if (!instruction->wait_tally) decoded->result_stall = STALL_GMMA;
        decoded->holds_warp = true;
        break;
    case OP_CLUSTER_WAIT: decoded->holds_warp = true; break;
    default: break;
    }
}

static void decode_operation(const Hardware *hardware, const Instruction *instruction,
                             Decoded *decoded) {
    switch (instruction->operation) {
    case OP_MATH: decode_math(hardware, instruction, decoded); break;
    case OP_CONSTANT: decode_adu(hardware, hardware->adu.constant_latency, decoded); break;
    case OP_SPECIAL: decode_adu(hardware, hardware->adu.index_latency, decoded); break;
    case OP_MATCH: decode_adu(hardware, hardware->lsu.shuffle_latency, decoded); break;
    case OP_BARRIER:
    case OP_ARRIVE: decode_adu(hardware, 1, decoded); break;
    case OP_BRANCH:
    case OP_RECONVERGE:
        decoded->forward = stamp_from_cycles(hardware->branch.predicate_latency);
        decoded->result_stall = STALL_SHORT_SCOREBOARD;
        break;
    case OP_SLEEP:
    case OP_NOP: decoded->result_stall = STALL_SHORT_SCOREBOARD; break;
    case OP_FENCE: decoded->result_stall = STALL_MEMBAR; break;
    case OP_COMMIT: decoded->result_stall = STALL_LONG_SCOREBOARD; break;
    case OP_SIGNAL:
    case OP_AWAIT:
    case OP_BULK_COPY:
    case OP_BULK_COMMIT:
    case OP_PRODUCT:
    case OP_WARPGROUP:
    case OP_CLUSTER_ARRIVE:
    case OP_CLUSTER_WAIT: decode_asynchronous(hardware, instruction, decoded); break;
    default:
        if (instruction->texturing) decoded->unit = UNIT_TEXTURE;
        decoded->interval = ticks_from_cycles(hardware->lsu.issue_interval);
        decoded->result_stall =
            instruction->pipe == PIPE_GLOBAL ? STALL_LONG_SCOREBOARD : STALL_SHORT_SCOREBOARD;
    }
}

static void decode_control(const Hardware *hardware, const Instruction *instruction,
                           Decoded *decoded) {
    bool jumps = instruction->operation == OP_BRANCH || instruction->operation == OP_RECONVERGE;
    if (jumps) decoded->taken_cycles = hardware->branch.taken_latency;
    // A warp that yields is barred from the next cycle.
    Cycle stall = max64(max64(instruction->stall, instruction->yields ? 2 : 1),
                        hardware->scheduler.warp_interval);
    // A warp's own instructions to one unit are spaced out, so that wait counts as a fixed one.
    Cycle spacing = ticks_to_cycles(decoded->interval), limit = hardware->scheduler.yield_after;
    decoded->stall[0] = stamp_from_cycles(stall) | STAMP_UNIT;
    decoded->stall[1] = stamp_from_cycles(max64(stall, spacing)) | STAMP_UNIT;
    if (instruction->yields)
        decoded->streak = max64(limit, 1);
    else if (limit && instruction->takes_turns && spacing > 1)
        decoded->streak = spacing;
}

Decoded *decode_workload(const Hardware *hardware, const Workload *workload) {
    Decoded *program = NEW(Decoded, workload->instruction_count);
    for (uint32_t i = 0; i < workload->instruction_count; i++) {
        const Instruction *instruction = &workload->instructions[i];
        Decoded *decoded = &program[i];
        *decoded = (Decoded){
            .instruction = instruction,
            .waits = instruction->waits,
            .writes = instruction->writes,
            .forward = stamp_from_cycles(hardware->registers.forward_latency),
            .warp_flops = (int64_t)instruction->flops * WARP_SIZE,
            .unit = (uint8_t)instruction->pipe,
            .result_stall = STALL_WAIT,
            .gated = instruction->wait_tally || instruction->operation == OP_FENCE,
            .cold = decode_port_use(hardware, workload->ideal_banks, instruction, NULL),
            .warm = decode_port_use(hardware, workload->ideal_banks, instruction,
                                    i ? instruction - 1 : NULL),
        };
        decode_operation(hardware, instruction, decoded);
        decode_control(hardware, instruction, decoded);
        decoded->result |= (Stamp)decoded->unit << STAMP_INDEX_BITS | i;
    }
    return program;
}
