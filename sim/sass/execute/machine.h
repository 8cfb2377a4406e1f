// The state of the running warps, and the steps that change it.
#pragma once
#include "sass/ending.h"
#include "sass/execute/pages.h"
#include "sass/program.h"

// The count that a BAR.RED takes, as in __syncthreads_count.
typedef struct Poll {
    uint32_t round, ayes, noes;
    bool needs_all, unknown;
    uint32_t origin;
} Poll;

typedef struct BlockValues {
    uint32_t index[3];
    uint32_t turn; // counts the blocks that have had its slot
    const Image *image;
    const Runner *runner;
    int first_warp; // its number in the runner
    int64_t linear_index;
    uint32_t rank;       // in its cluster
    int32_t spare_regs;  // that its warps have given up with setmaxnreg, per thread
    int64_t clock_reads; // while its runner has no clock
    Pages shared;
    Poll polls[MAX_BARRIERS][2]; // a fast warp may vote again before a slow one has read the count
} BlockValues;

typedef enum Waiting {
    WAITING_FOR_TURN,
    WAITING_AT_BSYNC,
    WAITING_AT_WARPSYNC,
    WAITING_AT_BARRIER
} Waiting;

// Threads of a diverged warp that are not running.
typedef struct Group {
    uint32_t lanes, pc;
    Waiting waiting;
    uint32_t awaited; // a convergence barrier, or WARPSYNC's mask
} Group;

// The lanes of a register or predicate that were not computed, and the instruction to blame.
typedef struct Doubt {
    uint32_t lanes, origin;
} Doubt;

// A row holds one register of several warps, and a warp points to its own lanes in the first row.
// So the few registers that are computed share pages of the host. An odd number of warps spreads
// the rows over the sets of its cache.
enum { WARPS_PER_ROW = 15 };
typedef uint32_t RegisterRow[WARPS_PER_ROW * WARP_SIZE];

struct WarpValues {
    uint32_t pc;     // an instruction's index
    uint32_t active; // the running group; 0 once all threads have ended
    uint32_t alive;
    bool has_doubts; // if not, `doubts` is all zero
    uint32_t predicates[PREDICATE_COUNT];
    RegisterRow *registers;
    Doubt *doubts;

    BlockValues *block;
    int number; // within the block
    const Lanes *thread_index;

    uint32_t convergence[MAX_BARRIERS]; // the threads that each barrier expects
    int group_count;
    uint32_t idle_yields;
    Group groups[WARP_SIZE];

    int32_t regs;
    uint32_t products; // that it has issued
    struct {
        uint32_t pc, lanes, mbarrier;
        bool phase;
    } awaited; // by the last try_wait that failed

    const Poll *last_poll;
    uint32_t poll_rounds[MAX_BARRIERS];
    Pages local;
};

typedef struct Journal Journal;
typedef struct Watch Watch;

// What the driver does for a kernel, such as printf. It sets each lane's result, or fails.
typedef struct Machine Machine;
typedef bool Provider(Machine *machine, WarpValues *warp, const Op *op, uint32_t mask,
                      Error *error);

struct Machine {
    Runner runner;
    const Program *program;
    const Op *ops;
    WarpValues *warps;
    BlockValues *blocks;
    int block_slots, warps_per_block;
    RegisterRow *registers;
    Lanes *thread_indices;
    Doubt *doubts;

    Pages *global;    // its own, or the device's
    Journal *journal; // NULL while global memory is its own
    Pages own_global;
    size_t page_total;
    Table sampled; // without an SM, the blocks whose stores its own global memory holds
    Watch *watch;  // or NULL

    Inputs inputs;
    Lanes scratch[MAX_SOURCES][2];
    Outputs outputs;

    BlockValues *reached; // while an access goes to another block's shared memory, that block
    Signal signals[WARP_SIZE];
    LIST(BulkRow) bulk_rows;

    Provider *provide;
    uint64_t heap_taken; // by malloc, while it is only timed
    Ending *ending;      // if not NULL, this is a real execution, and a fault says its kind here
};

static inline uint32_t warp_predicate(const WarpValues *warp, Predicate predicate) {
    return warp->predicates[predicate.index] ^ -(uint32_t)predicate.inverted;
}

// It only takes samples of blocks, whose warps run in no order.
static inline bool machine_is_untimed(const Machine *machine) {
    return !machine->runner.clock && !machine->ending;
}

static inline Space generic_space(uint64_t address) {
    if (address >> 32 == SHARED_WINDOW) return SPACE_SHARED;
    return address >> 32 == LOCAL_WINDOW ? SPACE_LOCAL : SPACE_GLOBAL;
}

// The threads' stacks are interleaved in units of the widest access, so that a warp's is one page.
static inline uint64_t local_place(uint64_t address, int lane) {
    enum { UNIT = PAGE_BYTES / WARP_SIZE };
    return address / UNIT * PAGE_BYTES + (uint64_t)lane * UNIT + address % UNIT;
}

// values.c
const uint32_t *values_word(const WarpValues *warp, const Value *value,
                            int word); // of plain registers
uint64_t values_lane(const WarpValues *warp, const Value *value, int lane);
void values_compute(Machine *machine, WarpValues *warp, const Op *op, uint32_t mask);
void values_commit(WarpValues *warp, const Op *op, const Outputs *outputs, uint32_t mask);
void values_mark(WarpValues *warp, const Op *op, Doubt doubt); // for outputs written directly
Doubt values_doubt(const WarpValues *warp, const Locations *locations, uint32_t mask);

// access.c and transfer.c. `addresses` are within the space.
bool access_execute(Machine *machine, WarpValues *warp, const Op *op, Effect *effect, Error *error);
bool transfer_values(Machine *machine, WarpValues *warp, const Op *op, Effect *effect,
                     Error *error);

// access.c too. These fail with a fault unless the bytes are all there and aligned to the op's.
bool access_check(const Machine *machine, const WarpValues *warp, int lane, Space space,
                  uint64_t address, uint64_t bytes, Error *error);

// cluster.c. From sm_90, the top byte of an address in shared memory is a rank in the cluster.
enum { RANK_SHIFT = 24, SHARED_OFFSET_MASK = (1 << RANK_SHIFT) - 1 };
uint32_t cluster_address(const WarpValues *warp, const Address *address, int lane);
bool cluster_check(const Machine *machine, const WarpValues *warp, int lane, uint32_t address,
                   uint64_t bytes, Error *error);
BlockValues *cluster_block(const Machine *machine, const WarpValues *warp,
                           uint32_t rank); // or NULL

// One file for each of the delegated actions.
typedef bool Delegate(Machine *machine, WarpValues *warp, const Op *op, Effect *effect,
                      Error *error);
Delegate mbarrier_execute, bulk_execute, product_execute, texture_execute, resize_execute;

// mbarrier.c too: the check of an address in the cluster, and the Runner's functions.
bool mbarrier_check(const Machine *machine, const WarpValues *warp, int lane, uint32_t address,
                    Error *error);
bool mbarrier_deliver(Runner *runner, int slot, Signal signal, Pc from, Error *error);
bool mbarrier_retry(Runner *runner, int number);
Suspension mbarrier_suspension(Runner *runner, int number);
uint64_t mbarrier_arrive_in_memory(uint64_t state); // Ampere's, which is plain shared memory

// control.c, which also moves the warp on.
bool control_execute(Machine *machine, WarpValues *warp, const Op *op, Effect *effect,
                     Error *error);

// services.c
Provider services_imitate;

// whereabouts.c
void whereabouts_read(Special special, const WarpValues *warp, Outputs *out);

// watch.c
void watch_begin(Runner *runner);
bool watch_end(Runner *runner, WarpLoop *loops);
void watch_release(Machine *machine);

// faults.c. All return false.
bool fault(const Machine *machine, const WarpValues *warp, int lane, Error *error,
           const char *format, ...) PRINTF_LIKE(5);
bool fault_not_computed(const Machine *machine, const WarpValues *warp, Doubt doubt, Error *error);
bool fault_unsupported(const Machine *machine, const WarpValues *warp, int lane, Error *error);
bool fault_memory_limit(const Machine *machine, const WarpValues *warp, Error *error);
bool fault_address(const Machine *machine, const WarpValues *warp, int lane, Space space,
                   uint64_t address, Error *error);
