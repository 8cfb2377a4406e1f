// The SM's load/store unit: one pipeline, in order, through shared memory's banks or L1 and on to
// the port to L2. When its misses or stores fill their entries it stops, and warps queue behind it.
#pragma once
#include "memory/l2.h"

typedef struct Memory {
    const Hardware *hardware;
    MemoryCounters counters;
    L2 l2;
    BufferState *buffers;
    uint64_t local_warp_bytes, next_place_line;

    Tags l1;
    int64_t l1_clock, stores_sent;
    Entries misses, stores;
    Server pipeline, port_in, port_out;
    Ticks shared_busy; // the part of the pipeline's work that was shared memory's
    Pace l1_pace, port_in_pace, port_out_pace;
    Ticks line_ticks, wavefront_ticks, request_ticks;
} Memory;

// One issue of a memory instruction or a shuffle.
typedef struct MemoryRequest {
    const Instruction *instruction;
    const Effect *effect;
    int warp; // picks its local memory
    Requester requester;
} MemoryRequest;

typedef struct MemoryTiming {
    Cycle taken;   // it leaves its SMSP's queue
    Cycle done;    // its result can be used, or its store has left the SM
    Cycle visible; // L2 has acknowledged its store
    int sectors, wavefronts, conflicts;
} MemoryTiming;

// `sharing` has an element for each of the workload's buffers.
void memory_init(Memory *memory, const Hardware *hardware, const Workload *workload,
                 const BufferSharing *sharing, int64_t carveout);
void memory_release(Memory *memory);

// Requests are served in the order of the calls.
MemoryTiming memory_access(Memory *memory, Ticks arrival, const MemoryRequest *request);

// When all that has been requested has been served.
Cycle memory_idle_at(const Memory *memory);
