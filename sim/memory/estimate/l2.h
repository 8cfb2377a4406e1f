// The write-back L2 that all SMs share, seen from one of them. It keeps tags for this SM's lines
// only; they age by the bytes that the whole GPU brings in, and `Sharing` stands for the rest.
#pragma once
#include "memory/estimate/dram.h"
#include "memory/tags.h"
#include "model/workload.h"

// How the blocks of a launch share one buffer's reads, or its writes.
typedef struct Sharing {
    Fraction own;           // of a block's bytes, its part once blocks of one wave have split them
    Fraction inherited;     // of a block's bytes, those that an earlier wave touched too
    Fraction own_remainder; // as `own`, of the bytes that are not inherited
    Fraction unfilled;      // of the sectors that a block writes, those that nothing fills whole
    int64_t age;            // in waves, of the inherited bytes
} Sharing;

#define UNSHARED ((Sharing){.own = WHOLE, .own_remainder = WHOLE, .age = 1})

typedef struct BufferSharing {
    Sharing reads, writes;
    int64_t extent;   // bytes, of the stretches that blocks touch; 0 if that is not known
    bool held, dirty; // in L2, as the launch starts
} BufferSharing;

typedef struct BufferTraffic {
    Sharing sharing;
    int64_t bytes; // fetched, or made dirty, so far
} BufferTraffic;

typedef struct BufferState {
    int64_t extent;
    BufferTraffic reads, writes;
    Fraction inherited_credit; // spreads the inherited lines evenly among the others
} BufferState;

#define NEVER_TOUCHED INT64_MAX

// On whose behalf a request is made.
typedef struct Requester {
    int64_t sms;           // that run a block like this one at this time
    int64_t wave_distance; // bytes that entered L2 since the wave before, or NEVER_TOUCHED
} Requester;

typedef struct L2Request {
    LineAccess access;
    Place place;
    BufferState *buffer; // NULL for local memory and places
    Requester requester;
} L2Request;

typedef struct L2 {
    const Hardware *hardware;
    MemoryCounters *counters;
    Dram dram;
    Arena arena;
    Tags tags;
    int64_t bytes_entered, bytes_dirtied; // on the whole GPU; lines age by these
    int64_t near_bytes, far_bytes, dirty_limit;

    Server server, link;     // the latter between the partitions
    Server atomics, *slices; // all atomic units as one, and each alone
    Ticks atomics_done, atomics_busy;
    Pace read_pace, write_pace, link_pace;
    Load load;
    Ticks epoch_end, mean_wait;
} L2;

void l2_init(L2 *l2, const Hardware *hardware, int64_t working_sms, MemoryCounters *counters);
void l2_release(L2 *l2);

// Returns when the data reaches the warp.
Ticks l2_read(L2 *l2, Ticks arrival, const L2Request *request);

// Returns when the write is accepted.
Ticks l2_write(L2 *l2, Ticks arrival, const L2Request *request);

// When the atomic units take a line whose lanes at one address take `chain` in all.
Ticks l2_atomic_turn(L2 *l2, Ticks arrival, const L2Request *request, int turns, Ticks chain);

// Returns when the result reaches the warp.
Ticks l2_atomic(L2 *l2, Ticks turn, const L2Request *request);
