#include "advice/survey.h"

#include "advice/addresses.h"
#include "base/arithmetic.h"
#include "gpu/untimed.h"
#include "memory/port.h"

enum { SURVEYED_BLOCKS = 3, INSTRUCTIONS_PER_BLOCK = 1 << 16, MOST_STEPS = 1 << 24 };

// Stands between the untimed run and the real runner, since only there is the warp known.
typedef struct Surveyor {
    Runner runner;
    Runner *real;
    const Workload *workload;
    Habit *habits;
    UnitSet read, updated;
} Surveyor;

int lanes_of_warp(const Workload *workload, int warp) {
    int64_t before = warp % launch_warps(&workload->launch) * WARP_SIZE;
    return (int)min64(dim3_count(workload->launch.block) - before, WARP_SIZE);
}

static bool start_block(Runner *runner, int slot, int64_t block, Error *error) {
    Surveyor *surveyor = (Surveyor *)runner;
    unit_set_clear(&surveyor->read);
    return surveyor->real->start_block(surveyor->real, slot, block, error);
}

static Pc peek(const Runner *runner, int warp) {
    const Runner *real = ((const Surveyor *)runner)->real;
    return real->peek(real, warp);
}

static void note_access(Surveyor *surveyor, const Instruction *instruction, const Effect *effect,
                        Habit *habit) {
    habit->local_issues += effect->space == SPACE_LOCAL;
    if (effect->space == SPACE_LOCAL || instruction->place != PLACE_NONE) return;
    Units elements = units_of(&effect->addresses, effect->mask, instruction->bytes);
    bool global = effect->space == SPACE_GLOBAL;
    if (operation_is_atomic(instruction->operation)) {
        habit->contended_lanes += count_lanes(effect->mask) - elements.count;
        for (int i = 0; global && i < elements.count; i++)
            habit->contended_lanes += unit_set_add(&surveyor->updated, elements.numbers[i]);
        return;
    }
    if (!global) return;
    Units sectors = units_of(&effect->addresses, effect->mask, SECTOR_BYTES);
    habit->sectors += sectors.count;
    habit->needed_sectors += divide_up((int64_t)elements.count * instruction->bytes, SECTOR_BYTES);
    for (int i = 0; instruction->operation == OP_LOAD && i < sectors.count; i++)
        habit->repeated_sectors += unit_set_add(&surveyor->read, sectors.numbers[i]);
}

static Pc execute(Runner *runner, int warp, Effect *effect, Error *error) {
    Surveyor *surveyor = (Surveyor *)runner;
    Pc at = peek(runner, warp), next = surveyor->real->execute(surveyor->real, warp, effect, error);
    if (next == PC_FAILED) return next;
    const Instruction *instruction = &surveyor->workload->instructions[at];
    Habit *habit = &surveyor->habits[at];
    int lanes = count_lanes(effect->mask);
    habit->issues++;
    habit->lanes += lanes;
    if (lanes > 0 && lanes < lanes_of_warp(surveyor->workload, warp)) {
        habit->partial_issues++;
        habit->partial_lanes += lanes;
    }
    if (instruction->operation >= OP_LOAD && lanes)
        note_access(surveyor, instruction, effect, habit);
    if (next >= 0 && next <= at) {
        surveyor->habits[next].returns++;
        surveyor->habits[next].loop_end = (Pc)max64(surveyor->habits[next].loop_end, at);
    }
    return next;
}

static void ignore_issue(void *context, Pc at, const Effect *effect, Skimmed skimmed) {
    (void)context, (void)at, (void)effect, (void)skimmed;
}

Habit *survey_habits(const Workload *workload) {
    Surveyor surveyor = {.runner = {.start_block = start_block, .peek = peek, .execute = execute},
                         .real = workload->open(workload, 1, MOST_STEPS),
                         .workload = workload,
                         .habits = NEW(Habit, workload->instruction_count + 1)};
    Untimed run = {workload,
                   &surveyor.runner,
                   ignore_issue,
                   NULL,
                   INSTRUCTIONS_PER_BLOCK / launch_warps(&workload->launch),
                   NULL};
    int64_t blocks = dim3_count(workload->launch.grid), count = min64(blocks, SURVEYED_BLOCKS);
    Error unsurveyed; // a block that needs others to run still shows its habits up to there
    for (int64_t i = 0; i < count; i++) untimed_run_block(&run, blocks / count * i, &unsurveyed);
    surveyor.real->close(surveyor.real);
    unit_set_free(&surveyor.read);
    unit_set_free(&surveyor.updated);
    return surveyor.habits;
}
