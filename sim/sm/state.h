// The state of the SM, shared by the files of sm/ and by nothing else.
//
// Each SMSP has two clocks. Besides the SM's, it counts the cycles in which its pipeline moved:
// when busy register ports hold an eligible warp back, fixed latencies stand still too.
#pragma once
#include "base/hints.h"
#include "sm/gpc_cache.h"
#include "sm/kernel.h"
#include "sm/lsu.h"
#include "sm/scheduler.h"
#include "sm/sm.h"
#include "sm/wakeups.h"

// One scoreboard slot of a warp.
typedef struct Slot {
    Stamp fixed;             // on the SMSP's clock
    Cycle ready;             // any other use is over, on the SM's clock
    const Decoded *producer; // of that use
    int unanswered;          // uses whose end is not known yet
} Slot;

enum { TALLY_DEPTH = 64, NO_BARRIER = -1 };

typedef struct Tally {
    int64_t count;
    Cycle done[TALLY_DEPTH]; // of the latest entries, in a ring
    const Decoded *producer;
} Tally;

// How many of its entries must be over before an instruction that waits for it can issue.
static inline int64_t tally_needed(const Tally *tally, const Instruction *waiting) {
    return tally->count - min64(waiting->wait_pending, TALLY_DEPTH - 1);
}

typedef enum WarpState {
    WARP_ABSENT,
    WARP_STARTING, // dealt to an SMSP, but not yet resident
    WARP_COUNTING, // down a short fixed latency, on the SMSP's clock
    WARP_WAITING,  // until a known time
    WARP_BLOCKED,  // until a time that the memory system has yet to tell
    WARP_PARKED,   // at a barrier
    WARP_READY,    // for its unit and the scheduler
    WARP_DRAINING,
} WarpState;

typedef struct Block Block;
typedef struct Smsp Smsp;
typedef struct Gate Gate;
typedef struct Pending Pending;
typedef struct Asynchrony Asynchrony;

typedef struct Warp {
    // Every window looks at these three of every warp, so they stand together.
    WarpState state;
    Cycle other_until;               // see below
    Pending *pending, *last_pending; // oldest first

    int number, bit; // in the runner and in the SMSP
    uint64_t mask;   // that bit alone
    Smsp *smsp;
    Block *block;
    Slot *slots;
    const Decoded *next, *last;  // to issue, and issued
    Gate *gate;                  // of the next
    InstructionProfile *profile; // of the next

    // The wait since its last issue: a branch until `resolved`, a fixed latency until `counted`,
    // `cause` until `other_until`, a barrier until it is ready, and then its unit and the
    // scheduler.
    Cycle since, resolved, counted, ready_at;
    Stamp fixed; // the end of the fixed wait; with a unit of STAMP_UNIT, only a stall count
    const Decoded *awaited;
    Stall cause;
    int64_t throttled_before, held_before; // its gate's totals when it became ready

    int barrier; // that it has arrived at, or NO_BARRIER once that has a time of release
    const Decoded *last_barrier;
    Cycle released;
    Cycle busy_until; // all but its fixed-latency work is over
    Cycle copies_done, stores_visible, sleeps_until;
    Cycle fetched, constant_arrives; // its next instruction, and the operand of its last
    Cycle held_until;                // by `holder`, for the reason `held_for`
    const Decoded *holder;
    Stall held_for;
    Tally *tallies;
    Cycle streak; // for which it has held slow pipes since it last yielded
    int64_t instructions, flops;
} Warp;

// The way into one unit from one SMSP.
struct Gate {
    uint64_t ready;     // warps whose next instruction goes here
    Ticks busy;         // until
    Cycle opens, shuts; // it is shut in the cycles [shuts, opens)
    int64_t throttled;  // cycles for which it has been shut, up to `opens`
    int64_t frozen;     // those of them in which the pipeline stood still
    unsigned unit_mask; // its bit in Smsp.shut_units
    Stall throttle;     // what a shut gate is charged as
    Entries queue;      // of a unit that the SMSPs share
    bool undecided;     // the queue is full until a time that is not known yet
};

struct Smsp {
    Cycle next;          // nothing happens here before this cycle
    Cycle frozen, froze; // cycles in which the pipeline stood still, and the last of them
    uint64_t ready;      // warps
    unsigned shut_units; // gates that may be shut in a later cycle than that of their last use

    // In issue slots, of which a cycle has scheduler.issue_width.
    int64_t ports_free, bank_free[MAX_REGISTER_BANKS];
    const Warp *last_warp;

    uint64_t taken; // bit positions in use
    int warp_count;
    Gate gates[UNIT_COUNT];
    Heap heap;
    Wheel wheel;
    Warp *warps[MAX_WARPS_PER_SMSP];
    Scheduler scheduler;
};

typedef struct Barrier {
    int arrived, expected; // warps; 0 expects all that have not ended
    Cycle last_arrival, reset_at;
} Barrier;

struct Block {
    bool resident;
    BlockReport report;
    Warp *warps;
    int running, unretired; // warps
    Barrier barriers[MAX_BARRIERS];
    ClusterSeats seats;
    Cycle free_at; // the slot can take another block
};

typedef struct Offer {
    int64_t block;
    Cycle time;
    ClusterSeats seats;
} Offer;

// Blocks and warps on their way in and out.
typedef struct Admission {
    Cycle next;
    Offer *offers; // a ring with room for every slot
    int first_offer, offer_count, resident_blocks;
    Heap arrivals_and_exits; // of warps
    Ticks next_warp;
    int next_smsp;
} Admission;

// The use of the register ports by an instruction that does not follow the one above it.
typedef struct Reuse {
    const Decoded *decoded, *previous;
    PortUse use;
} Reuse;

enum { REUSE_ENTRIES = 32 };

typedef struct Constants {
    LineCache operands, loads;
    bool overflowed;               // an operand has been evicted, so none is sure to stay
    Entries misses;                // of loads
    uint32_t addresses[WARP_SIZE]; // the different ones of the load that is issuing
    int count;
} Constants;

struct Sm {
    Hardware hardware;
    const DecodedKernel *kernel;
    const Decoded *program;
    bool ideal_banks;
    SmLinks links;

    Cycle now, counted_to; // counted_to: residency is in the counters up to here
    Cycle horizon;         // no answer that is still to come lies before this cycle
    int resident_warps, warp_count;
    Smsp *smsps, *smsps_end;
    Block *blocks;
    Warp *warps;
    Slot *slots;
    Tally *tallies;
    Pending *spare_pending;
    int pending_count;
    Admission admission;
    Asynchrony *asynchrony; // NULL for a kernel without such instructions
    Cycle next_notice;      // of that
    Server adu;
    Cycle fences_done;
    Lsu lsu;
    bool *at_hand; // for each instruction: a warp that comes to it need not ask fetch.c
    LineCache icache;
    Constants constants;
    GpcCache gpc_cache;

    SmCounters counters;
    int64_t work_left;
    Effect effect;
    Reuse reuse[REUSE_ENTRIES];
};

static inline InstructionProfile *profile_of(const Sm *sm, const Decoded *decoded) {
    return &sm->links.profile[stamp_index(decoded->result)];
}

static inline Cycle smsp_clock(const Smsp *smsp, Cycle now) {
    return now - smsp->frozen;
}

// The instruction behind a fixed wait, or NULL.
static inline const Decoded *stamp_producer(const Sm *sm, Stamp stamp) {
    return stamp_has_producer(stamp) ? &sm->program[stamp_index(stamp)] : NULL;
}

// smsp.c: one cycle of one SMSP.
void smsp_init(Smsp *smsp, const Hardware *hardware);
void smsp_release(Smsp *smsp);
bool smsp_step(Sm *sm, Smsp *smsp, Cycle now, Error *error);
void smsp_sleep_until(Warp *warp, Cycle time);

// issue.c: what an instruction does to the units, the scoreboard and the warp.
bool issue_instruction(Sm *sm, Smsp *smsp, Warp *warp, Cycle now, Error *error);

void issue_reconsider_gates(Sm *sm); // those that were undecided

// Gives the issuing warp so many turns at the unit for barriers. Returns when the first begins.
Cycle issue_take_turns(Sm *sm, Warp *warp, const Decoded *decoded, int64_t turns);

// scoreboard.c: when a warp's instructions of variable latency are over, which may be told later.
typedef struct Completion {
    Cycle done, read; // it is over, and has read its sources
} Completion;

void scoreboard_enter(Warp *warp, const Decoded *decoded, Completion completion);
Flight *scoreboard_spare_flight(Sm *sm);
void scoreboard_enter_access(Sm *sm, Warp *warp, const Decoded *decoded); // in the spare flight
void scoreboard_enter_commit(Sm *sm, Warp *warp, const Decoded *decoded, Completion completion);
// For an instruction whose end another part of the SM will tell. With a `hold`, the warp waits for
// that before it goes on, and is charged with this reason.
#define NO_HOLD STALL_SELECTED
Pending *scoreboard_defer(Sm *sm, Warp *warp, const Decoded *decoded, Stall hold);
Pending *scoreboard_hold(Sm *sm, Warp *warp, const Decoded *decoded, Stall hold); // uses no slot
void scoreboard_resolve(Sm *sm, Warp *warp, Pending *pending, Cycle done); // after this cycle
void scoreboard_take_answers(Sm *sm, Warp *warp);
void scoreboard_prefetch(const Warp *warp); // of one with pending instructions
void scoreboard_forget(Sm *sm, Warp *warp);
void scoreboard_release(Sm *sm);

// The instruction without an answer that the warp's next one, or its retirement, waits for.
const Decoded *scoreboard_unanswered(const Warp *warp);

// hazards.c: when a warp can issue again, and what its wait is charged to.
void hazards_start_warp(Sm *sm, Warp *warp);
void hazards_plan_wait(Sm *sm, Smsp *smsp, Warp *warp, Pc pc, Cycle now, Cycle branch_cycles);
void hazards_unpark(Sm *sm, Warp *warp);
void hazards_reconsider(Sm *sm, Warp *warp); // after answers have come

// prefetch.c: tells the host what a window will need.
void prefetch_for_answers(const Sm *sm);
void prefetch_for_window(const Sm *sm); // once the answers are in

// fetch.c: the instruction cache.
void fetch_init(Sm *sm);
void fetch_release(Sm *sm);
Cycle fetch_start(const Sm *sm);     // no instruction comes before this
void fetch_next(Sm *sm, Warp *warp); // sets its `fetched` and `constant_arrives`

// constants.c: the constant caches. The times are those at which the data are in the cache.
void constants_init(Sm *sm);
void constants_release(Sm *sm);
Cycle constants_read_operand(Sm *sm, const Instruction *instruction);      // as it issues
bool constants_keep_operand(const Sm *sm, const Instruction *instruction); // it will always hit
int64_t constants_begin_load(Sm *sm, const Instruction *instruction);      // returns its turns
Cycle constants_finish_load(Sm *sm, Cycle first_turn);

// barrier.c
void barrier_arrive(Sm *sm, Warp *warp, const Decoded *decoded, Cycle arrival);
void barrier_warp_ended(Sm *sm, Block *block);
void barrier_describe(const Sm *sm, const Block *block, Error *error); // those that hold warps

// asynchrony.c: mbarriers, the TMA, wgmma and clusters.
void asynchrony_create(Sm *sm);
void asynchrony_destroy(Sm *sm);
void asynchrony_issue(Sm *sm, Warp *warp, const Decoded *decoded);
bool asynchrony_step(Sm *sm, Error *error); // once `next_notice` has come
void asynchrony_take_answers(Sm *sm);
void asynchrony_start_block(Sm *sm, const Block *block);
void asynchrony_warp_ended(Sm *sm, const Warp *warp);
void asynchrony_rest(Sm *sm); // the last block has ended, so its notices are void
bool asynchrony_awaits_answers(const Sm *sm);
bool asynchrony_holds(const Sm *sm, const Warp *warp);
// Delivers them to the blocks of this one's cluster, from that time on.
void asynchrony_send(Sm *sm, const Block *from, const Decoded *decoded, const Signal *signals,
                     uint32_t count, Cycle time);

// blocks.c: starting blocks, dealing their warps to SMSPs, and retiring them.
void blocks_init(Sm *sm);
bool blocks_step(Sm *sm, Error *error);
void blocks_schedule(Sm *sm, const Warp *warp, Cycle time); // its start or its retirement
void blocks_count_residency(Sm *sm, Cycle until);
