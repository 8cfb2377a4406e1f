#include "model/holdup.h"

#include "model/position.h"

static void describe_mbarrier(const Workload *workload, const Suspension *suspension,
                              Error *error) {
    Mbarrier state = suspension->state;
    error_append(error,
                 workload->instruction_bytes ? "the mbarrier at shared address %u" : "mbarrier %u",
                 suspension->mbarrier);
    if (!state.expected) {
        error_append(error, ", which was never initialised");
        return;
    }
    error_append(error, ", whose phase %d has had %d of %d arrivals", state.phase,
                 state.expected - state.pending, state.expected);
    if (state.bytes > 0) error_append(error, " and lacks %d bytes", state.bytes);
    if (state.bytes < 0)
        error_append(error, " and %lld bytes more than it expects", -(long long)state.bytes);
}

static void describe(const Workload *workload, int first_warp, int last_warp,
                     const Suspension *suspension, Error *error) {
    const Instruction *instruction = &workload->instructions[suspension->at];
    if (first_warp == last_warp)
        error_append(error, "\nwarp %d waits", first_warp);
    else
        error_append(error, "\nwarps %d to %d wait", first_warp, last_warp);
    error_append(error, " on %s for ", position_of(workload, instruction).text);
    if (instruction->operation == OP_WARPGROUP)
        error_append(error, "the rest of the warpgroup");
    else if (instruction->operation == OP_CLUSTER_WAIT)
        error_append(error, "the rest of the cluster");
    else if (instruction->operation == OP_BARRIER)
        error_append(error, "the rest of the block");
    else
        describe_mbarrier(workload, suspension, error);
}

void holdups_describe(const Workload *workload, const Suspension *waits, Error *error) {
    int warps = launch_warps(&workload->launch);
    for (int first = 0, end = 0; first < warps; first = end) {
        while (end < warps && waits[end].at == waits[first].at &&
               waits[end].mbarrier == waits[first].mbarrier)
            end++;
        if (waits[first].at != PC_ENDED) describe(workload, first, end - 1, &waits[first], error);
    }
}
