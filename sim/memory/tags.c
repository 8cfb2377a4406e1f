#include "memory/tags.h"

Tags tags_create(Arena *arena, int64_t lines, Associativity associativity) {
    int64_t ways = max64(min64(associativity.ways, round_up(lines, TAG_WAYS)), 1);
    size_t sets = (size_t)divide_up(lines, ways);
    bool usual = ways == TAG_WAYS && associativity.replacement == REPLACE_LRU;
    // One to spare, so that there is something to prefetch even from no sets.
    size_t groups = (size_t)divide_up((int64_t)sets * ways, TAG_WAYS) + 1;
    return (Tags){.index = ARENA_NEW(arena, TagSet, groups),
                  .sets = sets,
                  .fills = usual ? NULL : ARENA_NEW(arena, uint32_t, sets + 1),
                  .ways = (uint32_t)ways,
                  .replacement = associativity.replacement,
                  .seed = associativity.seed};
}

static uint64_t *key_at(const Tags *tags, uint64_t entry) {
    return &tags->index[entry / TAG_WAYS].keys[entry % TAG_WAYS];
}

static TagPlace place_at(const Tags *tags, uint64_t entry) {
    TagSet *group = &tags->index[entry / TAG_WAYS];
    return (TagPlace){&group->tags[entry % TAG_WAYS], &group->used[entry % TAG_WAYS]};
}

// The ways fill in order, so going round them evicts the line that came first.
static uint64_t choose_victim(const Tags *tags, uint64_t set) {
    uint64_t first = set * tags->ways, fills = tags->fills[set]++;
    if (fills < tags->ways || tags->replacement == REPLACE_FIFO) return first + fills % tags->ways;
    if (tags->replacement == REPLACE_RANDOM)
        return first + scramble(scramble(tags->seed ^ set << 32) + fills) % tags->ways;
    uint64_t oldest = first;
    for (uint64_t entry = first + 1; entry < first + tags->ways; entry++)
        if (*place_at(tags, entry).used < *place_at(tags, oldest).used) oldest = entry;
    return oldest;
}

TagPlace tags_find_slowly(const Tags *tags, uint64_t line) {
    uint64_t set = tags_set_number(tags, line), key = line + 1;
    for (uint64_t entry = set * tags->ways; entry < (set + 1) * tags->ways; entry++)
        if (*key_at(tags, entry) == key) return place_at(tags, entry);
    uint64_t victim = choose_victim(tags, set);
    TagPlace place = place_at(tags, victim);
    *key_at(tags, victim) = key;
    *place.used = 0;
    *place.tag = (Tag){0};
    return place;
}
