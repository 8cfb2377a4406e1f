// What the files of follow/ share.
#pragma once
#include "base/hints.h"
#include "base/table.h"
#include "trace/field.h"
#include "trace/follow.h"
#include "trace/runner.h"

enum { WORD_BYTES = 4, MOST_WORDS = 4, MOST_WARPS = 64, PAGE_WORDS = 1024 };

// NOLINTBEGIN(bugprone-macro-parentheses): `lane` is being declared
#define EACH_LANE(lane) for (int lane = 0; (lane) < WARP_SIZE; (lane)++)
#define EACH_LANE_IN(lane, mask) EACH_LANE(lane) if ((mask) >> (lane)&1)
// NOLINTEND(bugprone-macro-parentheses)

// Where values came from.
typedef struct Lineage {
    uint32_t unknown; // lanes that could not be followed
    Pc origin;        // the instruction to blame for them
    uint32_t kinds;   // a bit for each Pipe whose exact arithmetic went into them
} Lineage;

// One word of a register, in all lanes.
typedef struct Word {
    uint32_t lanes[WARP_SIZE];
    Lineage lineage;
} Word;

typedef enum Arithmetic {
    ARITHMETIC_SCRAMBLE,
    ARITHMETIC_MOVE,
    ARITHMETIC_ADD,
    ARITHMETIC_MULTIPLY,
    ARITHMETIC_MULTIPLY_ADD,
} Arithmetic;

typedef enum Shuffle { SHUFFLE_INDEX, SHUFFLE_UP, SHUFFLE_DOWN, SHUFFLE_XOR } Shuffle;

// What is worked out once from a Meaning.
typedef struct Recipe {
    Arithmetic arithmetic;
    Shuffle shuffle;
    bool replaces; // an atomic whose outcome depends on the order
    uint32_t seed; // of its scramble
} Recipe;

// An asynchronous copy that no `wait` has covered yet.
typedef struct PendingCopy {
    Pc pc;
    int64_t group;
    uint32_t mask;
    Addresses destination;
    Word words[MOST_WORDS];
} PendingCopy;

typedef struct FollowedWarp {
    int number, barrier; // at which it waits, or -1
    Word *registers;
    uint32_t clock[MOST_WARPS]; // the last stretch of each warp that barriers put before this one's
    LIST(PendingCopy) copies;
    size_t copies_landed;
    int64_t groups_closed;
} FollowedWarp;

typedef struct Meeting {
    int arrived, expected; // warps; all that are running if none are expected
    uint32_t clock[MOST_WARPS];
} Meeting;

typedef struct SharedWord {
    int64_t block; // plus 1; the rest means nothing in another block
    uint32_t value;
    bool written, unknown;
    uint8_t writer, kinds;
    uint32_t written_at; // the writer's stretch
    Pc origin, store, load;
    uint64_t readers, updaters; // warps, since it was written
} SharedWord;

typedef struct Page {
    uint32_t buffer;
    uint64_t number;
    uint32_t *words; // NULL while it holds what it started with
    uint32_t *users; // NULL unless the buffer is watched for races
} Page;

typedef struct FollowedBuffer {
    uint64_t key;  // from its name
    bool may_race; // the trace uses it in more than one way
} FollowedBuffer;

struct Follower {
    Program *program;
    TraceRunner *runner;
    Recipe *recipes;
    int64_t budget, issued;
    bool raced;

    int64_t block; // that is running
    int warp_count, running, turn;
    FollowedWarp *warps;
    Word *registers;
    Meeting meetings[MAX_BARRIERS];
    uint32_t ended_clock[MOST_WARPS];
    SharedWord *shared;
    uint32_t *visits; // for each shared word and warp, the stretch in which it last came

    FollowedBuffer *buffers;
    LIST(Page) pages;
    Table page_table;
    size_t last_page, page_bytes;
    const Instruction *first_store_of[MATH_PIPE_COUNT];

    uint64_t watched_address; // or 0
    Storer storer;
};

// One instruction of one warp.
typedef struct Event {
    Follower *follower;
    FollowedWarp *warp;
    Pc pc;
    const Instruction *instruction;
    uint32_t mask;
    Error *error;
} Event;

LANE_HELPER uint32_t mix_word(uint32_t word) {
    word = (word ^ word >> 16) * 0x9e3779b1U;
    word = (word ^ word >> 15) * 0x85ebca77U;
    word = (word ^ word >> 16) >> 1;
    return word - (word == FIELD_PRIME);
}

// What a buffer holds at the start, `later` words after an index and within its page.
LANE_HELPER uint32_t first_word(uint64_t key, uint64_t index, uint32_t later) {
    uint32_t low = (uint32_t)index + later, high = (uint32_t)(index >> 32);
    return mix_word((low ^ (uint32_t)key) * 0xc2b2ae3dU + (uint32_t)(key >> 32) + high);
}

static inline void lineage_join(Lineage *lineage, Lineage other, uint32_t mask) {
    if (other.unknown & mask) lineage->origin = other.origin;
    lineage->unknown |= other.unknown & mask;
    lineage->kinds |= other.kinds;
}

static inline int words_moved(const Event *event) {
    return (event->instruction->bytes + WORD_BYTES - 1) / WORD_BYTES;
}

// Of an access narrower than a word: its bits, in the word that holds the address.
static inline uint32_t part_mask(const Event *event, uint64_t address) {
    int bytes = event->instruction->bytes;
    return bytes >= WORD_BYTES ? UINT32_MAX : ((1U << 8 * bytes) - 1) << address % WORD_BYTES * 8;
}

static inline uint32_t part_of(const Event *event, uint64_t address, uint32_t word) {
    return (word & part_mask(event, address)) >> address % WORD_BYTES * 8;
}

// What a store, or an atomic, leaves in that word.
static inline uint32_t word_after(const Event *event, uint64_t address, uint32_t old,
                                  uint32_t given) {
    if (operation_is_atomic(event->instruction->operation))
        given = field_reduce((uint64_t)part_of(event, address, old) + given);
    uint32_t mask = part_mask(event, address);
    return (old & ~mask) | (given << address % WORD_BYTES * 8 & mask);
}

// arithmetic.c
uint64_t key_of_name(const char *name);
Recipe recipe_of(const Meaning *meaning);
// Each source has the words of its register, or all words of a constant.
void compute_words(const Event *event, const Word *const *sources, Word *results);
void shuffle_word(const Event *event, const Word *const *sources, Word *result);
void scramble_words(uint32_t seed, Word *words, int count);

// instructions.c: runs the warp's next instruction.
bool follow_instruction(Follower *follower, FollowedWarp *warp, Error *error);
bool fail_race(const Event *event, int lane, const char *format, ...) PRINTF_LIKE(3);

// barriers.c
void barriers_start_block(Follower *follower);
void barriers_arrive(const Event *event, const Effect *effect);
void barriers_leave(Follower *follower, const FollowedWarp *warp);

// shared.c. Each of these and the next fails with an error.
bool shared_load(const Event *event, const Addresses *addresses, Word *words);
bool shared_store(const Event *event, const Addresses *addresses, const Word *words); // or update
bool shared_expect(const Event *event, const Addresses *addresses); // a copy that is under way

// global.c
bool global_load(const Event *event, const Effect *effect, Word *words);
bool global_store(const Event *event, const Effect *effect, const Word *words); // or update

// pages.c
void pages_describe_buffers(Follower *follower);
Page *pages_find(Follower *follower, uint32_t buffer, uint64_t number, bool adds); // or NULL
void pages_fill(uint64_t key, uint64_t first, uint32_t *restrict words);           // a warp's worth
bool pages_make_writable(const Event *event, Page *page);
bool pages_make_users(const Event *event, Page *page);
void pages_release(Follower *follower);
