// Once no block has started or ended for a while, the runners watch their warps for a short time.
// It is a deadlock if each warp loops for ever, or waits at a barrier that no such loop reaches.
#include "gpu/deadlock.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/arithmetic.h"
#include "model/position.h"

enum { LEAST_WORK = 4096, WORK_PER_WARP = 64, WORK_PER_LOOK = 4 };

// Watches and the pauses between them grow with the quiet spell, so that any loop is found in the
// end, and a kernel that only takes long is seldom watched.
enum { SPELL_PER_WATCH = 32, SPELL_PER_PAUSE = 2 };

enum { MOST_HOLDUPS_SHOWN = 5 };

// The warps that are held up at one instruction.
typedef struct Holdup {
    const Instruction *instruction;
    WarpLoop loop; // of the first; it does not repeat if they wait at a barrier
    int64_t block, warps;
    bool addresses_differ;
} Holdup;

typedef LIST(Holdup) Holdups;

typedef struct BlockCount {
    int64_t started, resident; // blocks
} BlockCount;

// Blocks that an estimate leaves out count as started and ended.
static BlockCount count_blocks(const Gpu *gpu) {
    const Engine *engine = gpu->engine;
    BlockCount blocks = {.started = gpu->waves.left_out};
    for (int i = 0; i < engine->sm_count; i++) {
        SmCounters counters = sm_counters(engine->sms[i]);
        blocks.started += counters.blocks_started;
        blocks.resident += counters.blocks_started - counters.blocks_finished;
    }
    return blocks;
}

static bool waits_at_barrier(const WarpView *view) {
    return view->resident && view->stall == STALL_BARRIER && view->barrier >= 0;
}

// Time for a few trips of a short loop in each warp that can run. The rest pays for the look.
static int64_t least_work(const Engine *engine) {
    int64_t work = LEAST_WORK;
    for (int i = 0; i < engine->sm_count; i++) {
        for (int warp = 0; warp < sm_warp_count(engine->sms[i]); warp++) {
            WarpView view = sm_warp_view(engine->sms[i], warp);
            work += view.resident && !waits_at_barrier(&view) ? WORK_PER_WARP : WORK_PER_LOOK;
        }
    }
    return work;
}

static void add_holdup(Holdups *holdups, const Instruction *instruction, const WarpLoop *loop,
                       int64_t block) {
    size_t i = 0;
    while (i < holdups->count && holdups->items[i].instruction != instruction) i++;
    if (i == holdups->count)
        *LIST_PUSH(*holdups) = (Holdup){.instruction = instruction, .loop = *loop, .block = block};
    holdups->items[i].warps++;
    holdups->items[i].addresses_differ |= holdups->items[i].loop.address != loop->address;
}

// The block has the warps from `first` on. One whose warps have all ended is not stuck.
static bool block_is_stuck(const Gpu *gpu, const Sm *sm, int first, const WarpLoop *loops,
                           Holdups *holdups) {
    int end = first + gpu->kernel.warps_per_block;
    uint32_t visited_barriers = 0;
    for (int warp = first; warp < end; warp++)
        if (loops[warp].repeats) visited_barriers |= loops[warp].barriers;
    bool stuck = false;
    for (int warp = first; warp < end; warp++) {
        const WarpLoop *loop = &loops[warp];
        if (loop->ended) continue;
        WarpView view = sm_warp_view(sm, warp);
        if (loop->repeats)
            add_holdup(holdups, &gpu->workload->instructions[loop->at], loop, view.block);
        else if ((waits_at_barrier(&view) && !(visited_barriers >> view.barrier & 1)) ||
                 (view.held && view.awaited))
            add_holdup(holdups, view.awaited, &(WarpLoop){0}, view.block);
        else
            return false;
        stuck = true;
    }
    return stuck;
}

// Ends the watch, and counts the blocks that it shows to be stuck; none if it shows nothing.
static int64_t end_watch(const Gpu *gpu, Holdups *holdups) {
    const Engine *engine = gpu->engine;
    int warps = sm_warp_count(engine->sms[0]);
    WarpLoop *loops = NEW(WarpLoop, (size_t)warps);
    int64_t stuck = 0;
    bool valid = true;
    for (int i = 0; i < engine->sm_count; i++) {
        Runner *runner = sm_runner(engine->sms[i]);
        valid &= runner->end_watch(runner, loops) && !sm_expects_signals(engine->sms[i]);
        for (int first = 0; valid && first < warps; first += gpu->kernel.warps_per_block)
            stuck += block_is_stuck(gpu, engine->sms[i], first, loops, holdups);
    }
    free(loops);
    return valid ? stuck : 0;
}

// In the order of the report: barriers come last, since they wait for the loops.
typedef enum Rank { READS_GLOBAL, READS_SHARED, READS_NOTHING, AT_BARRIER } Rank;

static Rank rank(const Holdup *holdup) {
    if (!holdup->loop.repeats) return AT_BARRIER;
    if (!holdup->loop.reads) return READS_NOTHING;
    return holdup->loop.space == SPACE_GLOBAL ? READS_GLOBAL : READS_SHARED;
}

static int by_rank(const void *first, const void *second) {
    const Holdup *a = first, *b = second;
    if (rank(a) != rank(b)) return (int)rank(a) - (int)rank(b);
    return (a->instruction > b->instruction) - (a->instruction < b->instruction);
}

static void describe_read(const Workload *workload, const Holdup *holdup, Error *error) {
    const WarpLoop *loop = &holdup->loop;
    const char *place = "shared memory";
    uint64_t offset = loop->address;
    for (uint32_t i = 0; loop->space == SPACE_GLOBAL && i < workload->buffer_count; i++) {
        const Buffer *buffer = &workload->buffers[i];
        if (loop->address - buffer->base >= buffer->bytes) continue;
        place = buffer->name;
        offset = loop->address - buffer->base;
    }
    if (holdup->addresses_differ) error_append(error, "; in block %" PRId64 " it", holdup->block);
    error_append(error, "%s reads byte %" PRIu64 " of %.60s, which stays %" PRIu64,
                 holdup->addresses_differ ? "" : " that", offset, place, loop->value);
}

static void describe_holdup(const Workload *workload, const Holdup *holdup, Error *error) {
    error_append(error, "\n%" PRId64 " %s %s on %s", holdup->warps,
                 holdup->warps == 1 ? "warp is" : "warps are",
                 holdup->loop.repeats ? "in a loop" : "at the barrier",
                 position_of(workload, holdup->instruction).text);
    if (holdup->loop.reads)
        describe_read(workload, holdup, error);
    else if (holdup->loop.repeats)
        error_append(error, " whose condition never changes");
}

static void describe_blocks(const Gpu *gpu, BlockCount blocks, bool awaits_blocks, Error *error) {
    int64_t unstarted = gpu->engine->blocks - blocks.started;
    error_append(error, "\n%" PRId64 " of the %" PRId64 " blocks %s resident", blocks.resident,
                 gpu->engine->blocks, blocks.resident == 1 ? "is" : "are");
    if (unstarted) error_append(error, ", and %" PRId64 " cannot start", unstarted);
    if (unstarted && awaits_blocks)
        error_append(error,
                     "; blocks that wait for each other must all fit at once, and this GPU holds "
                     "%" PRId64 " of them",
                     blocks.resident);
}

static bool explain(const Gpu *gpu, Holdups *holdups, BlockCount blocks, Error *error) {
    const Workload *workload = gpu->workload;
    qsort(holdups->items, holdups->count, sizeof *holdups->items, by_rank);
    bool awaits_blocks = rank(holdups->items) == READS_GLOBAL;
    bool left_out = gpu->waves.left_out != 0;
    bool whole_grid = gpu->engine->blocks == dim3_count(workload->launch.grid) && !left_out;
    bool sure = whole_grid || !awaits_blocks;
    const char *finding = rank(holdups->items) == READS_NOTHING ? "an endless loop" : "deadlock";
    error_set(error, "%s, found in cycle %" PRId64 ": %s", sure ? finding : "stuck",
              gpu->engine->now,
              sure ? "no running warp can ever end"
                   : "the warps wait for a value that none of the simulated blocks writes");
    position_blame(workload, holdups->items->instruction, error);
    for (size_t i = 0; i < holdups->count && i < MOST_HOLDUPS_SHOWN; i++)
        describe_holdup(workload, &holdups->items[i], error);
    if (whole_grid)
        describe_blocks(gpu, blocks, awaits_blocks, error);
    else if (!sure)
        error_append(error, "\na kernel whose blocks wait for each other needs --sms all%s",
                     left_out ? ", without --estimate" : "");
    return false;
}

bool deadlock_check(Lookout *lookout, const Gpu *gpu, int64_t work, Error *error) {
    const Engine *engine = gpu->engine;
    if (work < lookout->due || !sm_runner(engine->sms[0])->begin_watch) return true;
    BlockCount blocks = count_blocks(gpu);
    int64_t block_events = 2 * blocks.started - blocks.resident;
    bool quiet = lookout->due && block_events == lookout->block_events;
    if (!quiet) lookout->quiet_since = work;
    lookout->block_events = block_events;

    int64_t slots = (int64_t)engine->sm_count * gpu->kernel.block_slots;
    bool none_can_start = blocks.started == engine->blocks || blocks.resident == slots;
    bool alive = true;
    if (lookout->watching) {
        Holdups holdups = {0};
        int64_t stuck = end_watch(gpu, &holdups);
        if (quiet && stuck && stuck == blocks.resident)
            alive = explain(gpu, &holdups, blocks, error);
        free(holdups.items);
    }
    lookout->watching = !lookout->watching && quiet && none_can_start;
    for (int i = 0; lookout->watching && i < engine->sm_count; i++)
        sm_runner(engine->sms[i])->begin_watch(sm_runner(engine->sms[i]));

    int64_t spell = work - lookout->quiet_since;
    lookout->due = work + max64(least_work(engine),
                                spell / (lookout->watching ? SPELL_PER_WATCH : SPELL_PER_PAUSE));
    return alive;
}
