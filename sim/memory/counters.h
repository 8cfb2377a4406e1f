// What the memory system has done so far.
#pragma once
#include "model/hardware.h"

typedef struct MemoryCounters {
    // On the whole GPU.
    int64_t dram_read_bytes, dram_write_bytes;
    double dram_byte_cycles; // bytes times their cycles in flight, counted when they are requested
} MemoryCounters;
