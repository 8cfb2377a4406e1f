// The coalescer: from a warp's addresses to the lines and sectors that they touch.
#pragma once
#include "model/instruction.h"
#include "model/line.h"

typedef struct Coalesced {
    int count;
    LineAccess lines[WARP_SIZE];
    ByteMask bytes[WARP_SIZE]; // only of the lines that have partial sectors
} Coalesced;

// A bit for each byte of its sector that an access covers.
static inline uint32_t sector_bytes(uint64_t address, int bytes) {
    return (uint32_t)(((UINT64_C(1) << bytes) - 1) << address % SECTOR_BYTES);
}

// Each lane's access is aligned to its width.
void coalesce(const Addresses *addresses, uint32_t mask, int bytes, Coalesced *out);

// How far a bulk copy has got.
typedef struct BulkCursor {
    uint32_t row, offset;
} BulkCursor;

// The copy's next line, and the bytes that it has there. Returns false once there is none.
bool coalesce_bulk_line(const BulkCopy *copy, BulkCursor *cursor, LineAccess *line,
                        ByteMask *bytes);

// Its next lines, as many as a warp's access could have.
bool coalesce_bulk(const BulkCopy *copy, BulkCursor *cursor, Coalesced *out);

// For each sector of a line, the most active lanes that have one address in it.
typedef struct Repeats {
    uint8_t sectors[LINE_SECTORS];
} Repeats;

// Fills in an element for each of the lines, which these addresses were coalesced into.
void coalesce_repeats(const Addresses *addresses, uint32_t mask, const Coalesced *lines,
                      Repeats *repeats);

// The same for a compare-and-swap, of which all lanes in a sector go one by one.
void coalesce_lane_counts(const Addresses *addresses, uint32_t mask, const Coalesced *lines,
                          Repeats *repeats);
