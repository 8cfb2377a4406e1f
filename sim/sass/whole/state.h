// The state of an execution, shared by the files of whole/ and by nothing else.
//
// Instructions run as they do for timing, through execute/, but on memory that is plain bytes. The
// commonest forms also have a quick step, which falls back on that for anything unusual.
#pragma once
#include "base/hints.h"
#include "sass/execute/machine.h"
#include "sass/execution.h"

#include <stdatomic.h>

typedef enum StepKind {
    STEP_GENERAL,
    STEP_NOTHING,
    STEP_COMPUTE,
    STEP_MOVE,
    STEP_ADD,
    STEP_MULTIPLY_ADD,
    STEP_MULTIPLY_WIDE,
    STEP_FUSED, // also FADD and FMUL, with a factor of 1 or an addend of -0
    STEP_BRANCH,
    STEP_LOAD,
    STEP_STORE,
    STEP_GLOBAL_STORE,
} StepKind;

enum { STEP_SOURCES = 4 };

typedef struct Step {
    uint8_t kind; // a StepKind
    Predicate guard;
    bool polls;      // it may be waiting for another block
    bool cooperates; // waits.c follows it
    bool watched;    // an access to shared memory that could race
    bool steers;     // a load whose value can reach an address or a branch
    bool is_signed, uniform;
    uint8_t words;                  // of the result
    uint8_t fixed[STEP_SOURCES];    // 1 where the source is among the plan's numbers
    uint32_t sources[STEP_SOURCES]; // in words, from the warp's registers or from those numbers
    uint32_t flips[STEP_SOURCES];   // the bits that a minus sign changes
    uint32_t result;                // likewise in words; or a branch's target
} Step;

// What all threads of the host share.
typedef struct Plan {
    const Program *program;
    Step *steps;
    LIST(Lanes) numbers;
    bool watches;
    bool spins; // warps poll an mbarrier with plain loads
    int cluster_blocks;
    DeviceHeap *heap;

    int64_t blocks, batch;
    int64_t most_resident;                        // for one worker
    atomic_int_fast64_t next_block, first_failed; // turns
} Plan;

// The last store that changed a word of shared memory, or the first load of it.
typedef struct Visit {
    uint32_t stamp; // the stretch between barriers, and the warp
    uint32_t pc : 28, bytes : 4;
} Visit;

typedef struct Shadow {
    Visit store, load;
} Shadow;

typedef struct Race {
    int64_t block; // -1 if there is none
    uint32_t address, store_pc, load_pc;
    int storer, loader; // warps
} Race;

typedef struct Worker Worker;

typedef struct DirectSpace {
    Direct direct;
    Worker *worker;
    Space space;
} DirectSpace;

// What a warp waits for: a barrier's number, or one of these.
enum { NO_BARRIER = -1, AWAITS_MBARRIER = -2, AWAITS_WARPGROUP = -3, AWAITS_CLUSTER = -4 };

// A block that has started and not ended.
typedef struct Resident {
    Machine *machine;           // for this block alone
    int64_t turn, block;        // in the order of dealing, and its linear index in the grid
    int running;                // warps
    int8_t *awaited;            // by each warp
    uint32_t *cluster_arrivals; // of each warp
    bool stalled;               // no warp could run in its last round
    bool *stored;               // whether each warp has come to a global store
    struct {
        int arrived, expected; // warps; all that are running if none are expected
    } barriers[MAX_BARRIERS];

    DirectSpace *own_shared; // which the other blocks of its cluster reach too
    uint8_t *shared, *stacks;
    uint64_t lowest_local; // that any thread has stored to
    Shadow *shadows;
    uint32_t stretch;
} Resident;

typedef struct Printed {
    int64_t turn; // of its block
    size_t order;
    Text text;
} Printed;

// One thread of the host.
struct Worker {
    Plan *plan;
    LIST(Resident) residents; // those past `resident_count` are kept for the next blocks
    size_t resident_count;
    int64_t next_block, end_block; // the turns that it has claimed

    // What is running.
    Resident *resident;
    WarpValues *warp;
    DirectSpace global, local;
    uint32_t *last_buffers; // of each instruction
    Blame stored_blame;     // of a value that was not computed

    int64_t instructions, blocks_done, changes;
    bool polled, stirred, finished; // stirred: a warp ran on without going to sleep
    int time_limits;                // that suspended warps have met since the last change
    int64_t sleepy_rounds;          // in a row, in which warps only slept between their polls
    uint32_t late_access;           // an instruction that reached a block that had ended, plus 1
    int64_t polling_rounds, silent_rounds;
    uint64_t kept_state; // of an earlier silent round

    AllocationUse *uses; // for each buffer
    LIST(Printed) printed;
    size_t printed_bytes;
    bool allocated;
    Race race;

    Ending ending;
    int64_t failed_block;
    Text diagnostics;
    Error error;
    char apart[HOST_LINE_BYTES];
};

static inline uint64_t stack_bytes_of_warp(const Program *program) {
    return (uint64_t)program->workload.local_bytes * WARP_SIZE;
}

static inline uint8_t *stacks_of(const Worker *worker) {
    return worker->resident->stacks +
           (uint64_t)worker->warp->number * stack_bytes_of_warp(worker->plan->program);
}

static inline void use_widen(AllocationUse *use, uint64_t first, uint64_t end) {
    if (!use->end || first < use->first) use->first = first;
    if (end > use->end) use->end = end;
}

// plan.c
void plan_steps(Plan *plan, const Workload *timed);

// steps.c: runs the worker's warp until it ends, reaches a barrier or has had its turn.
typedef enum Pause {
    PAUSE_TURN,
    PAUSE_ARRIVED,
    PAUSE_BARRIER,
    PAUSE_SLEPT,
    PAUSE_ENDED,
    PAUSE_FAILED
} Pause;
Pause steps_run(Worker *worker, Effect *effect);

// blocks.c: goes on for some milliseconds, or until the worker has finished.
void blocks_run(Worker *worker);
void blocks_release(Worker *worker);

// waits.c: mbarriers, warpgroups and clusters.
Peer waits_find_peer(void *host, int slot, int rank);
// After such an instruction. Sets the warp's `awaited` if it must wait.
bool waits_follow(Worker *worker, uint32_t pc, const Effect *effect);
bool waits_are_over(Worker *worker, Resident *resident, int warp);
bool waits_cluster_runs(const Worker *worker, const Resident *resident);
bool waits_break_standstill(Worker *worker); // fails with a deadlock if no time limit can

// direct.c
void direct_connect(Worker *worker, Resident *resident);
uint8_t *direct_bytes(const Worker *worker, int lane, uint64_t generic, size_t bytes); // or NULL

// races.c
void races_choose_watched(Plan *plan);
void races_note_load(Worker *worker, uint32_t pc, uint32_t address, size_t bytes);
void races_note_loads(Worker *worker, uint32_t pc, const uint32_t *addresses, uint32_t mask,
                      size_t bytes);
void races_note_store(Worker *worker, uint32_t pc, uint32_t address, const void *value,
                      size_t bytes);
void races_describe(const Program *program, const Race *race, Text *warnings);

// driver.c
enum { MOST_PRINTED_BYTES = 64 << 20 };
Provider driver_provide;

// print.c: formats one thread's printf, and returns how many arguments it took; or -1 if memory
// that it names is not there.
int print_format(const Worker *worker, int lane, uint64_t format, uint64_t arguments, Text *out);
bool print_string(const Worker *worker, int lane, uint64_t address, Text *out);
