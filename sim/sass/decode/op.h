// An instruction decoded for execution. Its timing is in the Instruction of the same index.
#pragma once
#include "sass/decode/computations.h"
#include "sass/decode/types.h"
#include "sass/execute/lanes.h"
#include "sass/read/syntax.h"

typedef enum Action {
    ACTION_NONE, // nothing that can matter to an address or a branch
    ACTION_COMPUTE,
    ACTION_UNSUPPORTED,

    ACTION_LOAD,
    ACTION_STORE,
    ACTION_ATOMIC,
    ACTION_COPY,

    ACTION_MBARRIER,
    ACTION_BULK,
    ACTION_PRODUCT, // wgmma
    ACTION_TEXTURE, // or a surface
    ACTION_RESIZE,  // setmaxnreg
    ACTION_MEET,    // of a warpgroup or a cluster, which changes no value

    ACTION_BRANCH,
    ACTION_CALL,
    ACTION_RETURN,
    ACTION_INDIRECT, // BRX, and calls through a register
    ACTION_EXIT,
    ACTION_EXPECT,     // BSSY
    ACTION_RECONVERGE, // BSYNC
    ACTION_BREAK,
    ACTION_SAVE,    // BMOV from a convergence barrier
    ACTION_RESTORE, // BMOV to one
    ACTION_WARPSYNC,
    ACTION_YIELD,
    ACTION_SLEEP,
    ACTION_BARRIER,
} Action;

static inline bool action_is_access(Action action) {
    return action >= ACTION_LOAD && action <= ACTION_COPY;
}

// It goes to a unit of its own, and has a file of its own in execute/.
static inline bool action_is_delegated(Action action) {
    return action >= ACTION_MBARRIER && action <= ACTION_MEET;
}

// The modifiers that execution asks about.
// clang-format off
#define FLAG_NAMES(F) \
    F(HI) F(WIDE) F(EX) F(SX32) F(L) F(W) F(SH) F(PAND) F(RELU) \
    F(ACC) F(2A) F(FTZ) F(SAT) F(BF) F(NAN) F(AND) F(OR) F(XOR) \
    F(MIN) F(MAX) F(INC) F(DEC) F(EXCH) F(CAS) F(CAST) F(POPC) F(ANY) \
    F(ALL) F(UP) F(DOWN) F(BFLY) F(DIV) F(CONV) F(EXCLUSIVE) F(COLLECTIVE) F(CLEAR) \
    F(ARV) F(RED) F(ZFILL) F(MT88) F(H_AND) F(RCP) F(RSQ) F(SQRT) F(EX2) F(LG2) \
    F(SIN) F(COS) F(TANH) F(RCP64H) F(RSQ64H) F(XORSIGN) F(SATFINITE) F(ISAT) \
    F(MINABS) F(MAXABS) F(U4TO8) F(ABS) F(ARRIVE) F(OPTOUT) F(TMASK) F(TRYWAIT) \
    F(MULTICAST) F(TRAP)
// clang-format on

typedef enum Flag {
#define DECLARE_FLAG(name) FLAG_##name,
    FLAG_NAMES(DECLARE_FLAG)
#undef DECLARE_FLAG
        FLAG_COUNT
} Flag;

_Static_assert(FLAG_COUNT <= 64, "Op.flags has a bit for each");

typedef enum Rounding { ROUND_NEAREST, ROUND_DOWN, ROUND_UP, ROUND_TO_ZERO } Rounding;

// A comparison is the set of outcomes for which it holds.
enum { IF_LESS = 1, IF_EQUAL = 2, IF_GREATER = 4, IF_UNORDERED = 8 };

// Which part of its register a source is.
typedef enum Part {
    PART_WHOLE,
    PART_BYTE1,
    PART_BYTE2,
    PART_BYTE3,
    PART_LOW_TWICE,
    PART_HIGH_TWICE,
    PART_SWAPPED
} Part;

// Registers, or a number that is known once the arguments are.
typedef struct Value {
    uint16_t first; // ZERO_REGISTER for a number, or for a result that is dropped
    uint8_t words;
    uint8_t part; // a Part
    uint8_t type; // a Type, which says where its signs are
    bool negated : 1, inverted : 1, absolute : 1;
    bool high_negated : 1, words_swapped : 1; // of a pair of reals
    bool altered : 1;                         // before the op's computation reads it
    uint64_t number;
} Value;

static inline bool value_is_register(const Value *value) {
    return value->first != ZERO_REGISTER;
}

typedef struct Predicate {
    uint8_t index;
    bool inverted;
} Predicate;

// (base << shift) + uniform + offset
typedef struct Address {
    Value base, uniform;
    int32_t offset;
    uint8_t shift;
    bool wide; // has 64 bits
} Address;

typedef enum Special {
    SPECIAL_NUMBER, // the same for all threads
    SPECIAL_THREAD_X,
    SPECIAL_THREAD_Y,
    SPECIAL_THREAD_Z,
    SPECIAL_BLOCK_X,
    SPECIAL_BLOCK_Y,
    SPECIAL_BLOCK_Z,
    SPECIAL_LANE,
    SPECIAL_EQUAL_MASK,
    SPECIAL_LESS_MASK,
    SPECIAL_LESS_EQUAL_MASK,
    SPECIAL_GREATER_MASK,
    SPECIAL_GREATER_EQUAL_MASK,
    SPECIAL_RANK, // in its cluster
    SPECIAL_SM,
    SPECIAL_WARP_SLOT,
    SPECIAL_CYCLES,
    SPECIAL_CYCLES_HIGH,
    SPECIAL_NANOSECONDS,
    SPECIAL_NANOSECONDS_HIGH,
} Special;

static inline bool special_is_clock(Special special) {
    return special >= SPECIAL_CYCLES && special <= SPECIAL_NANOSECONDS_HIGH;
}

// What the driver does when a kernel calls it. It is the `selector` of the return that stands for
// the function, whose sources are the return address and the first argument.
typedef enum Service {
    SERVICE_NONE,
    SERVICE_PRINTF,
    SERVICE_ASSERT,
    SERVICE_MALLOC,
    SERVICE_FREE
} Service;

enum { FIRST_ARGUMENT_REGISTER = 4, HEAP_ALIGNMENT = 16 };

// D = A x B + C, where A has `rows` rows of `depth`, and B has 8 columns.
enum { MAX_TENSOR_DEPTH = 256, MAX_FRAGMENT_WORDS = 16, MAX_SUM_WORDS = 128 };
typedef struct Tensor {
    uint16_t depth;
    uint8_t rows;
    uint8_t factors[2], bits;        // each a Type, and the room that an element takes
    uint8_t scale_type, scale_count; // the scales along each row of A and column of B, if any
    bool sparse;                     // half of A is stored
    bool transposed[2];              // A by columns and B by rows, in Volta's form and in wgmma
    uint16_t columns;                // of wgmma
    bool negated;                    // likewise
} Tensor;

// The `selector` of ACTION_MBARRIER, whose first source is a count, a state or a phase.
typedef enum MbarrierForm {
    MBARRIER_INIT,
    MBARRIER_TEST,
    MBARRIER_ARRIVE,        // once; the next three change the count of bytes instead
    MBARRIER_EXPECT,        // the source's bytes
    MBARRIER_EXPECT_ONE,    // for MBARRIER_LATER_BYTE
    MBARRIER_COMPLETE,      // the source's bytes
    MBARRIER_ARRIVE_EXPECT, // the first two at once
    MBARRIER_ARRIVE_MANY,   // as often as the source says
    MBARRIER_LATER_ARRIVAL, // these two: once the thread's cp.async have landed
    MBARRIER_LATER_BYTE,
} MbarrierForm;

// ACTION_BULK has a BulkKind as its `selector`, and these sources.
enum {
    BULK_IN_SHARED, // its address there; for a load, the mbarrier's too; then a tensor's
                    // coordinates
    BULK_IN_GLOBAL, // the address of the data or of the tensor map; else of the source in shared
                    // memory
    BULK_EXTRA,     // in its halves, the bytes over 16 unless there is a map, and the ranks of a
                    // multicast
};

// ACTION_TEXTURE has its handle and its coordinates as sources, with a layer before them and a
// surface's data after. Its `selector` has a bit for each component that it returns.
typedef struct Shape {
    uint8_t dimensions; // also of a tensor copy
    bool layered;
    bool samples;   // its coordinates are reals
    bool addresses; // a surface, whose x counts bytes
    bool ignores;   // what lies outside that surface
} Shape;

// Where F2FP finds its one or two numbers. A further source fills the rest of the result.
typedef enum Packing { PACKING_TWO_SOURCES, PACKING_ONE_SOURCE, PACKING_PAIR } Packing;

enum { MAX_SOURCES = 6, MAX_RESULT_WORDS = 8, MAX_PREDICATES = 7, SPACE_GENERIC = SPACE_LOCAL + 1 };

typedef struct Op Op;
typedef struct WarpValues WarpValues;

typedef struct Inputs {
    const uint32_t *low[MAX_SOURCES], *high[MAX_SOURCES];
    uint32_t predicates[MAX_PREDICATES];
    uint32_t mask;
    const WarpValues *warp;
} Inputs;

typedef struct Outputs {
    Lanes words[MAX_RESULT_WORDS];
    uint32_t predicates[MAX_PREDICATES];
    uint32_t unknown; // lanes whose result could not be computed
    uint32_t origin;  // if so, the index of the instruction to blame
} Outputs;

struct Op {
    uint8_t action; // an Action
    Predicate guard;
    bool moves_values; // an access whose data can reach an address or a branch
    bool uniform;      // writes uniform registers or predicates
    bool crosses_lanes;
    bool crosses_blocks; // QSPC: the shared memory of the whole cluster counts
    bool reduces;        // a bulk copy that combines its data with what is there
    bool matrices;       // LDSM or STSM
    uint8_t source_count, condition_count, verdict_count;
    uint8_t rounding;          // a Rounding
    uint8_t type, source_type; // each a Type
    uint8_t comparison;
    uint8_t space, bytes; // of an access
    uint8_t
        selector; // a constant bank, convergence barrier, Special or the like, as the opcode needs
    uint32_t lanes;  // that take part in an access
    uint32_t target; // an instruction's index
    uint64_t flags;
    Computation compute;
    const char *excuse; // why it is not supported, or its result not computed; else NULL

    Value result, sources[MAX_SOURCES];
    Value upper;                          // the second result of a load of 32 bytes
    Predicate conditions[MAX_PREDICATES]; // read
    uint8_t verdicts[MAX_PREDICATES];     // written
    Address address, destination;
    Tensor tensor;
    Shape shape;
};

static inline bool op_has(const Op *op, Flag flag) {
    return op->flags >> flag & 1;
}

static inline bool op_is_guarded(const Op *op) {
    return op->guard.index != TRUE_PREDICATE || op->guard.inverted;
}

// STAS and REDAS, which tell an mbarrier of their bytes.
static inline bool op_stores_and_signals(const Op *op) {
    return (op->action == ACTION_STORE || op->action == ACTION_ATOMIC) &&
           value_is_register(&op->destination.base);
}

static inline bool op_stores_texels(const Op *op) {
    return op->action == ACTION_TEXTURE && !op->selector;
}

// LDC and its kin, with a register within the brackets.
static inline bool op_indexes_constants(const Op *op) {
    return op->compute == COMPUTE_CONSTANT &&
           (value_is_register(&op->sources[0]) || value_is_register(&op->sources[1]));
}

// Of a branch, call, return or exit.
static inline bool op_may_fall_through(const Op *op) {
    return op_is_guarded(op) || op->condition_count || op_has(op, FLAG_DIV) ||
           op_has(op, FLAG_CONV);
}

// Registers and predicates in one numbering, for what follows the flow of values.
enum { FIRST_PREDICATE = REGISTER_COUNT, LOCATION_COUNT = FIRST_PREDICATE + PREDICATE_COUNT };

typedef struct Locations {
    int count;
    uint16_t items[MAX_SUM_WORDS + 2 * MAX_FRAGMENT_WORDS];
} Locations;

void op_inputs(const Op *op, Locations *inputs);     // of its results, or of what it stores
void op_steering(const Op *op, Locations *steering); // what its addresses or its branch depend on
void op_outputs(const Op *op, Locations *outputs);
