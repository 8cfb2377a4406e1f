// Starts blocks, and gives each issued instruction its effect.
#include "trace/runner.h"

#include "base/hints.h"
#include "trace/limits.h"
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PREFETCHED_VARIABLES = 32 };

// Looks at each active lane, after a quick test has found a lane outside the array.
static OUT_OF_LINE bool check_bounds(const TraceRunner *runner, const TraceWarp *warp,
                                     const Access *access, const Value *index, Error *error) {
    const Workload *workload = &runner->program->workload;
    uint32_t rest = warp->active;
    while (rest && (uint64_t)value_lane(index, lowest_bit(rest)) < (uint64_t)access->elements)
        rest &= rest - 1;
    if (!rest) return true;
    bool shared = access->space == SPACE_SHARED;
    error_at(
        error, workload->source, access->span,
        "index %" PRId64 " is outside %s%s, which holds %" PRId64 " elements of %" PRId64 " bytes",
        value_lane(index, lowest_bit(rest)), shared ? "the block's shared memory" : "buffer ",
        shared ? "" : workload->buffers[access->buffer].name, access->elements, access->stride);
    warp_blame(warp, lowest_bit(rest), error);
    if (shared && !access->elements) error_append(error, "; declare some with `smem BYTES`");
    return false;
}

// Returns whether every lane, active or not, is inside the array. Compilers vectorize it.
static bool scatter(const Access *access, const int64_t *indices, uint64_t *restrict addresses) {
    uint64_t base = access->base;
    uint64_t last = (uint64_t)access->elements - 1;
    int shift = lowest_bit((uint64_t)access->stride);
    uint64_t signs = 0;
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        uint64_t index = (uint64_t)indices[lane];
        signs |= index | (last - index);
        addresses[lane] = base + (index << shift);
    }
    return (int64_t)signs >= 0;
}

static bool find_addresses(TraceRunner *runner, const TraceWarp *warp, const Access *access,
                           Addresses *addresses, Error *error) {
    addresses->affine = true;
    addresses->base = access->base;
    addresses->stride = access->stride;
    if (!access->index) return true;
    const Value *index = warp_evaluate(runner, warp, access->index, error);
    if (!index) return false;
    if (index->lanes) {
        addresses->affine = false;
        return scatter(access, index->lanes, addresses->lanes) ||
               check_bounds(runner, warp, access, index, error);
    }
    int64_t first = value_lane(index, lowest_bit(warp->active));
    int64_t last = value_lane(index, highest_bit(warp->active));
    if (min64(first, last) < 0 || max64(first, last) >= access->elements)
        return check_bounds(runner, warp, access, index, error);
    // The array does not bound a lone lane's stride, which could overflow in others' hands.
    addresses->base += (uint64_t)((first == last ? first : index->base) * access->stride);
    addresses->stride *= first == last ? 0 : index->stride;
    return true;
}

static bool run_access(TraceRunner *runner, const TraceWarp *warp, Effect *effect, Error *error) {
    const Access *access = &runner->program->accesses.items[warp->step->access];
    effect->space = access->space;
    effect->buffer = access->buffer;
    effect->remote_lanes = 0;
    if (!find_addresses(runner, warp, access, &effect->addresses, error)) return false;
    return runner->program->instructions[warp->step->pc].operation != OP_ASYNC_COPY ||
           find_addresses(runner, warp, access + 1, &effect->destination, error);
}

bool warp_evaluate_uniform(TraceRunner *runner, const TraceWarp *warp, TermId term,
                           const char *what, int64_t *result, Error *error) {
    const Value *value = warp_evaluate(runner, warp, term, error);
    if (!value) return false;
    *result = value_lane(value, lowest_bit(warp->active));
    for (uint32_t rest = value_is_uniform(value) ? 0 : warp->active; rest; rest &= rest - 1)
        if (value_lane(value, lowest_bit(rest)) != *result) {
            error_at(error, runner->program->workload.source, warp->step->span,
                     "the threads of a warp must agree on %s", what);
            return warp_blame(warp, lowest_bit(rest), error);
        }
    return true;
}

static OUT_OF_LINE bool run_barrier(TraceRunner *runner, const TraceWarp *warp, Effect *effect,
                                    Error *error) {
    const Workload *workload = &runner->program->workload;
    const Step *step = warp->step;
    if (warp->active != warp->alive) {
        error_at(error, workload->source, step->span,
                 "a barrier inside a diverged warp: some of its threads do not get here");
        return warp_blame(warp, lowest_bit(warp->alive & ~warp->active), error);
    }
    const char *what = "a barrier's ID and count";
    int64_t id = 0;
    int64_t threads = 0;
    if (!warp_evaluate_uniform(runner, warp, step->terms[0], what, &id, error) ||
        (step->terms[1] &&
         !warp_evaluate_uniform(runner, warp, step->terms[1], what, &threads, error)))
        return false;
    effect->barrier = (uint32_t)id;
    effect->barrier_threads = (uint32_t)threads;
    int64_t held = min64(workload->launch.barriers, MAX_BARRIERS);
    if (id < 0 || id >= held)
        error_at(error, workload->source, step->span,
                 "there is no barrier %" PRId64 ": the block holds %" PRId64 ", numbered from 0",
                 id, held);
    else if (step->terms[1] && (threads <= 0 || threads > TRACE_MAX_SIZE || threads % WARP_SIZE))
        error_at(error, workload->source, step->span,
                 "a barrier's count is a positive multiple of 32 threads, but this is %" PRId64,
                 threads);
    else
        return true;
    return warp_blame(warp, lowest_bit(warp->active), error);
}

// These two are out of line, so that plain instructions do not pay for their stack frames.
static OUT_OF_LINE INLINE_CALLEES Pc pass_control(TraceRunner *runner, TraceWarp *warp,
                                                  const Step *step, Error *error) {
    return warp_run_control(runner, warp, step, error) ? warp->step->pc : PC_FAILED;
}

static inline Pc move_on(TraceRunner *runner, TraceWarp *warp, Error *error) {
    const Step *next = warp->step + 1;
    // The commonest control of all, another trip of a `repeat`, is worth doing here.
    if (next->kind == STEP_NEXT && !next->counts && warp->frames[next->depth].trips_left > 1) {
        warp->frames[next->depth].trips_left--;
        next = &runner->program->steps.items[next->partner + 1];
    }
    if (next->kind > STEP_END) return pass_control(runner, warp, next, error);
    warp->step = next;
    return next->pc;
}

static OUT_OF_LINE INLINE_CALLEES Pc execute_with_values(TraceRunner *runner, TraceWarp *warp,
                                                         Effect *effect, Error *error) {
    runner->evaluator.work = -FREE_STEPS;
    bool done = warp->step->kind == STEP_ACCESS   ? run_access(runner, warp, effect, error)
                : warp->step->kind == STEP_ERRAND ? errands_run(runner, warp, effect, error)
                                                  : run_barrier(runner, warp, effect, error);
    if (done && runner->evaluator.work > 0)
        done = warp_charge(runner, warp, warp->step->span, error);
    return done ? move_on(runner, warp, error) : PC_FAILED;
}

static Pc execute(Runner *base, int number, Effect *effect, Error *error) {
    TraceRunner *runner = (TraceRunner *)base;
    TraceWarp *warp = &runner->warps[number];
    effect->mask = warp->active;
    effect->taken = warp->step->taken;
    if (warp->step->kind != STEP_ISSUE) return execute_with_values(runner, warp, effect, error);
    return move_on(runner, warp, error);
}

static Pc peek(const Runner *base, int number) {
    return ((const TraceRunner *)base)->warps[number].step->pc;
}

static void prefetch_warp(const Runner *base, int number) {
    const TraceRunner *runner = (const TraceRunner *)base;
    const TraceWarp *first = runner->warps;
    size_t depth = runner->program->depth, count = runner->program->variable_count;
    const Frame *frames = first->frames + (size_t)number * depth;
    const Value *variables = first->variables + (size_t)number * count;
    prefetch_between(first + number, first + number + 1);
    prefetch_between(frames, frames + depth);
    if (runner->program->accesses.count)
        prefetch_between(variables, variables + min64((int64_t)count, MOST_PREFETCHED_VARIABLES));
}

static uint32_t lanes_present(const TraceRunner *runner, int64_t warp_in_block) {
    int64_t threads = runner->threads_per_block - warp_in_block * WARP_SIZE;
    return threads >= WARP_SIZE ? UINT32_MAX : (1U << threads) - 1;
}

static bool start_block(Runner *base, int slot, int64_t block, Error *error) {
    TraceRunner *runner = (TraceRunner *)base;
    const Step *steps = runner->program->steps.items;
    Dim3 grid = runner->program->workload.launch.grid;
    Dim3 position = block < grid.x ? (Dim3){block, 0, 0} : dim3_position(grid, block);
    if (runner->mbarriers)
        memset(runner->mbarriers + (size_t)slot * TRACE_MAX_MBARRIERS, 0,
               TRACE_MAX_MBARRIERS * sizeof(Mbarrier));
    for (int w = 0; w < runner->warps_per_block; w++) {
        TraceWarp *warp = &runner->warps[slot * runner->warps_per_block + w];
        Value *variables = warp->variables;
        variables[BUILTIN_BID].base = block;
        variables[BUILTIN_GID].base =
            block * runner->threads_per_block + variables[BUILTIN_TID].base;
        variables[BUILTIN_BLOCK_INDEX].base = position.x;
        variables[BUILTIN_BLOCK_INDEX + 1].base = position.y;
        variables[BUILTIN_BLOCK_INDEX + 2].base = position.z;
        warp->active = warp->alive = lanes_present(runner, w);
        if (!warp_run_control(runner, warp, steps, error)) return false;
        if (warp->step->kind != STEP_END) continue;
        // A warp that issues nothing has no free steps, or a huge grid of them would never end.
        runner->evaluator.work += FREE_STEPS + 1;
        if (!warp_charge(runner, warp, steps->span, error)) return false;
    }
    return true;
}

static Skimmed skimmed(const Runner *base, int number) {
    const TraceWarp *warp = &((const TraceRunner *)base)->warps[number];
    Skimmed product = {1, 1};
    for (const Frame *frame = warp->frames; frame < warp->frames + warp->step->depth; frame++) {
        if (frame->close->kind != STEP_NEXT || frame->skimmed.issues == 0) continue;
        product.issues *= frame->skimmed.issues;
        product.addresses *= frame->skimmed.addresses;
    }
    return product;
}

static void skim(Runner *base) {
    base->skimmed = skimmed;
}

// Sets the built-in values that are the same in every block.
static void number_threads(const TraceRunner *runner, TraceWarp *warp, int64_t warp_in_block) {
    Value *variables = warp->variables;
    variables[BUILTIN_TID] = (Value){.base = warp_in_block * WARP_SIZE, .stride = 1};
    variables[BUILTIN_WARP].base = warp_in_block;
    variables[BUILTIN_LANE].stride = variables[BUILTIN_GID].stride = 1;
    Dim3 block = runner->program->workload.launch.block;
    Dim3 at = dim3_position(block, variables[BUILTIN_TID].base);
    Lanes axes[3];
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        axes[0][lane] = at.x;
        axes[1][lane] = at.y;
        axes[2][lane] = at.z;
        if (++at.x == block.x) at = dim3_position(block, variables[BUILTIN_TID].base + lane + 1);
    }
    for (int axis = 0; axis < 3; axis++) {
        Value index = value_from_lanes(axes[axis], lanes_present(runner, warp_in_block));
        value_keep(&variables[BUILTIN_THREAD_INDEX + axis], &index,
                   warp->lanes[BUILTIN_THREAD_INDEX + axis]);
    }
}

static void close_runner(Runner *base) {
    TraceRunner *runner = (TraceRunner *)base;
    free(runner->warps[0].frames);
    free(runner->warps[0].variables);
    free(runner->warps[0].lanes);
    free(runner->warps);
    free(runner->evaluator.scratch);
    free(runner->mbarriers);
    free(runner);
}

Runner *trace_open(const Workload *workload, int block_slots, int64_t step_budget) {
    const Program *program = (const Program *)workload;
    TraceRunner *runner = NEW(TraceRunner, 1);
    runner->runner = (Runner){.start_block = start_block,
                              .peek = peek,
                              .execute = execute,
                              .prefetch = prefetch_warp,
                              .close = close_runner,
                              .deliver = errands_deliver,
                              .retry = errands_retry,
                              .suspension = errands_suspension,
                              .skim = skim};
    runner->program = program;
    runner->threads_per_block = dim3_count(workload->launch.block);
    runner->warps_per_block = (int)divide_up(runner->threads_per_block, WARP_SIZE);
    runner->step_budget = runner->steps_left = step_budget;
    runner->evaluator.terms = program->terms.items;
    int64_t levels = min64((int64_t)program->terms.count, TRACE_MAX_EXPRESSION_DEPTH);
    runner->evaluator.scratch = NEW(Lanes, 2 * (size_t)levels);

    if (program->has_errands)
        runner->mbarriers = NEW(Mbarrier, (size_t)max64(block_slots, 1) * TRACE_MAX_MBARRIERS);

    size_t count = (size_t)max64(block_slots, 1) * (size_t)runner->warps_per_block;
    Frame *frames = NEW(Frame, count * program->depth + 1);
    Value *variables = NEW(Value, count * program->variable_count);
    Lanes *lanes = NEW(Lanes, count * program->variable_count);
    runner->warps = NEW(TraceWarp, count);
    for (size_t i = 0; i < count; i++) {
        runner->warps[i] = (TraceWarp){.step = &program->steps.items[program->steps.count - 1],
                                       .frames = frames + i * program->depth,
                                       .variables = variables + i * program->variable_count,
                                       .lanes = lanes + i * program->variable_count};
        if (i < (size_t)runner->warps_per_block)
            number_threads(runner, &runner->warps[i], (int64_t)i);
        else
            memcpy(runner->warps[i].variables,
                   runner->warps[i % (size_t)runner->warps_per_block].variables,
                   BUILTIN_VARIABLE_COUNT * sizeof(Value));
    }
    return &runner->runner;
}
