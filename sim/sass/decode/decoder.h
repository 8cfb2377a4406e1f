// The decoding of one statement, which several files share.
#pragma once
#include "sass/decode/opcodes.h"
#include "sass/program.h"

#define ONLY_TIMED "this form of the instruction is only timed"

typedef struct Decoder {
    const Hardware *hardware;
    const Program *program;
    const Statement *statement;
    const Opcode *opcode;
    uint32_t index;
    uint64_t function_start; // in bytes, within the program
    Op *op;

    Type types[4]; // those that the modifiers name, in order
    int type_count;
    Cursor unknown_modifier;
    const Term *sources[MAX_SOURCES]; // what each of the op's came from, or NULL
    int64_t tensor_products;          // multiply-adds of the whole warp
    ConstantSource constant;          // that no term shows as one
    int tensor_bits;                  // of each factor
} Decoder;

// modifiers.c
void decode_modifiers(Decoder *decoder);

// operands.c. Those that return bool fail for a form that is not understood.
bool decode_value(Decoder *decoder, const Term *term, int words, Value *value);
bool decode_source(Decoder *decoder, const Term *term, int words);
bool decode_result(Decoder *decoder, const Term *term, int words);
bool decode_condition(Decoder *decoder, const Term *term);
bool decode_verdict(Decoder *decoder, const Term *term);

// So many registers from this number on, as the next source.
bool decode_registers_from(Decoder *decoder, int first, int words);

// Makes the instruction an error to reach. Returns true.
bool decode_refusal(Decoder *decoder, const char *excuse);

// refinements.c. Adjusts the operands of arithmetic, and gives an excuse if any would be ignored.
void decode_refinements(Decoder *decoder);

// One file for each.
bool decode_arithmetic(Decoder *decoder);
bool decode_tensor(Decoder *decoder);
bool decode_memory(Decoder *decoder);
bool decode_control(Decoder *decoder);
bool decode_mbarrier(Decoder *decoder);
bool decode_bulk(Decoder *decoder);
bool decode_warpgroup(Decoder *decoder);
bool decode_texture(Decoder *decoder);

// memory.c
bool decode_address(Decoder *decoder, const Term *term, bool wide, Address *address);

// tensor.c: the types of the sums and of the factors.
void decode_tensor_types(Decoder *decoder);

// rate.c. The pipe, work and FLOPs of math.
void rate_statement(const Decoder *decoder, Instruction *record);

// timing.c. All but the mnemonic; and then, over the whole kernel, the tallies.
Instruction timing_record(const Decoder *decoder);
void timing_join_tallies(Instruction *instructions, uint32_t count);
