// Instructions that compute registers and predicates from others.
#include "sass/decode/decoder.h"
#include "sass/execute/compute.h"

#include <math.h>

typedef struct Widths {
    int result, sources[MAX_SOURCES]; // in words
} Widths;

static Widths same_widths(int result, int source) {
    return (Widths){result, {source, source, source, source, source, source}};
}

static int type_words(Type type) {
    return type_bits(type) == 64 ? 2 : 1;
}

// Between integers and floating point, a type that is not named has 32 bits.
static void decode_conversion_types(Decoder *decoder) {
    Op *op = decoder->op;
    char from = decoder->opcode->name[0], to = decoder->opcode->name[2];
    op->type = decoder->opcode->type;
    op->source_type = from == 'F' ? TYPE_F32 : TYPE_S32;
    for (int i = 0; i < decoder->type_count; i++) {
        Type type = decoder->types[i];
        bool of_result = from == to ? i == 0 : type_is_float(type) == (to == 'F');
        *(of_result ? &op->type : &op->source_type) = (uint8_t)type;
    }
}

static Widths decode_types(Decoder *decoder) {
    Op *op = decoder->op;
    switch (decoder->opcode->form) {
    case FORM_WORDS:
        if (decoder->type_count == 2) op->source_type = decoder->types[1];
        return same_widths(1 + op_has(op, FLAG_U4TO8),
                           op->compute == COMPUTE_MATCH ? type_words(op->type) : 1);
    case FORM_MULTIPLY: {
        bool wide = op_has(op, FLAG_WIDE);
        return (Widths){wide ? 2 : 1, {1, 1, wide || op_has(op, FLAG_HI) ? 2 : 1, 1, 1, 1}};
    }
    case FORM_CONVERT: decode_conversion_types(decoder); break;
    case FORM_HALVES:
        op->type = type_is_float(op->type) && op->type != TYPE_F64 ? op->type : TYPE_F16;
        op->source_type = op->type == TYPE_BF16 ? TYPE_BF16 : TYPE_F16;
        break;
    case FORM_PAIRS: return same_widths(2, 2);
    case FORM_MIXED: op->type = TYPE_F32; break;
    default: break;
    }
    return same_widths(type_words(op->type), type_words(op->source_type));
}

// A pair of halves is printed as two numbers, the high one first.
static void join_halves(Decoder *decoder, const Term *high, const Term *low) {
    Op *op = decoder->op;
    uint64_t pair = real_bits(op->source_type, high->real, ROUND_NEAREST) << 16 |
                    real_bits(op->source_type, low->real, ROUND_NEAREST);
    bool printed_exactly = !isnan(high->real) && !isnan(low->real);
    op->sources[op->source_count - 1].number =
        printed_exactly ? pair : decoder->statement->immediate;
}

// Results come first: a register, and up to two predicates on either side of it.
static int decode_outputs(Decoder *decoder, int words) {
    const Statement *statement = decoder->statement;
    Op *op = decoder->op;
    Form form = decoder->opcode->form;
    bool wants_register = form != FORM_COMPARE && !cursor_is(statement->opcode, "HSETP2");
    int next = 0;
    for (; next < statement->term_count; next++) {
        const Term *term = &statement->terms[next];
        if (term->kind == TERM_PREDICATE && op->verdict_count < (form == FORM_VOTE ? 1 : 2))
            decode_verdict(decoder, term);
        else if (wants_register && decode_result(decoder, term, words))
            wants_register = false;
        else
            break;
    }
    while (op->verdict_count && op->verdicts[op->verdict_count - 1] == TRUE_PREDICATE)
        op->verdict_count--;
    return next;
}

static bool decode_operand(Decoder *decoder, const Term *term, int words) {
    const Statement *statement = decoder->statement;
    Op *op = decoder->op;
    Form form = decoder->opcode->form;
    // One number stands for both of a pair.
    if (form == FORM_PAIRS && (term->kind == TERM_REAL || term_has(term, "F32"))) words = 1;
    uint8_t usual = op->source_type;
    if (form == FORM_MIXED && term == &statement->terms[statement->term_count - 1])
        op->source_type = TYPE_F32;
    bool valid = decode_source(decoder, term, words);
    op->source_type = usual;
    return valid;
}

static bool decode_operands(Decoder *decoder, Widths widths) {
    const Statement *statement = decoder->statement;
    Op *op = decoder->op;
    int first = decode_outputs(decoder, widths.result);
    for (int i = first; i < statement->term_count; i++) {
        const Term *term = &statement->terms[i];
        if (term->kind == TERM_PREDICATE) {
            if (!decode_condition(decoder, term)) return false;
            continue;
        }
        if (op->source_count == MAX_SOURCES ||
            !decode_operand(decoder, term, widths.sources[op->source_count]))
            return false;
        if (term_has(term, "SIGN")) op->selector |= (uint8_t)(1U << (i - first));
        if (decoder->opcode->form == FORM_HALVES && term->kind == TERM_REAL &&
            i + 1 < statement->term_count && term[1].kind == TERM_REAL)
            join_halves(decoder, term, &statement->terms[++i]);
    }
    return op->source_count > 0 || !*decoder->opcode->slots || !op->compute;
}

// "P2R Rd, PR, Ra, MASK" and "R2P PR, Ra, MASK".
static bool decode_predicate_set(Decoder *decoder) {
    const Statement *statement = decoder->statement;
    bool packs = decoder->op->compute == COMPUTE_PACK_PREDICATES;
    const Term *terms = statement->terms + packs;
    if (statement->term_count != 3 + packs || terms[0].kind != TERM_PREDICATE_SET ||
        terms[2].kind != TERM_INTEGER ||
        (packs && !decode_result(decoder, &statement->terms[0], 1)))
        return false;
    for (int bit = 0; bit < MAX_PREDICATES; bit++) {
        Term predicate = {.number = terms[0].number + bit};
        if (terms[2].integer >> bit & 1)
            (packs ? decode_condition : decode_verdict)(decoder, &predicate);
    }
    return decode_source(decoder, &terms[1], 1) && decode_source(decoder, &terms[2], 1);
}

static bool decode_special(Decoder *decoder, int words) {
    static const struct {
        const char *name;
        Special special;
        uint32_t number;
    } specials[] = {
        {"SR_TID.X", SPECIAL_THREAD_X, 0},
        {"SR_TID.Y", SPECIAL_THREAD_Y, 0},
        {"SR_TID.Z", SPECIAL_THREAD_Z, 0},
        {"SR_CTAID.X", SPECIAL_BLOCK_X, 0},
        {"SR_CTAID.Y", SPECIAL_BLOCK_Y, 0},
        {"SR_CTAID.Z", SPECIAL_BLOCK_Z, 0},
        {"SR_LANEID", SPECIAL_LANE, 0},
        {"SR_EQMASK", SPECIAL_EQUAL_MASK, 0},
        {"SR_LTMASK", SPECIAL_LESS_MASK, 0},
        {"SR_LEMASK", SPECIAL_LESS_EQUAL_MASK, 0},
        {"SR_GTMASK", SPECIAL_GREATER_MASK, 0},
        {"SR_GEMASK", SPECIAL_GREATER_EQUAL_MASK, 0},
        {"SR_VIRTUALSMID", SPECIAL_SM, 0},
        {"SR_VIRTID", SPECIAL_WARP_SLOT, 0},
        {"SR_CLOCKLO", SPECIAL_CYCLES, 0},
        {"SR_CLOCKHI", SPECIAL_CYCLES_HIGH, 0},
        {"SR_GLOBALTIMERLO", SPECIAL_NANOSECONDS, 0},
        {"SR_GLOBALTIMERHI", SPECIAL_NANOSECONDS_HIGH, 0},
        {"SRZ", SPECIAL_NUMBER, 0},
        {"SR_CgaCtaId", SPECIAL_RANK, 0},
        {"SR_CgaSize", SPECIAL_NUMBER, 0},   // chooses the constants of a launch without clusters
        {"SR_LMEMHIOFF", SPECIAL_NUMBER, 0}, // the lowest that a stack may reach
        {"SR_SWINLO", SPECIAL_NUMBER, 0},
        {"SR_SWINHI", SPECIAL_NUMBER, SHARED_WINDOW},
        {"SR_LWINLO", SPECIAL_NUMBER, 0},
        {"SR_LWINHI", SPECIAL_NUMBER, LOCAL_WINDOW},
    };
    const Term *terms = decoder->statement->terms;
    Op *op = decoder->op;
    if (decoder->statement->term_count != 2 || terms[1].kind != TERM_OTHER ||
        !decode_result(decoder, &terms[0], words))
        return false;
    Cursor name = terms[1].name;
    if (terms[1].suffix_count) name.end = terms[1].suffixes[terms[1].suffix_count - 1].end;
    for (size_t i = 0; i < COUNT_OF(specials); i++) {
        if (!cursor_is(name, specials[i].name)) continue;
        op->selector = specials[i].special;
        op->sources[0].number = specials[i].number;
        if (cursor_is(name, "SR_CgaSize") && decoder->program->workload.launch.cluster.x)
            op->excuse = "clusters are modelled for sm_90 only";
        return true;
    }
    op->excuse =
        "performance counters and most registers that describe the hardware have no value here";
    return true;
}

// "RPCMOV Rpc.LO, Ra" and "RPCMOV Rd, Rpc.LO": compilers borrow the return address as a register.
// It is kept in the last two of the uniform registers' places, which no architecture has.
static bool decode_counter_move(Decoder *decoder) {
    const Statement *statement = decoder->statement;
    if (statement->term_count != 2) return false;
    Term terms[] = {statement->terms[0], statement->terms[1]};
    for (int i = 0; i < 2; i++)
        if (cursor_is(terms[i].name, "Rpc"))
            terms[i] = (Term){.kind = TERM_REGISTER,
                              .number = REGISTER_COUNT - 2 + term_has(&terms[i], "HI")};
    bool valid = decode_result(decoder, &terms[0], 1) && decode_source(decoder, &terms[1], 1);
    decoder->sources[0] = &statement->terms[1];
    decoder->op->uniform = false;
    return valid;
}

// "LEPC Rd" gives its own address, and "LEPC Rd, ADDRESS" another of its function.
static bool decode_code_address(Decoder *decoder) {
    const Statement *statement = decoder->statement;
    Term address = {.kind = TERM_INTEGER, .integer = (uint64_t)decoder->index * INSTRUCTION_BYTES};
    if (statement->term_count == 2 && statement->terms[1].kind == TERM_INTEGER)
        address.integer = decoder->function_start + statement->terms[1].integer;
    else if (statement->term_count != 1)
        return false;
    decoder->op->source_count = 1;
    return decode_result(decoder, &statement->terms[0], 2) &&
           decode_value(decoder, &address, 2, &decoder->op->sources[0]);
}

// LDC's and QSPC's sources are the registers within their brackets.
static bool decode_brackets(Decoder *decoder) {
    const Statement *statement = decoder->statement;
    Op *op = decoder->op;
    bool queries = op->compute == COMPUTE_QUERY_SPACE;
    op->bytes = statement_has(statement, "128") ? 16 : (uint8_t)(type_bits(op->type) / 8);
    int last = decode_outputs(decoder, (op->bytes + 3) / 4);
    if (last != statement->term_count - 1) return false;
    const Term *brackets = &statement->terms[last];
    if (brackets->kind != (queries ? TERM_ADDRESS : TERM_CONSTANT) ||
        brackets->suffix_count > term_has(brackets, "64"))
        return false;
    op->selector = (uint8_t)brackets->bank;
    op->address.offset = (int32_t)brackets->integer;
    op->crosses_blocks = statement_has(statement, "D");
    op->space = statement_has(statement, "G") ? SPACE_GLOBAL
                : op_has(op, FLAG_L)          ? SPACE_LOCAL
                                              : SPACE_SHARED;
    op->source_count = 2;
    Term base = {.kind = TERM_REGISTER, .number = brackets->number};
    Term uniform = {.kind = TERM_REGISTER, .number = brackets->uniform};
    return decode_value(decoder, &base, 1 + queries, &op->sources[0]) &&
           decode_value(decoder, &uniform, 1 + queries, &op->sources[1]);
}

bool decode_arithmetic(Decoder *decoder) {
    Widths widths = decode_types(decoder);
    bool understood = false;
    switch (decoder->opcode->form) {
    case FORM_PREDICATES: understood = decode_predicate_set(decoder); break;
    case FORM_COUNTER: understood = decode_counter_move(decoder); break;
    case FORM_ADDRESS: understood = decode_code_address(decoder); break;
    case FORM_SPECIAL: understood = decode_special(decoder, widths.result); break;
    case FORM_CONSTANT: understood = decode_brackets(decoder); break;
    default: understood = decode_operands(decoder, widths);
    }
    decode_refinements(decoder);
    return understood;
}
