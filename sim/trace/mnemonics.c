#include "trace/mnemonics.h"
#include "base/alloc.h"
#include <string.h>

static const char *const none[] = {NULL};
static const char *const rounding[] = {"ftz", "sat", "rn", "rz", "rm", "rp", "nan", NULL};
static const char *const integer[] = {"u32", "s32", "x", "mov", "shl", "iadd", "lut", "and",
                                      "or",  "xor", "l", "r",   "w",   "hi",   NULL};
static const char *const multiply[] = {"u32", "s32", "x", "mov", "shl", "iadd", NULL};
static const char *const compare[] = {"lt",  "le",  "gt",  "ge",  "eq",  "ne",  "ltu",
                                      "leu", "gtu", "geu", "equ", "neu", "and", "or",
                                      "xor", "u32", "s32", "ex",  "ftz", NULL};
static const char *const function[] = {"rcp", "rsq", "sqrt", "sin", "cos",
                                       "ex2", "lg2", "tanh", NULL};
static const char *const convert[] = {"u32", "s32", "f32",   "ftz",   "rn",   "rz", "rm",
                                      "rp",  "ntz", "trunc", "floor", "ceil", NULL};
static const char *const tensor[] = {"16816", "f32", NULL};
static const char *const shuffle[] = {"idx", "up", "down", "bfly", "xor", "sync", NULL};
static const char *const access[] = {"e", "ca", "nc", "constant", NULL};
static const char *const atomic[] = {"e",   "add", "min", "max", "inc",  "dec",    "and", "or",
                                     "xor", "cas", "ftz", "rn",  "exch", "strong", "gpu", NULL};
static const char *const barrier[] = {"sync", NULL};
static const char *const fence[] = {"sc", "gpu", NULL};

#define MATH(text, unit, allowed, count)                                                           \
    .name = (text), .form = FORM_RESULT, .operation = OP_MATH, .pipe = (unit),                     \
    .modifiers = (allowed), .flops = (count)
#define SIMPLE(text, unit, allowed, count)                                                         \
    { MATH(text, unit, allowed, count) }
#define HALVES(text, count)                                                                        \
    { MATH(text, PIPE_FP16, rounding, count), .rate = RATE_FP16 }
#define PRODUCT(text, type)                                                                        \
    {                                                                                              \
        MATH(text, PIPE_TENSOR, tensor, 128), .rate = (type), .words = { 4, 4, 2, 4 }              \
    }
#define DOUBLE(text, count)                                                                        \
    {                                                                                              \
        MATH(text, PIPE_FP64, rounding, count), .words = { 2, 2, 2, 2, 2 }                         \
    }
#define OTHER(text, shape, action, unit, allowed)                                                  \
    .name = (text), .form = (shape), .operation = (action), .pipe = (unit), .modifiers = (allowed)

static const Mnemonic mnemonics[] = {
    SIMPLE("fadd", PIPE_FP32, rounding, 1),
    SIMPLE("fmul", PIPE_FP32, rounding, 1),
    SIMPLE("ffma", PIPE_FP32, rounding, 2),
    SIMPLE("imad", PIPE_IMAD, multiply, 0),
    {MATH("imad.wide", PIPE_IMAD, multiply, 0), .rate = RATE_WIDE_MULTIPLY, .words = {2, 1, 1, 2}},
    SIMPLE("iadd", PIPE_ALU, integer, 0),
    SIMPLE("iadd3", PIPE_ALU, integer, 0),
    SIMPLE("lop", PIPE_ALU, integer, 0),
    SIMPLE("lop3", PIPE_ALU, integer, 0),
    SIMPLE("shf", PIPE_ALU, integer, 0),
    SIMPLE("shl", PIPE_ALU, integer, 0),
    SIMPLE("shr", PIPE_ALU, integer, 0),
    SIMPLE("lea", PIPE_ALU, integer, 0),
    SIMPLE("imnmx", PIPE_ALU, integer, 0),
    SIMPLE("prmt", PIPE_ALU, none, 0),
    SIMPLE("mov", PIPE_ALU, none, 0),
    SIMPLE("sel", PIPE_ALU, none, 0),
    SIMPLE("fsel", PIPE_ALU, none, 0),
    SIMPLE("fmnmx", PIPE_ALU, rounding, 0),
    {OTHER("isetp", FORM_PREDICATE, OP_MATH, PIPE_ALU, compare)},
    {OTHER("fsetp", FORM_PREDICATE, OP_MATH, PIPE_ALU, compare)},
    HALVES("hadd2", 2),
    HALVES("hmul2", 2),
    HALVES("hfma2", 4),
    DOUBLE("dadd", 1),
    DOUBLE("dmul", 1),
    DOUBLE("dfma", 2),
    SIMPLE("mufu", PIPE_SFU, function, 0),
    SIMPLE("i2f", PIPE_SFU, convert, 0),
    SIMPLE("f2i", PIPE_SFU, convert, 0),
    PRODUCT("hmma", RATE_MMA_FP16),
    PRODUCT("hmma.bf16", RATE_MMA_BF16),
    {OTHER("shfl", FORM_RESULT, OP_SHUFFLE, PIPE_MIO, shuffle)},
    {OTHER("s2r", FORM_RESULT, OP_SPECIAL, PIPE_CONTROL, none)},
    {OTHER("ldc", FORM_RESULT, OP_CONSTANT, PIPE_CONTROL, none), .sized = true},
    {OTHER("ldg", FORM_LOAD, OP_LOAD, PIPE_GLOBAL, access), .sized = true},
    {OTHER("stg", FORM_STORE, OP_STORE, PIPE_GLOBAL, access), .sized = true},
    {OTHER("atomg", FORM_ATOMIC, OP_ATOMIC, PIPE_GLOBAL, atomic), .sized = true},
    {OTHER("redg", FORM_STORE, OP_REDUCE, PIPE_GLOBAL, atomic), .sized = true},
    {OTHER("atomg.f32", FORM_ATOMIC, OP_ATOMIC, PIPE_GLOBAL, atomic), .sized = true, .flops = 1},
    {OTHER("redg.f32", FORM_STORE, OP_REDUCE, PIPE_GLOBAL, atomic), .sized = true, .flops = 1},
    {OTHER("lds", FORM_LOAD, OP_LOAD, PIPE_MIO, none), .sized = true},
    {OTHER("sts", FORM_STORE, OP_STORE, PIPE_MIO, none), .sized = true},
    {OTHER("atoms", FORM_ATOMIC, OP_ATOMIC, PIPE_MIO, atomic), .sized = true},
    {OTHER("ldgsts", FORM_COPY, OP_ASYNC_COPY, PIPE_GLOBAL, access), .sized = true},
    {OTHER("commit", FORM_BARE, OP_COMMIT, PIPE_CONTROL, none), .tally = TALLY_COPIES},
    {OTHER("wait", FORM_WAIT, OP_NOP, PIPE_CONTROL, none), .tally = TALLY_COPIES},
    {OTHER("bra", FORM_SOURCES, OP_BRANCH, PIPE_CONTROL, none)},
    {OTHER("nop", FORM_BARE, OP_NOP, PIPE_CONTROL, none)},
    {OTHER("warpsync", FORM_BARE, OP_RECONVERGE, PIPE_CONTROL, none)},
    {OTHER("membar", FORM_BARE, OP_FENCE, PIPE_CONTROL, fence)},
    {OTHER("bar", FORM_BARRIER, OP_BARRIER, PIPE_MIO, barrier)},
    {OTHER("bar.arrive", FORM_BARRIER, OP_ARRIVE, PIPE_MIO, none)},
    {OTHER("bar.cluster", FORM_BARE, OP_CLUSTER_WAIT, PIPE_CONTROL, none)},
    {OTHER("mbar", FORM_FAMILY, OP_NOP, PIPE_CONTROL, none)},
    {OTHER("mbar.init", FORM_MBARRIER, OP_SIGNAL, PIPE_MIO, none), .errand = ERRAND_INIT},
    {OTHER("mbar.arrive", FORM_MBARRIER, OP_SIGNAL, PIPE_MIO, none), .errand = ERRAND_ARRIVE},
    {OTHER("mbar.remote", FORM_MBARRIER, OP_SIGNAL, PIPE_MIO, none), .errand = ERRAND_REMOTE},
    {OTHER("mbar.wait", FORM_MBARRIER, OP_AWAIT, PIPE_MIO, none)},
    {OTHER("tma", FORM_FAMILY, OP_NOP, PIPE_CONTROL, none)},
    {OTHER("tma.load", FORM_BULK, OP_BULK_COPY, PIPE_CONTROL, none), .errand = ERRAND_LOAD},
    {OTHER("tma.multicast", FORM_BULK, OP_BULK_COPY, PIPE_CONTROL, none),
     .errand = ERRAND_MULTICAST},
    {OTHER("tma.store", FORM_BULK, OP_BULK_COPY, PIPE_CONTROL, none), .errand = ERRAND_STORE,
     .tally = TALLY_STORES},
    {OTHER("tma.wait", FORM_WAIT, OP_NOP, PIPE_CONTROL, none), .tally = TALLY_STORES},
    {OTHER("wgmma", FORM_PRODUCT, OP_PRODUCT, PIPE_TENSOR, none), .tally = TALLY_PRODUCTS,
     .words = {0, 4}},
    {OTHER("wgmma.wait", FORM_WAIT, OP_WARPGROUP, PIPE_CONTROL, none), .tally = TALLY_PRODUCTS},
};

const Mnemonic mnemonic_spill_load = {OTHER("ldl", FORM_LOAD, OP_LOAD, PIPE_GLOBAL, none)};
const Mnemonic mnemonic_spill_store = {OTHER("stl", FORM_STORE, OP_STORE, PIPE_GLOBAL, none)};

const Mnemonic *mnemonic_find(const char *name, size_t length) {
    for (size_t i = 0; i < COUNT_OF(mnemonics); i++)
        if (text_is_word(name, length, mnemonics[i].name)) return &mnemonics[i];
    return NULL;
}

void mnemonic_offer_all(Nearest *nearest) {
    for (size_t i = 0; i < COUNT_OF(mnemonics); i++) nearest_offer(nearest, mnemonics[i].name);
}

// The modifier that turns `mnemonic` into `other`, or NULL.
static const char *modifier_between(const Mnemonic *mnemonic, const Mnemonic *other) {
    size_t length = strlen(mnemonic->name);
    bool extends = strncmp(other->name, mnemonic->name, length) == 0 && other->name[length] == '.';
    return extends ? other->name + length + 1 : NULL;
}

const Mnemonic *mnemonic_variant(const Mnemonic *mnemonic, const char *modifier, size_t length) {
    for (size_t i = 0; i < COUNT_OF(mnemonics); i++) {
        const char *needed = modifier_between(mnemonic, &mnemonics[i]);
        if (needed && text_is_word(modifier, length, needed)) return &mnemonics[i];
    }
    return NULL;
}

void mnemonic_offer_variants(const Mnemonic *mnemonic, Nearest *nearest) {
    for (size_t i = 0; i < COUNT_OF(mnemonics); i++) {
        const char *needed = modifier_between(mnemonic, &mnemonics[i]);
        if (needed) nearest_offer(nearest, needed);
    }
}

const char *mnemonic_translate(const char *name, size_t length) {
    static const char *const pairs[][2] = {
        {"load", "ldg"},           {"ld", "ldg"},
        {"store", "stg"},          {"st", "stg"},
        {"add", "fadd"},           {"sub", "fadd"},
        {"fsub", "fadd"},          {"isub", "iadd"},
        {"mul", "fmul"},           {"imul", "imad"},
        {"fma", "ffma"},           {"mad", "imad"},
        {"mma", "hmma"},           {"div", "mufu"},
        {"sqrt", "mufu"},          {"atom", "atomg"},
        {"atomicAdd", "atomg"},    {"red", "redg"},
        {"sync", "bar"},           {"barrier", "bar"},
        {"__syncthreads", "bar"},  {"syncthreads", "bar"},
        {"cp", "ldgsts"},          {"__syncwarp", "warpsync"},
        {"mbarrier", "mbar.wait"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (text_is_word(name, length, pairs[i][0])) return pairs[i][1];
    return NULL;
}
