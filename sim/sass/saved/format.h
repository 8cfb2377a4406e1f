// The layout of a .launch file, which every later release must still read.
#pragma once
#include "sass/saved.h"

#define SAVED_MARK "smsim launch "
#define SAVED_FIRST_LINE SAVED_MARK "1\n\0"

enum { SAVED_FORMAT = 1, SAVED_ALIGNMENT = 16 };

// After the first line come pieces, and then the XXH3 of all before it. A piece is its length, a
// number, its bytes, and at least one NUL up to the alignment. Numbers are 64 bits, little-endian.
typedef struct PieceHeader {
    uint64_t bytes, number;
} PieceHeader;

// The first piece. Then come the symbol, the arguments, the cubin and the listing; a path and a
// text for each source; and a name and the contents of each allocation. The name's number is its
// address, and the contents' its size; zeros at the end are left out.
typedef struct SavedCall {
    int64_t grid[3], block[3], dynamic_smem, carveout, stack_bytes, cooperative;
    uint64_t driver_base, heap_base, heap_bytes, part_bases[DATA_PART_COUNT];
    uint64_t source_count, allocation_count;
    int64_t cluster[3]; // zeros for none, and then the piece may end before them
} SavedCall;

uint64_t saved_checksum(const char *bytes, size_t length);
