// The instruction record: all that the core knows of a program, whichever front end made it.
#pragma once
#include "base/error.h"
#include "model/asynchrony.h"
#include "model/rate.h"
#include "model/variation.h"

enum {
    WARP_SIZE = 32,
    MAX_OPERANDS = 4,
    MAX_BARRIERS = 16, // per block
    MAX_TALLIES = 7,
    MAX_INSTRUCTIONS = 1 << 20, // records in one program
};

// The math pipes come first: each has a `pipes.NAME` section in the config.
typedef enum Pipe {
    PIPE_FP32,
    PIPE_IMAD,
    PIPE_ALU,
    PIPE_FP16,
    PIPE_FP64,
    PIPE_SFU,
    PIPE_TENSOR,
    PIPE_UNIFORM,
    MATH_PIPE_COUNT,
    PIPE_MIO = MATH_PIPE_COUNT, // shared memory, shuffles, barriers
    PIPE_GLOBAL,                // global, local and generic memory
    PIPE_CONTROL,               // branches, s2r, ldc, nop and all that needs only an issue slot
    PIPE_COUNT
} Pipe;

typedef enum Operation {
    OP_MATH,           // on any math pipe
    OP_NOP,            // PIPE_CONTROL
    OP_BRANCH,         // PIPE_CONTROL; also calls, returns and exits
    OP_RECONVERGE,     // PIPE_CONTROL; warpsync, bsync
    OP_SPECIAL,        // PIPE_CONTROL; s2r, s2ur
    OP_CONSTANT,       // PIPE_CONTROL; ldc, ldcu
    OP_FENCE,          // PIPE_CONTROL; waits for the warp's stores
    OP_COMMIT,         // PIPE_CONTROL; completes when the warp's async copies so far have landed
    OP_SLEEP,          // PIPE_CONTROL; nanosleep
    OP_SHUFFLE,        // PIPE_MIO
    OP_MATCH,          // PIPE_MIO; also redux
    OP_BARRIER,        // PIPE_MIO; arrives and waits
    OP_ARRIVE,         // PIPE_MIO; arrives and goes on
    OP_SIGNAL,         // PIPE_MIO; sets up an mbarrier, or arrives at one
    OP_AWAIT,          // PIPE_MIO; tests an mbarrier's phase, and may wait for it
    OP_BULK_COPY,      // PIPE_CONTROL; hands a copy to the TMA
    OP_BULK_COMMIT,    // PIPE_CONTROL; completes when the TMA has read all that it was given so far
    OP_PRODUCT,        // PIPE_TENSOR; the warp's quarter of a wgmma
    OP_WARPGROUP,      // PIPE_CONTROL; the four warps of a warpgroup meet
    OP_CLUSTER_ARRIVE, // PIPE_CONTROL
    OP_CLUSTER_WAIT,   // PIPE_CONTROL
    OP_LOAD,           // these five: PIPE_MIO for shared memory, else PIPE_GLOBAL
    OP_STORE,
    OP_ATOMIC,     // returns a value
    OP_REDUCE,     // an atomic that returns none
    OP_ASYNC_COPY, // global to shared
} Operation;

static inline bool operation_is_atomic(Operation operation) {
    return operation == OP_ATOMIC || operation == OP_REDUCE;
}

// It goes to a unit that works beside the warps, or waits for other warps there.
static inline bool operation_is_asynchronous(Operation operation) {
    return operation >= OP_SIGNAL && operation < OP_LOAD;
}

// A fetch reads one element by its index, and a sample has coordinates and may filter.
typedef enum Texturing { TEXTURING_NONE, TEXTURING_FETCH, TEXTURING_SAMPLE } Texturing;

typedef enum Space { SPACE_GLOBAL, SPACE_SHARED, SPACE_LOCAL } Space;

// A level that a coalesced global access always reaches, in place of an address.
typedef enum Place { PLACE_NONE, PLACE_L1, PLACE_L2, PLACE_DRAM } Place;

// A source in the register file, by position. `words` is 0 for an empty position, a constant, a
// predicate, or words that an earlier position of the same instruction reads.
typedef struct Operand {
    uint16_t first; // register number; with real banks, a word's bank is its number mod the banks
    uint8_t words;
    bool kept; // stays in the reuse cache for the warp's next instruction
} Operand;

// A constant's address is its bank times CONSTANT_BANK_BYTES, plus its offset.
enum { CONSTANT_BANK_BYTES = 1 << 16, CONSTANT_SPACE_BYTES = 32 * CONSTANT_BANK_BYTES };

typedef struct ConstantSource {
    bool read;
    bool indexed; // each lane adds its element of Effect.addresses.lanes
    uint32_t address;
} ConstantSource;

typedef struct SlotList {
    const uint16_t *slots;
    uint32_t count;
} SlotList;

// The line of CUDA that an instruction was compiled from. Inlined code counts at its caller.
typedef struct CodeOrigin {
    uint32_t file; // an index into Workload.files, plus 1; 0 if the origin is not known
    uint32_t line;
} CodeOrigin;

typedef struct Instruction {
    Operation operation;
    Pipe pipe;
    Rate rate;
    uint32_t work;     // of a math pipe's lanes: 32 at its full rate, and 2048 for the trace's hmma
    uint32_t delay;    // cycles by which its result is later than the pipe's latency
    bool sparse;       // a tensor product that skips half of A
    bool uniform;      // OP_SPECIAL: it reads for the warp, not for each thread
    uint16_t flops;    // per active thread
    uint8_t stall;     // cycles to the warp's next issue, at least 1
    bool yields;       // the scheduler does not stay with this warp
    bool takes_turns;  // it yields once its warp has held slow pipes for scheduler.yield_after
    bool scoreboarded; // OP_MATH: the compiler does not count on its latency
    bool defers;       // OP_BARRIER: the warp goes on through math, and waits at what follows that

    SlotList waits;  // must be clear before it issues
    SlotList writes; // busy until its result is written
    SlotList holds;  // busy until it has read its sources

    // A tally lists completions in order (async-copy groups, DEPBAR.LE). Numbered from 1; 0 is
    // none.
    uint8_t tally;      // its completion joins this tally
    uint8_t wait_tally; // the warp goes on once this tally has at most `wait_pending` left
    uint8_t wait_pending;

    Operand operands[MAX_OPERANDS];
    ConstantSource constant; // that OP_CONSTANT loads, or that another has as an operand

    uint8_t bytes; // per thread: 1 to 16, or 32
    Place place;
    bool bypass_l1;  // volatile, .cg and the like; or a fence for more than its block
    bool swaps;      // a compare-and-swap
    bool adds_reals; // an atomic on floating-point numbers
    bool counts;     // an atomic that adds the number of lanes on each address, all at once
    bool empties_l1; // so that later loads see what other SMs wrote
    bool spill;      // added because registers ran out

    BulkKind bulk;          // OP_BULK_COPY
    Texturing texturing;    // OP_LOAD, OP_STORE
    uint16_t operand_bytes; // OP_PRODUCT: that the whole warpgroup reads from shared memory
    bool signals;           // it sets Effect.signals
    bool arrives_too;       // OP_CLUSTER_WAIT: it is the arrival as well
    bool spins;             // it arrives at an mbarrier for which warps wait in a loop of loads

    // Between blocks: whether and how often it is reached, and where it goes in memory.
    Variation path_varies, address_varies;
    bool listens; // it reads a flag or a counter in global memory, and the warp acts on the value

    uint32_t line;
    CodeOrigin origin;
    Span span;            // its text in the source, without comments or encoding
    const char *mnemonic; // lives as long as the workload
} Instruction;

static inline bool instruction_reaches_global(const Instruction *instruction) {
    return instruction->pipe == PIPE_GLOBAL ||
           (instruction->operation == OP_BULK_COPY && instruction->bulk != BULK_SHARED);
}

// Byte addresses of a warp's lanes. Only active lanes count.
typedef struct Addresses {
    bool affine; // lane i has base + i * stride, and `lanes` is not filled in
    uint64_t base;
    int64_t stride;
    uint64_t lanes[WARP_SIZE];
} Addresses;

static inline uint64_t addresses_lane(const Addresses *addresses, int lane) {
    return addresses->affine ? addresses->base + (uint64_t)(lane * addresses->stride)
                             : addresses->lanes[lane];
}

static inline int count_lanes(uint32_t mask) {
    return mask == UINT32_MAX ? WARP_SIZE : __builtin_popcount(mask);
}

// What one issue of an instruction did. A front end sets only the fields of that operation.
typedef struct Effect {
    uint32_t mask; // always: lanes that are active and predicated on; may be 0
    bool taken; // OP_BRANCH, OP_RECONVERGE: the warp goes on somewhere else than the next address

    // Memory operations. Shared addresses count from the block's start, and local ones from the
    // start of the thread's own stack. A place needs no addresses.
    Space space;
    uint32_t buffer; // SPACE_GLOBAL: the first active lane's, as an index into Workload.buffers
    bool skips_l1;   // a read that must follow an atomic of its SM to L2
    uint32_t remote_lanes; // SPACE_SHARED: those that reach another block of the cluster
    Addresses addresses;
    Addresses destination; // OP_ASYNC_COPY: in shared memory

    // OP_BARRIER, OP_ARRIVE
    uint32_t barrier;         // below MAX_BARRIERS
    uint32_t barrier_threads; // 0 is the whole block, in which ended warps count as arrived

    uint32_t groups;      // OP_MATCH: of lanes with equal values, which it serves one by one
    uint32_t nanoseconds; // OP_SLEEP

    // What these point to lasts until the runner's next step.
    BulkCopy copy;         // OP_BULK_COPY, which also sets `space` and `buffer`
    const Signal *signals; // for the core to deliver when the instruction completes
    uint32_t signal_count;
    bool suspends; // OP_AWAIT: the phase is not over, and the warp waits until Runner.retry passes
} Effect;
