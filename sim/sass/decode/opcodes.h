// What is known of each opcode. To add an instruction, add its row to the table in opcodes.c.
#pragma once
#include "sass/decode/op.h"

// How the operands and modifiers of a family of opcodes are read.
typedef enum Form {
    FORM_PLAIN,      // a result and sources, all of the row's type unless a modifier names another
    FORM_COMPARE,    // likewise, but the results are predicates
    FORM_WORDS,      // a result and sources of one word, whatever type is named
    FORM_MULTIPLY,   // IMAD, whose addend may be wide
    FORM_CONVERT,    // types are named result first
    FORM_HALVES,     // a number is written as two
    FORM_PAIRS,      // two FP32 numbers in two registers
    FORM_MIXED,      // the last source is FP32, and the others are halves
    FORM_COUNTER,    // RPCMOV
    FORM_ADDRESS,    // LEPC
    FORM_VOTE,       // one predicate is written and one read
    FORM_PREDICATES, // P2R and R2P
    FORM_SPECIAL,
    FORM_CONSTANT,
    FORM_TENSOR,
    FORM_MEMORY,
    FORM_CONTROL,
    FORM_MBARRIER,
    FORM_BULK,
    FORM_WARPGROUP, // wgmma and all that goes with it
    FORM_TEXTURE,
    FORM_IGNORED, // only takes time
} Form;

typedef struct Opcode {
    const char *name;
    Form form;
    Action action;
    Operation operation;
    Pipe pipe;
    Computation compute;
    Type type;
    const char *slots;     // the register-file slot, A to C, of each source; '-' for none
    const char *modifiers; // all that are understood
    int flops;
    int space; // FORM_MEMORY
} Opcode;

// NULL if it is not modelled. A leading U, for the uniform datapath, is looked through.
const Opcode *opcode_find(Cursor name, bool *uniform);

// Completes "INSTRUCTION ..." for one that is not modelled.
const char *opcode_excuse(Cursor name);
#define TRAP_EXCUSE "traps, which ends the kernel with an error; check its arguments"

// Whether a list of words with spaces between them has this one.
bool list_has(const char *list, Cursor word);
