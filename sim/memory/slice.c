#include "memory/slice.h"

#include <stdlib.h>
#include <string.h>

void slice_init(Slice *slice, const Geometry *geometry, Arena *arena) {
    size_t sets = geometry->sets + 1; // so that there is something to prefetch even from none
    *slice = (Slice){.atomic_line = UINT64_MAX,
                     .ways = (int)geometry->ways,
                     .sets = ARENA_NEW(arena, WaySet, sets),
                     .unwritten = ARENA_NEW(arena, Unwritten, sets),
                     .lines = ARENA_NEW(arena, CachedLine, sets * geometry->ways)};
}

void slice_release(Slice *slice) {
    free(slice->written);
    free(slice->atomic_queue.free);
}

void slice_inherit(Slice *slice, const Slice *earlier, uint32_t sets) {
    memcpy(slice->sets, earlier->sets, sets * sizeof(WaySet));
    memcpy(slice->unwritten, earlier->unwritten, sets * sizeof(Unwritten));
    size_t lines = slice_index(slice, sets, 0);
    if (earlier->written) slice->written = NEW(ByteMask, lines);
    for (size_t i = 0; i < lines; i++) {
        if (!earlier->lines[i].line && !earlier->lines[i].valid && !earlier->lines[i].dirty)
            continue;
        slice->lines[i] = earlier->lines[i];
        slice->lines[i].ready = 0;
        if (earlier->written && earlier->lines[i].partial) slice->written[i] = earlier->written[i];
    }
}

static uint8_t print_of(uint64_t line) {
    uint8_t print = (uint8_t)(line * UINT64_C(0x9e3779b97f4a7c15) >> 56);
    return print ? print : 1;
}

int slice_find(const Slice *slice, uint32_t set, uint64_t line) {
    const uint8_t *prints = slice->sets[set].prints, *end = prints + slice->ways;
    for (const uint8_t *at = prints; (at = memchr(at, print_of(line), (size_t)(end - at))); at++)
        if (slice->lines[slice_index(slice, set, (int)(at - prints))].line == line)
            return (int)(at - prints);
    return NOT_CACHED;
}

static int slice_oldest(const Slice *slice, uint32_t set) {
    const uint8_t *recency = slice->sets[set].recency;
    return (int)((const uint8_t *)memchr(recency, 0, MAX_WAYS) - recency);
}

int slice_victim(Slice *slice, const Geometry *geometry, uint32_t set) {
    int oldest = slice_oldest(slice, set);
    if (geometry->replacement != REPLACE_RANDOM || !slice->sets[set].prints[oldest]) return oldest;
    return (int)(scramble(geometry->seed + ++slice->draws) % geometry->ways);
}

int slice_likely_way(const Slice *slice, uint32_t set, uint64_t line) {
    const uint8_t *prints = slice->sets[set].prints, *at = memchr(prints, print_of(line), MAX_WAYS);
    return at ? (int)(at - prints) : slice_oldest(slice, set);
}

int slice_oldest_of(const Slice *slice, uint32_t set, uint32_t ways) {
    // A way's recency and its number as one value, so that the search needs no branch.
    int64_t oldest = INT64_MAX;
    for (; ways; ways &= ways - 1)
        oldest =
            min64(oldest, slice->sets[set].recency[lowest_bit(ways)] * MAX_WAYS + lowest_bit(ways));
    return (int)(oldest % MAX_WAYS);
}

void slice_replace(Slice *slice, uint32_t set, int way, uint64_t line) {
    slice->sets[set].prints[way] = print_of(line);
    slice->lines[slice_index(slice, set, way)] = (CachedLine){.line = line};
}

void slice_touch(Slice *slice, uint32_t set, int way) {
    uint8_t *recency = slice->sets[set].recency, before = recency[way];
    for (int other = 0; other < MAX_WAYS; other++) recency[other] -= recency[other] > before;
    recency[way] = (uint8_t)(slice->ways - 1);
}
