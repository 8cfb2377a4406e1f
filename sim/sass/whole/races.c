// Finds a missing __syncthreads(): a word of shared memory that one warp changes and another reads,
// with no barrier between. The warps run one after another, so either order shows it.
#include "model/position.h"
#include "model/results.h"
#include "sass/whole/state.h"

#include <stdlib.h>

enum { WARP_BITS = 6, LOADS = 1, STORES = 2 };

static uint32_t region_of(uint32_t *parents, uint32_t index) {
    while (parents[index] != index) index = parents[index] = parents[parents[index]];
    return index;
}

static void join(uint32_t *parents, uint32_t a, uint32_t b) {
    parents[region_of(parents, a)] = region_of(parents, b);
}

// A region is the code that warps can reach between two barriers. The last entry stands for every
// place that a function may return to.
static uint32_t *find_regions(const Program *program) {
    uint32_t count = program->workload.instruction_count, *parents = NEW(uint32_t, count + 1);
    bool jumps_anywhere = false;
    for (uint32_t i = 0; i <= count; i++) parents[i] = i;
    for (uint32_t i = 0; i < count; i++) {
        const Op *op = &program->ops[i];
        bool leaves = op->action == ACTION_BRANCH || op->action == ACTION_EXIT ||
                      op->action == ACTION_RETURN || op->action == ACTION_UNSUPPORTED;
        bool parts = op->action == ACTION_BARRIER && !op_is_guarded(op) && op->source_count == 1;
        if (!parts && (!leaves || op_may_fall_through(op))) join(parents, i, i + 1);
        if (op->action == ACTION_BRANCH || op->action == ACTION_CALL) join(parents, i, op->target);
        if (op->action == ACTION_CALL || op->action == ACTION_RETURN) join(parents, i, count);
        jumps_anywhere |= op->action == ACTION_INDIRECT;
    }
    for (uint32_t i = 0; jumps_anywhere && i < count; i++) join(parents, i, count);
    return parents;
}

static unsigned shared_access(const Op *op) {
    if (op->action == ACTION_COPY) return STORES;
    if (op->space != SPACE_SHARED && op->space != SPACE_GENERIC) return 0;
    return op->action == ACTION_LOAD ? LOADS : op->action == ACTION_STORE ? STORES : 0;
}

// Most regions only load or only store, and so cost nothing.
void races_choose_watched(Plan *plan) {
    const Program *program = plan->program;
    uint32_t count = program->workload.instruction_count;
    if (launch_warps(&program->workload.launch) == 1) return;
    uint32_t *parents = find_regions(program);
    uint8_t *accesses = NEW(uint8_t, count + 1);
    for (uint32_t i = 0; i < count; i++)
        accesses[region_of(parents, i)] |= shared_access(&program->ops[i]);
    for (uint32_t i = 0; i < count; i++) {
        plan->steps[i].watched =
            shared_access(&program->ops[i]) && accesses[region_of(parents, i)] == (LOADS | STORES);
        plan->watches |= plan->steps[i].watched;
    }
    free(accesses);
    free(parents);
}

static Visit visit_now(const Worker *worker, uint32_t pc, uint32_t address, size_t bytes) {
    return (Visit){worker->resident->stretch << WARP_BITS |
                       (uint32_t)worker->warp->number % (1 << WARP_BITS),
                   pc, bytes >= 4 ? 15 : ((1U << bytes) - 1) << address % 4};
}

static bool is_of_this_stretch(Visit earlier, Visit now) {
    return (earlier.stamp ^ now.stamp) >> WARP_BITS == 0;
}

static bool clashes(Visit earlier, Visit now) {
    return is_of_this_stretch(earlier, now) && earlier.stamp != now.stamp &&
           earlier.bytes & now.bytes;
}

// Cooperative groups keep order in the reserved shared memory by means of their own.
static OUT_OF_LINE void note_race(Worker *worker, uint32_t address, Visit store, Visit load) {
    const Program *program = worker->plan->program;
    uint32_t own = address - program->own_shared_start;
    if (worker->race.block >= 0 || own >= launch_shared_bytes(&program->workload.launch)) return;
    worker->race = (Race){worker->resident->block,
                          own,
                          store.pc,
                          load.pc,
                          (int)(store.stamp % (1 << WARP_BITS)),
                          (int)(load.stamp % (1 << WARP_BITS))};
}

void races_note_load(Worker *worker, uint32_t pc, uint32_t address, size_t bytes) {
    Visit now = visit_now(worker, pc, address, bytes);
    for (uint32_t at = address; at < address + bytes; at += 4) {
        Shadow *shadow = &worker->resident->shadows[at / 4];
        if (clashes(shadow->store, now)) note_race(worker, at, shadow->store, now);
        if (!is_of_this_stretch(shadow->load, now)) shadow->load = now;
    }
}

INLINE_CALLEES void races_note_loads(Worker *worker, uint32_t pc, const uint32_t *addresses,
                                     uint32_t mask, size_t bytes) {
    uint32_t last = UINT32_MAX;
    FOR_LANES_IN(i, mask) {
        if (addresses[i] != last) races_note_load(worker, pc, addresses[i], bytes);
        last = addresses[i];
    }
}

void races_note_store(Worker *worker, uint32_t pc, uint32_t address, const void *value,
                      size_t bytes) {
    Visit now = visit_now(worker, pc, address, bytes);
    for (uint32_t at = address; at < address + bytes; at += 4) {
        Shadow *shadow = &worker->resident->shadows[at / 4];
        const uint8_t *old = worker->resident->shared + at,
                      *given = (const uint8_t *)value + (at - address);
        bool changes = bytes >= 4 ? memcmp(old, given, 4) != 0 : memcmp(old, given, bytes) != 0;
        if (changes && clashes(shadow->load, now)) note_race(worker, at, now, shadow->load);
        // A warp that stores the same value again reads its own, whichever store came first.
        if (changes || is_of_this_stretch(shadow->store, now)) shadow->store = now;
    }
}

void races_describe(const Program *program, const Race *race, Text *warnings) {
    const Workload *workload = &program->workload;
    text_printf(warnings,
                SHARED_RACE
                ": warp %d of block %lld writes byte %u on %s, and warp %d "
                "reads it on %s, with no barrier between; is a __syncthreads() missing?\n",
                race->storer, (long long)race->block, (unsigned)race->address,
                position_of(workload, &program->instructions[race->store_pc]).text, race->loader,
                position_of(workload, &program->instructions[race->load_pc]).text);
}
