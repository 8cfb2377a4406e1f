// Runs the real warps, but moves their addresses, and keeps some of their instructions to itself.
#include "advice/addresses.h"
#include "advice/mended.h"
#include "base/arithmetic.h"
#include "memory/port.h"

#include <stdlib.h>

enum { OVERLAPPING_TRIPS = 4, MOST_SPREAD_BYTES = 4 << 20 };

typedef struct MendedWarp {
    Pc next; // as the core sees it
    Pc last; // a real one
    int trip;
} MendedWarp;

typedef struct MendedBlock {
    int64_t number;
    UnitSet read;
    int32_t *spare_lanes; // by instruction: what its issues so far had room for
} MendedBlock;

typedef struct MendedRunner {
    Runner runner;
    Runner *real;
    const Mended *mended;
    int slots, warps_per_block;
    MendedWarp *warps;
    MendedBlock *blocks;
} MendedRunner;

static Peer real_peer(void *host, int slot, int rank) {
    const Runner *runner = host;
    Peer peer = runner->peer(runner->host, slot, rank);
    return (Peer){peer.runner ? ((MendedRunner *)peer.runner)->real : NULL, peer.slot};
}

// With what the SM has set on this one.
static Runner *real_runner(Runner *runner) {
    Runner *real = ((MendedRunner *)runner)->real;
    real->clock = runner->clock;
    real->sm = runner->sm;
    real->peer = runner->peer ? real_peer : NULL;
    real->host = runner;
    return real;
}

// Whether an earlier issue in the block had room for this warp's threads. Global accesses always
// issue, or their bytes would be lost.
static bool rides_along(const MendedRunner *self, const MendedBlock *block, Pc at) {
    const Habit *habit = &self->mended->habits[at];
    const Instruction *instruction = &self->mended->instructions[at];
    return mends(self->mended, at, FIX_DIVERGENCE) && instruction->pipe != PIPE_GLOBAL &&
           !operation_is_asynchronous(instruction->operation) && !instruction->signals &&
           block->spare_lanes[at] * habit->partial_issues >= habit->partial_lanes;
}

static Pc run_real(MendedRunner *self, int warp, Pc at, Effect *effect, Error *error) {
    self->warps[warp].last = at;
    return real_runner(&self->runner)->execute(self->real, warp, effect, error);
}

// Goes on to the first instruction that the core is to see.
static Pc settle(MendedRunner *self, int number, Pc at, Error *error) {
    const Mended *mended = self->mended;
    MendedWarp *warp = &self->warps[number];
    MendedBlock *block = &self->blocks[number / self->warps_per_block];
    while (at >= 0) {
        if (mends(mended, at, FIX_LOADS_IN_FLIGHT) && mended->habits[at].returns)
            warp->trip = warp->last >= at ? warp->trip + 1 : 1;
        bool rides = rides_along(self, block, at);
        if (!rides && !mends(mended, at, FIX_SPILLS) && !mends(mended, at, FIX_BARRIER)) break;
        Effect unseen = {0};
        Pc next = run_real(self, number, at, &unseen, error);
        if (rides && next != PC_FAILED) block->spare_lanes[at] -= count_lanes(unseen.mask);
        at = next;
    }
    bool overlaps =
        at >= 0 && mends(mended, at, FIX_LOADS_IN_FLIGHT) && warp->trip % OVERLAPPING_TRIPS;
    return warp->next = overlaps ? at + (Pc)mended->real->instruction_count : at;
}

static bool start_block(Runner *runner, int slot, int64_t number, Error *error) {
    MendedRunner *self = (MendedRunner *)runner;
    MendedBlock *block = &self->blocks[slot];
    if (!real_runner(runner)->start_block(self->real, slot, number, error)) return false;
    block->number = number;
    unit_set_clear(&block->read);
    free(block->spare_lanes);
    block->spare_lanes = NEW(int32_t, self->mended->real->instruction_count + 1);
    for (int warp = slot * self->warps_per_block; warp < (slot + 1) * self->warps_per_block;
         warp++) {
        self->warps[warp] = (MendedWarp){.last = PC_ENDED};
        if (settle(self, warp, self->real->peek(self->real, warp), error) == PC_FAILED)
            return false;
    }
    return true;
}

static Pc peek(const Runner *runner, int warp) {
    return ((const MendedRunner *)runner)->warps[warp].next;
}

// What the block has read before comes from the buffer's first lines, which stay in L1.
static void reuse(MendedBlock *block, Effect *effect, uint64_t base) {
    Addresses *addresses = &effect->addresses;
    Units sectors = units_of(addresses, effect->mask, SECTOR_BYTES),
          lines = units_of(addresses, effect->mask, LINE_BYTES);
    bool read[WARP_SIZE] = {0};
    for (int i = 0; i < sectors.count; i++)
        read[i] = unit_set_add(&block->read, sectors.numbers[i]);
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        if (!(effect->mask >> lane & 1)) continue;
        uint64_t address = addresses_lane(addresses, lane);
        addresses->lanes[lane] =
            read[sectors.of_lane[lane]]
                ? base + (uint64_t)lines.of_lane[lane] * LINE_BYTES + address % LINE_BYTES
                : address;
    }
    addresses->affine = false;
}

static void move_addresses(MendedRunner *self, int warp, Pc at, Effect *effect) {
    const Mended *mended = self->mended;
    const Instruction *instruction = &mended->instructions[at];
    MendedBlock *block = &self->blocks[warp / self->warps_per_block];
    bool global = effect->space == SPACE_GLOBAL, copies = instruction->operation == OP_ASYNC_COPY;
    uint64_t base = global && effect->buffer < mended->real->buffer_count
                        ? mended->real->buffers[effect->buffer].base
                        : 0;
    if (mends(mended, at, FIX_COALESCE) && global)
        addresses_coalesce(&effect->addresses, effect->mask, instruction->bytes, base);
    if (mends(mended, at, FIX_REUSE) && global) reuse(block, effect, base);
    if (mends(mended, at, FIX_BANK_CONFLICTS) && (copies || effect->space == SPACE_SHARED))
        addresses_pack(copies ? &effect->destination : &effect->addresses, effect->mask,
                       instruction->bytes, 0);
    if (!mends(mended, at, FIX_ATOMICS)) return;
    int64_t own = (block->number * self->warps_per_block + warp % self->warps_per_block) *
                  WARP_SIZE * instruction->bytes;
    effect->addresses.affine = true;
    effect->addresses.base = global ? base + (uint64_t)(own % MOST_SPREAD_BYTES) : 0;
    effect->addresses.stride = instruction->bytes;
}

static Pc execute(Runner *runner, int warp, Effect *effect, Error *error) {
    MendedRunner *self = (MendedRunner *)runner;
    const Mended *mended = self->mended;
    Pc at = self->warps[warp].next % (Pc)mended->real->instruction_count;
    Pc next = run_real(self, warp, at, effect, error);
    if (next == PC_FAILED) return next;
    if (effect->mask && mended->kinds[at] && mended->instructions[at].operation >= OP_LOAD &&
        mended->instructions[at].place == PLACE_NONE)
        move_addresses(self, warp, at, effect);
    if (mends(mended, at, FIX_DIVERGENCE) && effect->mask)
        self->blocks[warp / self->warps_per_block].spare_lanes[at] +=
            lanes_of_warp(mended->real, warp) - count_lanes(effect->mask);
    return settle(self, warp, next, error);
}

static Skimmed skimmed(const Runner *runner, int warp) {
    const Runner *real = ((const MendedRunner *)runner)->real;
    return real->skimmed(real, warp);
}

static void skim(Runner *runner) {
    Runner *real = ((MendedRunner *)runner)->real;
    real->skim(real);
    runner->skimmed = skimmed;
}

static bool deliver(Runner *runner, int slot, Signal signal, Pc from, Error *error) {
    Runner *real = real_runner(runner);
    Pc count = (Pc)((MendedRunner *)runner)->mended->real->instruction_count;
    return real->deliver(real, slot, signal, from % count, error);
}

static bool retry(Runner *runner, int warp) {
    Runner *real = real_runner(runner);
    return real->retry(real, warp);
}

static Suspension suspension(Runner *runner, int warp) {
    Runner *real = real_runner(runner);
    return real->suspension(real, warp);
}

static void begin_watch(Runner *runner) {
    Runner *real = ((MendedRunner *)runner)->real;
    real->begin_watch(real);
}

static bool end_watch(Runner *runner, WarpLoop *loops) {
    Runner *real = ((MendedRunner *)runner)->real;
    return real->end_watch(real, loops);
}

static void close_runner(Runner *runner) {
    MendedRunner *self = (MendedRunner *)runner;
    self->real->close(self->real);
    for (int slot = 0; slot < self->slots; slot++) {
        unit_set_free(&self->blocks[slot].read);
        free(self->blocks[slot].spare_lanes);
    }
    free(self->blocks);
    free(self->warps);
    free(self);
}

Runner *mended_open(const Workload *workload, int block_slots, int64_t step_budget) {
    const Mended *mended = (const Mended *)workload;
    Runner *real = mended->real->open(mended->real, block_slots, step_budget);
    int warps = (int)launch_warps(&workload->launch);
    MendedRunner *self = NEW(MendedRunner, 1);
    *self = (MendedRunner){.runner = {.start_block = start_block,
                                      .peek = peek,
                                      .execute = execute,
                                      .close = close_runner,
                                      .deliver = deliver,
                                      .retry = retry,
                                      .suspension = suspension,
                                      .skim = real->skim ? skim : NULL,
                                      .begin_watch = real->begin_watch ? begin_watch : NULL,
                                      .end_watch = real->end_watch ? end_watch : NULL},
                           .real = real,
                           .mended = mended,
                           .slots = block_slots,
                           .warps_per_block = warps,
                           .warps = NEW(MendedWarp, (size_t)block_slots * (size_t)warps),
                           .blocks = NEW(MendedBlock, (size_t)block_slots)};
    return &self->runner;
}

typedef struct MendedMemory {
    DeviceMemory memory;
    DeviceMemory *real;
} MendedMemory;

static void join(DeviceMemory *memory, Runner *runner) {
    DeviceMemory *real = ((MendedMemory *)memory)->real;
    real->join(real, real_runner(runner));
}

static bool commit(DeviceMemory *memory, Error *error) {
    DeviceMemory *real = ((MendedMemory *)memory)->real;
    return real->commit(real, error);
}

static void close_memory(DeviceMemory *memory) {
    DeviceMemory *real = ((MendedMemory *)memory)->real;
    real->close(real);
    free(memory);
}

DeviceMemory *mended_open_memory(const Workload *workload) {
    const Workload *real = ((const Mended *)workload)->real;
    MendedMemory own = {{join, commit, close_memory}, real->open_memory(real)};
    if (!own.real) return NULL;
    MendedMemory *memory = NEW(MendedMemory, 1);
    *memory = own;
    return &memory->memory;
}
