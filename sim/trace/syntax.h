// A trace as written, with each name resolved. Item 0 of every list stands for "none".
#pragma once
#include "trace/expression.h"
#include "trace/mnemonics.h"

typedef uint32_t NameId, StatementId;

enum { MAX_REGISTER_WORDS = 4 };

typedef struct Name {
    char *text;
    StatementId declaration; // in scope at the point that the parser has reached
    StatementId expired;     // the latest that has gone out of scope
    bool written[2];         // as a register: without an index, and with one
    bool holds_data;         // written by more than isetp and fsetp
} Name;

static inline bool name_is_written(const Name *name) {
    return name->written[0] || name->written[1];
}

typedef struct RegisterSyntax {
    NameId name; // 0 for a constant or an empty position
    TermId index;
    uint8_t word;    // .x is 0
    char sign;       // of a source: '-', '!', '~' or 0
    TermId constant; // of a source that is no register; a decimal's is its value in the field
    Span span;
} RegisterSyntax;

// With neither an index nor a place, it is plain `shared`.
typedef struct AddressSyntax {
    StatementId buffer; // 0 for shared memory and places
    TermId index;
    Place place;
    Span span;
} AddressSyntax;

typedef struct InstructionSyntax {
    const Mnemonic *mnemonic;
    TermId bits; // its width
    bool bypass_l1;
    uint32_t modifiers; // a bit for each of the mnemonic's
    RegisterSyntax result, sources[MAX_OPERANDS];
    AddressSyntax address, destination;
} InstructionSyntax;

typedef enum StatementKind {
    STATEMENT_KERNEL,
    STATEMENT_PARAM,
    STATEMENT_BLOCK,
    STATEMENT_GRID,
    STATEMENT_REGS,
    STATEMENT_SMEM,
    STATEMENT_BARRIERS,
    STATEMENT_BUFFER,
    STATEMENT_CLUSTER,
    DECLARATION_COUNT,
    STATEMENT_LET = DECLARATION_COUNT,
    STATEMENT_REPEAT,
    STATEMENT_FOR,
    STATEMENT_IF,
    STATEMENT_EXIT,
    STATEMENT_INSTRUCTION,
} StatementKind;

typedef struct Statement {
    StatementKind kind;
    uint32_t line;
    Span span; // without its body
    Span text; // a kernel's name, or a param's help
    NameId name;
    TermId terms[3]; // as written, in order
    StatementId next, body, otherwise;
    uint32_t instruction;
    bool needed_at_load; // its value reaches a register's index or a width, so a loop is unrolled
} Statement;

typedef struct Syntax {
    const Source *source;
    LIST(Name) names;
    TermList terms;
    LIST(Statement) statements;
    LIST(InstructionSyntax) instructions;
    StatementId first;
    StatementId declarations[DECLARATION_COUNT]; // the last of each kind
} Syntax;

// The caller frees the syntax, whether or not this fails.
bool syntax_parse(Syntax *syntax, const Source *source, Error *error);
void syntax_free(Syntax *syntax);
