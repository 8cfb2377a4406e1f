// What the memory system has done so far.
#pragma once
#include "model/hardware.h"

// All count the whole GPU: this SM's work times the SMs that do the like.
typedef struct MemoryCounters {
    int64_t global_bytes;
    int64_t load_requests, load_sectors, store_requests, store_sectors;
    int64_t shared_wavefronts, bank_conflicts;
    int64_t l1_sectors, l1_hit_sectors, l2_sectors, l2_hit_sectors; // of loads
    int64_t dram_read_bytes, dram_write_bytes;
    double dram_byte_cycles; // bytes times their cycles in flight, counted when they are requested
} MemoryCounters;
