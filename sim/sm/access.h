// What a memory instruction asks of the load/store unit, worked out from its addresses at issue.
#pragma once
#include "model/results.h"
#include "sm/coalesce.h"
#include "sm/counters.h"

// One issue of a memory instruction or a shuffle.
typedef struct Issue {
    const Instruction *instruction;
    const Effect *effect;
    Ticks arrival;
    int warp, slot; // within the SM
    Traffic *traffic;
    InstructionProfile *profile;
} Issue;

typedef struct Access {
    const Instruction *instruction;
    Traffic *traffic;
    Ticks arrival;
    int slot;
    int wavefronts;     // through shared memory's banks
    int remote_sectors; // in the shared memory of other blocks

    bool global; // it goes through L1, and the rest is set
    bool skips_l1;
    int buffer;
    int passes; // through L1's banks
    Coalesced lines;
    Repeats repeats[WARP_SIZE]; // of an atomic's lines
} Access;

// Where one SM keeps the lines that have no address of their own.
typedef struct PrivateLines {
    uint64_t local_base, local_warp_bytes, next_place_line;
} PrivateLines;

PrivateLines private_lines_of(int sm, int warps_per_sm, int64_t local_bytes);

// Counts what a bulk copy or a product moves, in the issue's traffic and profile.
void access_count_bulk(const Issue *issue);

// Also counts what needs no timing, in the issue's traffic and profile.
void access_plan(const Hardware *hardware, PrivateLines *private_lines, const Issue *issue,
                 Access *access);
