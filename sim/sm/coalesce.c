#include "sm/coalesce.h"

#include "base/arithmetic.h"

static ByteMask bytes_between(unsigned from, unsigned to) {
    ByteMask mask;
    for (int64_t sector = 0; sector < LINE_SECTORS; sector++) {
        int64_t low = min64(max64(from - sector * SECTOR_BYTES, 0), SECTOR_BYTES);
        int64_t high = min64(max64(to - sector * SECTOR_BYTES, 0), SECTOR_BYTES);
        mask.sectors[sector] = (uint32_t)((UINT64_C(1) << high) - (UINT64_C(1) << low));
    }
    return mask;
}

static void coalesce_range(uint64_t first, uint64_t end, Coalesced *out) {
    out->count = 0;
    if ((first | end) % LINE_BYTES == 0) {
        for (uint64_t line = first / LINE_BYTES; line < end / LINE_BYTES; line++)
            out->lines[out->count++] = (LineAccess){line, ALL_SECTORS, 0};
        return;
    }
    for (uint64_t line = first / LINE_BYTES; line * LINE_BYTES < end; line++) {
        uint64_t start = line * LINE_BYTES;
        unsigned from = first > start ? (unsigned)(first - start) : 0;
        unsigned to = end < start + LINE_BYTES ? (unsigned)(end - start) : LINE_BYTES;
        unsigned low = 1U << from / SECTOR_BYTES, high = 1U << (to - 1) / SECTOR_BYTES;
        unsigned partial = (from % SECTOR_BYTES ? low : 0) | (to % SECTOR_BYTES ? high : 0);
        if (partial) out->bytes[out->count] = bytes_between(from, to);
        out->lines[out->count++] = (LineAccess){line, 2 * high - low, partial};
    }
}

// The lines seen so far, found through a small hash table so that a scatter is not quadratic.
static int find_line(Coalesced *out, uint8_t *table, uint64_t line) {
    unsigned at = (unsigned)(line * UINT64_C(0x9e3779b97f4a7c15) >> 57);
    for (; table[at]; at = (at + 1) % 128)
        if (out->lines[table[at] - 1].line == line) return table[at] - 1;
    out->lines[out->count].line = line;
    out->bytes[out->count] = (ByteMask){0};
    table[at] = (uint8_t)++out->count;
    return out->count - 1;
}

static void coalesce_lanes(const Addresses *addresses, uint32_t mask, int bytes, Coalesced *out) {
    uint8_t table[128] = {0};

    int at = -1;
    out->count = 0;
    for (; mask; mask &= mask - 1) {
        uint64_t address = addresses_lane(addresses, lowest_bit(mask));
        if (at < 0 || out->lines[at].line != address / LINE_BYTES)
            at = find_line(out, table, address / LINE_BYTES);
        out->bytes[at].sectors[address / SECTOR_BYTES % LINE_SECTORS] |=
            sector_bytes(address, bytes);
    }
    for (int i = 0; i < out->count; i++) {
        unsigned sectors = 0, whole = 0;
        for (int s = 0; s < LINE_SECTORS; s++) {
            sectors |= (unsigned)(out->bytes[i].sectors[s] != 0) << s;
            whole |= (unsigned)(out->bytes[i].sectors[s] == UINT32_MAX) << s;
        }
        out->lines[i].sectors = sectors;
        out->lines[i].partial = sectors & ~whole;
    }
}

void coalesce(const Addresses *addresses, uint32_t mask, int bytes, Coalesced *out) {
    uint64_t base = addresses->base;
    if (addresses->affine && mask == UINT32_MAX && addresses->stride == bytes)
        coalesce_range(base, base + (uint64_t)bytes * WARP_SIZE, out);
    else if (addresses->affine && mask && addresses->stride == 0)
        coalesce_range(base, base + (uint64_t)bytes, out);
    else
        coalesce_lanes(addresses, mask, bytes, out);
}

static uint8_t *repeats_at(const Coalesced *lines, uint64_t address, Repeats *repeats) {
    int at = 0;
    while (lines->lines[at].line != address / LINE_BYTES) at++;
    return &repeats[at].sectors[address / SECTOR_BYTES % LINE_SECTORS];
}

static void count_repeats(const Coalesced *lines, uint64_t address, int lanes, Repeats *repeats) {
    uint8_t *most = repeats_at(lines, address, repeats);
    *most = (uint8_t)max64(*most, lanes);
}

void coalesce_lane_counts(const Addresses *addresses, uint32_t mask, const Coalesced *lines,
                          Repeats *repeats) {
    for (int at = 0; at < lines->count; at++) repeats[at] = (Repeats){0};
    for (; mask; mask &= mask - 1)
        ++*repeats_at(lines, addresses_lane(addresses, lowest_bit(mask)), repeats);
}

void coalesce_repeats(const Addresses *addresses, uint32_t mask, const Coalesced *lines,
                      Repeats *repeats) {
    for (int at = 0; at < lines->count; at++)
        for (int sector = 0; sector < LINE_SECTORS; sector++)
            repeats[at].sectors[sector] = lines->lines[at].sectors >> sector & 1;
    if (addresses->affine) {
        if (!addresses->stride) count_repeats(lines, addresses->base, count_bits(mask), repeats);
        return;
    }
    while (mask) {
        uint64_t address = addresses->lanes[lowest_bit(mask)];
        uint32_t same = 0;
        for (int lane = 0; lane < WARP_SIZE; lane++)
            same |= (uint32_t)(addresses->lanes[lane] == address) << lane;
        same &= mask;
        if (same & (same - 1)) count_repeats(lines, address, count_bits(same), repeats);
        mask &= ~same;
    }
}

bool coalesce_bulk_line(const BulkCopy *copy, BulkCursor *cursor, LineAccess *line,
                        ByteMask *bytes) {
    if (cursor->row == copy->row_count) return false;
    const BulkRow *row = &copy->rows[cursor->row];
    uint64_t address = row->address + cursor->offset;
    int64_t first = (int64_t)(address % LINE_BYTES);
    int64_t end = min64(first + row->bytes - cursor->offset, LINE_BYTES);
    *line = (LineAccess){.line = address / LINE_BYTES};
    for (int64_t sector = 0; sector < LINE_SECTORS; sector++) {
        int64_t from = max64(first, sector * SECTOR_BYTES);
        int64_t covered = min64(end, (sector + 1) * SECTOR_BYTES) - from;
        bytes->sectors[sector] = covered > 0 ? sector_bytes((uint64_t)from, (int)covered) : 0;
        line->sectors |= (unsigned)(covered > 0) << sector;
        line->partial |= (unsigned)(covered > 0 && covered < SECTOR_BYTES) << sector;
    }
    cursor->offset += (uint32_t)(end - first);
    if (cursor->offset == row->bytes) *cursor = (BulkCursor){cursor->row + 1, 0};
    return true;
}

bool coalesce_bulk(const BulkCopy *copy, BulkCursor *cursor, Coalesced *out) {
    out->count = 0;
    while (out->count < WARP_SIZE &&
           coalesce_bulk_line(copy, cursor, &out->lines[out->count], &out->bytes[out->count]))
        out->count++;
    return out->count > 0;
}
