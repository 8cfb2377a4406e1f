// Finds how each branch, loop and address of a trace depends on the block.
#include "trace/program.h"

#include "trace/limits.h"

#include <stdlib.h>

typedef struct Finder {
    const Term *terms;
    Variation *variables;
} Finder;

static bool is_zero(const Term *term) {
    return term->kind == TERM_CONSTANT && term->value == 0;
}

static bool is_truth(const Finder *finder, TermId id) {
    const Term *term = &finder->terms[id];
    return term->kind == TERM_CONSTANT ? term->value == 0 || term->value == 1
                                       : term->kind >= TERM_LESS && term->kind <= TERM_UNEQUAL;
}

// As in `row * n / 4`.
static bool divides_exactly(const Finder *finder, const Term *division) {
    const Term *product = &finder->terms[division->operands[0]];
    const Term *divisor = &finder->terms[division->operands[1]];
    if (product->kind != TERM_MULTIPLY || divisor->kind != TERM_CONSTANT || divisor->value <= 0)
        return false;
    for (int i = 0; i < 2; i++) {
        const Term *factor = &finder->terms[product->operands[i]];
        if (factor->kind == TERM_CONSTANT && factor->value % divisor->value == 0) return true;
    }
    return false;
}

static Variation as_truth(Variation variation) {
    return variation == VARIES_AT_EDGES ? variation : variation_of_comparison(variation, 0);
}

static Variation variation_of(const Finder *finder, TermId id) {
    const Term *term = &finder->terms[id];
    if (!id || term->kind == TERM_CONSTANT) return 0;
    if (term->kind == TERM_VARIABLE) return finder->variables[term->value];
    const TermId *operands = term->operands;
    Variation a = variation_of(finder, operands[0]), b = variation_of(finder, operands[1]);
    switch (term->kind) {
    case TERM_ADD:
    case TERM_SUBTRACT: return variation_of_sum(a, b);
    case TERM_MULTIPLY: return variation_of_product(a, b);
    case TERM_SHIFT_LEFT: return b ? variation_free(b) : variation_of_sum(a, 0);
    case TERM_DIVIDE:
        return divides_exactly(finder, term) ? variation_of_sum(a, 0) : variation_of_quotient(a, b);
    case TERM_CDIV:
    case TERM_SHIFT_RIGHT: return variation_of_quotient(a, b);
    case TERM_EQUAL:
    case TERM_UNEQUAL:
        return is_zero(&finder->terms[operands[1]]) ? as_truth(a) : variation_of_comparison(a, b);
    case TERM_LESS:
    case TERM_AT_MOST:
    case TERM_GREATER:
    case TERM_AT_LEAST: return variation_of_comparison(a, b);
    case TERM_CHOOSE: {
        Variation all = as_truth(a) | b | variation_of(finder, operands[2]);
        return is_truth(finder, operands[1]) && is_truth(finder, operands[2]) ? all
                                                                              : variation_free(all);
    }
    default: return variation_free(a | b);
    }
}

// Returns how the number of trips varies.
static Variation enter_loop(const Finder *finder, const Step *step) {
    Variation from = variation_of(finder, step->terms[0]);
    Variation stride = variation_free(variation_of(finder, step->terms[2]));
    finder->variables[step->variable + LOOP_COUNTER] = variation_of_sum(from, stride);
    return variation_of_sum(from, variation_of(finder, step->terms[1])) | stride;
}

static Variation address_variation(const Finder *finder, const Program *program, const Step *step) {
    const Access *access = &program->accesses.items[step->access];
    bool copies = program->instructions[step->pc].operation == OP_ASYNC_COPY;
    return variation_of(finder, access->index) |
           (copies ? variation_of(finder, access[1].index) : 0);
}

void program_find_variation(Program *program) {
    Finder finder = {program->terms.items, NEW(Variation, program->variable_count)};
    finder.variables[BUILTIN_BID] = finder.variables[BUILTIN_GID] = VARIES_STEADILY;
    for (int axis = 0; axis < 3; axis++)
        finder.variables[BUILTIN_BLOCK_INDEX + axis] = VARIES_STEADILY;

    Variation within[TRACE_MAX_NESTING + 1] = {0}; // of the way to a step, by its depth
    Variation exits = 0;
    for (const Step *step = program->steps.items; step->kind != STEP_END; step++) {
        Variation around = within[step->depth];
        if (step->kind == STEP_LET)
            finder.variables[step->variable] = variation_of(&finder, step->terms[0]);
        else if (step->kind == STEP_IF)
            within[step->depth + 1] = around | as_truth(variation_of(&finder, step->terms[0]));
        else if (step->kind == STEP_LOOP)
            within[step->depth + 1] = around | enter_loop(&finder, step);
        else if (step->kind == STEP_EXIT)
            exits |= around;
        if (!step_issues(step)) continue;
        Instruction *instruction = &program->instructions[step->pc];
        instruction->path_varies = around | exits;
        if (step->kind == STEP_ACCESS || instruction->operation == OP_BULK_COPY)
            instruction->address_varies = address_variation(&finder, program, step);
    }
    program->workload.exits_vary = exits;
    free(finder.variables);
}
