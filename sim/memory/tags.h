// The tags of a sectored, set-associative cache.
#pragma once
#include "base/arena.h"
#include "base/hints.h"
#include "memory/queue.h"

// Tags are stored in fours, and a cache of four ways that evicts by LRU has a quick search.
enum { TAG_WAYS = 4 };

typedef struct Tag {
    Ticks ready;           // when the latest fill reaches the warp
    int64_t dirtied;       // when it became dirty, on the owner's clock of writes
    uint16_t valid, dirty; // sectors
    uint32_t ticket;       // of a fill that has no time yet, or 0
} Tag;

typedef struct TagSet {
    uint64_t keys[TAG_WAYS]; // each line's number plus 1; 0 while unused
    int64_t used[TAG_WAYS];  // on any clock of the owner's that only advances
    Tag tags[TAG_WAYS];
} TagSet;

typedef struct Associativity {
    int64_t ways;
    Replacement replacement;
    uint64_t seed; // of random replacement
} Associativity;

#define USUAL_ASSOCIATIVITY ((Associativity){TAG_WAYS, REPLACE_LRU, 0})

typedef struct Tags {
    TagSet *index;
    uint64_t sets;
    uint32_t *fills; // of each set so far; NULL for the usual associativity
    uint32_t ways;
    Replacement replacement;
    uint64_t seed;
} Tags;

Tags tags_create(Arena *arena, int64_t lines, Associativity associativity); // no sets for 0 lines

typedef struct TagPlace {
    Tag *tag;
    int64_t *used; // for the owner to set
} TagPlace;

static inline uint64_t tags_set_number(const Tags *tags, uint64_t line) {
    // Multiplying by the golden ratio spreads any stride evenly over the sets.
    return (line * UINT64_C(0x9e3779b97f4a7c15) >> 32) * tags->sets >> 32;
}

// The sets are visited at random, so the host would wait for each that it is not told of.
static inline void tags_prefetch(const Tags *tags, uint64_t line) {
    if (tags->fills) return;
    const TagSet *set = &tags->index[tags_set_number(tags, line)];
    prefetch(set->keys);
    prefetch(&set->tags[0]);
    prefetch(&set->tags[TAG_WAYS - 1]);
}

TagPlace tags_find_slowly(const Tags *tags, uint64_t line);

// The line's tag, after evicting another if need be; a new one has no valid sector.
static ALWAYS_INLINE TagPlace tags_find(const Tags *tags, uint64_t line) {
    _Static_assert(TAG_WAYS == 4, "the search and the choice of a victim are written out");
    if (tags->fills) return tags_find_slowly(tags, line);
    TagSet *set = &tags->index[tags_set_number(tags, line)];
    uint64_t key = line + 1;
    int way = (set->keys[1] == key) + 2 * (set->keys[2] == key) + 3 * (set->keys[3] == key);
    if (set->keys[way] == key) return (TagPlace){&set->tags[way], &set->used[way]};

    // A knock-out among the four ways needs no branch, where a scan would mispredict.
    int left = set->used[1] < set->used[0], right = 2 + (set->used[3] < set->used[2]);
    way = set->used[right] < set->used[left] ? right : left;
    set->keys[way] = key;
    set->used[way] = 0;
    set->tags[way] = (Tag){0};
    return (TagPlace){&set->tags[way], &set->used[way]};
}
