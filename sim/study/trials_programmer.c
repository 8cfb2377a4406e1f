// What a programmer can change: the block size, the grid, the register cap, shared memory and the
// params.
#include "base/arithmetic.h"
#include "model/launch_text.h"
#include "model/occupancy_advice.h"
#include "sass/sass.h"
#include "study/trial.h"

enum { MAX_TRIED_PARAMS = 32 };

static Trial *add_trial(Trials *trials, SettingKind kind, const char *name, Figure from,
                        Figure to) {
    Trial *trial = LIST_PUSH(*trials);
    *trial = (Trial){.audience = FOR_PROGRAMMER, .name = name, .from = from, .to = to};
    trial_set(trial, kind, name, to);
    return trial;
}

// Rows of threads stay whole, since they are what coalesces.
static bool resize_block(Dim3 block, int64_t threads, Dim3 *resized) {
    *resized = block;
    int64_t *outer = block.y > 1 ? &resized->y : &resized->x;
    int64_t rest = dim3_count(block) / *outer;
    *outer = threads / rest;
    return threads % rest == 0 && threads != dim3_count(block);
}

// The grid that has as many threads as before.
static bool rescale_grid(const Launch *launch, Dim3 block, Dim3 *grid) {
    *grid = launch->grid;
    int64_t *outer = launch->block.y > 1 && grid->y > 1 ? &grid->y : &grid->x;
    int64_t threads = *outer * dim3_count(launch->block);
    *outer = threads / dim3_count(block);
    return threads % dim3_count(block) == 0;
}

static bool keeps_grid(const Trial *trial, const Job *job, Dim3 grid) {
    JobDraft draft = trial_job(trial, job);
    Run run;
    Error error;
    bool same = job_load(&draft.job, &run, &error) &&
                dim3_count(run.workload->launch.grid) == dim3_count(grid);
    run_close(&run);
    draft_free(&draft);
    return same;
}

// A grid that does not follow the block size is tried both as it is, for a kernel that divides its
// work among whatever threads it has, and scaled, for one whose threads each have a fixed share.
static void add_block_size(const Job *job, const Launch *launch, int64_t threads, Trials *trials) {
    Dim3 block;
    Dim3 grid;
    if (!resize_block(launch->block, threads, &block) || !launch_allows_block(launch, block))
        return;
    Trial *trial =
        add_trial(trials, SETTING_LAUNCH, "block", dim3_figure(launch->block), dim3_figure(block));
    trial->freedom = FREE_SHAPE;
    if (!keeps_grid(trial, job, launch->grid) || !rescale_grid(launch, block, &grid)) return;
    Trial scaled = *trial;
    scaled.freedom = FREE_GRID;
    trial_set(&scaled, SETTING_LAUNCH, "grid", dim3_figure(grid));
    *LIST_PUSH(*trials) = scaled;
}

// As many threads, in rows of another width, and a grid that covers the same rectangle.
static void add_block_shapes(const Job *job, const Launch *launch, Trials *trials) {
    int64_t threads = launch->block.x * launch->block.y;
    int64_t width = launch->block.x * launch->grid.x, height = launch->block.y * launch->grid.y;
    for (int64_t x = 8; launch->block.y > 1 && x <= threads; x *= 2) {
        Dim3 block = {x, threads / x, launch->block.z};
        if (x == launch->block.x || threads % x || width % x || height % block.y ||
            !launch_allows_block(launch, block))
            continue;
        Trial *trial = add_trial(trials, SETTING_LAUNCH, "block", dim3_figure(launch->block),
                                 dim3_figure(block));
        trial->freedom = FREE_GRID;
        if (keeps_grid(trial, job, launch->grid))
            trial_set(trial, SETTING_LAUNCH, "grid",
                      dim3_figure((Dim3){width / x, height / block.y, launch->grid.z}));
    }
}

static void add_block_sizes(const Job *job, const Run *base, Trials *trials) {
    const Launch *launch = &base->workload->launch;
    for (int64_t threads = WARP_SIZE; threads <= base->hardware.sm.max_threads_per_block;
         threads *= 2)
        add_block_size(job, launch, threads, trials);
    int64_t suggested = occupancy_suggest(&base->hardware, launch).block;
    if (count_bits((uint64_t)suggested) > 1) add_block_size(job, launch, suggested, trials);
}

// Blocks past this many waves only wait their turn.
static bool has_room_for(const Run *base, Dim3 grid) {
    enum { MOST_WAVES = 4 };
    return dim3_count(grid) <=
           MOST_WAVES * base->results.blocks_per_sm * base->hardware.gpu.sm_count;
}

static void add_grid(const Run *base, bool along_y, int64_t extent, Trials *trials) {
    Dim3 own = base->workload->launch.grid, grid = own;
    *(along_y ? &grid.y : &grid.x) = extent;
    if (!has_room_for(base, grid)) return;
    add_trial(trials, SETTING_LAUNCH, "grid", dim3_figure(own), dim3_figure(grid))->freedom =
        along_y ? FREE_ROWS : FREE_COLUMNS;
}

void trials_for_doubled_grids(const Run *base, Trials *trials) {
    Dim3 grid = base->workload->launch.grid;
    add_grid(base, false, 2 * grid.x, trials);
    if (grid.y > 1) add_grid(base, true, 2 * grid.y, trials);
}

void trials_for_grid(const Run *base, bool along_y, Trials *trials) {
    Dim3 grid = base->workload->launch.grid;
    int64_t own = along_y ? grid.y : grid.x;
    int64_t filling =
        base->results.blocks_per_sm * base->hardware.gpu.sm_count / (dim3_count(grid) / own);
    for (int64_t extent = 4 * own; extent <= 4 * filling; extent *= 2)
        add_grid(base, along_y, extent, trials);
    bool is_a_doubling = filling % own == 0 && count_bits((uint64_t)(filling / own)) == 1;
    if (filling > own && !is_a_doubling) add_grid(base, along_y, filling, trials);
}

static void add_register_caps(const Run *base, Trials *trials) {
    const Workload *workload = base->workload;
    const Launch *launch = &workload->launch;
    int64_t blocks = base->results.blocks_per_sm;
    int64_t caps[] = {0, 0, 0, launch->regs + workload->spilled_regs};
    int64_t wanted[] = {blocks + 1, blocks + divide_up(blocks, 2), blocks * 2};
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        Launch trimmed;
        if (occupancy_trim(&base->hardware, launch, wanted[i], &trimmed)) caps[i] = trimmed.regs;
    }
    for (size_t i = 0; i < COUNT_OF(caps); i++) {
        if (caps[i] == 0 || caps[i] == launch->regs || (i > 0 && caps[i] == caps[i - 1])) continue;
        Trial *trial = add_trial(trials, SETTING_LAUNCH, "regs", number_plain(launch->regs),
                                 number_plain(caps[i]));
        if (sass_is_listing(workload->source))
            trial->caveat = "the code is not compiled again, so the cap's spills are missing";
    }
}

// Less, to fit more blocks; and more, which is how programmers fit fewer on purpose.
static void add_shared_memory(const Run *base, Trials *trials) {
    const Hardware *hardware = &base->hardware;
    const Launch *launch = &base->workload->launch;
    Figure own = number_suffixed(launch->dynamic_smem);
    int64_t blocks = base->results.blocks_per_sm;
    if (launch->dynamic_smem > 0) {
        add_trial(trials, SETTING_LAUNCH, "smem", own, number_suffixed(launch->dynamic_smem / 2));
        add_trial(trials, SETTING_LAUNCH, "smem", own, number_suffixed(0));
    }
    int64_t padded = hardware->sm.shared_bytes / max64(blocks / 2, 1) / 1024 * 1024 -
                     hardware->shared.reserved_bytes - launch->static_smem;
    if (blocks > 1 && base->results.waves > 0.5 && padded > launch->dynamic_smem)
        add_trial(trials, SETTING_LAUNCH, "smem", own, number_suffixed(padded));

    int64_t carveout = gpu_occupancy(base->gpu)->carveout;
    if (hardware->shared.carveouts.count == 0) return;
    if (carveout > hardware->shared.carveouts.items[0] && launch_shared_bytes(launch) > 0)
        add_trial(trials, SETTING_LAUNCH, "carveout", number_suffixed(carveout),
                  number_suffixed(carveout / 2));
    if (launch->carveout != NOT_GIVEN && carveout < hardware->sm.shared_bytes)
        add_trial(trials, SETTING_LAUNCH, "carveout", number_suffixed(carveout),
                  number_suffixed(hardware->sm.shared_bytes));
}

static Figure param_figure(int64_t value) {
    return value >= 1 << 20 ? number_suffixed(value) : number_plain(value);
}

static void add_param_value(const Param *param, int64_t value, Trials *trials) {
    if (value == param->value) return;
    add_trial(trials, SETTING_PARAM, param->name, param_figure(param->value), param_figure(value))
        ->freedom = FREE_PARAM;
}

static bool is_scalable(const Param *param) {
    return param->value >= 0 && param->value < INT64_MAX / 64;
}

void trials_for_programmer(const Job *job, const Run *base, Trials *trials) {
    add_block_sizes(job, base, trials);
    add_block_shapes(job, &base->workload->launch, trials);
    add_register_caps(base, trials);
    add_shared_memory(base, trials);
    for (uint32_t i = 0; i < base->workload->param_count && i < MAX_TRIED_PARAMS; i++) {
        const Param *param = &base->workload->params[i];
        if (!is_scalable(param)) continue;
        add_param_value(param, param->value > 1 ? param->value / 2 : param->value + 1, trials);
    }
}

void trials_for_param(const Param *param, bool promising, Trials *trials) {
    int64_t value = param->value;
    if (!is_scalable(param)) return;
    add_param_value(param, value > 1 ? value * 2 : 0, trials);
    for (int64_t factor = 4; promising && factor <= 32; factor *= 2) {
        if (value > 0) add_param_value(param, value * factor, trials);
        if (value / factor > 0) add_param_value(param, value / factor, trials);
    }
    if (promising && value > 1) add_param_value(param, value + 1, trials); // padding
}
