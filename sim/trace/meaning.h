// What an instruction of a trace does to values. Only the check of a trace's work asks.
#pragma once
#include "trace/expression.h"
#include "trace/mnemonics.h"

#include <string.h>

// Words of a thread's registers, or a constant, or neither.
typedef struct Quantity {
    uint16_t first, words;
    char sign; // as RegisterSyntax has it
    TermId constant;
} Quantity;

typedef struct Meaning {
    const Mnemonic *mnemonic; // NULL for a spill, which changes no value
    uint32_t modifiers;       // as InstructionSyntax has them
    int source_count;
    Quantity result, sources[MAX_OPERANDS];
} Meaning;

static inline bool meaning_has(const Meaning *meaning, const char *modifier) {
    for (int i = 0; meaning->mnemonic->modifiers[i]; i++)
        if (meaning->modifiers >> i & 1 && !strcmp(meaning->mnemonic->modifiers[i], modifier))
            return true;
    return false;
}
