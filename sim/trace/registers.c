// How many registers a thread needs, and how many it gets.
#include "trace/limits.h"
#include "trace/liveness.h"
#include "trace/spill.h"
#include <stdlib.h>

enum { SPARE_REGS = 8 }; // for the addresses and counters that a trace leaves out

static void note_peak(Liveness *liveness, const Step *step, int before, int after) {
    (void)step;
    int64_t *peak = liveness->context;
    *peak = max64(*peak, max64(before, after));
}

// Liveness handles a set of all registers wherever control splits or ends.
static bool check_liveness_work(const Program *program, const Drafts *drafts, Error *error) {
    int64_t splits = 0;
    for (size_t at = 0; at < program->steps.count; at++) {
        const Step *step = &program->steps.items[at];
        splits += step->kind == STEP_IF || step->kind == STEP_LOOP || step->kind == STEP_EXIT;
        if (splits * (int64_t)(drafts->registers.count - 1) > TRACE_MAX_LIVENESS_WORK)
            return error_at(error, program->workload.source, step->span,
                            "the trace's %zu registers times its branches and loops pass the "
                            "limit of %d",
                            drafts->registers.count - 1, TRACE_MAX_LIVENESS_WORK);
    }
    return true;
}

bool allocate_registers(Program *program, Drafts *drafts, int64_t most_regs, Error *error) {
    if (!check_liveness_work(program, drafts, error)) return false;
    Workload *workload = &program->workload;
    uint8_t *sizes = NEW(uint8_t, drafts->registers.count);
    for (size_t reg = 0; reg < drafts->registers.count; reg++)
        sizes[reg] = (uint8_t)register_size(&drafts->registers.items[reg]);
    liveness_walk(program, drafts, sizes, note_peak, &workload->live_regs);
    if (workload->launch.regs == NOT_GIVEN)
        workload->launch.regs = min64(workload->live_regs + SPARE_REGS, most_regs);
    bool fits = workload->live_regs <= workload->launch.regs ||
                spill_registers(program, drafts, sizes, error);
    free(sizes);
    return fits;
}
