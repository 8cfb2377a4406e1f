// DRAM as one queue with a service rate. Commands, banks and refresh are left out: they show as an
// efficiency, and as a wait behind the other SMs that grows with the load.
#pragma once
#include "memory/counters.h"
#include "memory/queue.h"

typedef struct Dram {
    const Hardware *hardware;
    MemoryCounters *counters;
    Server server;
    Pace peak, read_pace, write_pace, scattered_pace;
    uint64_t last_page;

    Load reads, writes;
    Ticks epoch_end, mean_wait;
    Ticks bare_latency; // of a read that meets no refresh
    Fraction refresh_chance;
    Fraction burst_chance; // that a read finds its channel draining writes
} Dram;

void dram_init(Dram *dram, const Hardware *hardware, MemoryCounters *counters);

// Reads `line_bytes` of a line, which stand for `bytes` on the whole GPU. Returns when the data
// reaches the warp.
Ticks dram_read(Dram *dram, Ticks arrival, uint64_t line, int64_t line_bytes, int64_t bytes);

// Returns when the write is accepted.
Ticks dram_write(Dram *dram, Ticks arrival, int64_t bytes);
