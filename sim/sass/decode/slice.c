// A backward slice from addresses and branches, as liveness in which only needed instructions use
// their sources. Each memory space counts as one value that nothing overwrites.
#include "sass/execute/compute.h"
#include "sass/program.h"

#include <stdlib.h>

// Each sweep carries a need once around every loop. Past this many, all values are computed.
enum { MAX_SWEEPS = 64 };

typedef struct Set {
    uint64_t words[(LOCATION_COUNT + 63) / 64];
} Set;

typedef struct Slicer {
    const Op *ops;
    uint32_t count;
    Set *live; // before each instruction, and an empty one after the last
    Set after_calls, anywhere;
    bool *needed;
    bool *counts_lanes; // its guard is wanted only for the count of active threads
    unsigned spaces;    // a bit for each whose contents are needed
    bool polls;         // the result of a BAR.RED is needed
    bool everything;    // is needed, as a whole program's results are
    bool changed;
} Slicer;

static bool set_has(const Set *set, int location) {
    return set->words[location / 64] >> location % 64 & 1;
}

static void set_add(Set *set, const Locations *locations) {
    for (int i = 0; i < locations->count; i++)
        set->words[locations->items[i] / 64] |= UINT64_C(1) << locations->items[i] % 64;
}

static void set_remove(Set *set, const Locations *locations) {
    for (int i = 0; i < locations->count; i++)
        set->words[locations->items[i] / 64] &= ~(UINT64_C(1) << locations->items[i] % 64);
}

// Returns whether the set grew.
static bool set_merge(Set *set, const Set *other) {
    uint64_t added = 0;
    for (size_t i = 0; i < COUNT_OF(set->words); i++) {
        added |= other->words[i] & ~set->words[i];
        set->words[i] |= other->words[i];
    }
    return added != 0;
}

static Set live_after(const Slicer *slicer, uint32_t index) {
    const Op *op = &slicer->ops[index];
    Set live = {0};
    bool may_stay = op_may_fall_through(op);
    switch (op->action) {
    case ACTION_BRANCH:
    case ACTION_CALL: live = slicer->live[op->target]; break;
    case ACTION_RETURN: live = slicer->after_calls; break;
    case ACTION_INDIRECT: live = slicer->anywhere; break;
    case ACTION_EXIT:
    case ACTION_UNSUPPORTED: break;
    default: may_stay = true;
    }
    if (may_stay) set_merge(&live, &slicer->live[index + 1]);
    return live;
}

static unsigned spaces_of(const Op *op) {
    return op->space == SPACE_GENERIC ? (1U << SPACE_GENERIC) - 1 : 1U << op->space;
}

static bool is_needed(const Slicer *slicer, const Op *op, const Set *live,
                      const Locations *outputs) {
    for (int i = 0; i < outputs->count; i++)
        if (set_has(live, outputs->items[i])) return true;
    switch (op->action) {
    case ACTION_STORE:
    case ACTION_ATOMIC: return slicer->spaces & spaces_of(op);
    case ACTION_COPY: return slicer->spaces & 1U << SPACE_SHARED;
    case ACTION_BULK:
        return op->selector != BULK_PREFETCH &&
               slicer->spaces &
                   1U << (bulk_writes_global(op->selector) ? SPACE_GLOBAL : SPACE_SHARED);
    case ACTION_TEXTURE: return op_stores_texels(op) && slicer->spaces & 1U << SPACE_GLOBAL;
    case ACTION_BARRIER: return slicer->polls;
    case ACTION_COMPUTE: // the time of these depends on their values
        return op->compute == COMPUTE_MATCH || op_indexes_constants(op);
    default: return false;
    }
}

static void mark_needed(Slicer *slicer, uint32_t index) {
    const Op *op = &slicer->ops[index];
    slicer->needed[index] = slicer->changed = true;
    if (action_is_access(op->action) && op->action != ACTION_STORE && !op->excuse)
        slicer->spaces |= spaces_of(op);
    if (op->action == ACTION_PRODUCT) slicer->spaces |= 1U << SPACE_SHARED;
    if (op->action == ACTION_BULK && op->selector != BULK_PREFETCH)
        slicer->spaces |= 1U << (op->selector == BULK_LOAD ? SPACE_GLOBAL : SPACE_SHARED);
    if (op->action == ACTION_TEXTURE && op->shape.addresses) slicer->spaces |= 1U << SPACE_GLOBAL;
    if (op->compute == COMPUTE_BARRIER_RESULT) slicer->polls = true;
}

static void visit(Slicer *slicer, uint32_t index) {
    const Op *op = &slicer->ops[index];
    Set live = live_after(slicer, index);
    Locations locations;
    op_outputs(op, &locations);
    if (!slicer->needed[index] && (slicer->everything || is_needed(slicer, op, &live, &locations)))
        mark_needed(slicer, index);
    if (!op_is_guarded(op)) set_remove(&live, &locations);
    if (slicer->needed[index]) {
        op_inputs(op, &locations);
        set_add(&live, &locations);
    }
    op_steering(op, &locations);
    if (slicer->counts_lanes[index])
        locations.items[locations.count++] = FIRST_PREDICATE + op->guard.index;
    set_add(&live, &locations);

    slicer->changed |= set_merge(&slicer->live[index], &live);
    set_merge(&slicer->anywhere, &live);
    Action before = index ? op[-1].action : ACTION_NONE;
    if (before == ACTION_CALL || before == ACTION_INDIRECT) set_merge(&slicer->after_calls, &live);
}

// A guard that comes from integers is cheap, and usually says which threads have work. One that
// comes from floating-point data would draw in the whole computation for the sake of a count.
static void find_cheap_guards(Slicer *slicer) {
    bool cheap[PREDICATE_COUNT] = {0};
    for (uint32_t i = 0; i < slicer->count; i++) {
        const Op *op = &slicer->ops[i];
        slicer->counts_lanes[i] = op->guard.index != TRUE_PREDICATE && cheap[op->guard.index];
        for (int k = 0; k < op->verdict_count; k++)
            cheap[op->verdicts[k]] = !type_is_float(op->source_type);
    }
}

static void need_everything(Slicer *slicer) {
    memset(slicer->needed, true, slicer->count);
    memset(slicer->live, 0xff, slicer->count * sizeof(Set));
}

static void apply(const Slicer *slicer, Program *program) {
    for (uint32_t i = 0; i < slicer->count; i++) {
        Op *op = &program->ops[i];
        op->moves_values = slicer->needed[i];
        if (op->action == ACTION_COMPUTE && !slicer->needed[i]) op->action = ACTION_NONE;
        if (op->guard.index != TRUE_PREDICATE &&
            !set_has(&slicer->live[i], FIRST_PREDICATE + op->guard.index))
            op->guard = (Predicate){TRUE_PREDICATE, false};
    }
    for (int location = 0; location < REGISTER_COUNT; location++)
        if (set_has(&slicer->live[0], location))
            program->initial[program->initial_count++] = (uint16_t)location;
}

// A kernel that does must tell the TMA so.
static bool writes_tensor_maps(const Program *program) {
    for (uint32_t i = 0; i < program->workload.instruction_count; i++) {
        const Instruction *instruction = &program->instructions[i];
        if (instruction->operation == OP_FENCE &&
            text_starts_with(instruction->mnemonic, "UTMACCTL"))
            return true;
    }
    return false;
}

static void slice(Program *program, bool everything) {
    uint32_t count = program->workload.instruction_count;
    Slicer slicer = {.ops = program->ops,
                     .count = count,
                     .live = NEW(Set, count + 1),
                     .needed = NEW(bool, count),
                     .counts_lanes = NEW(bool, count),
                     .everything = everything,
                     .changed = true};
    find_cheap_guards(&slicer);
    slicer.spaces = writes_tensor_maps(program) ? 1U << SPACE_GLOBAL : 0;
    for (int sweep = 0; slicer.changed && sweep < MAX_SWEEPS; sweep++) {
        slicer.changed = false;
        for (uint32_t i = count; i-- > 0;) visit(&slicer, i);
    }
    if (slicer.changed) need_everything(&slicer);
    apply(&slicer, program);
    free(slicer.live);
    free(slicer.needed);
    free(slicer.counts_lanes);
}

void program_slice(Program *program) {
    slice(program, false);
}

void program_keep_all_values(Program *program) {
    slice(program, true);
}
