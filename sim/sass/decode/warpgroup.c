// wgmma, the instructions at which its four warps meet, and setmaxnreg.
#include "sass/decode/decoder.h"

enum { WARP_ROWS = 16, MOST_COLUMNS = 256, DEPTH_BITS = 256, FRAGMENT_WORDS = 4 };

// 64xNxK
static bool decode_shape(const Statement *statement, Tensor *tensor) {
    for (int i = 0; i < statement->modifier_count; i++) {
        Cursor shape = statement->modifiers[i];
        uint64_t columns = 0, depth = 0;
        if (!cursor_take(&shape, "64x") || !cursor_decimal(&shape, &columns) ||
            !cursor_take(&shape, "x") || !cursor_decimal(&shape, &depth))
            continue;
        tensor->rows = WARP_ROWS;
        tensor->columns = (uint16_t)columns;
        tensor->depth = (uint16_t)depth;
        return columns && columns <= MOST_COLUMNS && columns % 8 == 0 &&
               depth <= MAX_TENSOR_DEPTH &&
               depth * tensor->bits == (uint64_t)DEPTH_BITS << tensor->sparse;
    }
    return false;
}

// The descriptors of A and B are in four uniform registers, of which a product with A in
// registers reads the last two.
static bool decode_factors(Decoder *decoder, const Term *fragment, const Term *descriptors) {
    Tensor *tensor = &decoder->op->tensor;
    int first = descriptors->uniform;
    tensor->transposed[0] = term_has(descriptors, "tnspA");
    tensor->transposed[1] = term_has(descriptors, "tnspB");
    tensor->negated = (term_has(descriptors, "negA") || (fragment && fragment->negated)) !=
                      term_has(descriptors, "negB");
    if (descriptors->kind != TERM_ADDRESS || (fragment && fragment->number > ZERO_REGISTER) ||
        ((tensor->transposed[0] || tensor->transposed[1]) && tensor->bits != 16))
        return false;
    return (fragment ? decode_registers_from(decoder, fragment->number, FRAGMENT_WORDS)
                     : decode_registers_from(decoder, first, 2)) &&
           decode_registers_from(decoder, first == ZERO_REGISTER ? first : first + 2, 2);
}

// "D, [A,] gdesc[UR], C [, WHETHER TO ADD C] [, METADATA [, SELECTOR]] [, gsb0]"
static bool decode_product(Decoder *decoder) {
    const Statement *statement = decoder->statement;
    const Term *term = statement->terms, *end = term + statement->term_count;
    Op *op = decoder->op;
    decode_tensor_types(decoder);
    op->crosses_lanes = true;
    op->bytes = 1;
    if (statement->term_count < 3 || !decode_shape(statement, &op->tensor) ||
        type_bits(op->type) < 16)
        return false;
    int sums = op->tensor.columns * type_bits(op->type) / 64;
    const Term *result = term++, *fragment = term->kind == TERM_REGISTER ? term++ : NULL;
    if (end - term < 2 || !decode_factors(decoder, fragment, term++) ||
        term->kind != TERM_REGISTER || !decode_source(decoder, term++, sums) ||
        !decode_result(decoder, result, sums))
        return false;
    if (term < end && term->kind == TERM_PREDICATE) decode_condition(decoder, term++);
    if (op->tensor.sparse && (term == end || !decode_source(decoder, term++, 1))) return false;
    if (term < end && term->kind == TERM_INTEGER) op->selector = term++->integer & 1;
    return term == end || (term + 1 == end && cursor_is(term->name, "gsb0"));
}

// "USETMAXREG.DEALLOC COUNT" and "USETMAXREG.TRY_ALLOC GRANTED, COUNT"
static bool decode_resize(Decoder *decoder) {
    const Statement *statement = decoder->statement;
    bool grows = statement_has(statement, "TRY_ALLOC");
    decoder->op->uniform = true;
    return statement->term_count == 1 + grows && statement->terms[grows].kind == TERM_INTEGER &&
           statement->terms[grows].integer <= ZERO_REGISTER + 1 &&
           (!grows || (statement->terms[0].kind == TERM_PREDICATE &&
                       decode_verdict(decoder, statement->terms))) &&
           decode_source(decoder, &statement->terms[grows], 1);
}

bool decode_warpgroup(Decoder *decoder) {
    Action action = decoder->op->action;
    return action == ACTION_PRODUCT ? decode_product(decoder)
                                    : action == ACTION_MEET || decode_resize(decoder);
}
