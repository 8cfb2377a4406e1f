// Chooses each instruction's step.
#include "sass/whole/state.h"

enum { ROW_WORDS = sizeof(RegisterRow) / sizeof(uint32_t) };

#define SIGN_BIT 0x80000000U

static void set_number(Plan *plan, Step *step, int index, uint32_t number) {
    lanes_fill(*LIST_PUSH(plan->numbers), number);
    step->fixed[index] = 1;
    step->sources[index] = (uint32_t)(plan->numbers.count - 1) * WARP_SIZE;
}

// Fails for a source with more than a minus sign on it, or with one where `flip` is 0.
static bool set_source(Plan *plan, Step *step, int index, const Value *value, int word,
                       uint32_t flip) {
    if (value->inverted || value->absolute || value->part != PART_WHOLE ||
        (value->negated && !flip))
        return false;
    step->flips[index] = value->negated ? flip : 0;
    if (value_is_register(value) && word < value->words)
        step->sources[index] = (uint32_t)(value->first + word) * ROW_WORDS;
    else
        set_number(plan, step, index,
                   word < value->words ? (uint32_t)(value->number >> 32 * word) : 0);
    return true;
}

static bool set_sources(Plan *plan, Step *step, const Op *op, uint32_t flip) {
    for (int i = 0; i < 3; i++)
        if (!set_source(plan, step, i, &op->sources[i], 0, flip)) return false;
    return true;
}

static bool plan_constant(Plan *plan, Step *step, const Op *op) {
    uint32_t words[STEP_SOURCES];
    if (op_indexes_constants(op) || op->bytes < 4 || op->address.offset < 0 ||
        !image_constant(&plan->program->image, op->selector, (uint64_t)op->address.offset, words,
                        op->bytes))
        return false;
    for (int word = 0; word < step->words; word++) set_number(plan, step, word, words[word]);
    return true;
}

static StepKind plan_float(Plan *plan, Step *step, const Op *op) {
    if (op->flags || op->rounding || op->selector || !set_sources(plan, step, op, SIGN_BIT))
        return STEP_COMPUTE;
    if (op->compute == COMPUTE_FLOAT_MULTIPLY) set_number(plan, step, 2, SIGN_BIT);
    if (op->compute != COMPUTE_FLOAT_ADD) return STEP_FUSED;
    step->fixed[1] = step->fixed[2] = 0;
    step->flips[1] = 0;
    set_number(plan, step, 1, float_bits(1));
    set_source(plan, step, 2, &op->sources[1], 0, SIGN_BIT);
    return STEP_FUSED;
}

static StepKind plan_product(Plan *plan, Step *step, const Op *op) {
    if (!op->flags)
        return set_sources(plan, step, op, UINT32_MAX) ? STEP_MULTIPLY_ADD : STEP_COMPUTE;
    step->is_signed = op->type != TYPE_U32;
    return !op_has(op, FLAG_HI) && set_sources(plan, step, op, 0) &&
                   set_source(plan, step, 3, &op->sources[2], 1, 0)
               ? STEP_MULTIPLY_WIDE
               : STEP_COMPUTE;
}

static StepKind plan_computation(Plan *plan, Step *step, const Op *op) {
    if (op->verdict_count || op->condition_count || !value_is_register(&op->result))
        return STEP_COMPUTE;
    step->uniform = op->uniform;
    step->words = op->result.words;
    step->result = op->result.first * ROW_WORDS;
    switch (op->compute) {
    case COMPUTE_CONSTANT: return plan_constant(plan, step, op) ? STEP_MOVE : STEP_COMPUTE;
    case COMPUTE_MOVE:
        return set_source(plan, step, 0, op->sources, 0, 0) &&
                       (step->words == 1 || set_source(plan, step, 1, op->sources, 1, 0))
                   ? STEP_MOVE
                   : STEP_COMPUTE;
    case COMPUTE_ADD:
        return step->words == 1 && set_sources(plan, step, op, UINT32_MAX) ? STEP_ADD
                                                                           : STEP_COMPUTE;
    case COMPUTE_MULTIPLY_ADD: return plan_product(plan, step, op);
    case COMPUTE_FLOAT_ADD:
    case COMPUTE_FLOAT_MULTIPLY:
    case COMPUTE_FLOAT_FUSED: return plan_float(plan, step, op);
    default: return STEP_COMPUTE;
    }
}

static StepKind plan_step(Plan *plan, Step *step, const Op *op) {
    if (op->excuse) return STEP_GENERAL;
    bool plain = !op->matrices && op->bytes <= 16;
    switch (op->action) {
    case ACTION_NONE: return STEP_NOTHING;
    case ACTION_COMPUTE: return plan_computation(plan, step, op);
    case ACTION_LOAD: return plain && op->result.first < ZERO_REGISTER ? STEP_LOAD : STEP_GENERAL;
    case ACTION_STORE:
        return !plain ? STEP_GENERAL : op->space == SPACE_GLOBAL ? STEP_GLOBAL_STORE : STEP_STORE;
    case ACTION_BRANCH:
        step->result = op->target;
        return op_has(op, FLAG_DIV) || op_has(op, FLAG_CONV) || op->condition_count ? STEP_GENERAL
                                                                                    : STEP_BRANCH;
    default: return STEP_GENERAL;
    }
}

static bool may_be_global(const Op *op) {
    return action_is_access(op->action) &&
           (op->space == SPACE_GLOBAL || op->space == SPACE_GENERIC);
}

void plan_steps(Plan *plan, const Workload *timed) {
    const Program *program = plan->program;
    plan->steps = NEW(Step, program->workload.instruction_count);
    for (uint32_t i = 0; i < program->workload.instruction_count; i++) {
        const Op *op = &program->ops[i];
        const Instruction *instruction = &program->instructions[i];
        Step *step = &plan->steps[i];
        step->guard = op->guard;
        step->kind = plan_step(plan, step, op);
        step->polls = may_be_global(op) && (instruction->operation == OP_ATOMIC ||
                                            (op->action == ACTION_LOAD && instruction->bypass_l1));
        step->cooperates =
            action_is_delegated(op->action) || instruction->signals || instruction->spins;
        if (step->polls || step->cooperates) step->kind = STEP_GENERAL;
        plan->spins |= instruction->spins;
        step->steers = may_be_global(op) && op->action != ACTION_STORE && timed &&
                       ((const Program *)timed)->ops[i].moves_values;
        // A tensor map or a texture's description decides where they go.
        if (op->action == ACTION_BULK || op->action == ACTION_TEXTURE)
            step->steers =
                timed && (op->shape.dimensions || ((const Program *)timed)->ops[i].moves_values);
    }
    races_choose_watched(plan);
}
