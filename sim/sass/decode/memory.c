// Loads, stores, atomics and asynchronous copies.
#include "sass/decode/decoder.h"

bool decode_address(Decoder *decoder, const Term *term, bool wide, Address *address) {
    for (int i = 0; i < term->suffix_count; i++)
        if (!list_has(wide ? "64 U32" : "X4 X8 X16", term->suffixes[i])) return false;
    address->wide = wide;
    address->offset = (int32_t)term->integer;
    address->shift = term_has(term, "X4")    ? 2
                     : term_has(term, "X8")  ? 3
                     : term_has(term, "X16") ? 4
                                             : 0;
    Term base = {.kind = TERM_REGISTER, .number = term->number};
    Term uniform = {.kind = TERM_REGISTER, .number = term->uniform};
    return decode_value(decoder, &base, wide && !term_has(term, "U32") ? 2 : 1, &address->base) &&
           decode_value(decoder, &uniform, wide ? 2 : 1, &address->uniform);
}

// LDSM and STSM move one, two or four matrices, for each of which eight lanes name a row.
static int decode_matrices(Decoder *decoder) {
    const Statement *statement = decoder->statement;
    int matrices = statement_has(statement, "4") ? 4 : statement_has(statement, "2") ? 2 : 1;
    decoder->op->bytes = 16;
    decoder->op->lanes = ALL_LANES >> (WARP_SIZE - 8 * matrices);
    decoder->op->matrices = true;
    if (!statement_has(statement, "16")) decoder->op->excuse = ONLY_TIMED;
    return matrices;
}

// Returns the words of each data operand.
static int decode_size(Decoder *decoder) {
    static const struct {
        const char *modifier;
        Type type;
        uint8_t bytes;
    } vectors[] = {{"128", TYPE_U32, 16},    {"256", TYPE_U32, 32},     {"F16x2", TYPE_F16, 4},
                   {"BF16x2", TYPE_BF16, 4}, {"F16x4", TYPE_F16, 8},    {"BF16x4", TYPE_BF16, 8},
                   {"F16x8", TYPE_F16, 16},  {"BF16x8", TYPE_BF16, 16}, {"F32x2", TYPE_F32, 8},
                   {"F32x4", TYPE_F32, 16}};
    Op *op = decoder->op;
    if (list_has("LDSM STSM", decoder->statement->opcode)) return decode_matrices(decoder);
    op->bytes = (uint8_t)(type_bits(op->type) / 8);
    for (size_t i = 0; i < COUNT_OF(vectors); i++) {
        if (!statement_has(decoder->statement, vectors[i].modifier)) continue;
        op->type = vectors[i].type;
        op->bytes = vectors[i].bytes;
    }
    return (op->bytes + 3) / 4;
}

// Results come before the address, and data and a condition after it.
static bool decode_term(Decoder *decoder, const Term *term, bool before_address, int words) {
    Op *op = decoder->op;
    if (term->kind == TERM_PREDICATE)
        return (before_address ? decode_verdict : decode_condition)(decoder, term);
    if (term->kind != TERM_REGISTER || (before_address && op->result.words)) return false;
    if (term->negated || term->inverted || term->absolute) op->excuse = ONLY_TIMED;
    return (before_address ? decode_result : decode_source)(decoder, term, words);
}

// "LDG.256 UPPER, LOWER, [ADDRESS], WORDS" and "STG.256 [ADDRESS], LOWER, UPPER, WORDS". The last
// has a bit for each word that moves, and is left out if all do. Each half's are in a run.
static bool decode_halves(Decoder *decoder) {
    const Statement *statement = decoder->statement;
    const Term *terms = statement->terms;
    Op *op = decoder->op;
    bool loads = op->action == ACTION_LOAD;
    bool chooses = statement->term_count == 4 && terms[3].kind == TERM_INTEGER;
    const Term *address = &terms[loads ? 2 : 0], *upper = &terms[loads ? 0 : 2];
    if (statement->term_count != 3 + chooses || op->space != SPACE_GLOBAL ||
        (!loads && op->action != ACTION_STORE) || address->kind != TERM_ADDRESS ||
        upper->kind != TERM_REGISTER)
        return false;
    op->selector = chooses ? (uint8_t)terms[3].integer : UINT8_MAX;
    int upper_words = count_bits(op->selector >> 4);
    return decode_address(decoder, address, true, &op->address) &&
           decode_term(decoder, &terms[1], loads, count_bits(op->selector & 15)) &&
           (loads ? decode_value(decoder, upper, upper_words, &op->upper)
                  : decode_source(decoder, upper, upper_words));
}

// "STAS [Ra.64], DATA", where Ra has an address in the cluster's shared memory and the next
// register that of an mbarrier, which becomes the op's destination.
static bool decode_signalling(Decoder *decoder, int words) {
    const Term *terms = decoder->statement->terms;
    Op *op = decoder->op;
    if (decoder->statement->term_count != 2 || terms[0].kind != TERM_ADDRESS ||
        terms[0].number >= ZERO_REGISTER)
        return false;
    Term data = terms[0], mbarrier = {.number = data.number + 1, .uniform = ZERO_REGISTER};
    data.suffix_count = 0;
    return decode_address(decoder, &data, false, &op->address) &&
           decode_address(decoder, &mbarrier, false, &op->destination) &&
           decode_term(decoder, &terms[1], false, words);
}

bool decode_memory(Decoder *decoder) {
    const Statement *statement = decoder->statement;
    Op *op = decoder->op;
    op->space = (uint8_t)decoder->opcode->space;
    int words = decode_size(decoder), addresses = 0, wanted = op->action == ACTION_COPY ? 2 : 1;
    if (op->bytes == 32) return decode_halves(decoder);
    if (list_has("STAS REDAS", statement->opcode)) return decode_signalling(decoder, words);
    for (int i = 0; i < statement->term_count; i++) {
        const Term *term = &statement->terms[i];
        bool valid = false;
        if (term->kind != TERM_ADDRESS)
            valid = decode_term(decoder, term, addresses == 0, words);
        else if (++addresses < wanted)
            valid = decode_address(decoder, term, false, &op->destination);
        else
            valid = decode_address(decoder, term,
                                   op->space == SPACE_GLOBAL || op->space == SPACE_GENERIC,
                                   &op->address);
        if (!valid) return false;
    }
    int compared = op_has(op, FLAG_CAS) || op_has(op, FLAG_CAST);
    int data = op->action == ACTION_STORE || op->action == ACTION_ATOMIC ? 1 + compared : 0;
    if (op->source_count > data || op->verdict_count > (op->action == ACTION_ATOMIC))
        op->excuse = ONLY_TIMED;
    // Only a copy's condition is known: elsewhere one could keep threads from the access.
    if (op->condition_count > (op->action == ACTION_COPY)) return false;
    return addresses == wanted;
}
