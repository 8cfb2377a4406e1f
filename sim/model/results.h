// The results of a run. One flat set of names serves JSON, CSV, SQLite and --expect.
#pragma once
#include "model/occupancy.h"
#include "model/stall.h"

// X(type, name, meaning). Stalls follow as stall_NAME, in warp-cycles per issued instruction.
#define RESULT_FIELDS(X)                                                                           \
    X(COUNT, cycles, "The GPU cycles that the launch took, its fixed cost included.")              \
    X(COUNT, active_cycles, "The cycles in which the busiest SM held at least one warp.")          \
    X(REAL, time_ns, "The time that `cycles` takes at the configured clock.")                      \
    X(COUNT, warp_instructions, "The warp instructions that the whole GPU issued.")                \
    X(COUNT, simulated_instructions, "The warp instructions that the simulated SMs issued.")       \
    X(REAL, waves, "The blocks in the grid, divided by the blocks that the GPU holds at once.")    \
    X(COUNT, blocks_per_sm, "The blocks that fit on an SM at once.")                               \
    X(COUNT, warps_per_sm, "The warps that fit on an SM at once.")                                 \
    X(REAL, theoretical_pct,                                                                       \
      "Theoretical occupancy: `warps_per_sm` as a share of the SM's warp slots.")                  \
    X(REAL, achieved_pct,                                                                          \
      "Achieved occupancy: the share of warp slots in use, averaged over the SMs and their "       \
      "active cycles.")                                                                            \
    X(LIMITERS, limiters, "The resources that keep one more block from fitting on an SM.")         \
    X(COUNT, regs, "The registers that each thread has.")                                          \
    X(COUNT, spilled_regs,                                                                         \
      "The values that each thread keeps in local memory, for want of registers.")                 \
    X(COUNT, spill_loads, "The warp instructions that reload spilled values, on the whole GPU.")   \
    X(COUNT, spill_stores, "The warp instructions that store spilled values, on the whole GPU.")   \
    X(REAL, active_per_scheduler,                                                                  \
      "The resident warps that a scheduler has in an average active cycle.")                       \
    X(REAL, eligible_per_scheduler,                                                                \
      "The warps that a scheduler could issue from in an average active cycle.")                   \
    X(REAL, issued_per_scheduler,                                                                  \
      "The instructions that a scheduler issues in an average active cycle.")                      \
    X(REAL, issue_active_pct,                                                                      \
      "The share of active cycles in which a scheduler issued an instruction.")                    \
    X(REAL, threads_per_instruction,                                                               \
      "The active threads in an average warp instruction; 32 without divergence.")                 \
    X(REAL, sm_pct,                                                                                \
      "How busy the SM's busiest part was (issue, a pipe, or a shared unit's input), averaged "    \
      "over all SMs and `cycles`.")                                                                \
    X(REAL, memory_pct, "How busy the busiest part of the memory system was.")                     \
    X(REAL, l1_pct, "How busy the data path of L1 and shared memory was.")                         \
    X(REAL, l2_pct, "How busy L2 was, or the SMs' ports to it if they were busier.")               \
    X(REAL, dram_pct, "`dram_gbs` as a share of the datasheet's peak.")                            \
    X(REAL, dram_gbs, "The rate of DRAM reads and writes, in 1e9 bytes a second.")                 \
    X(REAL, gflops, "Floating-point operations, in 1e9 a second. A multiply-add counts as two.")   \
    X(COUNT, flops, "The floating-point operations of the whole GPU.")                             \
    X(COUNT, global_bytes, "The bytes that threads load from and store to global memory.")         \
    X(COUNT, dram_read_bytes, "The bytes that the whole GPU read from DRAM.")                      \
    X(COUNT, dram_write_bytes,                                                                     \
      "The bytes that the whole GPU wrote to DRAM, without those that L2 still holds at the end.") \
    X(COUNT, global_load_requests, "The warp instructions that load from global memory.")          \
    X(COUNT, global_load_sectors, "The 32-byte sectors that those loads touch.")                   \
    X(COUNT, global_store_requests, "The warp instructions that store to global memory.")          \
    X(COUNT, global_store_sectors, "The 32-byte sectors that those stores touch.")                 \
    X(COUNT, shared_wavefronts, "The passes through the banks of shared memory.")                  \
    X(COUNT, bank_conflicts, "The passes that bank conflicts added.")                              \
    X(REAL, l1_hit_pct, "The share of loaded sectors that L1 held. Stores do not count.")          \
    X(REAL, l2_hit_pct, "The share of the sectors read from L2 that needed no access to DRAM.")    \
    X(REAL, bytes_in_flight,                                                                       \
      "The bytes that a working SM has on their way to or from DRAM, on average.")                 \
    X(REAL, bytes_in_flight_needed,                                                                \
      "The bytes in flight that would fill DRAM, by Little's law: the SM's share of the peak "     \
      "times the idle latency.")                                                                   \
    X(WORD, bound,                                                                                 \
      "What kind of limit set the time: `latency`, `compute`, `bandwidth` or `launch`.")           \
    X(WORD, bottleneck, "The unit or the stall behind `bound`.")                                   \
    X(COUNT, simulated_sms, "How many SMs were simulated: all, or one that stands for them.")      \
    X(REAL, sm_balance_pct, "The average SM's active cycles, as a share of the busiest one's.")    \
    X(WORD, imbalance, "Why SMs stood idle: `none`, `few_blocks`, `tail` or `uneven_blocks`.")     \
    X(COUNT, estimated_blocks, "The blocks that `--estimate` left out and scaled up for, or 0.")

// How the warnings begin that the report repeats.
#define ESTIMATE_LABEL "these results are an estimate"
#define SHARED_RACE "a race in shared memory"
#define ONE_SM_DOUBT "one SM stood for the GPU, which may be far off here"

typedef int64_t ResultCOUNT;
typedef double ResultREAL;
typedef unsigned ResultLIMITERS; // as Occupancy.limiters
typedef const char *ResultWORD;  // a string literal

// `bottleneck` by `bound`:
//   compute    "issue", "register_ports", "barrier_unit", or a pipe: "fp32", "imad", "alu", "fp16",
//              "fp64", "sfu", "tensor", "uniform"
//   bandwidth  "dram", "l2", "sm_port", "l1" or "shared_memory"
//   latency    a stall's name
//   launch     "launch_latency" (the kernel is too short) or "block_dispatch"
typedef struct Results {
#define X(type, name, meaning) Result##type name;
    RESULT_FIELDS(X)
#undef X
    double stall[STALL_COUNT];
    Cycle launch_cycles; // of `cycles`, those before and after the SMs' work
    const char *detail;  // NULL, or a closer cause, such as "l2_atomics" or "empty_schedulers"
    // That stall's share of the warp-cycles, or the share of `cycles` in which that unit was busy:
    // on the busiest SM if `imbalance_bounds`, and else on average.
    double bottleneck_pct;
    bool imbalance_bounds; // the idle SMs could have made the run shorter
    int64_t longest_block; // of those simulated
    Cycle longest_block_cycles;
    double mean_block_cycles;
} Results;

typedef enum ResultType { RESULT_COUNT, RESULT_REAL, RESULT_LIMITERS, RESULT_WORD } ResultType;

typedef struct ResultField {
    const char *name;
    ResultType type;
    size_t offset; // in Results
    const char *meaning;
} ResultField;

extern const ResultField result_fields[];
extern const size_t result_field_count;

static inline const void *result_member(const Results *results, const ResultField *field) {
    return (const char *)results + field->offset;
}

double result_number(const Results *results, const ResultField *field); // of a count or a real

// Whether it follows from the instructions that were issued, whatever their timing.
bool result_is_counted(const ResultField *field);

// The result of that name in any letter case; or NULL, and an error with the nearest name.
const ResultField *result_find(const char *name, size_t length, Error *error);

// The producer behind most of one stall of an instruction, by a running vote in cycles.
typedef struct Awaited {
    uint32_t number; // of that instruction, from 1; 0 if there is none
    int64_t lead;    // over the other producers
} Awaited;

// A producer behind more than half of the cycles always wins this vote.
static inline void awaited_vote(Awaited *awaited, uint32_t number, int64_t cycles) {
    awaited->lead += number == awaited->number ? cycles : -cycles;
    if (awaited->lead < 0) *awaited = (Awaited){number, -awaited->lead};
}

// The stalls that another instruction is behind.
typedef enum AwaitedKind {
    AWAITED_FIXED,
    AWAITED_SHORT,
    AWAITED_LONG,
    AWAITED_BARRIER,
    AWAITED_KINDS
} AwaitedKind;

// AWAITED_KINDS for any other stall.
static inline AwaitedKind awaited_kind(Stall stall) {
    switch (stall) {
    case STALL_WAIT: return AWAITED_FIXED;
    case STALL_SHORT_SCOREBOARD: return AWAITED_SHORT;
    case STALL_LONG_SCOREBOARD: return AWAITED_LONG;
    case STALL_BARRIER: return AWAITED_BARRIER;
    default: return AWAITED_KINDS;
    }
}

// One instruction's part in a run, on the simulated SMs.
typedef struct InstructionProfile {
    int64_t stall_cycles[STALL_COUNT]; // of warps about to issue it; STALL_SELECTED counts issues
    Awaited awaited[AWAITED_KINDS];
    int64_t sectors, wavefronts, bank_conflicts;
    int64_t adu_turns;
} InstructionProfile;

// As Awaited.number.
static inline uint32_t profile_awaited(const InstructionProfile *profile, Stall stall) {
    AwaitedKind kind = awaited_kind(stall);
    return kind == AWAITED_KINDS ? 0 : profile->awaited[kind].number;
}
