// Operations on mbarriers, and the copies of the tensor memory accelerator (TMA).
#include "sass/decode/decoder.h"

static MbarrierForm form_of(const Statement *statement) {
    static const struct {
        const char *modifier;
        MbarrierForm form;
    } forms[] = {{"EXCH", MBARRIER_INIT},
                 {"PHASECHK", MBARRIER_TEST},
                 {"A1T0", MBARRIER_ARRIVE},
                 {"A0TR", MBARRIER_EXPECT},
                 {"A0T1", MBARRIER_EXPECT_ONE},
                 {"A0TX", MBARRIER_COMPLETE},
                 {"ART0", MBARRIER_ARRIVE_MANY},
                 {"TRANSCNT", MBARRIER_LATER_BYTE},
                 {"LDGSTSBAR", MBARRIER_LATER_ARRIVAL}};
    for (size_t i = 0; i < COUNT_OF(forms); i++)
        if (statement_has(statement, forms[i].modifier)) return forms[i].form;
    return MBARRIER_ARRIVE_EXPECT;
}

// "SYNCS RESULT, [ADDRESS], SOURCE" and "ARRIVES [ADDRESS]"
bool decode_mbarrier(Decoder *decoder) {
    const Statement *statement = decoder->statement;
    const Term *terms = statement->terms;
    Op *op = decoder->op;
    // Invalidating one only frees it for other uses.
    if (statement_has(statement, "CCTL")) {
        op->action = ACTION_NONE;
        return true;
    }
    op->selector = form_of(statement);
    op->bytes = sizeof(uint64_t);
    bool later = op->selector >= MBARRIER_LATER_ARRIVAL;
    const Term *address = &terms[!later];
    if (statement->term_count != (later ? 1 : 3) || address->kind != TERM_ADDRESS ||
        !decode_address(decoder, address, false, &op->address))
        return false;
    if (later) return true;
    bool tests = op->selector == MBARRIER_TEST;
    return (tests ? terms[0].kind == TERM_PREDICATE && decode_verdict(decoder, &terms[0])
                  : decode_result(decoder, &terms[0], 2)) &&
           decode_source(decoder, &terms[2], op->selector == MBARRIER_INIT ? 2 : 1);
}

// Spaces are named as modifiers, the destination's first.
static BulkKind kind_of(const Statement *statement) {
    Cursor opcode = statement->opcode;
    if (list_has("UBLKPF UTMAPF", opcode)) return BULK_PREFETCH;
    if (!cursor_starts(opcode, "UTMA") && !statement_has(statement, "G")) return BULK_SHARED;
    if (list_has("UBLKRED UTMAREDG", opcode)) return BULK_REDUCE;
    bool stores = cursor_is(opcode, "UTMASTG") ||
                  (statement->modifier_count && cursor_is(statement->modifiers[0], "G"));
    return stores ? BULK_STORE : BULK_LOAD;
}

static uint8_t dimensions_of(const Statement *statement) {
    static const char *const names[] = {"1D", "2D", "3D", "4D", "5D"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (statement_has(statement, names[i])) return (uint8_t)(i + 1);
    return 0;
}

static bool decode_bracketed(Decoder *decoder, const Term *term, int words) {
    return term->kind == TERM_ADDRESS && term->number == ZERO_REGISTER && !term->integer &&
           decode_registers_from(decoder, term->uniform, words);
}

// "UTMALDG [IN SHARED], [MAP], EXTRA" and "UBLKCP [TO], [FROM], EXTRA". A prefetch has no address
// in shared memory.
bool decode_bulk(Decoder *decoder) {
    const Statement *statement = decoder->statement;
    const Term *terms = statement->terms;
    Op *op = decoder->op;
    BulkKind kind = kind_of(statement);
    int dimensions = op->shape.dimensions = dimensions_of(statement);
    op->selector = kind;
    op->bytes = 1;
    op->reduces = list_has("UBLKRED UTMAREDG", statement->opcode);
    int count = statement->term_count;
    if (count && terms[count - 1].kind == TERM_OTHER) count--;
    if (count < 2 || count > 3 || (bool)dimensions != cursor_starts(statement->opcode, "UTMA"))
        return false;
    if (kind == BULK_PREFETCH && !dimensions)
        return decode_registers_from(decoder, ZERO_REGISTER, 1) &&
               decode_bracketed(decoder, &terms[0], 2) && decode_source(decoder, &terms[1], 1);
    bool swapped = !dimensions && bulk_writes_global(kind);
    int addresses = kind == BULK_LOAD || kind == BULK_SHARED ? 2 : kind == BULK_PREFETCH ? 0 : 1;
    return decode_bracketed(decoder, &terms[swapped], addresses + dimensions) &&
           decode_bracketed(decoder, &terms[!swapped], kind == BULK_SHARED ? 1 : 2) &&
           (count == 3 ? decode_source(decoder, &terms[2], 1) : dimensions > 0);
}
