#include "sass/decode/opcodes.h"

#define MATH(name, form, pipe, compute, type, slots, modifiers, flops)                             \
    {                                                                                              \
        name, FORM_##form, ACTION_COMPUTE, OP_MATH, PIPE_##pipe, COMPUTE_##compute, TYPE_##type,   \
            slots, modifiers, flops, 0                                                             \
    }
#define VALUE(name, form, operation, pipe, compute, type, slots, modifiers)                        \
    {                                                                                              \
        name, FORM_##form, ACTION_COMPUTE, OP_##operation, PIPE_##pipe, COMPUTE_##compute,         \
            TYPE_##type, slots, modifiers, 0, 0                                                    \
    }
#define MEMORY(name, action, operation, pipe, space, modifiers)                                    \
    {                                                                                              \
        name, FORM_MEMORY, ACTION_##action, OP_##operation, PIPE_##pipe, COMPUTE_NOTHING,          \
            TYPE_U32, "", modifiers, 0, SPACE_##space                                              \
    }
#define CONTROL(name, action, operation, pipe, modifiers)                                          \
    {                                                                                              \
        name, FORM_CONTROL, ACTION_##action, OP_##operation, PIPE_##pipe, COMPUTE_NOTHING,         \
            TYPE_U32, "", modifiers, 0, 0                                                          \
    }
#define UNIT(name, form, action, operation, pipe, type, modifiers)                                 \
    {                                                                                              \
        name, FORM_##form, ACTION_##action, OP_##operation, PIPE_##pipe, COMPUTE_NOTHING,          \
            TYPE_##type, "", modifiers, 0, 0                                                       \
    }
#define IGNORED(name, operation)                                                                   \
    {                                                                                              \
        name, FORM_IGNORED, ACTION_NONE, OP_##operation, PIPE_CONTROL, COMPUTE_NOTHING, TYPE_NONE, \
            "", "", 0, 0                                                                           \
    }

#define WORDS "U32 S32 "
#define PAIRS "U64 S64 "
#define INTEGERS "U8 S8 U16 S16 " WORDS PAIRS
#define REALS "F16 BF16 F32 F64 "
#define NARROW "E2M1 E2M3 E3M2 E4M3 E5M2 "
#define PACKINGS "PACK_AB PACK_B MERGE_C PACK_AB_MERGE_C UNPACK_B UNPACK_B_MERGE_C "
#define ROUNDINGS "RN RM RP RZ "
#define WHOLE "FLOOR CEIL TRUNC "
#define PACKED "16x2 U16x2 S16x2 U8x4 S8x4 "
#define ORDERS "F LT EQ LE GT NE GE T AND OR XOR "
#define REAL_ORDERS ORDERS "NUM NAN LTU EQU LEU GTU NEU GEU "

#define SIZES INTEGERS "32 64 128 "
#define ORDERING "WEAK STRONG MMIO CONSTANT PRIVATE CTA SM VC GPU SYS "
#define CACHE_HINTS "U EF EN EL EU LU NA LTC64B LTC128B LTC256B EFL2 ENL2 ELL2 "
#define ACCESSES SIZES ORDERING CACHE_HINTS "E 256 "
#define VECTORS "F16x2 F16x4 F16x8 BF16x2 BF16x4 BF16x8 F32x2 F32x4 "
#define ATOMICS                                                                                    \
    VECTORS "F32 F64 RN FTZ ADD MIN MAX INC DEC AND OR XOR EXCH CAS CAST SPIN POPC ARRIVE"
#define MATRICES "16 M88 MT88 2 4"
#define BOXES "1D 2D 3D 4D 5D "
#define REDUCTIONS WORDS PAIRS REALS "RN FTZ ADD MIN MAX INC DEC AND OR XOR "
#define SURFACES SIZES ORDERING "D BA 1D 2D 3D 1D_ARRAY 2D_ARRAY TRAP IGN"

// clang-format off
static const Opcode opcodes[] = {
    MATH("FFMA",      PLAIN,      FP32,    FLOAT_FUSED,       F32,  "ABC",   ROUNDINGS "FTZ SAT", 2),
    MATH("FADD",      PLAIN,      FP32,    FLOAT_ADD,         F32,  "AC",    ROUNDINGS "FTZ SAT", 1),
    MATH("FMUL",      PLAIN,      FP32,    FLOAT_MULTIPLY,    F32,  "AB",    ROUNDINGS "FTZ SAT M2 M4 M8 D2 D4 D8", 1),
    MATH("IMAD",      MULTIPLY,   IMAD,    MULTIPLY_ADD,      S32,  "ABC",   WORDS "MOV IADD SHL X HI WIDE", 0),
    MATH("IMUL",      MULTIPLY,   IMAD,    MULTIPLY_ADD,      S32,  "AB",    WORDS "HI WIDE", 0),
    MATH("IDP",       WORDS,      IMAD,    DOT_PRODUCT,       S8,   "ABC",   "2A 4A LO HI U8 S8 U16 S16", 0),
    MATH("VIADD",     PLAIN,      IMAD,    ADD,               S32,  "AB",    PACKED WORDS "ISAT", 0),
    MATH("IADD3",     PLAIN,      ALU,     ADD,               S32,  "ABC",   "X 64", 0),
    MATH("IADD",      PLAIN,      ALU,     ADD,               S32,  "AB",    "X 32 64", 0),
    MATH("MOV",       PLAIN,      ALU,     MOVE,              U32,  "B",     "32 64", 0),
    MATH("LEA",       WORDS,      ALU,     SHIFT_ADD,         U32,  "ABC-",  "HI X SX32", 0),
    MATH("LOP3",      WORDS,      ALU,     LOGIC,             U32,  "ABC-",  "LUT PAND", 0),
    MATH("PLOP3",     COMPARE,    ALU,     PREDICATE_LOGIC,   U32,  "-----", "LUT", 0),
    MATH("SHF",       WORDS,      ALU,     SHIFT,             U32,  "ABC",   WORDS PAIRS "L R W HI", 0),
    MATH("ISETP",     COMPARE,    ALU,     COMPARE_INTEGERS,  S32,  "AB",    ORDERS WORDS PAIRS "EX", 0),
    MATH("SEL",       PLAIN,      ALU,     SELECT,            U32,  "AB",    "64", 0),
    MATH("PRMT",      WORDS,      ALU,     PERMUTE,           U32,  "ABC",   "F4E B4E RC8 ECL ECR RC16", 0),
    MATH("IABS",      WORDS,      ALU,     ABSOLUTE,          S32,  "B",     "", 0),
    MATH("IMNMX",     PLAIN,      ALU,     EXTREME,           S32,  "AB",    WORDS PAIRS, 0),
    MATH("VIMNMX",    PLAIN,      ALU,     EXTREME,           S32,  "AB",    PACKED WORDS "RELU", 0),
    MATH("VIMNMX3",   WORDS,      ALU,     EXTREME,           S32,  "ABC",   PACKED WORDS "RELU", 0),
    MATH("VIADDMNMX", WORDS,      ALU,     ADD_EXTREME,       S32,  "ABC",   PACKED WORDS "RELU", 0),
    MATH("VABSDIFF",  WORDS,      ALU,     DIFFERENCE,        S32,  "ABC",   WORDS, 0),
    MATH("VABSDIFF4", WORDS,      ALU,     BYTE_DIFFERENCES,  S8,   "ABC",   "ACC U8 S8", 0),
    MATH("SGXT",      WORDS,      ALU,     EXTEND,            S32,  "AB",    WORDS "W", 0),
    MATH("BMSK",      WORDS,      ALU,     BIT_MASK,          U32,  "AB",    "W", 0),
    MATH("P2R",       PREDICATES, ALU,     PACK_PREDICATES,   U32,  "A-",    "B0 B1 B2 B3", 0),
    MATH("R2P",       PREDICATES, ALU,     UNPACK_PREDICATES, U32,  "A-",    "", 0),
    MATH("UP2UR",     PREDICATES, UNIFORM, PACK_PREDICATES,   U32,  "--",    "B0 B1 B2 B3", 0),
    MATH("UR2UP",     PREDICATES, UNIFORM, UNPACK_PREDICATES, U32,  "--",    "", 0),
    MATH("R2UR",      WORDS,      UNIFORM, BROADCAST,         U32,  "A",     "OR BROADCAST", 0),
    MATH("VOTE",      VOTE,       ALU,     VOTE,              U32,  "",      "ANY ALL EQ", 0),
    MATH("VOTEU",     VOTE,       UNIFORM, VOTE,              U32,  "",      "ANY ALL EQ", 0),
    MATH("ELECT",     VOTE,       UNIFORM, ELECT,             U32,  "",      "", 0),
    MATH("CS2R",      SPECIAL,    ALU,     SPECIAL,           U64,  "-",     "32", 0),
    MATH("CS2UR",     SPECIAL,    UNIFORM, SPECIAL,           U64,  "-",     "32", 0),
    MATH("ULDC",      CONSTANT,   UNIFORM, CONSTANT,          U32,  "--",    SIZES, 0),
    MATH("LEPC",      ADDRESS,    ALU,     MOVE,              U64,  "-",     "", 0),
    MATH("RPCMOV",    COUNTER,    ALU,     MOVE,              U32,  "B",     "32", 0),
    MATH("FSETP",     COMPARE,    ALU,     COMPARE_FLOATS,    F32,  "AB",    REAL_ORDERS "FTZ", 0),
    MATH("FSET",      PLAIN,      ALU,     COMPARE_FLOATS,    F32,  "AB",    REAL_ORDERS "FTZ BF", 0),
    MATH("FSEL",      PLAIN,      ALU,     SELECT,            F32,  "AB",    "FTZ", 0),
    MATH("FMNMX",     PLAIN,      ALU,     FLOAT_EXTREME,     F32,  "AB",    "FTZ NAN XORSIGN", 0),
    MATH("FMNMX3",    PLAIN,      ALU,     FLOAT_EXTREME,     F32,  "ABC",   "FTZ NAN", 0),
    MATH("FSWZADD",   PLAIN,      FP32,    NOTHING,           F32,  "AC-",   "", 1),
    MATH("FADD2",     PAIRS,      FP32,    PAIR_ADD,          F32,  "AC",    ROUNDINGS "FTZ", 2),
    MATH("FMUL2",     PAIRS,      FP32,    PAIR_MULTIPLY,     F32,  "AB",    ROUNDINGS "FTZ", 2),
    MATH("FFMA2",     PAIRS,      FP32,    PAIR_FUSED,        F32,  "ABC",   ROUNDINGS "FTZ", 4),
    MATH("FHADD",     MIXED,      FP32,    MIXED,             F16,  "AC",    ROUNDINGS "BF16 SAT", 1),
    MATH("FHFMA",     MIXED,      FP32,    MIXED,             F16,  "ABC",   ROUNDINGS "BF16 SAT", 2),
    MATH("I2FP",      CONVERT,    ALU,     CONVERT,           F32,  "B",     ROUNDINGS WORDS "F32", 0),
    MATH("F2FP",      CONVERT,    ALU,     PACK,              F16,  "ABC",   ROUNDINGS NARROW PACKINGS "F16 BF16 TF32 F32 E8 RELU SATFINITE", 0),
    MATH("F2IP",      CONVERT,    ALU,     PACK_INTEGERS,     U8,   "ABC",   WHOLE "NTZ U8 S8 F32", 0),
    MATH("I2IP",      CONVERT,    ALU,     PACK_INTEGERS,     U8,   "ABC",   INTEGERS "SAT U2 S2 U4 S4", 0),
    MATH("I2I",       CONVERT,    ALU,     CONVERT,           S32,  "B",     INTEGERS "SAT", 0),
    MATH("I2F",       CONVERT,    SFU,     CONVERT,           F32,  "-",     ROUNDINGS INTEGERS REALS, 0),
    MATH("F2I",       CONVERT,    SFU,     CONVERT,           S32,  "-",     WHOLE INTEGERS REALS "FTZ NTZ", 0),
    MATH("F2F",       CONVERT,    SFU,     CONVERT,           F32,  "-",     ROUNDINGS REALS "FTZ", 0),
    MATH("FRND",      PLAIN,      SFU,     ROUND,             F32,  "-",     WHOLE REALS "FTZ", 0),
    MATH("MUFU",      PLAIN,      SFU,     FUNCTION,          F32,  "-",     "RCP RSQ SQRT EX2 LG2 SIN COS TANH RCP64H RSQ64H F16 BF16", 0),
    MATH("FCHK",      COMPARE,    SFU,     CHECK_DIVISION,    F32,  "--",    "", 0),
    MATH("POPC",      WORDS,      SFU,     COUNT_BITS,        U32,  "-",     "", 0),
    MATH("FLO",       WORDS,      SFU,     LEADING_ONE,       S32,  "-",     WORDS "SH", 0),
    MATH("BREV",      WORDS,      SFU,     REVERSE,           U32,  "-",     "", 0),
    MATH("DFMA",      PLAIN,      FP64,    DOUBLE_FUSED,      F64,  "ABC",   ROUNDINGS, 2),
    MATH("DADD",      PLAIN,      FP64,    DOUBLE_ADD,        F64,  "AC",    ROUNDINGS, 1),
    MATH("DMUL",      PLAIN,      FP64,    DOUBLE_MULTIPLY,   F64,  "AB",    ROUNDINGS, 1),
    MATH("DSETP",     COMPARE,    FP64,    COMPARE_DOUBLES,   F64,  "AC",    REAL_ORDERS "MIN MAX", 0),
    MATH("HFMA2",     HALVES,     FP16,    HALF_FUSED,        F16,  "ABC",   "MMA SAT RELU BF16_V2 F32 FTZ", 4),
    MATH("HADD2",     HALVES,     FP16,    HALF_ADD,          F16,  "AC",    "SAT BF16_V2 F32 FTZ", 2),
    MATH("HMUL2",     HALVES,     FP16,    HALF_MULTIPLY,     F16,  "AB",    "SAT BF16_V2 F32 FTZ", 2),
    MATH("HMNMX2",    HALVES,     ALU,     HALF_EXTREME,      F16,  "AB",    "NAN BF16_V2 FTZ XORSIGN", 0),
    MATH("VHMNMX",    HALVES,     ALU,     HALF_EXTREME,      F16,  "ABC",   "NAN BF16_V2", 0),
    MATH("HSET2",     HALVES,     FP16,    COMPARE_HALVES,    F16,  "AC",    REAL_ORDERS "BF BF16_V2 FTZ", 0),
    MATH("HSETP2",    HALVES,     FP16,    COMPARE_HALVES,    F16,  "AC",    REAL_ORDERS "H_AND BF16_V2 FTZ", 0),
    MATH("HMMA",      TENSOR,     TENSOR,  TENSOR,            F16,  "ABC",   "884 1684 1688 16816 16832 F16 BF16 TF32 F32 SP STEP0 STEP1 STEP2 STEP3", 0),
    MATH("IMMA",      TENSOR,     TENSOR,  TENSOR,            S8,   "ABC",   "8816 8832 16816 16832 16864 168128 U4 S4 U8 S8 SP SAT", 0),
    MATH("QMMA",      TENSOR,     TENSOR,  TENSOR,            E4M3, "ABC",   NARROW "16816 16832 16864 F16 F32 SP SF E8", 0),
    MATH("OMMA",      TENSOR,     TENSOR,  TENSOR,            E2M1, "ABC",   "16864 168128 F32 E2M1 SP SF E8 UE4M3 4X", 0),
    MATH("BMMA",      TENSOR,     TENSOR,  TENSOR,            U1,   "ABC",   "88128 168128 168256 AND XOR POPC", 0),
    MATH("DMMA",      TENSOR,     TENSOR,  TENSOR,            F64,  "ABC",   "884 8x8x4 16x8x4 16x8x8 16x8x16", 0),

    VALUE("S2R",    SPECIAL,  SPECIAL,  CONTROL, SPECIAL,        U32, "-",   ""),
    VALUE("S2UR",   SPECIAL,  SPECIAL,  CONTROL, SPECIAL,        U32, "-",   ""),
    VALUE("B2R",    WORDS,    SPECIAL,  CONTROL, BARRIER_RESULT, U32, "",    "RESULT"),
    VALUE("QSPC",   CONSTANT, SPECIAL,  CONTROL, QUERY_SPACE,    U32, "--",  "E G S L D"),
    VALUE("LDC",    CONSTANT, CONSTANT, CONTROL, CONSTANT,       U32, "--",  SIZES),
    VALUE("LDCU",   CONSTANT, CONSTANT, CONTROL, CONSTANT,       U32, "--",  SIZES),
    VALUE("SHFL",   WORDS,    SHUFFLE,  MIO,     SHUFFLE,        U32, "---", "IDX UP DOWN BFLY"),
    VALUE("MATCH",  WORDS,    MATCH,    MIO,     MATCH,          U32, "-",   "ANY ALL U32 U64"),
    VALUE("REDUX",  WORDS,    MATCH,    MIO,     REDUCE,         U32, "-",   WORDS "SUM MIN MAX AND OR XOR"),
    VALUE("CREDUX", WORDS,    MATH,     ALU,     REDUCE,         U32, "A",   WORDS "MIN MAX F32 NAN MINABS MAXABS"),
    VALUE("MOVM",   WORDS,    SHUFFLE,  MIO,     MOVE_MATRIX,    U32, "-",   "16 MT88 U4TO8 M832"),

    MEMORY("LDG",    LOAD,   LOAD,       GLOBAL, GLOBAL,  ACCESSES),
    MEMORY("STG",    STORE,  STORE,      GLOBAL, GLOBAL,  ACCESSES),
    MEMORY("LDS",    LOAD,   LOAD,       MIO,    SHARED,  ACCESSES),
    MEMORY("STS",    STORE,  STORE,      MIO,    SHARED,  ACCESSES),
    MEMORY("LDSM",   LOAD,   LOAD,       MIO,    SHARED,  MATRICES),
    MEMORY("STSM",   STORE,  STORE,      MIO,    SHARED,  MATRICES),
    MEMORY("LDL",    LOAD,   LOAD,       GLOBAL, LOCAL,   ACCESSES),
    MEMORY("STL",    STORE,  STORE,      GLOBAL, LOCAL,   ACCESSES),
    MEMORY("LD",     LOAD,   LOAD,       GLOBAL, GENERIC, ACCESSES),
    MEMORY("ST",     STORE,  STORE,      GLOBAL, GENERIC, ACCESSES),
    MEMORY("ATOM",   ATOMIC, ATOMIC,     GLOBAL, GENERIC, ACCESSES ATOMICS),
    MEMORY("ATOMG",  ATOMIC, ATOMIC,     GLOBAL, GLOBAL,  ACCESSES ATOMICS),
    MEMORY("ATOMS",  ATOMIC, ATOMIC,     MIO,    SHARED,  ACCESSES ATOMICS),
    MEMORY("RED",    ATOMIC, REDUCE,     GLOBAL, GENERIC, ACCESSES ATOMICS),
    MEMORY("REDG",   ATOMIC, REDUCE,     GLOBAL, GLOBAL,  ACCESSES ATOMICS),
    MEMORY("LDGSTS", COPY,   ASYNC_COPY, GLOBAL, GLOBAL,  ACCESSES "BYPASS ACCESS ZFILL"),

    MEMORY("STAS",   STORE,  STORE,      MIO,    SHARED,  SIZES),
    MEMORY("REDAS",  ATOMIC, REDUCE,     MIO,    SHARED,  SIZES ATOMICS),

    UNIT("SYNCS",        MBARRIER,  MBARRIER, SIGNAL,         MIO,     U32,  "EXCH 64 PHASECHK ARRIVE TRANS64 TRYWAIT RED OPTOUT TMASK A1T0 A0TR A0T1 A0TX ART0 CCTL IV IVALL"),
    UNIT("ARRIVES",      MBARRIER,  MBARRIER, COMMIT,         CONTROL, U32,  "LDGSTSBAR 64 ARVCNT TRANSCNT"),
    UNIT("UBLKCP",       BULK,      BULK,     BULK_COPY,      CONTROL, U32,  "S G MULTICAST"),
    UNIT("UBLKRED",      BULK,      BULK,     BULK_COPY,      CONTROL, U32,  REDUCTIONS "S G"),
    UNIT("UBLKPF",       BULK,      BULK,     BULK_COPY,      CONTROL, U32,  "L2"),
    UNIT("UTMALDG",      BULK,      BULK,     BULK_COPY,      CONTROL, U32,  BOXES "MULTICAST"),
    UNIT("UTMASTG",      BULK,      BULK,     BULK_COPY,      CONTROL, U32,  BOXES),
    UNIT("UTMAREDG",     BULK,      BULK,     BULK_COPY,      CONTROL, U32,  BOXES REDUCTIONS),
    UNIT("UTMAPF",       BULK,      BULK,     BULK_COPY,      CONTROL, U32,  BOXES "L2"),
    UNIT("HGMMA",        WARPGROUP, PRODUCT,  PRODUCT,        TENSOR,  F16,  "SP F16 F32 BF16 TF32"),
    UNIT("QGMMA",        WARPGROUP, PRODUCT,  PRODUCT,        TENSOR,  E4M3, "SP F16 F32 E4M3 E5M2"),
    UNIT("IGMMA",        WARPGROUP, PRODUCT,  PRODUCT,        TENSOR,  S8,   "SP S8 U8 SAT"),
    UNIT("BGMMA",        WARPGROUP, PRODUCT,  PRODUCT,        TENSOR,  U1,   "AND POPC"),
    UNIT("WARPGROUP",    WARPGROUP, MEET,     WARPGROUP,      CONTROL, U32,  "ARRIVE DEPBAR LE"),
    UNIT("USETMAXREG",   WARPGROUP, RESIZE,   NOP,            CONTROL, U32,  "DEALLOC TRY_ALLOC CTAPOOL"),
    UNIT("UCGABAR_ARV",  IGNORED,   MEET,     CLUSTER_ARRIVE, CONTROL, U32,  ""),
    UNIT("UCGABAR_WAIT", IGNORED,   MEET,     CLUSTER_WAIT,   CONTROL, U32,  ""),
    UNIT("TEX",          TEXTURE,   TEXTURE,  LOAD,           GLOBAL,  U32,  "SCR B LL LZ NDV NODEP"),
    UNIT("TLD",          TEXTURE,   TEXTURE,  LOAD,           GLOBAL,  U32,  "SCR B LZ NODEP"),
    UNIT("SULD",         TEXTURE,   TEXTURE,  LOAD,           GLOBAL,  U32,  SURFACES),
    UNIT("SUST",         TEXTURE,   TEXTURE,  STORE,          GLOBAL,  U32,  SURFACES),

    CONTROL("BRA",       BRANCH,     BRANCH,     CONTROL, "U ANY DIV CONV INC DEC"),
    CONTROL("BRX",       INDIRECT,   BRANCH,     CONTROL, "INC DEC"),
    CONTROL("BRXU",      INDIRECT,   BRANCH,     CONTROL, "U INC DEC"),
    CONTROL("CALL",      CALL,       BRANCH,     CONTROL, "REL ABS NOINC"),
    CONTROL("RET",       RETURN,     BRANCH,     CONTROL, "REL ABS NODEC"),
    CONTROL("EXIT",      EXIT,       BRANCH,     CONTROL, "KEEPREFCOUNT PREEMPTED NO_ATEXIT"),
    CONTROL("BSSY",      EXPECT,     NOP,        CONTROL, "RECONVERGENT RELIABLE"),
    CONTROL("BSYNC",     RECONVERGE, RECONVERGE, CONTROL, "RECONVERGENT RELIABLE"),
    CONTROL("BREAK",     BREAK,      NOP,        CONTROL, "RELIABLE"),
    CONTROL("BMOV",      SAVE,       NOP,        CONTROL, "32 CLEAR PQUAD"),
    CONTROL("WARPSYNC",  WARPSYNC,   RECONVERGE, CONTROL, "ALL EXCLUSIVE COLLECTIVE"),
    CONTROL("YIELD",     YIELD,      NOP,        CONTROL, ""),
    CONTROL("NANOSLEEP", SLEEP,      SLEEP,      CONTROL, "RAND WARP SYNCS"),
    CONTROL("BAR",       BARRIER,    BARRIER,    MIO,     "SYNC ARV RED POPC AND OR DEFER_BLOCKING"),

    IGNORED("NOP", NOP),
    IGNORED("DEPBAR", NOP),
    IGNORED("LDGDEPBAR", COMMIT),
    IGNORED("MEMBAR", FENCE),
    IGNORED("FENCE", NOP),
    IGNORED("UTMACMDFLUSH", BULK_COMMIT),
    IGNORED("UTMACCTL", NOP),
    IGNORED("ERRBAR", NOP),
    IGNORED("CGAERRBAR", NOP),
    IGNORED("CCTL", NOP),
    IGNORED("CCTLL", NOP),
    IGNORED("ENDCOLLECTIVE", NOP),
    IGNORED("PMTRIG", NOP),
    IGNORED("ACQBULK", NOP),
    IGNORED("PREEXIT", NOP),
};
// clang-format on

static const Opcode *find_exactly(Cursor name) {
    for (size_t i = 0; i < COUNT_OF(opcodes); i++)
        if (cursor_is(name, opcodes[i].name)) return &opcodes[i];
    return NULL;
}

const Opcode *opcode_find(Cursor name, bool *uniform) {
    const Opcode *opcode = find_exactly(name);
    *uniform = opcode ? opcode->pipe == PIPE_UNIFORM : cursor_take(&name, "U");
    if (opcode || !*uniform) return opcode;
    opcode = find_exactly(name);
    return opcode && opcode->operation == OP_MATH && opcode->form != FORM_TENSOR ? opcode : NULL;
}

bool list_has(const char *list, Cursor word) {
    for (Cursor rest = cursor_of(list); !cursor_empty(rest);)
        if (!cursor_compare(cursor_word(&rest), word)) return !cursor_empty(word);
    return false;
}

const char *opcode_excuse(Cursor name) {
    static const struct {
        const char *opcodes, *excuse;
    } families[] = {
        {"BPT", TRAP_EXCUSE},
        {"UTCHMMA UTCQMMA UTCIMMA UTCOMMA UTCBAR UTCCP UTCSHIFT UTCATOMSWS LDTM STTM",
         "is not modelled: it belongs to Blackwell's tensor memory (tcgen05)"},
        {"TLD4 TXD TXQ TMML SUATOM SURED SUQUERY",
         "is not modelled: of textures and surfaces, only plain reads and writes are"},
    };
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (list_has(families[i].opcodes, name)) return families[i].excuse;
    return "is not modelled";
}
