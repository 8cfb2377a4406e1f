// Follows the block's indices and loaded data forward through sliced code, to find how each branch
// and address can differ between blocks.
#include "sass/decode/range_checks.h"
#include "sass/program.h"

#include <stdlib.h>

// Each sweep carries a variation once around every loop. Past this many, anything may vary.
enum { MAX_SWEEPS = 32 };

// An index times a factor this large wraps around, as in a hash.
enum { WRAPPING_FACTOR = 1 << 24 };

typedef struct State {
    Variation at[LOCATION_COUNT];
    bool reached;
} State;

typedef struct Finder {
    Program *program;
    bool *range_checks; // for each op
    State **joins;      // likewise; NULL where no jump arrives
    State now, returned;
    Variation held[SPACE_GENERIC]; // by each space, wherever it is read
    Variation polled;
    bool changed;
} Finder;

// Returns whether it grew.
static bool state_merge(State *state, const State *other) {
    if (!other->reached) return false;
    unsigned grown = !state->reached;
    state->reached = true;
    for (int i = 0; i < LOCATION_COUNT; i++) {
        grown |= other->at[i] & ~(unsigned)state->at[i];
        state->at[i] |= other->at[i];
    }
    return grown;
}

static void grow(Finder *finder, Variation *variation, Variation more) {
    finder->changed |= (more & ~*variation) != 0;
    *variation |= more;
}

static Variation of_locations(const State *state, const Locations *locations) {
    Variation variation = 0;
    for (int i = 0; i < locations->count; i++) variation |= state->at[locations->items[i]];
    return variation;
}

static Variation of_value(const State *state, const Value *value) {
    Variation variation = 0;
    for (int word = 0; value_is_register(value) && word < value->words; word++)
        variation |= state->at[value->first + word];
    return value->absolute ? variation_free(variation) : variation;
}

static Variation of_predicate(const State *state, Predicate predicate) {
    return state->at[FIRST_PREDICATE + predicate.index];
}

static bool wraps(const Op *op) {
    uint32_t factor = (uint32_t)op->sources[1].number;
    return !value_is_register(&op->sources[1]) && !op_has(op, FLAG_HI) && !op_has(op, FLAG_WIDE) &&
           factor >= WRAPPING_FACTOR && -factor >= WRAPPING_FACTOR;
}

static Variation of_multiply_add(const Op *op, const Variation *in) {
    Variation product = wraps(op) ? variation_free(in[0]) : variation_of_product(in[0], in[1]);
    if (op_has(op, FLAG_HI)) return variation_of_quotient(product | in[2], 0);
    return variation_of_sum(product, in[2]);
}

// A shift to the right by 31 only extends the sign.
static Variation of_shift(const Op *op, const Variation *in) {
    if (in[1]) return variation_free(in[0] | in[1] | in[2]);
    bool keeps = op_has(op, FLAG_L) ||
                 (!value_is_register(&op->sources[1]) && op->sources[1].number == WARP_SIZE - 1);
    return keeps ? variation_of_sum(in[0] | in[2], 0) : variation_of_quotient(in[0] | in[2], 0);
}

static Variation of_computation(const State *state, const Op *op) {
    Variation in[MAX_SOURCES] = {0}, sum = 0, any = 0, conditions = 0;
    for (int i = 0; i < op->source_count; i++) {
        any |= in[i] = of_value(state, &op->sources[i]);
        sum = variation_of_sum(sum, in[i]);
    }
    for (int i = 0; i < op->condition_count; i++)
        conditions |= of_predicate(state, op->conditions[i]);
    switch (op->compute) {
    case COMPUTE_SPECIAL:
        return op->selector >= SPECIAL_BLOCK_X && op->selector <= SPECIAL_BLOCK_Z ? VARIES_STEADILY
                                                                                  : 0;
    case COMPUTE_MOVE:
    case COMPUTE_BROADCAST: return any;
    case COMPUTE_SHUFFLE: return in[0] | variation_free(in[1] | in[2]);
    case COMPUTE_ADD: return variation_of_sum(sum | conditions, 0);
    case COMPUTE_SHIFT_ADD:
        return variation_of_sum(variation_of_sum(in[0], in[1]) | any | conditions, 0);
    case COMPUTE_MULTIPLY_ADD: return variation_of_sum(of_multiply_add(op, in) | conditions, 0);
    case COMPUTE_SHIFT: return of_shift(op, in);
    case COMPUTE_COMPARE_INTEGERS: return variation_of_comparison(in[0], in[1]) | conditions;
    case COMPUTE_PREDICATE_LOGIC: return variation_of_comparison(any, 0) | conditions;
    case COMPUTE_CONSTANT: return any ? VARIES_WITH_DATA : 0;
    default: return variation_free(any | conditions);
    }
}

// A guard that varies picks between two values, as a selection does.
static void write_outputs(Finder *finder, const Op *op, Variation variation) {
    State *now = &finder->now;
    Variation guard = of_predicate(now, op->guard);
    if (!variation || guard > VARIES_AT_EDGES) variation |= variation_free(guard);
    Locations outputs;
    op_outputs(op, &outputs);
    for (int i = 0; i < outputs.count; i++) {
        Variation *output = &now->at[outputs.items[i]];
        *output = (Variation)(variation | (op_is_guarded(op) ? *output : 0));
    }
}

// What a load gives, after taking in what a store or an atomic leaves.
static Variation move_values(Finder *finder, const Op *op, Variation address) {
    Locations inputs;
    op_inputs(op, &inputs);
    Variation stored = of_locations(&finder->now, &inputs) | variation_free(address), loaded = 0;
    if (op->action == ACTION_COPY)
        grow(finder, &finder->held[SPACE_SHARED], address ? finder->held[SPACE_GLOBAL] : 0);
    for (int space = 0; space < SPACE_GENERIC && op->action != ACTION_COPY; space++) {
        if (op->space != space && op->space != SPACE_GENERIC) continue;
        if (op->action != ACTION_LOAD)
            grow(finder, &finder->held[space], space == SPACE_GLOBAL ? VARIES_WITH_DATA : stored);
        if (space != SPACE_GLOBAL)
            loaded |= finder->held[space] | variation_free(address);
        else if (address || op->action == ACTION_ATOMIC)
            loaded |= finder->held[space];
    }
    return loaded;
}

static void visit_access(Finder *finder, const Op *op, Instruction *instruction) {
    const State *now = &finder->now;
    Variation address =
        variation_of_sum(of_value(now, &op->address.base), of_value(now, &op->address.uniform)) |
        of_value(now, &op->destination.base) | of_value(now, &op->destination.uniform);
    instruction->address_varies |= address;
    finder->program->workload.exits_vary |= of_predicate(now, op->guard);
    if (!op->moves_values) return;
    bool global = op->space == SPACE_GLOBAL || op->space == SPACE_GENERIC;
    bool polls = op->action == ACTION_LOAD && instruction->bypass_l1;
    if (global && (polls || instruction->operation == OP_ATOMIC)) instruction->listens = true;
    write_outputs(finder, op, move_values(finder, op, address));
}

static void visit_delegated(Finder *finder, const Op *op, Instruction *instruction) {
    Locations steering;
    op_steering(op, &steering);
    Variation address = of_locations(&finder->now, &steering);
    finder->program->workload.exits_vary |= of_predicate(&finder->now, op->guard);
    if (instruction_reaches_global(instruction)) instruction->address_varies |= address;
    bool moves_data = op->moves_values && op->action >= ACTION_BULK && op->action <= ACTION_TEXTURE;
    if (moves_data && op->action != ACTION_PRODUCT)
        grow(finder,
             &finder->held[op->selector == BULK_LOAD && op->action == ACTION_BULK ? SPACE_SHARED
                                                                                  : SPACE_GLOBAL],
             VARIES_WITH_DATA);
    write_outputs(finder, op, moves_data ? VARIES_WITH_DATA : 0);
}

static void mark_path(Finder *finder, uint32_t index, Variation variation) {
    Program *program = finder->program;
    if (index == program->workload.instruction_count) return;
    const Op *op = &program->ops[index];
    if (op->action != ACTION_EXIT || op_may_fall_through(op))
        program->instructions[index].path_varies |= variation;
}

static void visit_control(Finder *finder, const Op *op, uint32_t index) {
    State *now = &finder->now;
    Locations locations;
    if (op->action == ACTION_BARRIER) {
        op_inputs(op, &locations);
        grow(finder, &finder->polled, variation_free(of_locations(now, &locations)));
    }
    bool jumps = op->action == ACTION_BRANCH || op->action == ACTION_CALL;
    bool anywhere = op->action == ACTION_RETURN || op->action == ACTION_INDIRECT;
    if (!jumps && !anywhere && op->action != ACTION_EXIT) return;
    op_steering(op, &locations);
    Variation variation = finder->range_checks[index] ? 0 : of_locations(now, &locations);
    if (op->action == ACTION_INDIRECT) variation = variation_free(variation);
    if (op->action == ACTION_RETURN) variation = of_predicate(now, op->guard);
    finder->program->workload.exits_vary |= variation;
    if (op_may_fall_through(op)) mark_path(finder, index + 1, variation);
    if (jumps) {
        mark_path(finder, op->target, variation);
        finder->changed |= state_merge(finder->joins[op->target], now) && op->target <= index;
    }
    if (anywhere) finder->changed |= state_merge(&finder->returned, now);
    if (!op_may_fall_through(op)) now->reached = false;
}

static void sweep(Finder *finder) {
    Program *program = finder->program;
    State *now = &finder->now;
    *now = (State){.reached = true};
    for (uint32_t i = 0; i < program->workload.instruction_count; i++) {
        const Op *op = &program->ops[i];
        State *join = finder->joins[i];
        if (join) state_merge(join, now);
        if (join && join->reached) *now = *join;
        // Calls return, and jumps through a register arrive, where no other way leads.
        if (!now->reached)
            *now = finder->returned;
        else if (i && op[-1].action == ACTION_CALL)
            state_merge(now, &finder->returned);
        if (!now->reached) continue;
        if (action_is_access(op->action))
            visit_access(finder, op, &program->instructions[i]);
        else if (action_is_delegated(op->action))
            visit_delegated(finder, op, &program->instructions[i]);
        else if (op->action == ACTION_COMPUTE)
            write_outputs(finder, op,
                          op->compute == COMPUTE_BARRIER_RESULT ? finder->polled
                                                                : of_computation(now, op));
        else
            visit_control(finder, op, i);
    }
}

static bool buffers_are_uniform(const Image *image) {
    for (uint32_t i = 0; i < image->buffer_count; i++) {
        const Contents *contents = &image->contents[i];
        if (contents->fill == FILL_BYTES || contents->fill == FILL_RANDOM ||
            contents->patches.count)
            return false;
    }
    return true;
}

void program_follow_blocks(Program *program) {
    uint32_t count = program->workload.instruction_count;
    Finder finder = {.program = program,
                     .range_checks = range_checks_find(program->ops, count),
                     .joins = NEW(State *, count),
                     .changed = true};
    if (!buffers_are_uniform(&program->image)) finder.held[SPACE_GLOBAL] = VARIES_WITH_DATA;
    for (const Op *op = program->ops; op < program->ops + count; op++)
        if ((op->action == ACTION_BRANCH || op->action == ACTION_CALL) && !finder.joins[op->target])
            finder.joins[op->target] = NEW(State, 1);
    for (int sweeps = 0; finder.changed && sweeps < MAX_SWEEPS; sweeps++) {
        finder.changed = false;
        sweep(&finder);
    }
    if (finder.changed) program->workload.exits_vary |= VARIES_FREELY;
    for (uint32_t i = 0; i < count; i++) free(finder.joins[i]);
    free((void *)finder.joins);
    free(finder.range_checks);
}
