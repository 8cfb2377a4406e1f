// One SM stands for the GPU. It is the busiest: it gets a block in every round of all SMs, and
// what the block does counts once for each SM that has one in that round.
#include <stdlib.h>

#include "base/alloc.h"
#include "gpu/deadlock.h"
#include "gpu/state.h"
#include "memory/estimate/estimate.h"

enum { CYCLES_BETWEEN_LOOKS = 1 << 14 }; // for a deadlock

typedef struct OneSm {
    Engine engine;
    Gpu *gpu;
    Sm *sm;
    Runner *runner;
    Estimate *estimate;
    Lookout lookout;

    int64_t offered;
    Cycle last_start;
    Ticks turn; // of this SM at the GPU's dispatcher

    // What the last block adds, which the SMs that are dealt one fewer lack.
    int64_t last_block_warp_cycles;
    Cycle active_without_last;
} OneSm;

static int64_t round_of(const OneSm *one, int64_t block) {
    return block / one->gpu->hardware.gpu.sm_count;
}

static int64_t sms_in_round(const OneSm *one, int64_t round) {
    int64_t sms = one->gpu->hardware.gpu.sm_count;
    return min64(sms, dim3_count(one->gpu->workload->launch.grid) - round * sms);
}

// Each wave takes another SM's blocks, in steps of the golden ratio, for a fair sample of the grid.
// The last block often holds only a remainder, so it stands for no other.
static int64_t block_of_round(const OneSm *one, int64_t round) {
    uint64_t position = (uint32_t)((uint64_t)(round / one->gpu->kernel.block_slots) * 0x9e3779b9U);
    int64_t first = round * one->gpu->hardware.gpu.sm_count;
    int64_t block = first + (int64_t)(position * (uint64_t)sms_in_round(one, round) >> 32);
    return max64(first, min64(block, dim3_count(one->gpu->workload->launch.grid) - 2));
}

static void offer_block(OneSm *one, Cycle slot_free) {
    if (one->offered == one->engine.blocks) return;
    const Hardware *hardware = &one->gpu->hardware;
    int64_t round = one->offered++;
    one->last_start = max64(max64(slot_free, ticks_to_cycles(one->turn)), one->last_start);
    sm_offer(one->sm, block_of_round(one, round), one->last_start);

    // The dispatcher serves all SMs in one queue, so it can be a round ahead of this one's need.
    Ticks round_time = ticks_from_milli(hardware->launch.block_interval) * sms_in_round(one, round);
    Ticks ahead = round_time * hardware->launch.dispatch_slack / MILLI;
    Ticks turn = round ? max64(one->turn, ticks_from_cycles(one->last_start) - ahead) : 0;
    one->turn = turn + round_time;
}

static void block_started(void *context, const BlockReport *report) {
    OneSm *one = context;
    estimate_start_block(one->estimate, report->slot,
                         sms_in_round(one, round_of(one, report->block)));
}

static void block_ended(void *context, const BlockReport *report) {
    OneSm *one = context;
    int64_t round = round_of(one, report->block);
    work_add(&one->engine.work, &report->work, sms_in_round(one, round));
    note_ended_block(one->gpu, &one->engine, report);
    if (round == one->engine.blocks - 1)
        one->last_block_warp_cycles = report->warp_cycles;
    else
        one->active_without_last = sm_counters(one->sm).active_cycles;
    one->offered += waves_to_leave_out(one->gpu, report->end, one->offered);
    offer_block(one, report->end + one->gpu->hardware.launch.turnover);
}

static bool run(Engine *engine, Cycle until, Error *error) {
    OneSm *one = (OneSm *)engine;
    do {
        Cycle look = round_up(engine->now + 1, CYCLES_BETWEEN_LOOKS);
        if (!sm_run(one->sm, min64(until, look), error)) return false;
        engine->now = sm_counters(one->sm).cycles;
        engine->finished = sm_idle(one->sm);
        if (engine->finished || engine->now != look) break;
        if (!deadlock_check(&one->lookout, one->gpu, sm_work(one->sm), error)) return false;
    } while (engine->now < until && sm_work(one->sm) <= one->gpu->kernel.work_budget);
    return true;
}

static MemoryCounters memory_counters(const Engine *engine) {
    return estimate_counters(((const OneSm *)engine)->estimate);
}

// The SMs that miss out on the last round are taken to run as this one did, less its last block.
static double achieved_warps(const Engine *engine, const Counters *counters) {
    const OneSm *one = (const OneSm *)engine;
    double sms = (double)one->gpu->hardware.gpu.sm_count;
    double busiest = (double)sms_in_round(one, engine->blocks - 1), lighter = sms - busiest;
    double active =
        busiest * (double)counters->active_cycles + lighter * (double)one->active_without_last;
    double warps =
        sms * (double)counters->warp_cycles - lighter * (double)one->last_block_warp_cycles;
    return active > 0 ? warps / active : 0;
}

// Where blocks compete for a unit, one block fewer also lets the others end sooner.
static double mean_active_cycles(const Engine *engine, const Counters *counters, bool saturated) {
    const OneSm *one = (const OneSm *)engine;
    double busiest =
        share_of(sms_in_round(one, engine->blocks - 1), one->gpu->hardware.gpu.sm_count);
    Cycle lighter = one->active_without_last;
    if (saturated)
        lighter =
            min64(lighter, counters->active_cycles - counters->active_cycles / engine->blocks);
    return (double)lighter + busiest * (double)(counters->active_cycles - lighter);
}

static void destroy(Engine *engine) {
    OneSm *one = (OneSm *)engine;
    sm_destroy(one->sm);
    one->runner->close(one->runner);
    estimate_destroy(one->estimate);
    arena_release(&engine->arena);
    free(engine->profiles);
    free(one);
}

Engine *one_sm_create(Gpu *gpu, const BufferSharing *sharing) {
    const Workload *workload = gpu->workload;
    const DecodedKernel *kernel = &gpu->kernel;
    int64_t sms = gpu->hardware.gpu.sm_count;
    OneSm *one = NEW(OneSm, 1);
    one->engine = (Engine){.run = run,
                           .memory_counters = memory_counters,
                           .achieved_warps = achieved_warps,
                           .mean_active_cycles = mean_active_cycles,
                           .destroy = destroy,
                           .blocks = launch_rounds(&workload->launch, sms),
                           .sms = &one->sm,
                           .sm_count = 1,
                           .simulated_sms = 1,
                           .profiles = NEW(InstructionProfile, workload->instruction_count),
                           .profile_count = 1};
    one->gpu = gpu;
    one->runner = workload->open(workload, kernel->block_slots, kernel->work_budget);
    one->estimate = estimate_create(&gpu->hardware, workload, sharing, kernel->block_slots);
    estimate_inherit_dirty(one->estimate, warmth_written_bytes(gpu->warmth));
    one->sm = sm_create(kernel, (SmLinks){.arena = &one->engine.arena,
                                          .port = estimate_port(one->estimate),
                                          .runner = one->runner,
                                          .profile = one->engine.profiles,
                                          .block_started = block_started,
                                          .block_ended = block_ended,
                                          .context = one});
    for (int slot = 0; slot < kernel->block_slots; slot++) offer_block(one, 0);
    return &one->engine;
}
