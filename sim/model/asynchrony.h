// What warps, and the units that work beside them, tell each other through mbarriers.
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { MAX_CLUSTER_BLOCKS = 16, MAX_MBARRIER_COUNT = (1 << 20) - 1, WARPGROUP_WARPS = 4 };

// A phase ends when all its arrivals have come, and all the bytes that it was told to expect.
typedef struct Mbarrier {
    int32_t expected, pending; // arrivals: of each phase, and still to come in this one
    int32_t bytes;             // still to come; below 0 if they came before they were expected
    bool phase;
} Mbarrier;

// A change to one mbarrier.
typedef struct Signal {
    uint32_t mbarrier; // its address in shared memory, or its number in a trace
    int32_t arrivals;
    int32_t bytes; // to expect, or below 0 those that have come
    uint8_t rank;  // of its block in the cluster
    bool drops;    // later phases expect so many arrivals fewer
} Signal;

// Fails, and changes nothing, if more arrive than the phase has left.
static inline bool mbarrier_apply(Mbarrier *mbarrier, Signal signal) {
    if (signal.arrivals > mbarrier->pending) return false;
    mbarrier->pending -= signal.arrivals;
    mbarrier->bytes = (int32_t)((uint32_t)mbarrier->bytes + (uint32_t)signal.bytes);
    if (signal.drops) mbarrier->expected -= signal.arrivals;
    if (mbarrier->pending || mbarrier->bytes) return true;
    mbarrier->pending = mbarrier->expected;
    mbarrier->phase = !mbarrier->phase;
    return true;
}

typedef enum BulkKind { BULK_LOAD, BULK_PREFETCH, BULK_STORE, BULK_REDUCE, BULK_SHARED } BulkKind;

static inline bool bulk_writes_global(BulkKind kind) {
    return kind == BULK_STORE || kind == BULK_REDUCE;
}

// Consecutive bytes of global memory.
typedef struct BulkRow {
    uint64_t address;
    uint32_t bytes;
} BulkRow;

// One copy by the tensor memory accelerator (TMA).
typedef struct BulkCopy {
    const BulkRow *rows;
    uint32_t row_count;
    uint32_t bytes; // in shared memory, with those that lie outside the tensor
} BulkCopy;
