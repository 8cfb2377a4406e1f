// The tags of a sectored, set-associative cache that evicts the line used longest ago.
#pragma once
#include "memory/queue.h"

enum { TAG_WAYS = 4 };

typedef struct Tag {
    Ticks ready;           // when the latest fill reaches the warp
    int64_t dirtied;       // when it became dirty, on the owner's clock of writes
    unsigned valid, dirty; // sectors
} Tag;

// All that a search reads, apart from the rest so that it is small.
typedef struct TagSet {
    uint64_t keys[TAG_WAYS]; // each line's number plus 1; 0 while unused
    int64_t used[TAG_WAYS];  // on any clock of the owner's that only advances
} TagSet;

typedef struct Tags {
    TagSet *index;
    Tag *tags;
    uint64_t sets;
} Tags;

Tags tags_create(int64_t lines); // no sets for 0 lines
void tags_release(Tags *tags);

typedef struct TagPlace {
    Tag *tag;
    int64_t *used; // for the owner to set
} TagPlace;

// The line's tag, after evicting another if need be; a new one has no valid sector.
static inline TagPlace tags_find(const Tags *tags, uint64_t line) {
    // Multiplying by the golden ratio spreads any stride evenly over the sets.
    uint64_t number = (line * UINT64_C(0x9e3779b97f4a7c15) >> 32) * tags->sets >> 32;
    TagSet *set = &tags->index[number];
    Tag *ways = &tags->tags[number * TAG_WAYS];
    unsigned matches = 0;
    for (int way = 0; way < TAG_WAYS; way++)
        matches |= (unsigned)(set->keys[way] == line + 1) << way;
    if (matches) return (TagPlace){&ways[lowest_bit(matches)], &set->used[lowest_bit(matches)]};

    // A knock-out among the four ways needs no branch, where a scan would mispredict.
    int left = set->used[1] < set->used[0], right = 2 + (set->used[3] < set->used[2]);
    int victim = left + (right - left) * (set->used[right] < set->used[left]);
    set->keys[victim] = line + 1;
    set->used[victim] = 0;
    ways[victim] = (Tag){0};
    return (TagPlace){&ways[victim], &set->used[victim]};
}
