// The results of a run. One flat set of names serves JSON, CSV, SQLite and --expect.
#pragma once
#include "model/occupancy.h"
#include "model/stall.h"

// X(type, name, meaning). Stalls follow as stall_NAME, in warp-cycles per issued instruction.
#define RESULT_FIELDS(X)                                                                           \
    X(COUNT, cycles, "elapsed GPU cycles, launch included")                                        \
    X(COUNT, active_cycles, "cycles in which the busiest SM held a warp")                          \
    X(REAL, time_ns, "`cycles` at the configured clock")                                           \
    X(COUNT, warp_instructions, "issued on the whole GPU")                                         \
    X(COUNT, simulated_instructions, "issued on the simulated SMs")                                \
    X(REAL, waves, "the grid, over the blocks that the GPU holds at once")                         \
    X(COUNT, blocks_per_sm, "blocks that fit on an SM")                                            \
    X(COUNT, warps_per_sm, "warps that fit on an SM")                                              \
    X(REAL, theoretical_pct, "`warps_per_sm` as a share of the warp slots")                        \
    X(REAL, achieved_pct, "warp slots in use, averaged over SMs and their active cycles")          \
    X(LIMITERS, limiters, "the resources that allow no more blocks")                               \
    X(COUNT, regs, "registers per thread")                                                         \
    X(COUNT, spilled_regs, "values per thread kept in local memory for want of registers")         \
    X(COUNT, spill_loads, "warp instructions that reload them, on the whole GPU")                  \
    X(COUNT, spill_stores, "warp instructions that store them, on the whole GPU")                  \
    X(REAL, active_per_scheduler, "resident warps per scheduler and active cycle")                 \
    X(REAL, eligible_per_scheduler, "warps able to issue, per scheduler and active cycle")         \
    X(REAL, issued_per_scheduler, "instructions per scheduler and active cycle")                   \
    X(REAL, issue_active_pct, "active cycles in which a scheduler issued")                         \
    X(REAL, threads_per_instruction, "active threads per warp instruction")                        \
    X(REAL, sm_pct,                                                                                \
      "use of the SM's busiest part (issue, a pipe, or a shared unit's input), over all SMs and "  \
      "`cycles`")                                                                                  \
    X(REAL, memory_pct, "use of the busiest part of the memory system")                            \
    X(REAL, l1_pct, "use of the data path of L1 and shared memory")                                \
    X(REAL, l2_pct, "use of L2's bandwidth, or of the SMs' ports to it")                           \
    X(REAL, dram_pct, "`dram_gbs` as a share of the datasheet's peak")                             \
    X(REAL, dram_gbs, "DRAM reads and writes, in 1e9 B/s")                                         \
    X(REAL, gflops, "floating-point operations, in 1e9 a second; a multiply-add is two")           \
    X(COUNT, flops, "floating-point operations on the whole GPU")                                  \
    X(COUNT, global_bytes, "bytes that threads load from and store to global memory")              \
    X(COUNT, dram_read_bytes, "on the whole GPU")                                                  \
    X(COUNT, dram_write_bytes, "on the whole GPU, less what L2 still holds at the end")            \
    X(COUNT, global_load_requests, "warp instructions that load global memory")                    \
    X(COUNT, global_load_sectors, "32-byte sectors that they touch")                               \
    X(COUNT, global_store_requests, "warp instructions that store to global memory")               \
    X(COUNT, global_store_sectors, "32-byte sectors that they touch")                              \
    X(COUNT, shared_wavefronts, "passes through the shared-memory banks")                          \
    X(COUNT, bank_conflicts, "the passes that conflicts added")                                    \
    X(REAL, l1_hit_pct, "of loads only: the sectors that L1 held")                                 \
    X(REAL, l2_hit_pct, "of loads only: the sectors read from L2 that needed no DRAM access")      \
    X(REAL, bytes_in_flight, "on their way to or from DRAM per working SM, on average")            \
    X(REAL, bytes_in_flight_needed,                                                                \
      "Little's law: that SM's share of the peak times the idle latency")                          \
    X(WORD, bound, "`latency`, `compute`, `bandwidth` or `launch`")                                \
    X(WORD, bottleneck, "the unit or stall behind `bound`")                                        \
    X(COUNT, simulated_sms, "SMs that were simulated: all, or one that stands for them")           \
    X(REAL, sm_balance_pct, "the average SM's active cycles, as a share of the busiest one's")     \
    X(WORD, imbalance, "why SMs stood idle: `none`, `few_blocks`, `tail` or `uneven_blocks`")      \
    X(COUNT, estimated_blocks, "blocks that `--estimate` left out and scaled up for; else 0")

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
