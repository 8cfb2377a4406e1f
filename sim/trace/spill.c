// Fits a trace into its registers as a compiler would, in two stages. First it chooses the
// registers that live in local memory: the least used of those live where there are too many.
// Then, in each straight run of instructions, those share the room that is left, and the one whose
// next use is furthest away gives way.
#include "trace/spill.h"
#include "trace/limits.h"
#include "trace/liveness.h"
#include <inttypes.h>
#include <stdlib.h>

enum { GUESSED_TRIPS = 8, WORD_BYTES = 4 };
#define HEAVIEST_WEIGHT (INT64_C(1) << 30)
#define NEVER UINT32_MAX

typedef struct Candidate {
    int64_t cost;       // its uses, each weighted by the trips of the loops around it
    uint32_t last_step; // that mentions it
    bool spilled;
    uint32_t offset; // in local memory
    bool loaded, dirty;
    uint32_t next_use, writer; // steps
} Candidate;

typedef struct Point {
    int taken;                     // by the registers that are not spilled
    uint32_t next_uses[USE_COUNT]; // within the run
} Point;

typedef struct Spiller {
    Program *program;
    Drafts *drafts;
    int64_t regs;
    Candidate *candidates; // by register
    Point *points;         // by step
    const Step *too_wide;  // an instruction whose own operands do not fit
    LIST(uint16_t) loaded;
    int loaded_words;
    StepList steps; // the new ones
} Spiller;

static const Use *uses_of(const Spiller *spiller, const Step *step) {
    return spiller->drafts->instructions.items[step->draft].uses;
}

static int size_of(const Spiller *spiller, size_t reg) {
    return register_size(&spiller->drafts->registers.items[reg]);
}

// Three words move as four.
static uint32_t bytes_of(const Spiller *spiller, size_t reg) {
    int words = size_of(spiller, reg);
    return (uint32_t)(words == 3 ? 4 : words) * WORD_BYTES;
}

// Whether one of the first `count` uses is of this register.
static bool mentions(const Use *uses, int count, size_t reg) {
    for (int i = 0; i < count; i++)
        if (uses[i].reg == reg) return true;
    return false;
}

static int64_t likely_trips(const Step *loop) {
    if (!loop->known_trips) return GUESSED_TRIPS;
    return loop->known_trips < HEAVIEST_WEIGHT ? (int64_t)loop->known_trips : HEAVIEST_WEIGHT;
}

static void weigh_uses(Spiller *spiller) {
    const StepList *steps = &spiller->program->steps;
    int64_t weights[TRACE_MAX_NESTING + 1] = {1};
    for (uint32_t at = 0; at < steps->count; at++) {
        const Step *step = &steps->items[at];
        int64_t weight = weights[step->depth];
        if (step->kind == STEP_IF) weights[step->depth + 1] = weight;
        if (step->kind == STEP_LOOP)
            weights[step->depth + 1] = min64(HEAVIEST_WEIGHT, weight * likely_trips(step));
        for (int i = 0; i < USE_COUNT && step_issues(step); i++) {
            Candidate *candidate = &spiller->candidates[uses_of(spiller, step)[i].reg];
            candidate->cost += weight;
            candidate->last_step = at;
        }
    }
}

// Of two that cost the same per word, the one that lives longer frees more.
static bool is_cheaper(const Spiller *spiller, size_t a, size_t b) {
    const Register *registers = spiller->drafts->registers.items;
    const Candidate *candidates = spiller->candidates;
    int64_t difference =
        candidates[a].cost * size_of(spiller, b) - candidates[b].cost * size_of(spiller, a);
    if (difference) return difference < 0;
    return candidates[a].last_step - registers[a].first_step >
           candidates[b].last_step - registers[b].first_step;
}

// The words of an instruction's own registers that the count of live ones leaves out.
static int uncounted_words(const Spiller *spiller, const Use *uses, bool spilled) {
    int words = 0;
    for (int i = 0; i < USE_COUNT; i++) {
        if (mentions(uses, i, uses[i].reg) || spiller->candidates[uses[i].reg].spilled != spilled)
            continue;
        if (spilled || !uses[i].live_before) words += size_of(spiller, uses[i].reg);
    }
    return words;
}

static void choose_spills(Liveness *liveness, const Step *step, int before, int after) {
    (void)before, (void)after;
    Spiller *spiller = liveness->context;
    const Use *uses = uses_of(spiller, step);
    int own = uncounted_words(spiller, uses, true) + uncounted_words(spiller, uses, false);
    while (liveness->taken + own > spiller->regs && !spiller->too_wide) {
        size_t best = 0;
        for (size_t reg = 1; reg < spiller->drafts->registers.count; reg++)
            if (liveness->live[reg] && liveness->sizes[reg] && !mentions(uses, USE_COUNT, reg) &&
                (!best || is_cheaper(spiller, reg, best)))
                best = reg;
        if (!best) {
            spiller->too_wide = step;
            return;
        }
        spiller->candidates[best].spilled = true;
        liveness_leave_out(liveness, (uint16_t)best);
    }
}

static void note_room(Liveness *liveness, const Step *step, int before, int after) {
    (void)after;
    Spiller *spiller = liveness->context;
    spiller->points[step - spiller->program->steps.items].taken =
        before + uncounted_words(spiller, uses_of(spiller, step), false);
}

// The widest go first, so that each is aligned without gaps.
static void lay_out_local_memory(Spiller *spiller) {
    Workload *workload = &spiller->program->workload;
    for (uint32_t bytes = MAX_REGISTER_WORDS * WORD_BYTES; bytes >= WORD_BYTES; bytes /= 2)
        for (size_t reg = 1; reg < spiller->drafts->registers.count; reg++) {
            if (!spiller->candidates[reg].spilled || bytes_of(spiller, reg) != bytes) continue;
            spiller->candidates[reg].offset = (uint32_t)workload->local_bytes;
            workload->local_bytes += bytes;
            workload->spilled_regs += size_of(spiller, reg);
        }
}

static void add_transfer(Spiller *spiller, uint16_t reg, bool store, const Step *cause) {
    Program *program = spiller->program;
    Drafts *drafts = spiller->drafts;
    Draft draft = {.mnemonic = store ? &mnemonic_spill_store : &mnemonic_spill_load,
                   .bytes = (uint8_t)bytes_of(spiller, reg),
                   .spill = true,
                   .line = drafts->instructions.items[cause->draft].line};
    draft.uses[store ? 0 : USE_RESULT] =
        (Use){.reg = reg, .words = (uint8_t)((1U << size_of(spiller, reg)) - 1)};
    *LIST_PUSH(spiller->steps) = (Step){.kind = STEP_ACCESS,
                                        .access = (uint32_t)program->accesses.count,
                                        .span = cause->span,
                                        .draft = (uint32_t)drafts->instructions.count};
    *LIST_PUSH(drafts->instructions) = draft;
    *LIST_PUSH(program->accesses) =
        (Access){.space = SPACE_LOCAL, .base = spiller->candidates[reg].offset};
}

static void unload(Spiller *spiller, size_t position) {
    uint16_t reg = spiller->loaded.items[position];
    Candidate *candidate = &spiller->candidates[reg];
    if (candidate->dirty)
        add_transfer(spiller, reg, true, &spiller->program->steps.items[candidate->writer]);
    candidate->loaded = candidate->dirty = false;
    spiller->loaded_words -= size_of(spiller, reg);
    spiller->loaded.items[position] = spiller->loaded.items[--spiller->loaded.count];
}

static void unload_furthest(Spiller *spiller) {
    const uint16_t *loaded = spiller->loaded.items;
    size_t furthest = 0;
    for (size_t i = 1; i < spiller->loaded.count; i++)
        if (spiller->candidates[loaded[i]].next_use >
            spiller->candidates[loaded[furthest]].next_use)
            furthest = i;
    unload(spiller, furthest);
}

// Brings an instruction's spilled operands into registers, after making room for them.
static void load_operands(Spiller *spiller, uint32_t at, const Use uses[USE_COUNT]) {
    bool missing[USE_COUNT] = {false};
    for (int i = 0; i < USE_COUNT; i++) {
        Candidate *candidate = &spiller->candidates[uses[i].reg];
        candidate->next_use = at;
        if (!candidate->spilled || candidate->loaded) continue;
        missing[i] = uses[i].live_before != 0;
        candidate->loaded = true;
        spiller->loaded_words += size_of(spiller, uses[i].reg);
        *LIST_PUSH(spiller->loaded) = uses[i].reg;
    }
    while (spiller->points[at].taken + spiller->loaded_words > spiller->regs)
        unload_furthest(spiller);
    for (int i = 0; i < USE_COUNT; i++)
        if (missing[i])
            add_transfer(spiller, uses[i].reg, false, &spiller->program->steps.items[at]);
}

static void rewrite_instruction(Spiller *spiller, uint32_t at) {
    const Step *step = &spiller->program->steps.items[at];
    Draft draft = spiller->drafts->instructions.items[step->draft]; // transfers move the original
    load_operands(spiller, at, draft.uses);
    *LIST_PUSH(spiller->steps) = *step;
    for (int i = 0; i < USE_COUNT; i++) {
        Candidate *candidate = &spiller->candidates[draft.uses[i].reg];
        if (i == USE_RESULT) candidate->writer = at;
        candidate->dirty = (candidate->dirty || i == USE_RESULT) && draft.uses[i].live_after;
        candidate->next_use = spiller->points[at].next_uses[i];
    }
}

static bool is_straight(const Step *step) {
    return step_issues(step) || step->kind == STEP_LET;
}

// A value that is overwritten before it is read has no next use.
static void find_next_uses(Spiller *spiller) {
    const StepList *steps = &spiller->program->steps;
    uint32_t run_end = 0;
    for (uint32_t at = (uint32_t)steps->count; at-- > 0;) {
        if (!is_straight(&steps->items[at])) run_end = at;
        if (!step_issues(&steps->items[at])) continue;
        const Use *uses = uses_of(spiller, &steps->items[at]);
        for (int i = 0; i < USE_COUNT; i++) {
            uint32_t next = spiller->candidates[uses[i].reg].next_use;
            bool in_run = next > at && next < run_end && uses[i].live_after;
            spiller->points[at].next_uses[i] = in_run ? next : NEVER;
        }
        for (int i = 0; i < USE_COUNT; i++) spiller->candidates[uses[i].reg].next_use = at;
    }
}

static void rewrite_steps(Spiller *spiller) {
    Program *program = spiller->program;
    for (uint32_t at = 0; at < program->steps.count; at++) {
        const Step *step = &program->steps.items[at];
        while (!is_straight(step) && spiller->loaded.count) unload(spiller, 0);
        if (step_issues(step))
            rewrite_instruction(spiller, at);
        else
            *LIST_PUSH(spiller->steps) = *step;
    }
    free(program->steps.items);
    program->steps = spiller->steps;
    program_link(program);
}

bool spill_registers(Program *program, Drafts *drafts, uint8_t *sizes, Error *error) {
    Spiller spiller = {.program = program,
                       .drafts = drafts,
                       .regs = program->workload.launch.regs,
                       .candidates = NEW(Candidate, drafts->registers.count),
                       .points = NEW(Point, program->steps.count)};
    weigh_uses(&spiller);
    liveness_walk(program, drafts, sizes, choose_spills, &spiller);
    if (!spiller.too_wide) {
        liveness_walk(program, drafts, sizes, note_room, &spiller);
        lay_out_local_memory(&spiller);
        find_next_uses(&spiller);
        rewrite_steps(&spiller);
    }
    free(spiller.candidates);
    free(spiller.points);
    free(spiller.loaded.items);
    if (spiller.too_wide)
        return error_at(error, program->workload.source, spiller.too_wide->span,
                        "this instruction's own operands need more registers than the %" PRId64
                        " that a thread has",
                        spiller.regs);
    if (drafts->instructions.count > MAX_INSTRUCTIONS)
        return error_set(error, "with its spills the trace passes the limit of %d instructions",
                         MAX_INSTRUCTIONS);
    return true;
}
