// One instruction: its sources, what it does with them, and its result.
#include "trace/follow/state.h"

#include <stdarg.h>

// A warp with more copies under way than this has forgotten to wait, and the rest never land.
enum { MOST_PENDING_COPIES = 4096 };

bool fail_race(const Event *event, int lane, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    error_vat(event->error, event->follower->program->workload.source, event->instruction->span,
              format, arguments);
    va_end(arguments);
    event->follower->raced = true;
    return warp_blame(&event->follower->runner->warps[event->warp->number], lane, event->error);
}

static bool read_constant(const Event *event, TermId term, Word *word) {
    TraceRunner *runner = event->follower->runner;
    const Value *value =
        warp_evaluate(runner, &runner->warps[event->warp->number], term, event->error);
    if (!value) return false;
    word->lineage = (Lineage){0};
    uint32_t first = field_from_integer(value->base);
    if (value_is_uniform(value))
        EACH_LANE(i) word->lanes[i] = first;
    else
        EACH_LANE(i)
    word->lanes[i] = event->mask >> i & 1 ? field_from_integer(value_lane(value, i)) : 0;
    return true;
}

// NOLINTBEGIN(clang-analyzer-core.*): the analyzer loses count of the words that were filled in
// A register is read where it is, unless it has a sign. `room` is for the rest.
static const Word *read_source(const Event *event, const Meaning *meaning, int index, Word *room) {
    const Quantity *source = &meaning->sources[index];
    const Word *own = &event->warp->registers[source->first];
    if (source->words && !source->sign) return own;
    int count = source->words ? source->words
                              : (int)max64(max64(meaning->result.words, words_moved(event)), 1);
    if (source->constant && !read_constant(event, source->constant, room)) return NULL;
    for (int word = 0; word < count; word++)
        if (source->words || word) room[word] = source->words ? own[word] : room[0];
    for (int word = 0; source->sign == '-' && word < count; word++)
        EACH_LANE(i) room[word].lanes[i] = field_negate(room[word].lanes[i]);
    if (source->sign && source->sign != '-') scramble_words((uint32_t)source->sign, room, count);
    return room;
}

static void write_result(const Event *event, const Quantity *result, const Word *words) {
    for (int i = 0; i < result->words; i++) {
        Word *word = &event->warp->registers[result->first + i];
        if (event->mask == UINT32_MAX) {
            *word = words[i];
            continue;
        }
        EACH_LANE_IN(lane, event->mask) word->lanes[lane] = words[i].lanes[lane];
        word->lineage.unknown &= ~event->mask;
        lineage_join(&word->lineage, words[i].lineage, event->mask);
    }
}
// NOLINTEND(clang-analyzer-core.*)

static void make_unknown(const Event *event, Word *words) {
    for (int i = 0; i < MOST_WORDS; i++) words[i] = (Word){.lineage = {UINT32_MAX, event->pc, 0}};
}

static bool names_a_place(const Follower *follower, const Step *step, int offset) {
    return !follower->program->accesses.items[step->access + (uint32_t)offset].index;
}

static bool load(const Event *event, const Step *step, const Effect *effect, Word *words) {
    if (names_a_place(event->follower, step, 0)) {
        make_unknown(event, words);
        return true;
    }
    return effect->space == SPACE_SHARED ? shared_load(event, &effect->addresses, words)
                                         : global_load(event, effect, words);
}

// `data` is NULL if the instruction leaves it out.
static bool store(const Event *event, const Step *step, const Effect *effect, const Word *data) {
    const Recipe *recipe = &event->follower->recipes[event->pc];
    Word changed[MOST_WORDS];
    if (!data || recipe->replaces) {
        make_unknown(event, changed);
        data = changed;
    } else if (operation_is_atomic(event->instruction->operation) &&
               recipe->arithmetic == ARITHMETIC_SCRAMBLE) {
        memcpy(changed, data, (size_t)words_moved(event) * sizeof(Word));
        scramble_words(recipe->seed, changed, words_moved(event));
        data = changed;
    }
    bool place = names_a_place(event->follower, step, 0);
    if (effect->space == SPACE_SHARED)
        return place || shared_store(event, &effect->addresses, data);
    return place ? error_at(event->error, event->follower->program->workload.source, step->span,
                            "the work cannot be checked, since this stores to a place; give it an "
                            "address, such as BUFFER[gid]")
                 : global_store(event, effect, data);
}

static bool start_copy(const Event *event, const Step *step, const Effect *effect) {
    FollowedWarp *warp = event->warp;
    if (names_a_place(event->follower, step, 1)) return true;
    if (!shared_expect(event, &effect->destination)) return false;
    if (warp->copies.count - warp->copies_landed == MOST_PENDING_COPIES) return true;
    PendingCopy *copy = LIST_PUSH(warp->copies);
    copy->pc = event->pc;
    copy->group = warp->groups_closed;
    copy->mask = event->mask;
    copy->destination = effect->destination;
    return load(event, step, effect, copy->words);
}

static bool land_copies(const Event *event) {
    FollowedWarp *warp = event->warp;
    for (; warp->copies_landed < warp->copies.count; warp->copies_landed++) {
        const PendingCopy *copy = &warp->copies.items[warp->copies_landed];
        if (copy->group >= warp->groups_closed - event->instruction->wait_pending) break;
        Event landing = {event->follower, warp,
                         copy->pc,        &event->follower->program->instructions[copy->pc],
                         copy->mask,      event->error};
        if (!shared_store(&landing, &copy->destination, copy->words)) return false;
    }
    if (!warp->copies_landed || 2 * warp->copies_landed < warp->copies.count) return true;
    warp->copies.count -= warp->copies_landed;
    memmove(warp->copies.items, warp->copies.items + warp->copies_landed,
            warp->copies.count * sizeof(PendingCopy));
    warp->copies_landed = 0;
    return true;
}

static bool act(const Event *event, const Step *step, const Effect *effect,
                const Word *const *sources, Word *results) {
    switch (event->instruction->operation) {
    case OP_LOAD: return load(event, step, effect, results);
    case OP_ATOMIC: make_unknown(event, results); return store(event, step, effect, sources[0]);
    case OP_STORE:
    case OP_REDUCE: return store(event, step, effect, sources[0]);
    case OP_ASYNC_COPY: return start_copy(event, step, effect);
    case OP_COMMIT: event->warp->groups_closed++; return true;
    case OP_NOP: return !event->instruction->wait_tally || land_copies(event);
    case OP_BARRIER:
    case OP_ARRIVE: barriers_arrive(event, effect); return true;
    case OP_SHUFFLE: shuffle_word(event, sources, results); return true;
    default: compute_words(event, sources, results); return true;
    }
}

bool follow_instruction(Follower *follower, FollowedWarp *warp, Error *error) {
    Runner *runner = &follower->runner->runner;
    const TraceWarp *own = &follower->runner->warps[warp->number];
    const Step *step = own->step;
    const Meaning *meaning = &follower->program->meanings.items[step->pc];
    Event event = {follower,    warp, step->pc, &follower->program->instructions[step->pc],
                   own->active, error};

    // Constants are read first, since executing moves the warp's variables on.
    Word room[MAX_OPERANDS][MOST_WORDS], results[MOST_WORDS];
    const Word *sources[MAX_OPERANDS] = {0};
    for (int i = 0; i < meaning->source_count; i++) {
        sources[i] = read_source(&event, meaning, i, room[i]);
        if (!sources[i]) return false;
    }
    Effect effect;
    if (runner->execute(runner, warp->number, &effect, error) == PC_FAILED) return false;
    if (!meaning->mnemonic) return true;
    if (!act(&event, step, &effect, sources, results)) return false;
    write_result(&event, &meaning->result, results);
    return true;
}
