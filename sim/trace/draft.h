// Instructions between unrolling and their records: registers are numbered, but not yet counted,
// spilled or given scoreboard slots.
#pragma once
#include "model/hardware.h"
#include "trace/program.h"
#include "trace/syntax.h"

typedef struct Register {
    NameId name;
    int64_t index; // -1 for none
    uint8_t words;
    uint8_t written; // bit w is set if any instruction writes word w
    bool predicate;
    uint32_t first_step; // the first to mention it; registers are numbered in that order
} Register;

typedef struct Use {
    uint16_t reg;                    // 0 for none
    uint8_t words;                   // bit w is set if it touches word w
    uint8_t live_before, live_after; // the register's words that will still be read, likewise
} Use;

enum { USE_RESULT = MAX_OPERANDS, USE_COUNT }; // the sources come first

typedef struct Draft {
    const Mnemonic *mnemonic;
    Use uses[USE_COUNT];
    uint8_t bytes, wait_pending;
    uint16_t columns; // of wgmma
    Place place;
    bool bypass_l1, spill;
    uint32_t line;
    uint32_t meaning; // an index into the program's, plus 1; or 0
} Draft;

typedef struct Drafts {
    LIST(Draft) instructions;
    LIST(Register) registers; // item 0 is none, and has no words
} Drafts;

// The room that it takes in the register file.
static inline int register_size(const Register *reg) {
    return reg->predicate ? 0 : reg->words;
}

// Sets the launch's registers, and adds spills to the steps where they are too few. `launch.regs`
// is NOT_GIVEN for the default, which is at most `most_regs`.
bool allocate_registers(Program *program, Drafts *drafts, int64_t most_regs, Error *error);

// Gives each step that issues its instruction record.
void make_records(Program *program, const Drafts *drafts, const Hardware *hardware);
