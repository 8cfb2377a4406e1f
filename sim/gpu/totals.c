// Adding up what SMs and blocks have counted.
#include "gpu/state.h"

void work_add(BlockWork *total, const BlockWork *work, int64_t times) {
    Traffic *sum = &total->traffic;
    const Traffic *traffic = &work->traffic;
    total->instructions += times * work->instructions;
    total->flops += times * work->flops;
    sum->global_bytes += times * traffic->global_bytes;
    sum->load_requests += times * traffic->load_requests;
    sum->load_sectors += times * traffic->load_sectors;
    sum->store_requests += times * traffic->store_requests;
    sum->store_sectors += times * traffic->store_sectors;
    sum->shared_wavefronts += times * traffic->shared_wavefronts;
    sum->bank_conflicts += times * traffic->bank_conflicts;
    sum->l1_sectors += times * traffic->l1_sectors;
    sum->l1_hit_sectors += times * traffic->l1_hit_sectors;
}

void note_ended_block(const Gpu *gpu, Engine *engine, const BlockReport *report) {
    BlockTally *tally = &engine->tally;
    Stay stay = stay_of(report);
    tally->count++;
    tally->cycles += stay_cycles(stay);
    tally->longest = longer_stay(tally->longest, stay);
    tally->most_instructions = max64(tally->most_instructions, report->work.instructions);
    if (gpu->block_log) block_log_add(gpu->block_log, stay);
}

static void merge_profile(InstructionProfile *total, const InstructionProfile *part) {
    for (int stall = 0; stall < STALL_COUNT; stall++)
        total->stall_cycles[stall] += part->stall_cycles[stall];
    for (int kind = 0; kind < AWAITED_KINDS; kind++)
        awaited_vote(&total->awaited[kind], part->awaited[kind].number, part->awaited[kind].lead);
    total->sectors += part->sectors;
    total->wavefronts += part->wavefronts;
    total->bank_conflicts += part->bank_conflicts;
    total->adu_turns += part->adu_turns;
}

void profiles_merge(InstructionProfile *profiles, int arrays, uint32_t length) {
    for (size_t array = 1; array < (size_t)arrays; array++)
        for (uint32_t i = 0; i < length; i++)
            merge_profile(&profiles[i], &profiles[array * length + i]);
}

static void add_sm(Counters *total, const SmCounters *sm) {
    total->active_cycles += sm->active_cycles;
    total->warp_cycles += sm->warp_cycles;
    for (int stall = 0; stall < STALL_COUNT; stall++)
        total->stall_cycles[stall] += sm->idle_warp_cycles[stall];
    total->instructions += sm->instructions;
    total->thread_instructions += sm->instructions * WARP_SIZE - sm->idle_lanes;
    total->issue_cycles += sm->instructions - sm->further_issues;
    total->port_cycles += sm->port_cycles;
    total->blocks_started += sm->blocks_started;
    total->blocks_finished += sm->blocks_finished;
    total->adu_busy += sm->adu_busy;
    total->lsu.busy += sm->lsu.busy;
    total->lsu.shared_busy += sm->lsu.shared_busy;
    total->lsu.port_busy += sm->lsu.port_busy;
    total->lsu.idle_at = max64(total->lsu.idle_at, sm->lsu.idle_at);
    total->most_active_cycles = max64(total->most_active_cycles, sm->active_cycles);
    total->most_instructions = max64(total->most_instructions, sm->instructions);
}

static void add_profile(Counters *total, const Workload *workload,
                        const InstructionProfile *profile) {
    for (uint32_t i = 0; i < workload->instruction_count; i++) {
        const Instruction *instruction = &workload->instructions[i];
        const int64_t *stalls = profile[i].stall_cycles;
        for (int stall = 0; stall < STALL_COUNT; stall++)
            total->stall_cycles[stall] += stalls[stall];
        if (instruction->operation == OP_MATH || instruction->operation == OP_PRODUCT)
            total->pipe_work[instruction->pipe] += stalls[STALL_SELECTED] * instruction->work;
    }
}

Counters gpu_counters(const Gpu *gpu) {
    const Engine *engine = gpu->engine;
    Counters total = {
        .sms = engine->sm_count, .cycles = engine->now, .memory = engine->memory_counters(engine)};
    for (int i = 0; i < engine->sm_count; i++) {
        SmCounters sm = sm_counters(engine->sms[i]);
        add_sm(&total, &sm);
    }
    for (size_t i = 0; i < (size_t)engine->profile_count; i++)
        add_profile(&total, gpu->workload, engine->profiles + i * gpu->workload->instruction_count);
    return total;
}
