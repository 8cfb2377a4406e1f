// Runs the warps of a loaded trace, untimed.
#pragma once
#include "trace/program.h"
#include "trace/value.h"

Runner *trace_open(const Workload *workload, int block_slots, int64_t step_budget);

// The rest is what runner.c, control.c and errands.c share.

// A branch or loop that a warp is inside.
typedef struct Frame {
    uint64_t trips_left; // until the next lane leaves the loop
    uint64_t trips_due;  // how many will have run by then
    const Step *close;   // where the warp goes if all its active lanes exit
    uint32_t entered;    // the lanes that go on together after it
    uint32_t waiting;    // a branch's lanes for the other side
    Skimmed skimmed;     // of a trip of this loop; 0 if no trip is left out
} Frame;

typedef struct TraceWarp {
    const Step *step;
    uint32_t active, alive;
    Frame *frames;      // by depth
    Value *variables;   // the built-in ones first
    Lanes *lanes;       // room for each variable's
    Suspension awaited; // by its last mbar.wait, with the phase in its state
} TraceWarp;

typedef struct TraceRunner {
    Runner runner;
    const Program *program;
    TraceWarp *warps;
    int warps_per_block;
    int64_t threads_per_block;
    int64_t step_budget, steps_left;
    Evaluator evaluator;

    Mbarrier *mbarriers; // TRACE_MAX_MBARRIERS for each slot, if the trace has errands
    Signal signals[MAX_CLUSTER_BLOCKS];
    BulkRow row;
} TraceRunner;

// This many steps and terms for an instruction are ordinary. Only the rest count against the
// budget.
enum { FREE_STEPS = 100 };

// Takes the evaluator's work from the budget, and fails at `span` once that is spent.
bool warp_charge(TraceRunner *runner, const TraceWarp *warp, Span span, Error *error);

// Adds the block and the lane's thread to an error. Returns false.
bool warp_blame(const TraceWarp *warp, int lane, Error *error);

// For the active lanes. Returns NULL with an error; else the value lasts until the next call.
const Value *warp_evaluate(TraceRunner *runner, const TraceWarp *warp, TermId term, Error *error);

// Runs the steps from `step` on until the warp rests at an instruction or has ended.
bool warp_run_control(TraceRunner *runner, TraceWarp *warp, const Step *step, Error *error);

// One value for all active lanes; else the error says that they must agree on `what`.
bool warp_evaluate_uniform(TraceRunner *runner, const TraceWarp *warp, TermId term,
                           const char *what, int64_t *result, Error *error);

// errands.c: mbarriers and bulk copies, and the Runner's functions for them.
bool errands_run(TraceRunner *runner, TraceWarp *warp, Effect *effect, Error *error);
bool errands_deliver(Runner *base, int slot, Signal signal, Pc from, Error *error);
bool errands_retry(Runner *base, int number);
Suspension errands_suspension(Runner *base, int number);
