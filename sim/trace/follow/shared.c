// Shared memory, where a word that two warps use needs a barrier between them unless both only
// read.
#include "trace/follow/state.h"

static SharedWord *word_at(const Event *event, uint64_t index) {
    SharedWord *word = &event->follower->shared[index];
    if (word->block != event->follower->block + 1)
        *word = (SharedWord){.block = event->follower->block + 1};
    return word;
}

static uint32_t *visits_of(const Event *event, uint64_t index) {
    return &event->follower->visits[index * (uint64_t)event->follower->warp_count];
}

// One of the warps whose last visit no barrier puts before this one, or -1.
static int unordered_visitor(const Event *event, uint64_t index, uint64_t warps) {
    for (; warps; warps &= warps - 1)
        if (visits_of(event, index)[lowest_bit(warps)] > event->warp->clock[lowest_bit(warps)])
            return lowest_bit(warps);
    return -1;
}

static int unordered_writer(const Event *event, const SharedWord *word) {
    return word->written && word->written_at > event->warp->clock[word->writer] ? word->writer : -1;
}

static bool fail_unordered(const Event *event, int lane, uint64_t index, int other, Pc earlier) {
    const Instruction *instructions = event->follower->program->instructions;
    bool reads = event->instruction->operation == OP_LOAD;
    return fail_race(event, lane,
                     "a `bar` is missing: warp %d %s word %llu of shared memory on this line, and "
                     "warp %d %s it on line %u, with no barrier between",
                     event->warp->number, reads ? "reads" : "writes", (unsigned long long)index,
                     other, instructions[earlier].operation == OP_LOAD ? "reads" : "writes",
                     (unsigned)instructions[earlier].line);
}

static void note_visit(const Event *event, uint64_t index, uint64_t *warps) {
    *warps |= UINT64_C(1) << event->warp->number;
    visits_of(event, index)[event->warp->number] = event->warp->clock[event->warp->number];
}

bool shared_load(const Event *event, const Addresses *addresses, Word *words) {
    for (int part = 0; part < words_moved(event); part++) {
        Word *loaded = &words[part];
        loaded->lineage = (Lineage){0};
        EACH_LANE_IN(lane, event->mask) {
            uint64_t address = addresses_lane(addresses, lane),
                     index = address / WORD_BYTES + (uint64_t)part;
            SharedWord *word = word_at(event, index);
            int other = unordered_writer(event, word);
            if (other < 0) other = unordered_visitor(event, index, word->updaters);
            if (other >= 0) return fail_unordered(event, lane, index, other, word->store);
            note_visit(event, index, &word->readers);
            word->load = event->pc;
            loaded->lanes[lane] = part_of(event, address, word->value);
            bool known = word->written && !word->unknown;
            Lineage lineage = {(uint32_t)!known << lane, word->unknown ? word->origin : event->pc,
                               word->kinds};
            lineage_join(&loaded->lineage, lineage, UINT32_MAX);
        }
    }
    return true;
}

static bool update_word(const Event *event, int lane, uint64_t index, SharedWord *word) {
    int other = unordered_writer(event, word);
    if (other >= 0) return fail_unordered(event, lane, index, other, word->store);
    if (!word->written && !word->unknown) word->origin = event->pc;
    word->unknown |= !word->written;
    note_visit(event, index, &word->updaters);
    return true;
}

// Of two warps that store different values at once, either may be the last.
static bool replace_word(const Event *event, int lane, uint64_t index, SharedWord *word,
                         uint32_t value) {
    int other = unordered_visitor(event, index, word->updaters);
    if (other >= 0) return fail_unordered(event, lane, index, other, word->store);
    if (event->instruction->bytes >= WORD_BYTES || event->instruction->operation == OP_ASYNC_COPY) {
        word->unknown = event->instruction->bytes >= WORD_BYTES &&
                        unordered_writer(event, word) >= 0 && value != word->value;
        word->origin = event->pc;
        word->kinds = 0;
    }
    word->written = true;
    word->writer = (uint8_t)event->warp->number;
    word->written_at = event->warp->clock[event->warp->number];
    word->readers = word->updaters = 0;
    return true;
}

bool shared_store(const Event *event, const Addresses *addresses, const Word *words) {
    bool atomic = operation_is_atomic(event->instruction->operation);
    for (int part = 0; part < words_moved(event); part++) {
        const Word *given = &words[part];
        EACH_LANE_IN(lane, event->mask) {
            uint64_t address = addresses_lane(addresses, lane),
                     index = address / WORD_BYTES + (uint64_t)part;
            SharedWord *word = word_at(event, index);
            int reader = unordered_visitor(event, index, word->readers);
            if (reader >= 0) return fail_unordered(event, lane, index, reader, word->load);
            uint32_t value = word_after(event, address, word->value, given->lanes[lane]);
            if (!(atomic ? update_word(event, lane, index, word)
                         : replace_word(event, lane, index, word, value)))
                return false;
            word->value = value;
            word->store = event->pc;
            word->kinds |= (uint8_t)given->lineage.kinds;
            if (!(given->lineage.unknown >> lane & 1)) continue;
            word->unknown = true;
            word->origin = given->lineage.origin;
        }
    }
    return true;
}

// The copy may land at any time from now on.
bool shared_expect(const Event *event, const Addresses *addresses) {
    for (int part = 0; part < words_moved(event); part++) {
        EACH_LANE_IN(lane, event->mask) {
            uint64_t index = addresses_lane(addresses, lane) / WORD_BYTES + (uint64_t)part;
            SharedWord *word = word_at(event, index);
            int reader = unordered_visitor(event, index, word->readers);
            if (reader >= 0) return fail_unordered(event, lane, index, reader, word->load);
            word->unknown = true;
            word->origin = event->pc;
        }
    }
    return true;
}
