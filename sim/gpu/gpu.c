// The life of a GPU and of its launches.
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "gpu/state.h"
#include "model/position.h"

const char *const sm_choice_names[SM_CHOICE_COUNT] = {"auto", "one", "all"};

bool sm_choice_parse(const char *word, SmChoice *choice) {
    for (SmChoice each = 0; each < SM_CHOICE_COUNT; each++) {
        if (!text_is_word(word, strlen(word), sm_choice_names[each])) continue;
        *choice = each;
        return true;
    }
    return false;
}

Gpu *gpu_create(const Hardware *hardware, GpuOptions options) {
    Gpu *gpu = NEW(Gpu, 1);
    gpu->hardware = gpu->nominal = *hardware;
    gpu->options = options;
    gpu->warmth = &gpu->own_warmth;
    if (!options.work_budget) gpu->options.work_budget = DEFAULT_WORK_BUDGET;
    return gpu;
}

static bool leaves_lines(const Gpu *gpu) {
    return gpu->backend && gpu->engine->finished && !gpu->waves.left_out &&
           gpu->warmth == &gpu->own_warmth;
}

void gpu_end_launch(Gpu *gpu) {
    bool keeps = leaves_lines(gpu);
    count_release(&gpu->count);
    if (gpu->engine) gpu->engine->destroy(gpu->engine);
    if (keeps) {
        warmth_keep_lines(gpu->warmth, gpu->backend);
    } else if (gpu->backend) {
        backend_release(gpu->backend);
        free(gpu->backend);
    }
    gpu->backend = NULL;
    gpu->engine = NULL;
    gpu->block_log = NULL;
    kernel_release(&gpu->kernel);
    gpu->kernel = (DecodedKernel){0};
    text_free(&gpu->warnings);
    text_free(&gpu->why_all);
    text_free(&gpu->waves.doubt);
    gpu->waves = (Waves){0};
}

void gpu_destroy(Gpu *gpu) {
    if (!gpu) return;
    gpu_flush(gpu);
    free(gpu);
}

void gpu_note_touched(Gpu *gpu, const Extent *stretches, size_t count) {
    bool seen = leaves_lines(gpu);
    gpu_end_launch(gpu);
    warmth_note(gpu->warmth, &gpu->hardware, stretches, count, seen);
}

void gpu_flush(Gpu *gpu) {
    gpu_end_launch(gpu);
    warmth_release(&gpu->own_warmth);
}

void gpu_add_cache_state(const Gpu *gpu, Text *bytes) {
    for (size_t i = 0; i < gpu->warmth->recent.count; i++) {
        const Extent *stretch = &gpu->warmth->recent.items[i];
        uint64_t fields[] = {stretch->first, stretch->end, stretch->written};
        text_add_bytes(bytes, (const char *)fields, sizeof fields);
    }
}

static const char *offer_estimate(const Gpu *gpu) {
    int64_t rounds = launch_rounds(&gpu->workload->launch, gpu->hardware.gpu.sm_count);
    bool helps = rounds > (FEWEST_TIMED_WAVES + 3) * gpu->occupancy.blocks_per_sm;
    return helps && !gpu->options.estimate ? "; or --estimate times only some of the waves" : "";
}

// Spending the budget can take minutes, so a run that is sure to is not started.
static bool check_foreseen_work(const Gpu *gpu, Error *error) {
    const Workload *workload = gpu->workload;
    int64_t rounds = launch_rounds(&workload->launch, gpu->hardware.gpu.sm_count);
    if (gpu->options.estimate)
        rounds = min64(rounds, FEWEST_TIMED_WAVES * gpu->occupancy.blocks_per_sm);
    double warps = (double)rounds * (double)gpu->occupancy.warps_per_block;
    return warps * workload->least_instructions <= (double)gpu->options.work_budget ||
           error_at(
               error, workload->source, workload->busiest,
               "the run would pass its budget of %lld warp instructions: each warp issues at least "
               "%.10g, and the busiest SM runs %.10g warp%s; shorten the work, or raise --budget%s",
               (long long)gpu->options.work_budget, workload->least_instructions, warps,
               warps == 1 ? "" : "s", offer_estimate(gpu));
}

static Hardware hardware_for(const Hardware *nominal, const Workload *workload) {
    for (uint32_t i = 0; i < workload->instruction_count; i++)
        if (workload->instructions[i].operation == OP_PRODUCT)
            return hardware_slowed(nominal, nominal->wgmma.clock_pct);
    return *nominal;
}

bool gpu_launch(Gpu *gpu, const Workload *workload, Error *error) {
    const Hardware *hardware = &gpu->hardware;
    gpu_end_launch(gpu);
    gpu->hardware = hardware_for(&gpu->nominal, workload);
    if (!occupancy_check_launch(hardware, &workload->launch, error)) return false;
    gpu->workload = workload;
    gpu->occupancy = occupancy_compute(hardware, &workload->launch);
    if (!check_foreseen_work(gpu, error)) return false;

    int64_t usable_sms = occupancy_wave(hardware, &workload->launch, 1);
    int64_t slots =
        min64(gpu->occupancy.blocks_per_sm, launch_rounds(&workload->launch, usable_sms));
    gpu->kernel = kernel_create(hardware, workload, &gpu->occupancy, (int)slots);
    gpu->kernel.work_budget = gpu->options.work_budget;
    gpu->kernel.step_every_cycle = gpu->options.step_every_cycle;
    return engine_start(gpu, error);
}

Gpu *gpu_repeat(const Gpu *gpu, Error *error) {
    Gpu *again = gpu_create(&gpu->nominal, gpu->options);
    again->warmth = gpu->warmth;
    if (gpu_launch(again, gpu->workload, error)) return again;
    gpu_destroy(again);
    return NULL;
}

static bool report_spent_budget(const Gpu *gpu, const Sm *sm, Error *error) {
    const Instruction *instruction = sm_some_next_instruction(sm);
    error_set(error, "stopped%s: ", instruction ? " here" : "");
    if (instruction) position_blame(gpu->workload, instruction, error);
    return error_append(error,
                        "the run has spent its budget of %lld warp instructions, with %lld of "
                        "%s %lld blocks done; shorten the work, or raise --budget%s",
                        (long long)gpu->options.work_budget,
                        (long long)gpu_counters(gpu).blocks_finished,
                        gpu->engine->sm_count == 1 ? "this SM's" : "the",
                        (long long)gpu->engine->blocks, offer_estimate(gpu));
}

bool gpu_run(Gpu *gpu, Cycle until, Error *error) {
    Engine *engine = gpu->engine;
    if (engine->finished) return true;
    if (!engine->run(engine, min64(until, MAX_CYCLES), error)) return false;
    if (engine->finished) {
        waves_finish(gpu);
        return true;
    }
    for (int i = 0; i < engine->sm_count; i++)
        if (sm_work(engine->sms[i]) > gpu->options.work_budget)
            return report_spent_budget(gpu, engine->sms[i], error);
    return engine->now < MAX_CYCLES ||
           error_set(error, "the run is longer than the limit of %lld cycles",
                     (long long)MAX_CYCLES);
}

bool gpu_finished(const Gpu *gpu) {
    return gpu->engine->finished;
}

int64_t gpu_simulated_blocks(const Gpu *gpu) {
    return gpu->engine->blocks;
}

const Occupancy *gpu_occupancy(const Gpu *gpu) {
    return &gpu->occupancy;
}

const char *gpu_warnings(const Gpu *gpu) {
    return text_string(&gpu->warnings);
}

const Sm *gpu_sm(const Gpu *gpu, int number) {
    return gpu->engine->sms[number];
}

void gpu_log_blocks(Gpu *gpu, BlockLog *log) {
    gpu->block_log = log;
}

const char *gpu_why_all(const Gpu *gpu) {
    return gpu->why_all.data;
}

SmChoice gpu_choice(const Gpu *gpu) {
    return gpu->options.sms == SMS_ALL || gpu->why_all.length ? SMS_ALL : SMS_ONE;
}

const InstructionProfile *gpu_profile(const Gpu *gpu) {
    return gpu->engine->profiles;
}
