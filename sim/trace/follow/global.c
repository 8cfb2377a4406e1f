// Loads from buffers and stores to them. Blocks run one after another here and in any order on a
// GPU, so no block may use a word that another changes, except with atomics.
#include "trace/follow/state.h"

// A word's user is a warp's number in the grid, plus 1, above these flags.
enum { WRITTEN = 1, ATOMIC = 2, MANY_BLOCKS = 4, FLAG_BITS = 3 };

static uint32_t user_of(const Event *event) {
    const Follower *follower = event->follower;
    return (uint32_t)(follower->block * follower->warp_count + event->warp->number + 1)
           << FLAG_BITS;
}

// The user's number in this block, which is past its warps if it belongs to another.
static uint32_t warp_in_block(const Event *event, uint32_t user) {
    return (user - user_of(event) + ((uint32_t)event->warp->number << FLAG_BITS)) >> FLAG_BITS;
}

// Within a block, any barrier that the two have met at counts.
static bool comes_after(const Event *event, uint32_t user) {
    uint32_t warp = warp_in_block(event, user);
    return !(user & MANY_BLOCKS) && warp < (uint32_t)event->follower->warp_count &&
           event->warp->clock[warp];
}

// `use` is 0 for a load, and else the flags that it sets. Returns false for a race.
static bool note_use(const Event *event, uint32_t *user, uint32_t use) {
    bool alike = *user && (*user & (WRITTEN | ATOMIC)) == use && use != WRITTEN;
    if (alike && warp_in_block(event, *user) >= (uint32_t)event->follower->warp_count)
        *user |= MANY_BLOCKS;
    if (alike) return true;
    if (*user && !comes_after(event, *user)) return false;
    if (use || !*user) *user = user_of(event) | use;
    return true;
}

static bool check_use(const Event *event, const Effect *effect, int lane, Page *page,
                      uint64_t index, uint32_t use) {
    if (!pages_make_users(event, page)) return false;
    return note_use(event, &page->users[index % PAGE_WORDS], use) ||
           fail_race(
               event, lane,
               "the outcome depends on which warp comes first: this line %s %s[%llu], which a "
               "warp that it does not wait for also uses, and one of them changes it",
               use ? "writes" : "reads",
               event->follower->program->workload.buffers[effect->buffer].name,
               (unsigned long long)index);
}

static uint64_t offset_of(const Event *event, const Effect *effect, int lane) {
    return addresses_lane(&effect->addresses, lane) -
           event->follower->program->workload.buffers[effect->buffer].base;
}

// Whether the warp moves whole words that follow each other within one page.
static bool is_one_stretch(const Event *event, const Effect *effect) {
    int bytes = event->instruction->bytes;
    return event->mask == UINT32_MAX && bytes >= WORD_BYTES && effect->addresses.affine &&
           effect->addresses.stride == bytes &&
           offset_of(event, effect, 0) / WORD_BYTES % PAGE_WORDS +
                   (uint64_t)words_moved(event) * WARP_SIZE <=
               PAGE_WORDS;
}

static bool check_stretch(const Event *event, const Effect *effect, Page *page, uint64_t first,
                          uint32_t use) {
    if (!event->follower->buffers[effect->buffer].may_race) return true;
    if (!pages_make_users(event, page)) return false;
    uint32_t *users = &page->users[first % PAGE_WORDS], own = user_of(event);
    int count = words_moved(event);
    for (int i = 0; i < count * WARP_SIZE; i++) {
        if (!users[i] || users[i] == own)
            users[i] = own | use;
        else if (!check_use(event, effect, i / count, page, first + (uint64_t)i, use))
            return false;
    }
    return true;
}

static bool load_stretch(const Event *event, const Effect *effect, Word *words) {
    const FollowedBuffer *buffer = &event->follower->buffers[effect->buffer];
    uint64_t first = offset_of(event, effect, 0) / WORD_BYTES;
    Page *page = buffer->may_race
                     ? pages_find(event->follower, effect->buffer, first / PAGE_WORDS, true)
                     : NULL;
    if (!check_stretch(event, effect, page, first, 0)) return false;
    ptrdiff_t count = words_moved(event);
    uint32_t fresh[MOST_WORDS * WARP_SIZE];
    const uint32_t *stretch = page && page->words ? page->words + first % PAGE_WORDS : fresh;
    for (ptrdiff_t at = 0; stretch == fresh && at < count * WARP_SIZE; at += WARP_SIZE)
        pages_fill(buffer->key, first + (uint64_t)at, fresh + at);
    for (int part = 0; part < count; part++)
        EACH_LANE(i) words[part].lanes[i] = stretch[i * count + part];
    return true;
}

bool global_load(const Event *event, const Effect *effect, Word *words) {
    const FollowedBuffer *buffer = &event->follower->buffers[effect->buffer];
    for (int part = 0; part < words_moved(event); part++) words[part].lineage = (Lineage){0};
    if (is_one_stretch(event, effect)) return load_stretch(event, effect, words);
    EACH_LANE_IN(lane, event->mask) {
        uint64_t offset = offset_of(event, effect, lane), index = offset / WORD_BYTES;
        Page *page = buffer->may_race
                         ? pages_find(event->follower, effect->buffer, index / PAGE_WORDS, true)
                         : NULL;
        for (int part = 0; part < words_moved(event); part++, index++) {
            if (page && event->instruction->bytes >= WORD_BYTES &&
                !check_use(event, effect, lane, page, index, 0))
                return false;
            uint32_t word = page && page->words ? page->words[index % PAGE_WORDS]
                                                : first_word(buffer->key, index, 0);
            words[part].lanes[lane] = part_of(event, offset, word);
        }
    }
    return true;
}

static const char *why_unknown(const Instruction *origin) {
    switch (origin->operation) {
    case OP_SHUFFLE: return "shuffles without naming an active lane; write `shfl.down d, s, 16`";
    case OP_ASYNC_COPY:
        return "copies from a place, or is not covered by `commit` and `wait` before its data are "
               "read";
    case OP_LOAD:
        return origin->place ? "names a place; give it an address, such as BUFFER[gid]"
                             : "reads shared memory without an index, or where nothing was stored";
    case OP_STORE: return "has no source, or stores where another warp stores at the same time";
    default:
        return "is an atomic whose outcome depends on the order of threads, or on a word that was "
               "never set";
    }
}

static bool check_known(const Event *event, const Word *words) {
    Follower *follower = event->follower;
    for (const Word *word = words; word < words + words_moved(event); word++) {
        for (uint32_t kinds = word->lineage.kinds; kinds; kinds &= kinds - 1)
            if (!follower->first_store_of[lowest_bit(kinds)])
                follower->first_store_of[lowest_bit(kinds)] = event->instruction;
        if (!(word->lineage.unknown & event->mask)) continue;
        const Instruction *origin = &follower->program->instructions[word->lineage.origin];
        return error_at(
            event->error, follower->program->workload.source, event->instruction->span,
            "the work cannot be checked, since what this stores comes from line %u, which %s",
            (unsigned)origin->line, why_unknown(origin));
    }
    return true;
}

static void note_storer(const Event *event, const Effect *effect) {
    Follower *follower = event->follower;
    uint64_t bytes = (uint64_t)words_moved(event) * WORD_BYTES;
    EACH_LANE_IN(lane, event->mask) {
        uint64_t start = addresses_lane(&effect->addresses, lane) / WORD_BYTES * WORD_BYTES;
        if (follower->watched_address - start < bytes)
            follower->storer = (Storer){event->instruction, follower->block,
                                        event->warp->number * WARP_SIZE + lane};
    }
}

static bool store_stretch(const Event *event, const Effect *effect, const Word *words) {
    uint64_t first = offset_of(event, effect, 0) / WORD_BYTES;
    Page *page = pages_find(event->follower, effect->buffer, first / PAGE_WORDS, true);
    if (!pages_make_writable(event, page) || !check_stretch(event, effect, page, first, WRITTEN))
        return false;
    ptrdiff_t count = words_moved(event);
    uint32_t *stretch = page->words + first % PAGE_WORDS;
    for (int part = 0; part < count; part++)
        EACH_LANE(i) stretch[i * count + part] = words[part].lanes[i];
    return true;
}

bool global_store(const Event *event, const Effect *effect, const Word *words) {
    if (!check_known(event, words)) return false;
    if (event->follower->watched_address) note_storer(event, effect);
    uint32_t use = operation_is_atomic(event->instruction->operation) ? WRITTEN | ATOMIC : WRITTEN;
    if (use == WRITTEN && is_one_stretch(event, effect)) return store_stretch(event, effect, words);
    bool may_race = event->follower->buffers[effect->buffer].may_race &&
                    event->instruction->bytes >= WORD_BYTES;
    EACH_LANE_IN(lane, event->mask) {
        uint64_t offset = offset_of(event, effect, lane), index = offset / WORD_BYTES;
        Page *page = pages_find(event->follower, effect->buffer, index / PAGE_WORDS, true);
        if (!pages_make_writable(event, page)) return false;
        for (int part = 0; part < words_moved(event); part++, index++) {
            if (may_race && !check_use(event, effect, lane, page, index, use)) return false;
            uint32_t *word = &page->words[index % PAGE_WORDS];
            *word = word_after(event, offset, *word, words[part].lanes[lane]);
        }
    }
    return true;
}
