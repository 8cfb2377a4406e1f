// Where things are in the memory system: each line's slice of L2 and row of DRAM, and each SM.
//
// Consecutive addresses are dealt out in turn, and each turn starts at a place that a hash picks.
// So a range spreads exactly evenly, and no stride falls on one slice, set or bank.
#pragma once
#include "memory/queue.h"
#include "model/line.h"

typedef struct Geometry {
    uint32_t partitions, slices, channels; // the last two in each partition
    uint32_t columns;                      // sets of slices and channels that share no line
    uint32_t sets, ways, banks, gpcs;
    uint32_t partition_lines, chunk_lines, row_lines;
    Replacement replacement;
    uint64_t seed;
} Geometry;

// Keys that are 0 get the values that follow from the others.
Geometry geometry_of(const Hardware *hardware);

// A line's home. The slice of the same number in another partition may hold a copy.
typedef struct Home {
    uint32_t set;
    uint16_t slice;
    uint8_t partition;
} Home;

typedef struct Row {
    uint64_t number;
    uint32_t channel, bank; // the channel counts through all partitions
} Row;

Home geometry_home(const Geometry *geometry, uint64_t line);
Row geometry_row(const Geometry *geometry, uint64_t line);

static inline uint32_t geometry_column(const Geometry *geometry, uint32_t slice) {
    return slice / (geometry->slices / geometry->columns);
}

typedef struct Seat {
    uint16_t gpc, partition;
    uint16_t position; // along the crossbar, as a Fraction
} Seat;

Seat geometry_seat(const Geometry *geometry, int64_t sm, int64_t sms);

// How far an SM is from a slice, as a share of the crossbar's length. The mean is a third.
static inline Fraction geometry_distance(const Geometry *geometry, Seat seat, uint32_t slice) {
    Fraction position = (2 * slice + 1) * (WHOLE / 2) / geometry->slices;
    return max64(position - seat.position, seat.position - position);
}
