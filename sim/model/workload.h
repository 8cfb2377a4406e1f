// What a front end hands to the core: a static program, and a way to run its warps untimed.
#pragma once
#include "model/hardware.h"
#include "model/instruction.h"
#include "model/launch.h"

// Global memory. Buffers lie below 2^46, are aligned to 256 bytes and do not overlap.
typedef struct Buffer {
    const char *name;
    uint64_t base, bytes;
} Buffer;

// A file that a kernel was compiled from. Whoever made it frees its strings.
typedef struct SourceFile {
    char *path;
    uint64_t compiled_bytes; // its size then, or 0 if that is not known
    bool sought;             // on the disk, or in a saved launch
    Text text;               // empty unless it was found as it was compiled
} SourceFile;

typedef struct Param {
    const char *name, *help; // help is "" without a comment
    int64_t value;
} Param;

// Where a warp stands: an index into Workload.instructions, or one of these.
typedef int32_t Pc;
enum { PC_ENDED = -1, PC_FAILED = -2 };

typedef struct Workload Workload;
typedef struct Runner Runner;

// What one issue stands for, where trips of its loops are left out.
typedef struct Skimmed {
    double issues;
    double addresses; // leaves out the loops that have no counter
} Skimmed;

// What a watch has seen of one warp.
typedef struct WarpLoop {
    bool ended;
    bool repeats;      // it came back to a state that it had been in, and the rest is set
    Pc at;             // the loop's last read of a value that matters, or else its branch
    uint32_t barriers; // a bit for each at which the loop arrives

    bool reads; // and the rest describes the first lane of that read
    Space space;
    uint64_t address, value;
} WarpLoop;

// An mbarrier for which a warp waits.
typedef struct Suspension {
    Pc at;
    uint32_t mbarrier;
    Mbarrier state;
} Suspension;

// Where another block of a cluster runs.
typedef struct Peer {
    Runner *runner; // NULL if that block is not resident
    int slot;
} Peer;

// The values and program counters of the resident warps. A front end embeds it as its first member.
// Warp w of the block in slot s is number s * warps_per_block + w.
struct Runner {
    // Puts a block (by linear index) in a slot, whatever ran there, with each warp at its first
    // instruction.
    bool (*start_block)(Runner *runner, int slot, int64_t block, Error *error);
    // The warp's next instruction.
    Pc (*peek)(const Runner *runner, int warp);
    // Runs that instruction and gives the next, or PC_FAILED with an error.
    Pc (*execute)(Runner *runner, int warp, Effect *effect, Error *error);
    // Moves the warp straight on, past `most` instructions at most, while they change nothing that
    // the runner keeps and are neither barriers nor global accesses. It may be NULL.
    Pc (*pass_over)(Runner *runner, int warp, int64_t most);
    // Tells the host that the warp will run soon. It may be NULL.
    void (*prefetch)(const Runner *runner, int warp);
    void (*close)(Runner *runner);

    // NULL unless it can run just a few trips of each loop, evenly spread. From then on it does,
    // and `skimmed`, which was NULL, describes a warp's next instruction.
    void (*skim)(Runner *runner);
    Skimmed (*skimmed)(const Runner *runner, int warp);

    // A watch looks for warps that loop for ever. It begins and ends right after a commit of device
    // memory. Both are NULL if every loop is sure to end. The end fills in one entry for each
    // warp. It returns false if they prove nothing, because memory changed or a clock was read.
    void (*begin_watch)(Runner *runner);
    bool (*end_watch)(Runner *runner, WarpLoop *loops);

    // Applies a signal that the instruction `from` sent to the block in the slot.
    bool (*deliver)(Runner *runner, int slot, Signal signal, Pc from, Error *error);
    // Whether the phase for which the warp is suspended is over. If so, its wait has succeeded.
    bool (*retry)(Runner *runner, int warp);
    Suspension (*suspension)(Runner *runner, int warp);

    // Set by the SM that runs it. A runner without one has no clock, and its waits all pass.
    const Cycle *clock;
    int sm;
    Peer (*peer)(void *host, int slot, int rank); // or NULL
    void *host;
};

// Global memory that the runners of several SMs share, on any threads. A runner sees its own stores
// at once. Those of the others, and the results of its atomics, come with the next commit.
typedef struct DeviceMemory DeviceMemory;
struct DeviceMemory {
    // Before the runner starts a block. Runners join in the order of their SMs.
    void (*join)(DeviceMemory *memory, Runner *runner);
    // Applies the stores and atomics since the last commit, in order of cycle, SM and sequence.
    // No runner may run meanwhile.
    bool (*commit)(DeviceMemory *memory, Error *error);
    void (*close)(DeviceMemory *memory); // after its runners
};

// Read-only once loaded, so several runners may use it at once. A front end embeds it as its first
// member. It points into its source, which must outlive it.
struct Workload {
    const char *name;
    const Source *source;
    SourceFile *files; // of code that was compiled with -lineinfo
    uint32_t file_count;
    Launch launch;
    bool ran_before; // so the caches may still hold its code

    const Instruction *instructions;
    uint32_t instruction_count;
    uint32_t instruction_bytes; // of each in memory; 0 if the code has no addresses
    uint32_t slot_count;        // scoreboard slots per warp
    bool ideal_banks;           // operands spread evenly over the register banks

    const Buffer *buffers;
    uint32_t buffer_count;
    int64_t local_bytes; // per thread

    // What every warp is sure to issue, as far as the front end can tell, and where most of it is.
    double least_instructions;
    Span busiest;
    Variation exits_vary; // between blocks: exits, guards and all else that no path_varies shows

    const Param *params;
    uint32_t param_count;
    Param size;           // the one param of a kernel of the suite
    int64_t live_regs;    // the most that are live at once; 0 if unknown
    int64_t spilled_regs; // kept in local memory
    const char *warnings; // lines that end in a newline; NULL if there are none

    // Each runner starts from the launch's initial memory. It fails with an error once it has taken
    // `step_budget` steps of control that issue nothing, so that no loop runs for ever.
    Runner *(*open)(const Workload *workload, int block_slots, int64_t step_budget);
    // With the launch's initial contents. It is NULL, or gives NULL, if no value that is stored in
    // global memory is computed.
    DeviceMemory *(*open_memory)(const Workload *workload);
    void (*destroy)(Workload *workload);
};
