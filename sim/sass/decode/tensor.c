// HMMA and its kin: D = A x B + C, over a whole warp.
#include "sass/decode/decoder.h"

enum { COLUMNS = 8, BITS_IN_A_REGISTER = 32 * WARP_SIZE };

// The shape is printed as 16816, 884 or 8x8x4: 8 or 16 rows, 8 columns, and the depth.
static bool decode_shape(const Statement *statement, Tensor *tensor) {
    for (int i = 0; i < statement->modifier_count; i++) {
        Cursor shape = statement->modifiers[i];
        bool tall = cursor_take(&shape, "16x8x") || cursor_take(&shape, "168");
        if (!tall && !cursor_take(&shape, "8x8x") && !cursor_take(&shape, "88")) continue;
        uint64_t depth = 0;
        if (!cursor_decimal(&shape, &depth) || depth > MAX_TENSOR_DEPTH) return false;
        tensor->rows = tall ? 16 : 8;
        tensor->depth = (uint16_t)depth;
        return true;
    }
    return false;
}

static Type type_named(const Decoder *decoder, int place, Type otherwise) {
    return place < decoder->type_count ? decoder->types[place] : otherwise;
}

// Those that multiply reals name the type of their sums first. Then come the factors and the
// scales.
void decode_tensor_types(Decoder *decoder) {
    Op *op = decoder->op;
    Tensor *tensor = &op->tensor;
    Type usual = decoder->opcode->type;
    bool real = type_is_float(usual);
    op->type = usual == TYPE_F64 ? TYPE_F64 : real ? type_named(decoder, 0, TYPE_F32) : TYPE_S32;
    tensor->factors[0] = type_named(decoder, real, usual);
    tensor->factors[1] = type_named(decoder, real + 1, tensor->factors[0]);
    // QMMA gives every factor a byte.
    tensor->bits = (uint8_t)type_bits(usual == TYPE_E4M3 ? usual : tensor->factors[0]);
    tensor->sparse = statement_has(decoder->statement, "SP");
    if (!statement_has(decoder->statement, "SF")) return;
    tensor->scale_type = type_named(decoder, 3, TYPE_E8);
    tensor->scale_count = statement_has(decoder->statement, "4X") ? 4 : 8 / tensor->bits;
}

static bool decode_registers(Decoder *decoder, int place, int words) {
    const Term *term = &decoder->statement->terms[place];
    if (place >= decoder->statement->term_count || term->kind != TERM_REGISTER ||
        !decode_source(decoder, term, words))
        return false;
    if (decoder->op->sources[place - 1].altered) decoder->op->excuse = ONLY_TIMED;
    return true;
}

// Volta's form, which Turing keeps. It names the types of D and C, and each step makes two words.
static bool decode_step(Decoder *decoder) {
    const Term *terms = decoder->statement->terms;
    Op *op = decoder->op;
    op->compute = COMPUTE_QUAD_TENSOR;
    if (op->type != op->tensor.factors[0]) op->excuse = ONLY_TIMED;
    op->tensor.transposed[0] = term_has(&terms[1], "COL");
    op->tensor.transposed[1] = term_has(&terms[2], "ROW");
    decoder->tensor_bits = 16;
    decoder->tensor_products = (int64_t)2 * BITS_IN_A_REGISTER / type_bits(op->type) * 4;
    return decoder->statement->term_count == 4 && decode_registers(decoder, 1, 2) &&
           decode_registers(decoder, 2, 2) && decode_registers(decoder, 3, 2) &&
           decode_result(decoder, &terms[0], 2);
}

// After C: "METADATA, SELECTOR" if A is sparse, and "A'S SCALES, B'S SCALES, THEIR SELECTORS" if it
// is scaled. If it is both, A's scales are in the register after the metadata, and SELECTOR is
// last.
static bool decode_extras(Decoder *decoder) {
    const Statement *statement = decoder->statement;
    Op *op = decoder->op;
    bool sparse = op->tensor.sparse, scaled = op->tensor.scale_count > 0;
    if ((sparse || scaled) && !decode_registers(decoder, 4, sparse + scaled)) return false;
    if (scaled && !(decode_registers(decoder, 5, 1) && decode_registers(decoder, 6, 1)))
        return false;
    const Term *last = &statement->terms[statement->term_count - 1];
    if (sparse) op->selector = (uint8_t)last->integer;
    if (statement->term_count != 1 + op->source_count + sparse ||
        (sparse && last->kind != TERM_INTEGER))
        op->excuse = ONLY_TIMED;
    return true;
}

static int fragment_words(Op *op, int elements, int bits) {
    int words = elements * bits / BITS_IN_A_REGISTER;
    if (!words || words > MAX_FRAGMENT_WORDS || elements * bits % BITS_IN_A_REGISTER)
        op->excuse = ONLY_TIMED;
    return (int)max64(1, min64(words, MAX_FRAGMENT_WORDS));
}

bool decode_tensor(Decoder *decoder) {
    const Term *terms = decoder->statement->terms;
    Op *op = decoder->op;
    const Tensor *tensor = &op->tensor;
    if (decoder->statement->term_count < 4 || !decode_shape(decoder->statement, &op->tensor))
        return false;
    decode_tensor_types(decoder);
    op->crosses_lanes = true;
    if (decoder->opcode->type == TYPE_F16 && tensor->rows == 8) return decode_step(decoder);

    int stored = tensor->depth >> tensor->sparse;
    decoder->tensor_products = (int64_t)tensor->rows * COLUMNS * stored;
    decoder->tensor_bits = tensor->bits;
    if (term_has(&terms[1], "COL") || term_has(&terms[2], "ROW") || type_bits(op->type) < 16)
        op->excuse = ONLY_TIMED;
    int sums = fragment_words(op, tensor->rows * COLUMNS, type_bits(op->type));
    return decode_registers(decoder, 1, fragment_words(op, tensor->rows * stored, tensor->bits)) &&
           decode_registers(decoder, 2,
                            fragment_words(op, COLUMNS * tensor->depth, tensor->bits)) &&
           decode_registers(decoder, 3, sums) && decode_extras(decoder) &&
           decode_result(decoder, &terms[0], sums);
}
