// From printed operands to the registers, numbers and predicates of an op.
#include "sass/decode/decoder.h"
#include "sass/execute/compute.h"

#include <math.h>

static bool decode_part(Cursor suffix, Value *value) {
    static const struct {
        const char *suffixes;
        Part part;
    } parts[] = {{"B0 H0 H1_H0", PART_WHOLE},   {"B1", PART_BYTE1},
                 {"B2 H1", PART_BYTE2},         {"B3", PART_BYTE3},
                 {"H0_H0", PART_LOW_TWICE},     {"H1_H1", PART_HIGH_TWICE},
                 {"H0_H1 H0_NH1", PART_SWAPPED}};
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (!list_has(parts[i].suffixes, suffix)) continue;
        value->part = parts[i].part;
        return type_bits(value->type) < 32;
    }
    return false;
}

// Those that the rest of the instruction's decoding reads, or that repeat what its types say.
static const char *own_suffixes(const Decoder *decoder) {
    switch (decoder->op->compute) {
    case COMPUTE_PREDICATE_LOGIC: return "SIGN";
    case COMPUTE_UNPACK_PREDICATES: return "B0 B1 B2 B3";
    case COMPUTE_PACK_INTEGERS: return "24 28";
    case COMPUTE_TENSOR:
    case COMPUTE_QUAD_TENSOR: return "ROW COL";
    case COMPUTE_HALF_ADD: return "F32";
    default: return decoder->opcode->form == FORM_PAIRS ? "F32x2 F32 HI_LO LO_HI NP" : "";
    }
}

// Returns whether all that is written around the operand has a meaning for its type.
static bool decode_alterations(const Decoder *decoder, const Term *term, Value *value) {
    bool understood = type_is_float(value->type) ? !term->inverted : !term->absolute;
    for (int i = 0; i < term->suffix_count; i++)
        understood &= decode_part(term->suffixes[i], value) ||
                      list_has(own_suffixes(decoder), term->suffixes[i]) ||
                      (value->words == 2 && cursor_is(term->suffixes[i], "64"));
    value->high_negated = term_has(term, "NP") || term_has(term, "H0_NH1");
    value->words_swapped = term_has(term, "LO_HI");
    value->altered = value->negated || value->inverted || value->absolute || value->high_negated ||
                     value->part != PART_WHOLE;
    return understood;
}

static uint64_t real_number(const Decoder *decoder, double real) {
    const Op *op = decoder->op;
    uint32_t encoded = decoder->statement->immediate;
    if (!type_is_float(op->source_type)) return fabs(real) < 0x1p63 ? (uint64_t)(int64_t)real : 0;
    if (isnan(real)) return op->source_type == TYPE_F64 ? join_words(0, encoded) : encoded;
    if (op_has(op, FLAG_RCP64H) || op_has(op, FLAG_RSQ64H)) return double_bits(real) >> 32;
    return real_bits(op->source_type, real, ROUND_NEAREST);
}

static bool registers_exist(int first, int words) {
    return first == ZERO_REGISTER ||
           first + words <= (first < ZERO_REGISTER ? ZERO_REGISTER : REGISTER_COUNT);
}

bool decode_value(Decoder *decoder, const Term *term, int words, Value *value) {
    *value = (Value){.first = ZERO_REGISTER,
                     .words = (uint8_t)words,
                     .type = decoder->op->source_type,
                     .negated = term->negated,
                     .inverted = term->inverted,
                     .absolute = term->absolute};
    if (!decode_alterations(decoder, term, value)) decoder->op->excuse = ONLY_TIMED;
    switch (term->kind) {
    case TERM_REGISTER:
        value->first = (uint16_t)term->number;
        return registers_exist(term->number, words);
    case TERM_INTEGER: value->number = term->integer; return true;
    case TERM_REAL: value->number = real_number(decoder, term->real); return true;
    case TERM_CONSTANT:
        if (words > 2 || term->number != ZERO_REGISTER || term->uniform != ZERO_REGISTER)
            decoder->op->excuse = ONLY_TIMED;
        else if (!image_constant(&decoder->program->image, term->bank, term->integer,
                                 &value->number, 4 * (size_t)words))
            decoder->op->excuse = image_excuse(term->bank);
        return true;
    default: return false;
    }
}

// Turing loads a pair of equal halves from an FP32 constant. How it would round is not known.
static void narrow_constant(Op *op, Value *value) {
    double wide = as_float((uint32_t)value->number);
    value->number = real_bits(op->source_type, wide, ROUND_NEAREST) * 0x10001;
    if (value_is_register(value) || real_value(op->source_type, value->number) != wide)
        op->excuse = ONLY_TIMED;
}

bool decode_source(Decoder *decoder, const Term *term, int words) {
    Op *op = decoder->op;
    if (op->source_count == MAX_SOURCES) return false;
    decoder->sources[op->source_count] = term;
    Value *source = &op->sources[op->source_count++];
    if (!decode_value(decoder, term, words, source)) return false;
    if (op->compute == COMPUTE_HALF_ADD && term_has(term, "F32")) narrow_constant(op, source);
    return true;
}

bool decode_result(Decoder *decoder, const Term *term, int words) {
    Op *op = decoder->op;
    if (term->kind != TERM_REGISTER || !registers_exist(term->number, words)) return false;
    op->result = (Value){.first = (uint16_t)term->number, .words = (uint8_t)words};
    if (term->suffix_count || term->negated || term->inverted || term->absolute)
        op->excuse = ONLY_TIMED;
    op->uniform |= term->number >= FIRST_UNIFORM;
    return true;
}

bool decode_condition(Decoder *decoder, const Term *term) {
    Op *op = decoder->op;
    if (op->condition_count == MAX_PREDICATES) return false;
    op->conditions[op->condition_count++] = (Predicate){(uint8_t)term->number, term->inverted};
    return true;
}

bool decode_verdict(Decoder *decoder, const Term *term) {
    Op *op = decoder->op;
    if (op->verdict_count == MAX_PREDICATES) return false;
    op->verdicts[op->verdict_count++] = (uint8_t)term->number;
    return true;
}

bool decode_refusal(Decoder *decoder, const char *excuse) {
    decoder->op->action = ACTION_UNSUPPORTED;
    decoder->op->excuse = excuse;
    return true;
}

bool decode_registers_from(Decoder *decoder, int first, int words) {
    Op *op = decoder->op;
    return op->source_count < MAX_SOURCES &&
           decode_value(decoder, &(Term){.kind = TERM_REGISTER, .number = first}, words,
                        &op->sources[op->source_count++]);
}
