#include "memory/estimate/estimate.h"

#include <stdlib.h>

#include "base/alloc.h"

typedef struct BlockSlot {
    Requester requester;
    int64_t bytes_entered; // L2, when the slot's last block started; or 0
} BlockSlot;

struct Estimate {
    Port port;
    L2 l2;
    MemoryCounters counters;
    BufferState *buffers;
    BlockSlot *slots;
};

static INLINE_CALLEES void answer(Port *port, const LineRequest *request) {
    Estimate *estimate = (Estimate *)port;
    L2 *l2 = &estimate->l2;
    L2Request line = {
        .access = request->access,
        .place = (Place)request->place,
        .buffer = request->buffer == NO_BUFFER ? NULL : &estimate->buffers[request->buffer],
        .requester = estimate->slots[request->slot].requester,
    };
    Token *token = request->token;
    switch ((RequestKind)request->kind) {
    case REQUEST_READ: token->released = token->done = l2_read(l2, request->sent, &line); break;
    case REQUEST_WRITE:
        token->released = l2_write(l2, request->sent, &line);
        token->done = token->released + ticks_from_cycles(l2->hardware->l2.latency);
        break;
    case REQUEST_ATOMIC:
        token->released = l2_atomic_turn(l2, request->sent, &line, request->turns, request->chain);
        token->done = l2_atomic(l2, token->released, &line);
        break;
    case REQUEST_JOIN: break;
    }
}

Estimate *estimate_create(const Hardware *hardware, const Workload *workload,
                          const BufferSharing *sharing, int block_slots) {
    Estimate *estimate = NEW(Estimate, 1);
    estimate->port.send = answer;
    estimate->slots = NEW(BlockSlot, (size_t)block_slots);
    estimate->buffers = NEW(BufferState, workload->buffer_count);
    for (uint32_t i = 0; i < workload->buffer_count; i++)
        estimate->buffers[i] = (BufferState){
            .extent = sharing[i].extent,
            .reads = {sharing[i].reads, sharing[i].held ? sharing[i].extent : 0},
            .writes = {sharing[i].writes, sharing[i].dirty ? sharing[i].extent : 0},
        };
    int64_t working_sms = min64(hardware->gpu.sm_count, dim3_count(workload->launch.grid));
    l2_init(&estimate->l2, hardware, working_sms, &estimate->counters);
    return estimate;
}

void estimate_destroy(Estimate *estimate) {
    l2_release(&estimate->l2);
    free(estimate->buffers);
    free(estimate->slots);
    free(estimate);
}

void estimate_inherit_dirty(Estimate *estimate, int64_t bytes) {
    estimate->l2.bytes_dirtied = min64(bytes, estimate->l2.dirty_limit);
}

Port *estimate_port(Estimate *estimate) {
    return &estimate->port;
}

void estimate_start_block(Estimate *estimate, int slot, int64_t sms) {
    int64_t before = estimate->slots[slot].bytes_entered, now = estimate->l2.bytes_entered;
    estimate->slots[slot] = (BlockSlot){{sms, before ? now - before : NEVER_TOUCHED}, now};
}

MemoryCounters estimate_counters(const Estimate *estimate) {
    const L2 *l2 = &estimate->l2;
    MemoryCounters counters = estimate->counters;
    counters.l2_busy = max64(l2->server.busy, l2->link.busy);
    counters.atomics_busy = l2->atomics_busy;
    counters.dram_busy = l2->dram.server.busy;
    counters.idle_at =
        max64(max64(max64(l2->server.free, l2->link.free), l2->atomics_done), l2->dram.server.free);
    return counters;
}
