// One SM: it is offered blocks, runs their warps, and reaches memory through its port.
// docs/model.md describes it.
#pragma once
#include "base/arena.h"
#include "memory/port.h"
#include "model/results.h"
#include "sm/counters.h"
#include "sm/kernel.h"

// What a stamp has room for, with a margin for waits that lie ahead.
#define MAX_CYCLES (INT64_C(1) << 38)

typedef struct Sm Sm;

// Where the blocks of one cluster run.
typedef struct ClusterSeats {
    int64_t first_turn; // in which its first block was dealt
    uint16_t sms[MAX_CLUSTER_BLOCKS];
} ClusterSeats;

// An SM's ties to its GPU, which owns all that they point to.
typedef struct SmLinks {
    int number;
    Arena *arena; // for its state
    Port *port;
    Runner *runner;
    InstructionProfile *profile; // one for each instruction; SMs of one thread may share them
    void (*block_started)(void *context, const BlockReport *report); // or NULL
    void (*block_ended)(void *context, const BlockReport *report);
    void *context;
    // All SMs by number, if the launch has clusters. Those that share a cluster reach into each
    // other, so one thread runs them in turn, for at most cluster.latency cycles at a time.
    Sm *const *sms;
} SmLinks;

Sm *sm_create(const DecodedKernel *kernel, SmLinks links);
void sm_destroy(Sm *sm);

// The SM must have a free slot by then. Offers come in order of time.
void sm_offer(Sm *sm, int64_t block, Cycle time);
void sm_offer_seated(Sm *sm, int64_t block, Cycle time, const ClusterSeats *seats);

// Takes in what the memory system has answered. All its later answers lie at `horizon` or after.
void sm_take_answers(Sm *sm, Cycle horizon);

// Simulates the cycles before `until`, and can be called again. It stops early once it has no
// block left or has spent its budget. It fails on a workload's error or a deadlock.
bool sm_run(Sm *sm, Cycle until, Error *error);

// Says who waits for what, on an SM that has blocks and no next event. Returns false.
bool sm_report_deadlock(const Sm *sm, Error *error);
bool sm_waits_for_mbarrier(const Sm *sm); // so that its report tells more than another's

// A copy or a signal is on its way, which will change what its warps see.
bool sm_expects_signals(const Sm *sm);

// Moves the clock of an SM that is idle.
void sm_rest(Sm *sm, Cycle until);

bool sm_idle(const Sm *sm);        // it holds no block, and none has been offered
Cycle sm_next_event(const Sm *sm); // nothing happens before this, unless it is offered a block
int64_t sm_work(const Sm *sm);     // as the budget counts it
SmCounters sm_counters(const Sm *sm);
Runner *sm_runner(const Sm *sm);

// What one of its warps issues next, to give an error a place; or NULL.
const Instruction *sm_some_next_instruction(const Sm *sm);

// A warp in the last cycle simulated, which is SmCounters.cycles - 1.
typedef struct WarpView {
    bool resident; // if not, nothing else is set
    int smsp;
    int64_t block; // linear index in the grid
    int warp;      // within the block
    Stall stall;
    const Instruction *instruction; // issued in that cycle, or next to issue; NULL while draining
    const Instruction *awaited;     // whose result or barrier it waits for, or NULL
    int barrier;                    // the one that has yet to release it, or -1
    bool held; // by an mbarrier, its warpgroup or its cluster, with no end in sight
} WarpView;

int sm_warp_count(const Sm *sm); // warps that can be resident in this launch
WarpView sm_warp_view(const Sm *sm, int number);
