// The simulated GPU: it deals a launch's blocks to its SMs, and adds up what they did.
// docs/model.md describes it.
#pragma once
#include "base/workers.h"
#include "gpu/block_log.h"
#include "gpu/counters.h"
#include "model/results.h"
#include "model/workload.h"

#define DEFAULT_WORK_BUDGET INT64_C(200000000)

// Of work on all SMs, in warp instructions or what takes as long: what a core does in about a
// second.
#define WORK_PER_SECOND INT64_C(15000000)
enum { DEFAULT_PATIENCE_SECONDS = 60 };

// Whether one SM stands for the GPU, or every SM is simulated.
typedef enum SmChoice { SMS_AUTO, SMS_ONE, SMS_ALL, SM_CHOICE_COUNT } SmChoice;
extern const char *const sm_choice_names[SM_CHOICE_COUNT];
bool sm_choice_parse(const char *word, SmChoice *choice);

typedef struct GpuOptions {
    SmChoice sms;
    Workers *workers;           // for all SMs, or NULL; they change no result
    int64_t work_budget;        // of any one SM: warp instructions, and steps that issue none; or 0
    int64_t patience;           // the most work for which SMS_AUTO takes all SMs; 0 is the default
    const char *changed_detail; // a key that the user set and that one SM would ignore; or NULL
    bool estimate;              // times only as many waves as it takes to settle, and scales up
    bool counts_every_block;    // for totals such as `flops`, even where only a sample is timed
    bool step_every_cycle;      // visits idle cycles too; the counters are the same
} GpuOptions;

typedef struct Gpu Gpu;
typedef struct Sm Sm;

Gpu *gpu_create(const Hardware *hardware, GpuOptions options);
void gpu_destroy(Gpu *gpu);

// Begins a launch at cycle 0, in place of the last one, whose lines stay in L2 if all SMs ran it.
// Fails if the hardware would refuse it, or it is sure to pass the budget. The workload must
// outlive the launch.
bool gpu_launch(Gpu *gpu, const Workload *workload, Error *error);

// Lets go of the launch, so that its workload can be destroyed before the GPU.
void gpu_end_launch(Gpu *gpu);

typedef struct Extent {
    uint64_t first, end; // addresses
    bool written;
} Extent;

// Ends the launch, and tells the GPU what that touched or, if there was none, what a copy or a
// launch that it did not run has left in L2.
void gpu_note_touched(Gpu *gpu, const Extent *stretches, size_t count);

void gpu_flush(Gpu *gpu); // ends the launch, and empties the caches

// Adds bytes that are the same whenever L2 holds the same stretches.
void gpu_add_cache_state(const Gpu *gpu, Text *bytes);

// Another GPU at the start of the same launch; NULL with an error.
Gpu *gpu_repeat(const Gpu *gpu, Error *error);

// Simulates the cycles before `until`, or to the end of the launch, and can be called again.
// Fails on a workload's error, a deadlock or a spent budget; after that, only destroy the GPU.
bool gpu_run(Gpu *gpu, Cycle until, Error *error);
bool gpu_finished(const Gpu *gpu);

Counters gpu_counters(const Gpu *gpu);
int64_t gpu_simulated_blocks(const Gpu *gpu); // that the simulated SMs run in all
const Occupancy *gpu_occupancy(const Gpu *gpu);
const char *gpu_warnings(const Gpu *gpu);     // lines that end in a newline; "" if there are none
const Sm *gpu_sm(const Gpu *gpu, int number); // one of the Counters.sms that are simulated

// Adds each block to the log as it ends, until the launch does or the log is NULL.
void gpu_log_blocks(Gpu *gpu, BlockLog *log);

const char *gpu_why_all(const Gpu *gpu); // a clause; NULL unless SMS_AUTO took all
SmChoice gpu_choice(const Gpu *gpu);     // that runs another launch in the same way

// Once finished, and until it is counted: each call takes a few milliseconds.
bool gpu_is_counted(const Gpu *gpu);
bool gpu_count_more(Gpu *gpu, Error *error);

// Once finished. The profile has an element for each of the workload's instructions.
Results gpu_results(const Gpu *gpu);
const InstructionProfile *gpu_profile(const Gpu *gpu);
