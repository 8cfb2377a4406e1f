// What mend.c builds, and mended_runner.c runs.
#pragma once
#include "advice/mend.h"

// Where a loop's trips overlap, each instruction has a twin that waits for no load. The twins
// follow the real instructions, in the same order.
typedef struct Mended {
    Workload workload;
    Workload *real;
    const Habit *habits;
    Instruction *instructions;
    uint16_t *kinds; // for each real instruction, a bit for each FixKind
    uint16_t *slots; // the new lists of waits
} Mended;

static inline bool mends(const Mended *mended, Pc at, FixKind kind) {
    return mended->kinds[at] >> kind & 1;
}

Runner *mended_open(const Workload *workload, int block_slots, int64_t step_budget);
DeviceMemory *mended_open_memory(const Workload *workload);
