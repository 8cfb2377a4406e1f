// The state of the GPU, shared by the files of gpu/ and by nothing else.
#pragma once
#include "gpu/gpu.h"
#include "gpu/warmth.h"
#include "gpu/waves.h"
#include "memory/backend.h"
#include "memory/estimate/l2.h"
#include "sm/sm.h"

// The blocks that have ended on the simulated SMs.
typedef struct BlockTally {
    int64_t count, cycles, most_instructions;
    Stay longest;
} BlockTally;

// A way to run a launch. Each embeds this as its first member.
typedef struct Engine Engine;
struct Engine {
    // Stops early once an SM has spent its budget.
    bool (*run)(Engine *engine, Cycle until, Error *error);
    MemoryCounters (*memory_counters)(const Engine *engine);
    // Resident warps, averaged over all of the GPU's SMs and their active cycles.
    double (*achieved_warps)(const Engine *engine, const Counters *counters);
    // Averaged likewise. `saturated` says that a unit of the busiest SM was.
    double (*mean_active_cycles)(const Engine *engine, const Counters *counters, bool saturated);
    void (*destroy)(Engine *engine);

    // The engine keeps these up to date, and owns what they point to.
    Cycle now;
    bool finished;
    int64_t blocks; // that its SMs run in all
    Arena arena;    // of the SMs
    Sm **sms;
    int sm_count;
    int64_t simulated_sms;        // with those that get no block
    InstructionProfile *profiles; // so many arrays; once finished, the first holds their sum
    int profile_count;
    BlockWork work; // of the blocks that have ended, on the whole GPU
    BlockTally tally;
};

// Of the blocks that have been run again, untimed.
typedef struct Count {
    Runner *runner;
    int64_t blocks;
    BlockWork work;
} Count;

struct Gpu {
    Hardware nominal, hardware; // the latter is at the clock of the present launch
    GpuOptions options;
    Warmth own_warmth;
    Warmth *warmth; // that, or the first GPU's if this one repeats its launch

    // Of the present launch.
    Backend *backend; // if it runs on all SMs
    const Workload *workload;
    Occupancy occupancy;
    DecodedKernel kernel;
    Text warnings, why_all;
    Engine *engine;
    Waves waves;
    Count count;
    BlockLog *block_log; // or NULL
};

// engine.c: takes one SM or all, and says why.
bool engine_start(Gpu *gpu, Error *error);

// one_sm.c. `sharing` has an element for each buffer.
Engine *one_sm_create(Gpu *gpu, const BufferSharing *sharing);

// all_sms.c
Engine *all_sms_create(Gpu *gpu);

// count.c
void count_replace_totals(const Count *count, Results *results); // if any blocks were counted
void count_release(Count *count);

// totals.c
void profiles_merge(InstructionProfile *profiles, int arrays, uint32_t length); // into the first
void note_ended_block(const Gpu *gpu, Engine *engine, const BlockReport *report);
void work_add(BlockWork *total, const BlockWork *work, int64_t times);
