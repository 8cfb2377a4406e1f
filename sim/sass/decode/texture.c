// Reads of textures, and reads and writes of surfaces.
#include "sass/decode/decoder.h"

enum { COMPONENTS = 4 };

static bool decode_dimensions(Cursor name, Shape *shape) {
    shape->layered = cursor_take(&name, "ARRAY_");
    uint64_t dimensions = 0;
    if (!cursor_decimal(&name, &dimensions) || !cursor_take(&name, "D")) return false;
    shape->layered |= cursor_take(&name, "_ARRAY");
    shape->dimensions = (uint8_t)dimensions;
    return cursor_empty(name) && dimensions >= 1 && dimensions + shape->layered <= 3;
}

// From sm_90 it is in a uniform register. Before, it is in a register, or two numbers name the bank
// and the word of a constant.
static bool decode_handle(Decoder *decoder, const Term *term, const Term *end) {
    if (term == end) return false;
    if (term->kind == TERM_REGISTER) return decode_source(decoder, term, 1);
    if (term + 1 == end || term[0].kind != TERM_INTEGER || term[1].kind != TERM_INTEGER)
        return false;
    Term constant = {.kind = TERM_CONSTANT,
                     .number = ZERO_REGISTER,
                     .uniform = ZERO_REGISTER,
                     .bank = (uint8_t)term[0].integer,
                     .integer = 4 * term[1].integer};
    decoder->constant = (ConstantSource){
        .read = true,
        .address = (uint32_t)(((uint64_t)constant.bank * CONSTANT_BANK_BYTES + constant.integer) %
                              CONSTANT_SPACE_BYTES)};
    Op *op = decoder->op;
    return decode_value(decoder, &constant, 1, &op->sources[op->source_count++]);
}

static int register_after(const Term *term, int offset) {
    return term->number == ZERO_REGISTER ? ZERO_REGISTER : term->number + offset;
}

// "TEX UPPER, LOWER, Ra [, Rb] [, HANDLE], SHAPE [, COMPONENTS]". Its arguments are the layer, the
// coordinates, the handle if it is .B, and the level if it is .LL. Ra has those before the handle,
// or if it is .SCR the first half; Rb has the rest.
static bool decode_fetch(Decoder *decoder) {
    const Statement *statement = decoder->statement;
    const Term *terms = statement->terms, *end = terms + statement->term_count;
    Op *op = decoder->op;
    op->selector = (1 << COMPONENTS) - 1;
    if (end > terms && end[-1].kind == TERM_INTEGER) op->selector &= (uint8_t)(--end)->integer;
    if (end - terms < 5 || !op->selector || !decode_dimensions((--end)->name, &op->shape) ||
        terms[0].kind != TERM_REGISTER || terms[2].kind != TERM_REGISTER)
        return false;
    op->shape.samples = cursor_is(statement->opcode, "TEX");
    bool bindless = statement_has(statement, "B");
    int coordinates = op->shape.dimensions + op->shape.layered;
    int arguments = coordinates + bindless + statement_has(statement, "LL");
    int in_first = statement_has(statement, "SCR") ? (arguments + 1) / 2 : coordinates;
    int registers[COMPONENTS + 1] = {0};
    for (int i = 0; i < arguments; i++)
        registers[i] =
            i < in_first ? register_after(&terms[2], i) : register_after(&terms[3], i - in_first);
    bool has_second = arguments > in_first;
    if ((has_second && terms[3].kind != TERM_REGISTER) ||
        !(bindless ? decode_registers_from(decoder, registers[coordinates], 1)
                   : decode_handle(decoder, &terms[3 + has_second], end)))
        return false;
    for (int i = 0; i < coordinates; i++)
        if (!decode_registers_from(decoder, registers[i], 1)) return false;
    int results = count_bits(op->selector);
    op->bytes = results > 2 ? 16 : (uint8_t)(4 * results);
    return decode_result(decoder, &terms[1], (int)min64(results, 2)) &&
           decode_value(decoder, &terms[0], (int)max64(results - 2, 0), &op->upper);
}

// "SULD RESULT, [Ra], HANDLE" and "SUST [Ra], DATA, HANDLE", with the coordinates from Ra on.
static bool decode_surface(Decoder *decoder) {
    const Statement *statement = decoder->statement;
    const Term *terms = statement->terms;
    Op *op = decoder->op;
    bool loads = cursor_is(statement->opcode, "SULD"), shaped = false;
    for (int i = 0; i < statement->modifier_count && !shaped; i++)
        shaped = decode_dimensions(statement->modifiers[i], &op->shape);
    op->shape.addresses = true;
    op->shape.ignores = statement_has(statement, "IGN");
    op->bytes = statement_has(statement, "128") ? 16 : (uint8_t)(type_bits(op->type) / 8);
    op->selector = loads;
    const Term *address = &terms[loads];
    if (!shaped || statement->term_count < 3 || address->kind != TERM_ADDRESS ||
        !statement_has(statement, "BA") ||
        !decode_handle(decoder, &terms[2], terms + statement->term_count))
        return false;
    // The layer comes last here.
    if (op->shape.layered &&
        !decode_registers_from(decoder, register_after(address, op->shape.dimensions), 1))
        return false;
    for (int i = 0; i < op->shape.dimensions; i++)
        if (!decode_registers_from(decoder, register_after(address, i), 1)) return false;
    return (loads ? decode_result : decode_source)(decoder, &terms[!loads], (op->bytes + 3) / 4);
}

bool decode_texture(Decoder *decoder) {
    return cursor_starts(decoder->statement->opcode, "SU") ? decode_surface(decoder)
                                                           : decode_fetch(decoder);
}
