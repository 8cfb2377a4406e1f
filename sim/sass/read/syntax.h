// One instruction as it is printed, taken apart without knowing what it does.
#pragma once
#include "sass/read/listing.h"

enum {
    INSTRUCTION_BYTES = 16,
    MAX_KERNEL_INSTRUCTIONS = 1 << 18,
    MAX_TERMS = 10,
    MAX_MODIFIERS = 12,
    MAX_SUFFIXES = 4,
    SCOREBOARDS = 6,

    // Registers and uniform registers share one numbering, and so do both kinds of predicate.
    ZERO_REGISTER = 255, // RZ and URZ
    FIRST_UNIFORM = 256,
    REGISTER_COUNT = FIRST_UNIFORM + 96,
    TRUE_PREDICATE = 7, // PT and UPT
    FIRST_UNIFORM_PREDICATE = 8,
    PREDICATE_COUNT = 16,
};

typedef enum TermKind {
    TERM_OTHER,         // a name, such as SR_TID.X
    TERM_REGISTER,      // R2, UR4
    TERM_PREDICATE,     // P0, UP1
    TERM_PREDICATE_SET, // PR, UPR; `number` is the first of them
    TERM_INTEGER,       // 0x10
    TERM_REAL,          // 1, -0.5, +INF
    TERM_CONSTANT,      // c[0x0][R2+0x10]
    TERM_ADDRESS,       // desc[UR4][R2.64+UR6+0x10]
    TERM_CONVERGENCE,   // B0
    TERM_SCOREBOARD,    // SB0
    TERM_LABEL,         // `(.L_x_0), LBB0; an integer by the time that it is decoded
    TERM_SCOREBOARD_SET // {1,2}; `integer` has a bit for each
} TermKind;

// An operand.
typedef struct Term {
    TermKind kind;
    int number;  // of a register, predicate and so on, or of the register within brackets
    int uniform; // the uniform register within brackets
    int bank;
    uint64_t integer; // also the offset within brackets
    double real;
    bool negated, inverted, absolute, reused; // -x, ~x or !x, |x|, x.reuse
    Cursor name, suffixes[MAX_SUFFIXES];      // SR_TID and X; R2 and H0_H0
    int suffix_count;
} Term;

typedef struct Control {
    uint8_t stall, wait_mask;
    uint8_t write_scoreboard, read_scoreboard; // none if SCOREBOARDS or more
    bool yields;
} Control;

typedef struct Statement {
    uint32_t line;
    Cursor text, mnemonic, opcode; // "@P0 LDG.E R0, [R2]", "LDG.E", "LDG"
    Cursor modifiers[MAX_MODIFIERS];
    int modifier_count;
    Term guard, terms[MAX_TERMS];
    int term_count;
    bool understood;    // if not, the terms are incomplete
    bool encoded;       // the listing has its encoding
    bool payload_lost;  // it has a NaN, but neither the encoding nor the NaN's bits
    uint32_t immediate; // from the encoding, which alone has a NaN's payload
    Control control;
} Statement;

bool statement_has(const Statement *statement, const char *modifier);
bool term_has(const Term *term, const char *suffix);

// Fills in the text and its parts. `encoded` and `immediate` must have been set.
void statement_parse(Cursor text, Statement *statement);
