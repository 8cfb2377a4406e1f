// The coalescer: from a warp's addresses to the lines and sectors that they touch.
#pragma once
#include "model/instruction.h"

enum { SECTOR_BYTES = 32, LINE_SECTORS = 4, LINE_BYTES = 128, ALL_SECTORS = 0xf };

typedef struct LineAccess {
    uint64_t line;    // address / LINE_BYTES
    unsigned sectors; // one bit each
    unsigned partial; // the sectors of which some bytes are left out
} LineAccess;

typedef struct Coalesced {
    int count;
    LineAccess lines[WARP_SIZE];
} Coalesced;

static inline int sector_count(unsigned sectors) {
    return (int)(UINT64_C(0x4332322132212110) >> sectors * 4 & 0xf);
}

// A bit for each byte of its sector that an access covers.
static inline uint32_t sector_bytes(uint64_t address, int bytes) {
    return (uint32_t)(((UINT64_C(1) << bytes) - 1) << address % SECTOR_BYTES);
}

// Each lane's access is aligned to its width.
void coalesce(const Addresses *addresses, uint32_t mask, int bytes, Coalesced *out);

// The most active lanes that have one address.
int coalesce_most_repeats(const Addresses *addresses, uint32_t mask);
