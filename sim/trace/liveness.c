// Control is structured, so one backward walk does without a flow graph or a fixed point: what is
// live at the end of a loop's body is what is live after the loop, and what the body itself needs.
#include "trace/liveness.h"
#include <stdlib.h>
#include <string.h>

typedef struct Walk {
    Liveness liveness;
    size_t count;  // registers, less those not mentioned until later
    bool visiting; // false while it only learns what a loop's body needs
    int loops;     // around this point
} Walk;

static void walk_steps(Walk *walk, uint32_t first, uint32_t end);

static void set_live(Liveness *liveness, size_t reg, unsigned words) {
    liveness->taken += ((words != 0) - (liveness->live[reg] != 0)) * liveness->sizes[reg];
    liveness->live[reg] = (uint8_t)words;
}

void liveness_leave_out(Liveness *liveness, uint16_t reg) {
    if (liveness->live[reg]) liveness->taken -= liveness->sizes[reg];
    liveness->sizes[reg] = 0;
}

// Words that nothing writes, as when `hmma` reads what `mov` wrote, would be live for ever.
static unsigned words_needed(const Liveness *liveness, Use source) {
    unsigned written = source.words & liveness->drafts->registers.items[source.reg].written;
    return written ? written : source.words;
}

static void walk_instruction(Walk *walk, const Step *step) {
    Liveness *liveness = &walk->liveness;
    const uint8_t *live = liveness->live;
    Use *uses = liveness->drafts->instructions.items[step->draft].uses;
    const Use *result = &uses[USE_RESULT];
    int after = liveness->taken + (live[result->reg] ? 0 : liveness->sizes[result->reg]);
    for (int i = 0; i < USE_COUNT; i++) uses[i].live_after = live[uses[i].reg];
    set_live(liveness, result->reg, live[result->reg] & ~(unsigned)result->words);
    for (int i = 0; i < MAX_OPERANDS; i++)
        set_live(liveness, uses[i].reg, live[uses[i].reg] | words_needed(liveness, uses[i]));
    for (int i = 0; i < USE_COUNT; i++) uses[i].live_before = live[uses[i].reg];
    if (walk->visiting) liveness->visit(liveness, step, liveness->taken, after);
}

static uint8_t *save(const Walk *walk) {
    return memcpy(NEW(uint8_t, walk->count), walk->liveness.live, walk->count);
}

// Adds a saved set to the live one, or puts it in its place.
static void restore(Walk *walk, const uint8_t *saved, bool adding) {
    enum { CHUNK = 256 }; // few of many registers differ
    Liveness *liveness = &walk->liveness;
    for (size_t first = 0; first < walk->count; first += CHUNK) {
        size_t count = walk->count - first < CHUNK ? walk->count - first : CHUNK;
        if (memcmp(saved + first, liveness->live + first, count) == 0) continue;
        for (size_t reg = first; reg < first + count; reg++)
            set_live(liveness, reg, saved[reg] | (adding ? liveness->live[reg] : 0));
    }
}

static uint32_t walk_branch(Walk *walk, uint32_t end) {
    const Step *steps = walk->liveness.program->steps.items;
    uint32_t start = steps[end].partner;
    uint32_t middle = steps[start].partner; // the end, if there is no `else`
    uint8_t *after = save(walk);
    walk_steps(walk, middle + 1, end);
    uint8_t *other_side = save(walk);
    restore(walk, after, false);
    walk_steps(walk, start + 1, middle);
    restore(walk, other_side, true);
    free(other_side);
    free(after);
    return start;
}

static uint32_t walk_loop(Walk *walk, uint32_t end) {
    const Step *steps = walk->liveness.program->steps.items;
    uint32_t start = steps[end].partner;
    uint8_t *after = save(walk);
    walk->loops++;
    if (walk->visiting) {
        walk->visiting = false;
        walk_steps(walk, start + 1, end);
        walk->visiting = true;
        restore(walk, after, true);
    }
    walk_steps(walk, start + 1, end);
    walk->loops--;
    if (!steps[start].known_trips) restore(walk, after, true);
    free(after);
    return start;
}

// A register that is read before any write, as an accumulator is, holds nothing until the
// statement or outermost loop that first mentions it.
static void forget_unborn(Walk *walk, uint32_t step) {
    const Register *registers = walk->liveness.drafts->registers.items;
    while (walk->count > 1 && registers[walk->count - 1].first_step >= step)
        set_live(&walk->liveness, --walk->count, 0);
}

static void walk_steps(Walk *walk, uint32_t first, uint32_t end) {
    Liveness *liveness = &walk->liveness;
    for (uint32_t at = end; at-- > first;) {
        const Step *step = &liveness->program->steps.items[at];
        if (step_issues(step)) walk_instruction(walk, step);
        if (step->kind == STEP_END_IF) at = walk_branch(walk, at);
        if (step->kind == STEP_NEXT) at = walk_loop(walk, at);
        if (step->kind == STEP_EXIT) {
            memset(liveness->live, 0, walk->count);
            liveness->taken = 0;
        }
        if (!walk->loops) forget_unborn(walk, at);
    }
}

void liveness_walk(const Program *program, Drafts *drafts, uint8_t *sizes, LivenessVisitor *visit,
                   void *context) {
    Walk walk = {
        .liveness = {.program = program, .drafts = drafts, .visit = visit, .context = context},
        .count = drafts->registers.count,
        .visiting = true};
    walk.liveness.sizes = sizes;
    walk.liveness.live = NEW(uint8_t, walk.count);
    walk_steps(&walk, 0, (uint32_t)program->steps.count);
    free(walk.liveness.live);
}
