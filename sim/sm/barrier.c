// A block's barriers.
#include "model/position.h"
#include "sm/state.h"

static void release_if_complete(Sm *sm, Block *block, int id) {
    Barrier *barrier = &block->barriers[id];
    int expected = barrier->expected ? barrier->expected : block->running;
    if (!barrier->arrived || barrier->arrived < expected) return;
    Cycle release = max64(barrier->last_arrival, sm->now) + sm->hardware.adu.barrier_latency;
    server_take(&sm->adu, ticks_from_cycles(sm->now),
                ticks_from_milli(sm->hardware.adu.release_interval));
    *barrier = (Barrier){.reset_at = release + sm->hardware.adu.barrier_reset};
    for (Warp *warp = block->warps; warp < block->warps + sm->kernel->warps_per_block; warp++) {
        if (warp->barrier != id) continue;
        warp->barrier = NO_BARRIER;
        warp->released = release;
        if (warp->state == WARP_PARKED) hazards_unpark(sm, warp);
    }
}

void barrier_arrive(Sm *sm, Warp *warp, const Decoded *decoded, Cycle arrival) {
    int id = (int)sm->effect.barrier;
    Barrier *barrier = &warp->block->barriers[id];
    barrier->arrived++;
    barrier->expected = (int)divide_up(sm->effect.barrier_threads, WARP_SIZE);
    barrier->last_arrival = arrival;
    if (decoded->instruction->operation == OP_BARRIER) {
        warp->barrier = id;
        warp->last_barrier = decoded;
    }
    release_if_complete(sm, warp->block, id);
}

void barrier_warp_ended(Sm *sm, Block *block) {
    block->running--;
    for (int id = 0; id < MAX_BARRIERS; id++)
        if (block->barriers[id].arrived) release_if_complete(sm, block, id);
}

static void describe_barrier(const Sm *sm, const Block *block, int id, Error *error) {
    const Barrier *barrier = &block->barriers[id];
    int waiting = 0;
    Position position;
    for (int i = 0; i < sm->kernel->warps_per_block; i++) {
        if (block->warps[i].barrier != id) continue;
        if (!waiting++)
            position = position_of(sm->kernel->workload, block->warps[i].last_barrier->instruction);
    }
    if (!waiting) return;
    error_append(error, "\nbarrier %d on %s holds %d warp%s: it needs %d threads, and %d came", id,
                 position.text, waiting, waiting == 1 ? "" : "s",
                 (barrier->expected ? barrier->expected : block->running) * WARP_SIZE,
                 barrier->arrived * WARP_SIZE);
}

void barrier_describe(const Sm *sm, const Block *block, Error *error) {
    for (int id = 0; id < MAX_BARRIERS; id++) describe_barrier(sm, block, id, error);
}
