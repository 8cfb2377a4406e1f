// What follows the dots of a mnemonic.
#include "sass/decode/decoder.h"
#include "sass/execute/compute.h"

typedef struct Named {
    const char *name;
    int value;
} Named;

// UE4M3 is E4M3 whose sign is always clear.
#define NAME_TYPE(name, bits) {#name, TYPE_##name},
static const Named types[] = {{"32", TYPE_U32},
                              {"64", TYPE_U64},
                              {"BF16_V2", TYPE_BF16},
                              {"UE4M3", TYPE_E4M3},
                              TYPES(NAME_TYPE){NULL, 0}};

static const Named packed_types[] = {{"16x2", TYPE_U16}, {"U16x2", TYPE_U16}, {"S16x2", TYPE_S16},
                                     {"U8x4", TYPE_U8},  {"S8x4", TYPE_S8},   {NULL, 0}};

static const Named roundings[] = {
    {"RM", ROUND_DOWN},    {"FLOOR", ROUND_DOWN},    {"RP", ROUND_UP}, {"CEIL", ROUND_UP},
    {"RZ", ROUND_TO_ZERO}, {"TRUNC", ROUND_TO_ZERO}, {NULL, 0}};

// Each value is a set of IF_LESS, IF_EQUAL, IF_GREATER and IF_UNORDERED.
static const Named comparisons[] = {{"LT", 1},   {"EQ", 2},   {"LE", 3},   {"GT", 4},
                                    {"NE", 5},   {"GE", 6},   {"NUM", 7},  {"NAN", 8},
                                    {"LTU", 9},  {"EQU", 10}, {"LEU", 11}, {"GTU", 12},
                                    {"NEU", 13}, {"GEU", 14}, {"T", 15},   {NULL, 0}};

// clang-format off
static const Named selectors[] = {
    {"M2", 1}, {"M4", 2}, {"M8", 3}, {"D2", -1}, {"D4", -2}, {"D8", -3},       // FMUL's scale
    {"B1", 1}, {"B2", 2}, {"B3", 3},                                           // P2R's byte
    {"SUM", 1},                                                                // of REDUX
    {"F4E", 1}, {"B4E", 2}, {"RC8", 3}, {"ECL", 4}, {"ECR", 5}, {"RC16", 6},   // PRMT's mode
    {"STEP1", 1}, {"STEP2", 2}, {"STEP3", 3},                                  // of HMMA
    {"PACK_B", PACKING_ONE_SOURCE}, {"MERGE_C", PACKING_ONE_SOURCE},
    {"UNPACK_B", PACKING_PAIR}, {"UNPACK_B_MERGE_C", PACKING_PAIR},
    {NULL, 0}};
// clang-format on

static const Named flags[] = {
#define NAME_FLAG(name) {#name, FLAG_##name},
    FLAG_NAMES(NAME_FLAG)
#undef NAME_FLAG
        {NULL, 0}};

static const Named *look_up(const Named *table, Cursor name) {
    while (table->name && !cursor_is(name, table->name)) table++;
    return table->name ? table : NULL;
}

static void decode_arithmetic_modifier(Decoder *decoder, Cursor modifier) {
    Op *op = decoder->op;
    const Named *rounding = look_up(roundings, modifier),
                *comparison = look_up(comparisons, modifier);
    const Named *selector = look_up(selectors, modifier), *packed = look_up(packed_types, modifier);
    if (rounding) op->rounding = (uint8_t)rounding->value;
    if (comparison) op->comparison = (uint8_t)comparison->value;
    if (selector) op->selector = (uint8_t)selector->value;
    if (packed || cursor_is(modifier, "ISAT")) {
        op->selector = decoder->opcode->compute == COMPUTE_EXTREME ? 1 : 2;
        op->compute = COMPUTE_PACKED;
    }
    if (packed) {
        decoder->types[0] = (Type)packed->value;
        decoder->type_count = 1;
    }
}

void decode_modifiers(Decoder *decoder) {
    Op *op = decoder->op;
    for (int i = 0; i < decoder->statement->modifier_count; i++) {
        Cursor modifier = decoder->statement->modifiers[i];
        if (op->action == ACTION_PRODUCT && cursor_starts(modifier, "64x")) continue; // its shape
        // One that the opcode's row does not list could change the result in any way.
        if (!list_has(decoder->opcode->modifiers, modifier)) {
            decoder->unknown_modifier = modifier;
            op->excuse = ONLY_TIMED;
            continue;
        }
        const Named *type = look_up(types, modifier), *flag = look_up(flags, modifier);
        if (flag) op->flags |= UINT64_C(1) << flag->value;
        if (type && decoder->type_count < (int)COUNT_OF(decoder->types))
            decoder->types[decoder->type_count++] = (Type)type->value;
        else if (op->action == ACTION_COMPUTE)
            decode_arithmetic_modifier(decoder, modifier);
    }
    op->type = op->source_type = decoder->type_count ? decoder->types[0] : decoder->opcode->type;
}
