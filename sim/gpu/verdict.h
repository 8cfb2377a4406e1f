// What bounds a run: a unit that is nearly always busy, the launch, or else latency; and whether
// some SMs stood idle. All of it is decided here, and the views only put it in words.
#pragma once
#include "model/results.h"

// Nsight Compute's threshold for high throughput.
#define SATURATED 0.8

// The math pipes, and then these. Each SM has its own up to the port.
enum {
    BUSY_ISSUE = MATH_PIPE_COUNT,
    BUSY_REGISTER_PORTS,
    BUSY_ADU,
    BUSY_SHARED_MEMORY,
    BUSY_L1,
    BUSY_SM_PORT,
    BUSY_L2,
    BUSY_DRAM,
    BUSY_DISPATCH,
    BUSY_COUNT
};

typedef struct BusyCycles {
    double of[BUSY_COUNT];
    bool l2_by_atomics;
} BusyCycles;

// What the verdict needs beyond the results.
typedef struct Evidence {
    BusyCycles busiest, mean; // for an SM's units: of the busiest SM, and averaged over all
    Cycle launch_latency;
    int64_t blocks, sms;
    double largest_block;              // its instructions, over those of the average one
    int64_t sectors, wasted_sectors;   // touched, and of those what coalescing would save
    int64_t shuffles, shared_accesses; // passes through the data path of shared memory
    bool has_l2;
    int64_t product_accesses;               // of shared_accesses, those of wgmma
    bool awaits_mbarriers, awaits_products; // in most of long scoreboard, and of barrier
} Evidence;

enum { IMBALANCE_NONE, IMBALANCE_FEW_BLOCKS, IMBALANCE_TAIL, IMBALANCE_UNEVEN, IMBALANCE_COUNT };
extern const char *const imbalance_names[IMBALANCE_COUNT];

// Sets `bound`, `bottleneck`, `imbalance` and their details from the other results.
void verdict_decide(const Evidence *evidence, Results *results);
