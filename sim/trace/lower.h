// From syntax to steps: runs the declarations, folds constants and unrolls loops.
#pragma once
#include "base/table.h"
#include "model/hardware.h"
#include "trace/draft.h"
#include "trace/limits.h"

bool lower_trace(const Syntax *syntax, const Hardware *hardware, const LaunchOptions *options,
                 Program *program, Drafts *drafts, Error *error);

// The rest is what the lower*.c files share.

// An expression after folding: a constant, or a term that the run evaluates.
typedef struct Folded {
    TermId term; // 0 for a constant
    int64_t value;
    Span cause;  // why it is no constant: a name whose value varies, or where `fault` arose
    Fault fault; // no error yet, since no thread may ever get there
} Folded;

// As in the parser, the first error is kept and the rest runs out harmlessly.
typedef struct Lowering {
    const Syntax *syntax;
    const Hardware *hardware;
    const LaunchOptions *options;
    Program *program;
    Drafts *drafts;
    Folded *values; // of the name that each statement declares; a buffer's is its number
    Table register_table;
    uint32_t variable_count; // in scope
    int64_t word_count, work, barriers_used;
    const Statement *unrolling; // the outermost loop that is being unrolled, or NULL
    Error *error;
    bool failed, warned_of_power;
} Lowering;

// lower.c

void lower_fail(Lowering *lowering, Span span, const char *format, ...) PRINTF_LIKE(3);
// Fails for a limit that unrolling can pass, at the loop that does.
void lower_fail_size(Lowering *lowering, Span span, int limit, const char *things);
void lower_add_step(Lowering *lowering, Step step);

// lower_expression.c

Folded fold(Lowering *lowering, TermId id);
TermId fold_to_term(Lowering *lowering, Folded folded, Span span);
// Folds an expression that the run evaluates; 0 stays 0.
TermId lower_term(Lowering *lowering, TermId id);
Folded fold_variable(Lowering *lowering, uint32_t variable, Span span);
// Both fail, naming `what`, unless it is a constant (in the range). They then return `lowest` or 0.
int64_t fold_constant(Lowering *lowering, TermId id, const char *what);
int64_t fold_in_range(Lowering *lowering, TermId id, const char *what, int64_t lowest,
                      int64_t highest);

// lower_declaration.c

void lower_start_launch(Lowering *lowering);
void lower_declaration(Lowering *lowering, StatementId id);
void lower_finish_launch(Lowering *lowering);

// lower_instruction.c

void lower_instruction(Lowering *lowering, const Statement *statement);
// Warns of the first register, such as v[4] of 0..4, that is read and never written.
void lower_warn_of_unwritten(Lowering *lowering);
