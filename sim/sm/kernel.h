// A launch as every SM sees it. It is read-only, so that they can share it.
#pragma once
#include "model/occupancy.h"
#include "sm/decode.h"

typedef struct DecodedKernel {
    const Hardware *hardware;
    const Workload *workload;
    Decoded *program;
    int block_slots, warps_per_block;
    int64_t carveout;
    bool has_tallies, has_fences, has_asynchrony, copies_past_l1;

    int64_t work_budget;   // of each SM: warp instructions, and warps started
    bool step_every_cycle; // visits idle cycles too; the counters are the same
    unsigned units;        // that any instruction issues to, a bit each
} DecodedKernel;

// The hardware and the workload must outlive it.
DecodedKernel kernel_create(const Hardware *hardware, const Workload *workload,
                            const Occupancy *occupancy, int block_slots);
void kernel_release(DecodedKernel *kernel);
