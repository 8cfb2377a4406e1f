// From the counters of the simulated SMs to the results for the GPU.
#include "gpu/state.h"
#include "gpu/verdict.h"
#include "model/shared_input.h"

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

// The end of a launch reads state of its own, which enough traffic pushes out of L2. Launches that
// follow other work, with no flush between, were measured not to wait for it.
static Cycle launch_cycles(const Gpu *gpu, const MemoryCounters *memory) {
    const Hardware *hardware = &gpu->hardware;
    bool evicted = !gpu->warmth->recent.count &&
                   2 * (memory->dram_read_bytes + memory->dram_write_bytes) > hardware->l2.bytes;
    return hardware->launch.latency + (evicted ? hardware->launch.evicted_latency : 0);
}

static void add_time(const Gpu *gpu, const Counters *counters, Results *results) {
    const Hardware *hardware = &gpu->hardware;
    Ticks memory_idle = max64(counters->lsu.idle_at, counters->memory.idle_at);
    results->launch_cycles = launch_cycles(gpu, &counters->memory);
    results->cycles = results->launch_cycles +
                      max64(counters->cycles, ticks_to_cycles(memory_idle + TICKS_PER_CYCLE - 1));
    results->active_cycles = counters->most_active_cycles;
    results->time_ns = 1000 * share_of(results->cycles, hardware->gpu.clock_mhz);
    results->warp_instructions = gpu->engine->work.instructions;
    results->simulated_instructions = counters->instructions;
    results->simulated_sms = gpu->engine->simulated_sms;
    results->waves =
        share_of(dim3_count(gpu->workload->launch.grid),
                 occupancy_wave(hardware, &gpu->workload->launch, gpu->occupancy.blocks_per_sm));
    results->flops = gpu->engine->work.flops;
    results->gflops = ratio((double)gpu->engine->work.flops, results->time_ns);
}

static void add_occupancy(const Gpu *gpu, const Counters *counters, Results *results) {
    int64_t slots = gpu->hardware.sm.max_warps;
    results->blocks_per_sm = gpu->occupancy.blocks_per_sm;
    results->warps_per_sm = gpu->occupancy.blocks_per_sm * gpu->occupancy.warps_per_block;
    results->theoretical_pct = 100 * share_of(results->warps_per_sm, slots);
    results->achieved_pct =
        100 * gpu->engine->achieved_warps(gpu->engine, counters) / (double)slots;
    if (results->achieved_pct > results->theoretical_pct)
        results->achieved_pct = results->theoretical_pct;
    results->limiters = gpu->occupancy.limiters;
    results->regs = gpu->workload->launch.regs;
}

// How many times the GPU does what the simulated SMs did.
static double gpu_scale(const Gpu *gpu, const Counters *counters) {
    return share_of(gpu->engine->work.instructions, counters->instructions);
}

static void add_spills(const Gpu *gpu, const Counters *counters, Results *results) {
    int64_t loads = 0, stores = 0;
    for (uint32_t i = 0; i < gpu->workload->instruction_count; i++) {
        const Instruction *instruction = &gpu->workload->instructions[i];
        if (!instruction->spill) continue;
        *(instruction->operation == OP_LOAD ? &loads : &stores) +=
            gpu_profile(gpu)[i].stall_cycles[STALL_SELECTED];
    }
    results->spilled_regs = gpu->workload->spilled_regs;
    results->spill_loads = (int64_t)((double)loads * gpu_scale(gpu, counters) + 0.5);
    results->spill_stores = (int64_t)((double)stores * gpu_scale(gpu, counters) + 0.5);
}

static void add_schedulers(const Gpu *gpu, const Counters *counters, Results *results) {
    int64_t cycles = counters->active_cycles * gpu->hardware.sm.smsps;
    const int64_t *stalls = counters->stall_cycles;
    results->active_per_scheduler = share_of(counters->warp_cycles, cycles);
    results->eligible_per_scheduler =
        share_of(stalls[STALL_SELECTED] + stalls[STALL_NOT_SELECTED], cycles);
    results->issued_per_scheduler = share_of(counters->instructions, cycles);
    results->issue_active_pct = 100 * share_of(counters->issue_cycles, cycles);
    results->threads_per_instruction =
        share_of(counters->thread_instructions, counters->instructions);
    for (int stall = 0; stall < STALL_COUNT; stall++)
        results->stall[stall] = share_of(stalls[stall], counters->instructions);
}

static void add_memory(const Gpu *gpu, const Counters *counters, Results *results) {
    const Hardware *hardware = &gpu->hardware;
    const MemoryCounters *memory = &counters->memory;
    const Traffic *traffic = &gpu->engine->work.traffic;
    results->global_bytes = traffic->global_bytes;
    results->dram_read_bytes = memory->dram_read_bytes;
    results->dram_write_bytes = memory->dram_write_bytes;
    results->global_load_requests = traffic->load_requests;
    results->global_load_sectors = traffic->load_sectors;
    results->global_store_requests = traffic->store_requests;
    results->global_store_sectors = traffic->store_sectors;
    results->shared_wavefronts = traffic->shared_wavefronts;
    results->bank_conflicts = traffic->bank_conflicts;
    results->l1_hit_pct = 100 * share_of(traffic->l1_hit_sectors, traffic->l1_sectors);
    results->l2_hit_pct = 100 * share_of(memory->l2_hit_sectors, memory->l2_sectors);

    double peak_gbs = share_of(hardware->dram.bandwidth_gbs, MILLI);
    double sms = (double)min64(hardware->gpu.sm_count, dim3_count(gpu->workload->launch.grid));
    results->dram_gbs =
        ratio((double)(memory->dram_read_bytes + memory->dram_write_bytes), results->time_ns);
    results->dram_pct = 100 * results->dram_gbs / peak_gbs;
    results->bytes_in_flight =
        ratio(memory->dram_byte_cycles, (double)(results->cycles - results->launch_cycles)) / sms;
    results->bytes_in_flight_needed =
        peak_gbs * 1000 * share_of(hardware->dram.latency, hardware->gpu.clock_mhz) / sms;
}

static double cycles_of(Ticks ticks) {
    return (double)ticks / TICKS_PER_CYCLE;
}

// The cycles for which each unit worked; for a unit of an SMSP, the average over them. Those of
// the SMs are added up.
static BusyCycles busy_cycles(const Gpu *gpu, const Counters *counters) {
    const Hardware *hardware = &gpu->hardware;
    const LsuCounters *lsu = &counters->lsu;
    const MemoryCounters *memory = &counters->memory;
    int64_t smsps = hardware->sm.smsps;
    BusyCycles busy = {0};
    for (int pipe = 0; pipe < MATH_PIPE_COUNT; pipe++)
        busy.of[hardware->pipes[pipe].on_fp32 ? PIPE_FP32 : pipe] +=
            share_of(counters->pipe_work[pipe] * MILLI, hardware->pipes[pipe].lanes * smsps);
    busy.of[BUSY_ISSUE] = share_of(counters->instructions, smsps * hardware->scheduler.issue_width);
    busy.of[BUSY_REGISTER_PORTS] = busy.of[BUSY_ISSUE] + share_of(counters->port_cycles, smsps);
    busy.of[BUSY_ADU] = cycles_of(counters->adu_busy);
    busy.of[lsu->shared_busy * 2 > lsu->busy ? BUSY_SHARED_MEMORY : BUSY_L1] = cycles_of(lsu->busy);
    busy.of[BUSY_SM_PORT] = cycles_of(lsu->port_busy);
    busy.of[BUSY_L2] = cycles_of(max64(memory->l2_busy, memory->atomics_busy));
    busy.l2_by_atomics = memory->atomics_busy > memory->l2_busy;
    busy.of[BUSY_DRAM] = cycles_of(memory->dram_busy);
    busy.of[BUSY_DISPATCH] = share_of(hardware->launch.block_interval, MILLI) *
                             (double)dim3_count(gpu->workload->launch.grid);
    return busy;
}

static double larger(double a, double b) {
    return a > b ? a : b;
}

// As in Nsight Compute, these average over all SMs and the whole launch.
static void add_throughput(const Gpu *gpu, const Counters *counters, const BusyCycles *busy,
                           Results *results) {
    double pct = ratio(100, (double)results->cycles);
    double sm_pct = pct * gpu_scale(gpu, counters) / (double)gpu->hardware.gpu.sm_count;
    double compute = larger(busy->of[BUSY_ISSUE],
                            shared_input_cycles(&gpu->hardware, gpu->workload, gpu_profile(gpu)));
    for (int pipe = 0; pipe < MATH_PIPE_COUNT; pipe++) compute = larger(compute, busy->of[pipe]);
    results->sm_pct = sm_pct * compute;
    results->l1_pct = sm_pct * (busy->of[BUSY_L1] + busy->of[BUSY_SHARED_MEMORY]);
    results->l2_pct = larger(pct * busy->of[BUSY_L2], sm_pct * busy->of[BUSY_SM_PORT]);
    results->memory_pct = larger(results->dram_pct, larger(results->l1_pct, results->l2_pct));
}

static void scale_sm_units(BusyCycles *busy, double factor) {
    for (int unit = 0; unit <= BUSY_SM_PORT; unit++) busy->of[unit] *= factor;
}

static void count_accesses(const Gpu *gpu, Evidence *evidence) {
    for (uint32_t i = 0; i < gpu->workload->instruction_count; i++) {
        const Instruction *instruction = &gpu->workload->instructions[i];
        const InstructionProfile *profile = &gpu_profile(gpu)[i];
        int64_t issues = profile->stall_cycles[STALL_SELECTED];
        evidence->sectors += profile->sectors;
        if (instruction->operation == OP_BULK_COPY) continue;
        evidence->wasted_sectors += max64(profile->sectors - issues * instruction->bytes, 0);
        if (instruction->operation == OP_SHUFFLE)
            evidence->shuffles += issues;
        else
            evidence->shared_accesses += profile->wavefronts;
        if (instruction->operation == OP_PRODUCT) evidence->product_accesses += profile->wavefronts;
    }
}

// Nsight Compute has no names of their own for these waits, but they call for other remedies.
static double share_spent_on(const Gpu *gpu, Stall stall, Operation operation) {
    int64_t part = 0, whole = 0;
    for (uint32_t i = 0; i < gpu->workload->instruction_count; i++) {
        const InstructionProfile *profile = &gpu_profile(gpu)[i];
        uint32_t awaited = profile_awaited(profile, stall);
        whole += profile->stall_cycles[stall];
        if (awaited && gpu->workload->instructions[awaited - 1].operation == operation)
            part += profile->stall_cycles[stall];
    }
    return share_of(part, whole);
}

static Evidence gather_evidence(const Gpu *gpu, const Counters *counters, const BusyCycles *busy) {
    const Hardware *hardware = &gpu->hardware;
    const BlockTally *tally = &gpu->engine->tally;
    Evidence evidence = {
        .busiest = *busy,
        .mean = *busy,
        .awaits_mbarriers = share_spent_on(gpu, STALL_LONG_SCOREBOARD, OP_AWAIT) > 0.5,
        .awaits_products = share_spent_on(gpu, STALL_BARRIER, OP_PRODUCT) > 0.5,
        .launch_latency = launch_cycles(gpu, &counters->memory),
        .blocks = dim3_count(gpu->workload->launch.grid),
        .sms = hardware->gpu.sm_count,
        .largest_block =
            ratio((double)tally->most_instructions, share_of(counters->instructions, tally->count)),
        .has_l2 = hardware->l2.bytes > 0,
    };
    // Each SM is taken to load its units in proportion to the instructions that it issued.
    scale_sm_units(&evidence.busiest,
                   share_of(counters->most_instructions, counters->instructions));
    scale_sm_units(&evidence.mean, gpu_scale(gpu, counters) / (double)evidence.sms);
    count_accesses(gpu, &evidence);
    return evidence;
}

static void add_balance(const Gpu *gpu, const Counters *counters, const BusyCycles *busiest,
                        Results *results) {
    const Engine *engine = gpu->engine;
    double most = (double)counters->most_active_cycles;
    bool saturated = false;
    for (int unit = 0; unit <= BUSY_SM_PORT; unit++)
        saturated |= busiest->of[unit] >= SATURATED * most;
    results->sm_balance_pct =
        most > 0 ? 100 * engine->mean_active_cycles(engine, counters, saturated) / most : 100;
    results->longest_block = engine->tally.longest.block;
    results->longest_block_cycles = stay_cycles(engine->tally.longest);
    results->mean_block_cycles = share_of(engine->tally.cycles, engine->tally.count);
}

Results gpu_results(const Gpu *gpu) {
    Counters counters = gpu_counters(gpu);
    waves_extend_counters(&gpu->waves, &counters);
    BusyCycles busy = busy_cycles(gpu, &counters);
    Results results = {0};
    add_time(gpu, &counters, &results);
    add_occupancy(gpu, &counters, &results);
    add_spills(gpu, &counters, &results);
    add_schedulers(gpu, &counters, &results);
    add_memory(gpu, &counters, &results);
    add_throughput(gpu, &counters, &busy, &results);
    Evidence evidence = gather_evidence(gpu, &counters, &busy);
    add_balance(gpu, &counters, &evidence.busiest, &results);
    waves_extend_results(gpu, &results);
    count_replace_totals(&gpu->count, &results);
    scale_sm_units(&evidence.busiest,
                   ratio((double)results.active_cycles, (double)counters.most_active_cycles));
    verdict_decide(&evidence, &results);
    return results;
}
