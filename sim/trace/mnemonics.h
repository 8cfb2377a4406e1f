// The instructions that a trace can name.
#pragma once
#include "model/instruction.h"

// The operands that come before an instruction's sources.
typedef enum Form {
    FORM_BARE,      // nop
    FORM_SOURCES,   // bra p
    FORM_RESULT,    // fadd d, a, b
    FORM_PREDICATE, // isetp p, a, b
    FORM_LOAD,      // ldg d, ADDRESS
    FORM_STORE,     // stg ADDRESS, s
    FORM_ATOMIC,    // atomg d, ADDRESS, s
    FORM_COPY,      // ldgsts shared[i], ADDRESS
    FORM_WAIT,      // wait N
    FORM_BARRIER,   // bar.sync ID, THREADS
    FORM_FAMILY,    // mbar, which is nothing without a modifier
    FORM_MBARRIER,  // mbar.wait ID, PARITY
    FORM_BULK,      // tma.load ADDRESS, BYTES, ID
    FORM_PRODUCT,   // wgmma COLUMNS, a
} Form;

// What an instruction on mbarriers, or a bulk copy, does.
typedef enum Errand {
    ERRAND_NONE,
    ERRAND_INIT,
    ERRAND_ARRIVE,
    ERRAND_REMOTE,
    ERRAND_LOAD,
    ERRAND_MULTICAST,
    ERRAND_STORE
} Errand;

// The completions that an instruction joins, or that a wait counts.
typedef enum TraceTally { TALLY_NONE, TALLY_COPIES, TALLY_STORES, TALLY_PRODUCTS } TraceTally;

typedef struct Mnemonic {
    const char *name;
    const char *const *modifiers; // those that leave its timing alone; ends in NULL
    Form form;
    Operation operation;
    Pipe pipe;
    Rate rate;
    Errand errand;
    TraceTally tally;
    uint16_t flops;
    uint8_t words[1 + MAX_OPERANDS]; // of its result and each source; 0 stands for 1
    bool sized;                      // takes a width, such as .128
} Mnemonic;

// In any letter case. Returns NULL for an unknown name.
const Mnemonic *mnemonic_find(const char *name, size_t length);
void mnemonic_offer_all(Nearest *nearest);

// The instruction that a modifier makes of another, as in imad.wide; or NULL.
const Mnemonic *mnemonic_variant(const Mnemonic *mnemonic, const char *modifier, size_t length);
void mnemonic_offer_variants(const Mnemonic *mnemonic, Nearest *nearest);

// The mnemonic for a word from CUDA, PTX or another assembler, such as `load`; or NULL.
const char *mnemonic_translate(const char *name, size_t length);

// What spills add. A trace cannot name them.
extern const Mnemonic mnemonic_spill_load, mnemonic_spill_store;
