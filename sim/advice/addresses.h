// What a warp's addresses need, and what they would be in a better layout.
#pragma once
#include "base/alloc.h"
#include "base/table.h"
#include "model/instruction.h"

// The different units, such as sectors, that the active lanes touch, in the order of the lanes.
typedef struct Units {
    int count;
    uint64_t numbers[WARP_SIZE];
    uint8_t of_lane[WARP_SIZE]; // an index into `numbers`
} Units;

Units units_of(const Addresses *addresses, uint32_t mask, uint64_t unit_bytes);

// Puts the different addresses side by side from `base` on. Lanes that shared one still do.
void addresses_pack(Addresses *addresses, uint32_t mask, int bytes, uint64_t base);

// The same within a buffer. Lanes at a constant stride get their tile transposed, so that the
// launch as a whole still touches as much memory.
void addresses_coalesce(Addresses *addresses, uint32_t mask, int bytes, uint64_t buffer_base);

// Empty when zeroed.
typedef struct UnitSet {
    Table table;
    LIST(uint64_t) numbers;
} UnitSet;

bool unit_set_add(UnitSet *set, uint64_t number); // returns whether it was there already
void unit_set_clear(UnitSet *set);
void unit_set_free(UnitSet *set);
