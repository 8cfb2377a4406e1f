// Folds whatever is known when the trace is loaded.
#include "trace/lexer.h"
#include "trace/lower.h"
#include <inttypes.h>

static TermId add_term(Lowering *lowering, Term term) {
    TermList *terms = &lowering->program->terms;
    if (terms->count > TRACE_MAX_TERMS)
        lower_fail_size(lowering, term.span, TRACE_MAX_TERMS, "terms in expressions");
    *LIST_PUSH(*terms) = term;
    return (TermId)terms->count - 1;
}

TermId fold_to_term(Lowering *lowering, Folded folded, Span span) {
    if (folded.term) return folded.term;
    return add_term(lowering, (Term){.kind = TERM_CONSTANT, .value = folded.value, .span = span});
}

Folded fold_variable(Lowering *lowering, uint32_t variable, Span span) {
    Term term = {.kind = TERM_VARIABLE, .value = variable, .span = span};
    return (Folded){.term = add_term(lowering, term), .cause = span};
}

static int64_t along(Dim3 size, int64_t axis) {
    const int64_t sizes[] = {size.x, size.y, size.z};
    return sizes[axis];
}

// A size is 0 until its declaration has run.
static Folded fold_size(Lowering *lowering, const Term *term, Dim3 size, StatementKind kind) {
    const Syntax *syntax = lowering->syntax;
    if (!size.x)
        lower_fail(lowering, term->span, "%.*s is not known until after line %u, which declares it",
                   SPAN_TEXT(syntax->source, term->span),
                   syntax->statements.items[syntax->declarations[kind]].line);
    return (Folded){.value = along(size, (term->value - BUILTIN_BLOCK_SIZE) % 3)};
}

static Folded fold_builtin(Lowering *lowering, const Term *term) {
    const Launch *launch = &lowering->program->workload.launch;
    if (term->value == BUILTIN_SMS) return (Folded){.value = lowering->hardware->gpu.sm_count};
    if (term->value >= BUILTIN_GRID_SIZE)
        return fold_size(lowering, term, launch->grid, STATEMENT_GRID);
    if (term->value >= BUILTIN_BLOCK_SIZE)
        return fold_size(lowering, term, launch->block, STATEMENT_BLOCK);
    return fold_variable(lowering, (uint32_t)term->value, term->span);
}

// Leaves an operator to the run. The first operand that is no constant gives the cause.
static Folded keep_operator(Lowering *lowering, const Term *term, const Folded *operands,
                            int count) {
    Term kept = {.kind = term->kind, .span = term->span};
    Folded result = {0};
    for (int i = count - 1; i >= 0; i--) {
        if (operands[i].term) result = operands[i];
        kept.operands[i] = fold_to_term(lowering, operands[i], term->span);
    }
    result.term = add_term(lowering, kept);
    return result;
}

static Folded fold_choice(Lowering *lowering, const Term *term) {
    Folded operands[3] = {fold(lowering, term->operands[0])};
    if (!operands[0].term) return fold(lowering, term->operands[operands[0].value ? 1 : 2]);
    for (int i = 1; i < 3; i++) operands[i] = fold(lowering, term->operands[i]);
    return keep_operator(lowering, term, operands, 3);
}

// Whether `x OPERATOR operand` is x. Params of 1 and the first trip of a loop leave many such.
static bool is_neutral(TermKind kind, Folded operand) {
    if (operand.term) return false;
    if (kind == TERM_MULTIPLY || kind == TERM_DIVIDE) return operand.value == 1;
    return (kind == TERM_ADD || kind == TERM_SUBTRACT) && operand.value == 0;
}

// Turns (x * a) * b into x * (a * b), which for positive factors overflows for the same x.
static void join_factors(const Lowering *lowering, Folded operands[2]) {
    const Term *terms = lowering->program->terms.items;
    const Term *inner = &terms[operands[0].term];
    const Term *factor = &terms[inner->operands[1]];
    int64_t product = 0;
    if (inner->kind != TERM_MULTIPLY || factor->kind != TERM_CONSTANT || operands[1].term ||
        min64(factor->value, operands[1].value) <= 0 ||
        apply(TERM_MULTIPLY, factor->value, operands[1].value, &product))
        return;
    operands[0].term = inner->operands[0];
    operands[1].value = product;
}

static void warn_of_power(Lowering *lowering, const Term *term) {
    const Syntax *syntax = lowering->syntax;
    const Term *base = &syntax->terms.items[term->operands[0]];
    const char *text = syntax->source->text + base->span.offset;
    if (term->kind != TERM_XOR || base->kind != TERM_CONSTANT ||
        (base->value != 2 && base->value != 10) || text[0] == '0' || lowering->warned_of_power)
        return;
    lowering->warned_of_power = true;
    text_printf(&lowering->program->warnings,
                "'%.*s' is an exclusive or, as in C; a power is written 1 << 10 or 1e6\n",
                SPAN_TEXT(syntax->source, term->span));
}

static Folded fold_operator(Lowering *lowering, const Term *term) {
    Folded operands[2];
    for (int i = 0; i < 2; i++) operands[i] = fold(lowering, term->operands[i]);
    if (!operands[1].term) warn_of_power(lowering, term);
    if (is_neutral(term->kind, operands[1])) return operands[0];
    bool commutes = term->kind == TERM_ADD || term->kind == TERM_MULTIPLY;
    if (commutes && is_neutral(term->kind, operands[0])) return operands[1];
    if (term->kind == TERM_MULTIPLY) join_factors(lowering, operands);
    if (operands[0].term || operands[1].term) return keep_operator(lowering, term, operands, 2);

    int64_t value = 0;
    Fault fault = apply(term->kind, operands[0].value, operands[1].value, &value);
    if (!fault) return (Folded){.value = value};
    TermId kept = keep_operator(lowering, term, operands, 2).term;
    return (Folded){.term = kept, .cause = term->span, .fault = fault};
}

Folded fold(Lowering *lowering, TermId id) {
    const Term *term = &lowering->syntax->terms.items[id];
    lowering->work++;
    switch (term->kind) {
    case TERM_CONSTANT: return (Folded){.value = term->value};
    case TERM_NAME: return lowering->values[term->value];
    case TERM_BUILTIN: return fold_builtin(lowering, term);
    case TERM_CHOOSE: return fold_choice(lowering, term);
    default: return fold_operator(lowering, term);
    }
}

TermId lower_term(Lowering *lowering, TermId id) {
    if (!id) return 0;
    return fold_to_term(lowering, fold(lowering, id), lowering->syntax->terms.items[id].span);
}

int64_t fold_constant(Lowering *lowering, TermId id, const char *what) {
    const Syntax *syntax = lowering->syntax;
    Folded folded = fold(lowering, id);
    if (!folded.term) return folded.value;
    if (folded.fault) lower_fail(lowering, folded.cause, "%s", fault_text(folded.fault));
    lower_fail(lowering, syntax->terms.items[id].span,
               "%s must be known before the run, but this depends on '%.*s'", what,
               SPAN_TEXT(syntax->source, folded.cause));
    return 0;
}

int64_t fold_in_range(Lowering *lowering, TermId id, const char *what, int64_t lowest,
                      int64_t highest) {
    Span span = lowering->syntax->terms.items[id].span;
    int64_t value = fold_constant(lowering, id, what);
    if (value < lowest)
        lower_fail(lowering, span, "%s must be at least %" PRId64 ", but this is %" PRId64, what,
                   lowest, value);
    if (value > highest)
        lower_fail(lowering, span, "%s has a limit of %" PRId64 ", but this is %" PRId64, what,
                   highest, value);
    return lowering->failed ? lowest : value;
}
