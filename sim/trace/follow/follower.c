// A follower's life, and the order in which its warps run.
#include "model/occupancy.h"
#include "trace/follow/state.h"
#include "trace/trace.h"

#include <stdlib.h>

enum { INSTRUCTIONS_PER_STEP = 1 << 15 };

static bool fail_over_budget(const Follower *follower, Error *error) {
    const Workload *workload = &follower->program->workload;
    return error_at(
        error, workload->source, workload->busiest,
        "the work cannot be checked within the budget of %lld warp instructions in all; "
        "shorten it, or raise --budget",
        (long long)follower->budget);
}

static bool check_size(const Follower *follower, const Hardware *hardware, Error *error) {
    const Workload *workload = &follower->program->workload;
    if (!occupancy_check_launch(hardware, &workload->launch, error)) return false;
    if (launch_warps(&workload->launch) > MOST_WARPS)
        return error_set(error, "the work can be checked only for blocks of up to %d warps",
                         MOST_WARPS);
    double warps = (double)dim3_count(workload->launch.grid) * launch_warps(&workload->launch);
    return warps * workload->least_instructions <= (double)follower->budget ||
           fail_over_budget(follower, error);
}

static void begin(Follower *follower) {
    if (follower->runner) follower->runner->runner.close(&follower->runner->runner);
    follower->runner = (TraceRunner *)trace_open(&follower->program->workload, 1, follower->budget);
    follower->block = -1;
    follower->running = 0;
    follower->issued = 0;
    free(follower->shared);
    size_t words =
        (size_t)launch_shared_bytes(&follower->program->workload.launch) / WORD_BYTES + 1;
    follower->shared = NEW(SharedWord, words);
    if (!follower->visits) follower->visits = NEW(uint32_t, words * (size_t)follower->warp_count);
}

Follower *follower_create(const Source *source, const Hardware *hardware,
                          const LaunchOptions *options, int64_t budget, Error *error) {
    LaunchOptions with_meanings = *options;
    with_meanings.keeps_meanings = true;
    Program *program = (Program *)trace_load(source, hardware, &with_meanings, error);
    if (!program) return NULL;
    Follower *follower = NEW(Follower, 1);
    *follower = (Follower){.program = program, .budget = budget};
    if (!check_size(follower, hardware, error)) {
        follower_destroy(follower);
        return NULL;
    }
    follower->warp_count = launch_warps(&program->workload.launch);
    follower->recipes = NEW(Recipe, program->meanings.count + 1);
    for (size_t i = 0; i < program->meanings.count; i++)
        if (program->meanings.items[i].mnemonic)
            follower->recipes[i] = recipe_of(&program->meanings.items[i]);
    follower->warps = NEW(FollowedWarp, (size_t)follower->warp_count);
    follower->registers = NEW(Word, (size_t)follower->warp_count * program->register_words + 1);
    for (int i = 0; i < follower->warp_count; i++)
        follower->warps[i] = (FollowedWarp){
            .number = i, .registers = follower->registers + (size_t)i * program->register_words};
    pages_describe_buffers(follower);
    begin(follower);
    return follower;
}

void follower_destroy(Follower *follower) {
    if (!follower) return;
    if (follower->runner) follower->runner->runner.close(&follower->runner->runner);
    pages_release(follower);
    for (int i = 0; i < follower->warp_count; i++) free(follower->warps[i].copies.items);
    free(follower->pages.items);
    free(follower->page_table.entries);
    free(follower->buffers);
    free(follower->shared);
    free(follower->visits);
    free(follower->registers);
    free(follower->warps);
    free(follower->recipes);
    program_destroy(&follower->program->workload);
    free(follower);
}

static bool has_ended(const Follower *follower, int warp) {
    return follower->runner->warps[warp].step->kind == STEP_END;
}

static bool start_block(Follower *follower, Error *error) {
    Runner *runner = &follower->runner->runner;
    if (!runner->start_block(runner, 0, ++follower->block, error)) return false;
    memset(follower->registers, 0,
           (size_t)follower->warp_count * follower->program->register_words * sizeof(Word));
    barriers_start_block(follower);
    follower->turn = 0;
    for (int i = 0; i < follower->warp_count; i++) {
        follower->running += !has_ended(follower, i);
        follower->warps[i].copies.count = follower->warps[i].copies_landed = 0;
    }
    return true;
}

// The warp whose turn it is keeps it until it ends or waits.
static FollowedWarp *next_warp(Follower *follower, Error *error) {
    for (int tried = 0; tried < follower->warp_count; tried++) {
        FollowedWarp *warp = &follower->warps[follower->turn];
        if (warp->barrier < 0 && !has_ended(follower, warp->number)) return warp;
        follower->turn = (follower->turn + 1) % follower->warp_count;
    }
    error_set(error,
              "deadlock: every running warp of block %lld waits at a barrier that cannot fill",
              (long long)follower->block);
    return NULL;
}

Following follower_step(Follower *follower, Error *error) {
    for (int left = INSTRUCTIONS_PER_STEP; left > 0; left--) {
        if (!follower->running) {
            if (follower->block + 1 == dim3_count(follower->program->workload.launch.grid))
                return FOLLOWING_DONE;
            if (!start_block(follower, error)) return FOLLOWING_FAILED;
            left -= (int)follower->program->register_words;
            continue;
        }
        FollowedWarp *warp = next_warp(follower, error);
        if (!warp || !follow_instruction(follower, warp, error))
            return follower->raced ? FOLLOWING_RACE : FOLLOWING_FAILED;
        if (has_ended(follower, warp->number)) barriers_leave(follower, warp);
        follower->issued++;
    }
    return follower->issued <= follower->budget || fail_over_budget(follower, error)
               ? FOLLOWING_GOES_ON
               : FOLLOWING_FAILED;
}

const Workload *follower_workload(const Follower *follower) {
    return &follower->program->workload;
}

const Instruction *follower_foreign_arithmetic(const Follower *reference, const Follower *other,
                                               const char **kind) {
    static const char *const kinds[MATH_PIPE_COUNT] = {
        [PIPE_FP32] = "FP32", [PIPE_ALU] = "integer", [PIPE_FP16] = "FP16", [PIPE_FP64] = "FP64"};
    bool computes = false;
    for (int pipe = 0; pipe < MATH_PIPE_COUNT; pipe++)
        computes |= reference->first_store_of[pipe] != NULL;
    for (int pipe = 0; computes && pipe < MATH_PIPE_COUNT; pipe++) {
        *kind = kinds[pipe];
        if (other->first_store_of[pipe] && !reference->first_store_of[pipe])
            return other->first_store_of[pipe];
    }
    return NULL;
}

void follower_rewind(Follower *follower, Element watched) {
    const Workload *workload = &follower->program->workload;
    for (uint32_t i = 0; i < workload->buffer_count; i++) {
        const Buffer *buffer = &workload->buffers[i];
        if (!strcmp(buffer->name, watched.buffer) && watched.index * WORD_BYTES < buffer->bytes)
            follower->watched_address = buffer->base + watched.index * WORD_BYTES;
    }
    pages_release(follower);
    begin(follower);
}

Storer follower_last_storer(const Follower *follower) {
    return follower->storer;
}
