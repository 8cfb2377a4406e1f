// The tags of one slice of L2, which is sectored and set-associative.
#pragma once
#include "base/arena.h"
#include "memory/geometry.h"

enum { MAX_WAYS = 32 };

typedef struct CachedLine {
    uint64_t line;
    Ticks ready;          // when its latest fill could reach a warp
    uint16_t copies;      // the other partitions that may hold one, a bit each
    uint8_t valid, dirty; // sectors
    uint8_t partial;      // dirty sectors of which only some bytes are known
} CachedLine;

// Sets are visited at random, so all that a miss needs fits in one cache line of the host.
typedef struct WaySet {
    uint8_t prints[MAX_WAYS];  // a hash of each way's line; 0 while unused
    uint8_t recency[MAX_WAYS]; // from 0 for the oldest
} WaySet;

// The ways of a set, a bit each, whose lines are dirty, and have partial sectors.
typedef struct Unwritten {
    uint32_t dirty, partial;
} Unwritten;

typedef struct Slice {
    Server server, link;              // the latter to the other partitions
    Ticks atomics_busy, atomics_done; // for how long they have held it, and when the last ends
    Ticks atomics_in_order;           // when the atomic unit has the data of all so far
    Entries atomic_queue;             // none if there is no limit
    uint64_t atomic_line;             // that the unit has worked on last
    uint64_t draws;                   // of random victims
    int ways;
    WaySet *sets;
    Unwritten *unwritten; // of each set
    CachedLine *lines;    // for each way of each set
    ByteMask *written;    // likewise, of the partial sectors; NULL until there is one
} Slice;

void slice_init(Slice *slice, const Geometry *geometry, Arena *arena);
void slice_release(Slice *slice);
void slice_inherit(Slice *slice, const Slice *earlier, uint32_t sets); // its lines, all arrived

static inline size_t slice_index(const Slice *slice, uint32_t set, int way) {
    return (size_t)set * (size_t)slice->ways + (size_t)way;
}

// These give a way.
enum { NOT_CACHED = -1 };
int slice_find(const Slice *slice, uint32_t set, uint64_t line);
int slice_victim(Slice *slice, const Geometry *geometry, uint32_t set); // for a new line
int slice_likely_way(const Slice *slice, uint32_t set, uint64_t line);  // to hold it, or to take it
int slice_oldest_of(const Slice *slice, uint32_t set, uint32_t ways);   // a bit each, and not none

// The way now holds this line, with no valid sector.
void slice_replace(Slice *slice, uint32_t set, int way, uint64_t line);
void slice_touch(Slice *slice, uint32_t set, int way);
