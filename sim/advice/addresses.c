#include "advice/addresses.h"

#include "base/arithmetic.h"

#include <stdlib.h>

// A set that is this full starts again, as any cache would have by then.
enum { MOST_UNITS = 1 << 16, SHORTEST_RUN = 4 };

Units units_of(const Addresses *addresses, uint32_t mask, uint64_t unit_bytes) {
    Units units = {0};
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        if (!(mask >> lane & 1)) continue;
        uint64_t number = addresses_lane(addresses, lane) / unit_bytes;
        int index = units.count - 1;
        while (index >= 0 && units.numbers[index] != number) index--;
        if (index < 0) units.numbers[index = units.count++] = number;
        units.of_lane[lane] = (uint8_t)index;
    }
    return units;
}

void addresses_pack(Addresses *addresses, uint32_t mask, int bytes, uint64_t base) {
    Units elements = units_of(addresses, mask, (uint64_t)bytes);
    addresses->affine = false;
    for (int lane = 0; lane < WARP_SIZE; lane++)
        addresses->lanes[lane] = base + elements.of_lane[lane] * (uint64_t)bytes;
}

// How many of the first lanes are a constant stride apart, as a power of two.
static uint64_t strided_run(const Addresses *addresses, uint64_t stride) {
    int run = 2;
    while (run < WARP_SIZE &&
           addresses_lane(addresses, run) - addresses_lane(addresses, run - 1) == stride)
        run++;
    return UINT64_C(1) << highest_bit((uint64_t)run);
}

void addresses_coalesce(Addresses *addresses, uint32_t mask, int bytes, uint64_t buffer_base) {
    uint64_t size = (uint64_t)bytes, first = addresses_lane(addresses, __builtin_ctz(mask));
    uint64_t stride = (mask & 0xf) == 0xf ? addresses_lane(addresses, 1) - first : 0;
    uint64_t run = (int64_t)stride > bytes ? strided_run(addresses, stride) : 0;
    if (run < SHORTEST_RUN || stride == 0) {
        addresses_pack(addresses, mask, bytes, first - (first - buffer_base) % (WARP_SIZE * size));
        return;
    }
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        if (!(mask >> lane & 1)) continue;
        uint64_t offset = addresses_lane(addresses, lane) - buffer_base;
        uint64_t row = offset / stride, column = offset % stride;
        addresses->lanes[lane] =
            buffer_base + row / run * run * stride + column * run + row % run * size;
    }
    addresses->affine = false;
}

bool unit_set_add(UnitSet *set, uint64_t number) {
    uint32_t hash = (uint32_t)scramble(number), probes = 0;
    for (uint32_t item; (item = table_next(&set->table, hash, &probes));)
        if (set->numbers.items[item - 1] == number) return true;
    if (set->numbers.count == MOST_UNITS) unit_set_clear(set);
    *LIST_PUSH(set->numbers) = number;
    table_add(&set->table, hash, (uint32_t)set->numbers.count);
    return false;
}

void unit_set_clear(UnitSet *set) {
    table_clear(&set->table);
    set->numbers.count = 0;
}

void unit_set_free(UnitSet *set) {
    free(set->table.entries);
    free(set->numbers.items);
}
