// The tags of a sectored, set-associative cache that evicts the line used longest ago.
#pragma once
#include "memory/queue.h"

enum { TAG_WAYS = 4 };

typedef struct Tag {
    uint64_t key : 56; // the line's number plus 1; 0 while unused
    uint64_t valid : 4, dirty : 4;
    int64_t used;    // on any clock of the owner's that only advances
    Ticks ready;     // when the latest fill reaches the warp
    int64_t dirtied; // when it became dirty, on the owner's clock of writes
} Tag;

typedef struct Tags {
    Tag *tags;
    uint64_t sets;
} Tags;

Tags tags_create(int64_t lines); // no sets for 0 lines; release with free(tags.tags)

// The line's tag, after evicting another if need be; a new one has no valid sector.
static inline Tag *tags_find(const Tags *tags, uint64_t line) {
    // Multiplying by the golden ratio spreads any stride evenly over the sets.
    Tag *set =
        &tags->tags[((line * UINT64_C(0x9e3779b97f4a7c15) >> 32) * tags->sets >> 32) * TAG_WAYS];
    Tag *victim = set;
    for (Tag *tag = set; tag < set + TAG_WAYS; tag++) {
        if (tag->key == line + 1) return tag;
        victim = tag->used < victim->used ? tag : victim;
    }
    *victim = (Tag){.key = line + 1};
    return victim;
}
