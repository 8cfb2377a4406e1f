// All that lies beyond the crossbar: the slices of L2 and the channels of DRAM.
//
// A request goes to the slice in its SM's own partition, which keeps copies of the lines whose home
// is another. Writes and atomics go on to the home, which writes back.
#pragma once
#include "memory/channel.h"
#include "memory/counters.h"
#include "memory/port.h"
#include "memory/slice.h"

// A request on its way through the crossbar.
typedef struct Packet {
    LineRequest request;
    Home home;
    Seat from;
} Packet;

// A read that later ones of the same GPC can join, while its answer is on the way.
typedef struct OpenRead {
    uint64_t line;
    Ticks done;
    uint16_t gpc;
    uint8_t sectors, readers;
} OpenRead;

enum { OPEN_READS_PER_SLICE = 256 };

typedef struct Backend {
    const Hardware *hardware;
    Geometry geometry;
    DramTiming timing;
    Arena arena;
    Slice *slices; // by partition, and then by number
    Channel *channels;
    OpenRead *open_reads;
    Pace read_pace, write_pace, link_pace; // of one slice
    Ticks hit_latency, far_latency, dram_latency;
    int dirty_ways;
} Backend;

// It must not be moved.
void backend_init(Backend *backend, const Hardware *hardware);
void backend_release(Backend *backend);

// Gives a new backend the lines that another, of the same hardware, holds.
void backend_inherit(Backend *backend, const Backend *earlier);

// Passes a whole line through L2 as a copy would, or a launch that was not simulated. It leaves the
// times meaningless, so only backend_inherit may follow.
void backend_pass_line(const Backend *backend, uint64_t line, bool written);

// No answer comes sooner after its request.
Cycle backend_shortest_trip(const Backend *backend);

// Fills in the request's token. Packets of one column must come in order of time; those of
// different columns may be served side by side, each with its own counters.
void backend_serve(const Backend *backend, const Packet *packet, MemoryCounters *counters);

// The host would wait for its own memory at each step, unless it is told first of the sets and
// then of the lines.
void backend_prefetch_sets(const Backend *backend, const Packet *packet);
void backend_prefetch_lines(const Backend *backend, const Packet *packet);

// Sets the counters of time.
void backend_count_busy(const Backend *backend, MemoryCounters *counters);
