// Sums and products are exact. Any other instruction scrambles its sources in a way of its own.
#include "base/number.h"
#include "trace/follow/state.h"

uint64_t key_of_name(const char *name) {
    uint64_t key = 0;
    for (; *name; name++) key = scramble(key + (unsigned char)*name);
    return key;
}

static Arithmetic arithmetic_of(const Meaning *meaning) {
    static const struct {
        const char *names;
        int fewest, most; // sources
        Arithmetic arithmetic;
    } exact[] = {
        {" mov ", 0, 1, ARITHMETIC_MOVE},
        {" fadd dadd hadd2 ", 2, 2, ARITHMETIC_ADD},
        {" iadd iadd3 ", 2, 3, ARITHMETIC_ADD},
        {" fmul dmul hmul2 imad ", 2, 2, ARITHMETIC_MULTIPLY},
        {" ffma dfma hfma2 imad ", 3, 3, ARITHMETIC_MULTIPLY_ADD},
    };
    if (meaning_has(meaning, "sat") || meaning_has(meaning, "hi")) return ARITHMETIC_SCRAMBLE;
    Figure name = figure_printf(" %s ", meaning->mnemonic->name);
    for (size_t i = 0; i < COUNT_OF(exact); i++)
        if (strstr(exact[i].names, name.text) && meaning->source_count >= exact[i].fewest &&
            meaning->source_count <= exact[i].most)
            return exact[i].arithmetic;
    return ARITHMETIC_SCRAMBLE;
}

// An atomic adds. Those that commute in another way add a scramble of their operand.
static Recipe atomic_recipe(const Meaning *meaning) {
    static const char *const commuting[] = {"min", "max", "and", "or", "xor", "inc", "dec"};
    Recipe recipe = {.arithmetic = ARITHMETIC_ADD,
                     .replaces = meaning_has(meaning, "exch") || meaning_has(meaning, "cas")};
    for (size_t i = 0; i < COUNT_OF(commuting); i++) {
        if (!meaning_has(meaning, commuting[i])) continue;
        recipe.arithmetic = ARITHMETIC_SCRAMBLE;
        recipe.seed = (uint32_t)key_of_name(commuting[i]);
    }
    return recipe;
}

Recipe recipe_of(const Meaning *meaning) {
    if (operation_is_atomic(meaning->mnemonic->operation)) return atomic_recipe(meaning);
    bool crosses = meaning_has(meaning, "bfly") || meaning_has(meaning, "xor");
    return (Recipe){
        .arithmetic = arithmetic_of(meaning),
        .shuffle = meaning_has(meaning, "up")     ? SHUFFLE_UP
                   : meaning_has(meaning, "down") ? SHUFFLE_DOWN
                   : crosses                      ? SHUFFLE_XOR
                                                  : SHUFFLE_INDEX,
        .seed = (uint32_t)scramble(key_of_name(meaning->mnemonic->name) + meaning->modifiers)};
}

void scramble_words(uint32_t seed, Word *words, int count) {
    for (int word = 0; word < count; word++)
        EACH_LANE(i) words[word].lanes[i] = mix_word(words[word].lanes[i] + seed);
}

VECTORISED static void compute_exactly(Arithmetic arithmetic, const uint32_t *restrict a,
                                       const uint32_t *restrict b, const uint32_t *restrict c,
                                       uint32_t *restrict result) {
    if (arithmetic == ARITHMETIC_MOVE)
        EACH_LANE(i) result[i] = a[i];
    else if (arithmetic == ARITHMETIC_ADD)
        EACH_LANE(i) result[i] = field_reduce((uint64_t)a[i] + b[i] + c[i]);
    else
        EACH_LANE(i) result[i] = field_reduce((uint64_t)a[i] * b[i] + c[i]);
}

VECTORISED static void stir(uint32_t *restrict result, const uint32_t *restrict source) {
    EACH_LANE(i) result[i] = mix_word(3 * result[i] + source[i]);
}

// A tensor product adds to its last source, so that its sums may be made in any order.
static void scramble_sources(const Event *event, const Word *const *sources, int word,
                             Word *result) {
    const Meaning *meaning = &event->follower->program->meanings.items[event->pc];
    bool accumulates = meaning->mnemonic->pipe == PIPE_TENSOR && meaning->source_count == 3;
    EACH_LANE(i)
    result->lanes[i] = mix_word(event->follower->recipes[event->pc].seed + (uint32_t)word);
    for (int source = 0; source < meaning->source_count; source++) {
        for (int part = 0; part < max64(meaning->sources[source].words, 1); part++) {
            lineage_join(&result->lineage, sources[source][part].lineage, event->mask);
            if (!accumulates || source < 2) stir(result->lanes, sources[source][part].lanes);
        }
    }
    if (accumulates) EACH_LANE(i)
    result->lanes[i] = field_reduce((uint64_t)result->lanes[i] + sources[2][word].lanes[i]);
}

void compute_words(const Event *event, const Word *const *sources, Word *results) {
    static const Word zeros;
    const Meaning *meaning = &event->follower->program->meanings.items[event->pc];
    Arithmetic arithmetic = event->follower->recipes[event->pc].arithmetic;
    for (int word = 0; word < meaning->result.words; word++) {
        Word *result = &results[word];
        result->lineage = (Lineage){0};
        if (arithmetic == ARITHMETIC_SCRAMBLE) {
            scramble_sources(event, sources, word, result);
            continue;
        }
        const Word *terms[] = {&zeros, &zeros, &zeros};
        for (int i = 0; i < meaning->source_count; i++) {
            terms[i] = &sources[i][word];
            lineage_join(&result->lineage, terms[i]->lineage, event->mask);
        }
        compute_exactly(arithmetic, terms[0]->lanes, terms[1]->lanes, terms[2]->lanes,
                        result->lanes);
        Pipe pipe = meaning->mnemonic->pipe == PIPE_IMAD ? PIPE_ALU : meaning->mnemonic->pipe;
        if (arithmetic != ARITHMETIC_MOVE) result->lineage.kinds |= 1U << pipe;
    }
}

// As in CUDA, a lane that looks past the warp's edge keeps its own value.
static int lane_read_by(Shuffle shuffle, int lane, uint32_t operand) {
    int distance = (int)(operand % WARP_SIZE);
    int from = shuffle == SHUFFLE_UP     ? lane - distance
               : shuffle == SHUFFLE_DOWN ? lane + distance
               : shuffle == SHUFFLE_XOR  ? lane ^ distance
                                         : distance;
    return from >= 0 && from < WARP_SIZE ? from : lane;
}

void shuffle_word(const Event *event, const Word *const *sources, Word *result) {
    const Meaning *meaning = &event->follower->program->meanings.items[event->pc];
    *result = (Word){.lineage = {UINT32_MAX, event->pc, 0}};
    if (meaning->source_count != 2 || !meaning->sources[1].constant) return;
    Lineage given = sources[0]->lineage;
    result->lineage = (Lineage){0, given.unknown ? given.origin : event->pc, given.kinds};
    EACH_LANE_IN(i, event->mask) {
        int from =
            lane_read_by(event->follower->recipes[event->pc].shuffle, i, sources[1]->lanes[i]);
        result->lanes[i] = sources[0]->lanes[from];
        result->lineage.unknown |= ((given.unknown | ~event->mask) >> from & 1) << i;
    }
}
