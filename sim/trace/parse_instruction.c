// The grammar of instructions: modifiers, registers and addresses.
#include "trace/field.h"
#include "trace/parser.h"
#include <string.h>

static const struct {
    const char *name;
    int bits;
} widths[] = {{"8", 8},    {"16", 16},  {"32", 32},  {"64", 64},  {"128", 128},
              {"u8", 8},   {"s8", 8},   {"u16", 16}, {"s16", 16}, {"u32", 32},
              {"s32", 32}, {"f32", 32}, {"u64", 64}, {"s64", 64}, {"f64", 64}};

// By Place, so that shared memory stands at PLACE_NONE.
static const char *const memories[] = {"shared", "l1", "l2", "dram"};

static bool can_bypass_l1(const Mnemonic *mnemonic) {
    return mnemonic->pipe == PIPE_GLOBAL &&
           (mnemonic->form == FORM_LOAD || mnemonic->form == FORM_COPY);
}

static void fail_modifier(Parser *parser, const Mnemonic *mnemonic, Span word) {
    if (parser->failed) return;
    Nearest nearest = parser_nearest(parser, word);
    mnemonic_offer_variants(mnemonic, &nearest);
    for (const char *const *known = mnemonic->modifiers; *known; known++)
        nearest_offer(&nearest, *known);
    if (can_bypass_l1(mnemonic)) nearest_offer(&nearest, "cg");
    parser_fail(parser, word, "%s has no modifier '%.*s'", mnemonic->name,
                SPAN_TEXT(parser->source, word));
    error_suggest(parser->error, &nearest);
    if (mnemonic->sized && !nearest.best)
        error_append(parser->error, "; its widths are .8, .16, .32, .64, .128 and .(BITS)");
}

// width = "." BITS | ".(" expression ")". Returns 0 if the modifier is not one.
static TermId parse_width(Parser *parser, Span word) {
    if (!word.length) return parse_parenthesized(parser);
    for (size_t i = 0; i < COUNT_OF(widths); i++)
        if (parser_spells(parser, word, widths[i].name))
            return parser_constant(parser, widths[i].bits, word);
    return 0;
}

static void parse_modifier(Parser *parser, InstructionSyntax *instruction) {
    const Mnemonic *mnemonic = instruction->mnemonic;
    Span suffix = parser_take(parser).span;
    Span word = {suffix.offset + 1, suffix.length - 1};
    for (int i = 0; mnemonic->modifiers[i]; i++) {
        if (!parser_spells(parser, word, mnemonic->modifiers[i])) continue;
        instruction->modifiers |= 1U << i;
        return;
    }
    const Mnemonic *variant =
        mnemonic_variant(mnemonic, parser->source->text + word.offset, word.length);
    TermId bits = mnemonic->sized ? parse_width(parser, word) : 0;
    if (variant)
        instruction->mnemonic = variant;
    else if (bits && instruction->bits)
        parser_fail(parser, suffix, "%s has two widths", mnemonic->name);
    else if (bits)
        instruction->bits = bits;
    else if (can_bypass_l1(mnemonic) && parser_spells(parser, word, "cg"))
        instruction->bypass_l1 = true;
    else if (!word.length)
        parser_fail(parser, suffix, "%s takes no width", mnemonic->name);
    else
        fail_modifier(parser, mnemonic, word);
}

// index = ["[" expression "]"]
static TermId parse_index(Parser *parser) {
    if (!parser_accept(parser, "[")) return 0;
    TermId index = parse_expression(parser);
    parser_expect(parser, "]");
    return index;
}

// register = NAME index [".x" | ".y" | ".z" | ".w"]
static RegisterSyntax parse_register(Parser *parser) {
    if (parser->token.kind != TOKEN_NAME) {
        parser_expected(parser, "a register");
        return (RegisterSyntax){0};
    }
    Span span = parser_take(parser).span;
    RegisterSyntax reg = {.name = parser_name(parser, span)};
    reg.index = parse_index(parser);
    if (parser->token.kind == TOKEN_SUFFIX)
        reg.word = (uint8_t)parse_component(parser, MAX_REGISTER_WORDS);
    reg.span = parser_span_from(parser, span);
    return reg;
}

static void parse_result(Parser *parser, InstructionSyntax *instruction) {
    Span span = parser->token.span;
    if (parser->token.kind == TOKEN_NAME && parser_is_value(parser, span)) {
        StatementId declaration = parser_declaration(parser, span);
        if (declaration)
            parser_fail(parser, span,
                        "cannot write '%.*s': line %u declares it, so it is no register",
                        SPAN_TEXT(parser->source, span),
                        parser->syntax->statements.items[declaration].line);
        parser_fail(parser, span, "cannot write '%.*s': it is a built-in value, not a register",
                    SPAN_TEXT(parser->source, span));
    }
    instruction->result = parse_register(parser);
    Name *name = &parser->syntax->names.items[instruction->result.name];
    name->written[instruction->result.index != 0] = true;
    name->holds_data |= instruction->mnemonic->form != FORM_PREDICATE;
}

// source = ["-" | "!" | "~"] (register | DECIMAL | expression)
static RegisterSyntax parse_source(Parser *parser) {
    Lexer lexer = parser->lexer;
    Token first = parser->token;
    bool signs = parser_at(parser, "-") || parser_at(parser, "!") || parser_at(parser, "~");
    if (signs) parser_take(parser);
    Token token = parser->token;
    RegisterSyntax source = {0};
    bool calls = token.kind == TOKEN_NAME &&
                 parser->source->text[token.span.offset + token.span.length] == '(';
    if (token.kind == TOKEN_NAME && !calls && !parser_is_value(parser, token.span)) {
        source = parse_register(parser);
    } else if (token.kind == TOKEN_DECIMAL) {
        uint32_t value =
            field_from_decimal(parser->source->text + token.span.offset, token.span.length);
        source.constant = parser_constant(parser, value, parser_take(parser).span);
    } else if (parser_at_statement_end(parser) || parser_at(parser, ",")) {
        parser_expected(parser, "a register or a constant");
    } else {
        // The sign belongs to the expression's first operand.
        parser->lexer = lexer;
        parser->token = first;
        return (RegisterSyntax){.constant = parse_expression(parser)};
    }
    if (signs) source.sign = parser->source->text[first.span.offset];
    return source;
}

static void parse_sources(Parser *parser, InstructionSyntax *instruction, bool comma_first) {
    for (int i = 0; !parser_at_statement_end(parser); i++) {
        if (i > 0 || comma_first) parser_expect(parser, ",");
        if (i == MAX_OPERANDS) {
            parser_fail(parser, parser->token.span, "an instruction has at most %d sources",
                        MAX_OPERANDS);
            return;
        }
        instruction->sources[i] = parse_source(parser);
    }
}

static int find_memory(const Parser *parser, Span name) {
    for (int i = 0; i < (int)COUNT_OF(memories); i++)
        if (parser_spells(parser, name, memories[i])) return i;
    return -1;
}

bool parser_is_memory(const Parser *parser, Span name) {
    return find_memory(parser, name) >= 0;
}

static StatementId find_buffer(Parser *parser, Span name) {
    StatementId declaration = parser_declaration(parser, name);
    const Syntax *syntax = parser->syntax;
    if (syntax->statements.items[declaration].kind == STATEMENT_BUFFER) return declaration;
    NameId id = parser_name(parser, name);
    if (name_is_written(&syntax->names.items[id]))
        parser_fail(parser, name,
                    "expected an address, but '%s' is a register; the order is `ldg d, ADDRESS` "
                    "and `stg ADDRESS, s`",
                    syntax->names.items[id].text);
    if (parser->failed) return 0;
    Nearest nearest = parser_nearest(parser, name);
    for (size_t i = 1; i < syntax->statements.count; i++)
        if (syntax->statements.items[i].kind == STATEMENT_BUFFER)
            nearest_offer(&nearest, syntax->names.items[syntax->statements.items[i].name].text);
    for (size_t i = 0; i < COUNT_OF(memories); i++) nearest_offer(&nearest, memories[i]);
    parser_fail_unknown(parser, name, "buffer", &nearest);
    if (!nearest.best)
        error_append(parser->error, "; an address is BUFFER[INDEX], after `buffer NAME BYTES`, "
                                    "or one of l1, l2 and dram");
    return 0;
}

// address = "shared" index | BUFFER "[" expression "]" | "l1" | "l2" | "dram"
static AddressSyntax parse_address(Parser *parser, bool shared) {
    AddressSyntax address = {0};
    if (shared ? !parser_at(parser, "shared") : parser->token.kind != TOKEN_NAME) {
        parser_expected(parser,
                        shared ? "shared[INDEX] or shared" : "BUFFER[INDEX], l1, l2 or dram");
        return address;
    }
    Span name = parser_take(parser).span;
    int memory = find_memory(parser, name);
    if (memory == PLACE_NONE && !shared)
        parser_fail(parser, name,
                    "this needs a global address; shared memory takes lds, sts and atoms");
    if (memory < 0)
        address.buffer = find_buffer(parser, name);
    else
        address.place = (Place)memory;
    address.index = parse_index(parser);
    address.span = parser_span_from(parser, name);
    if (address.buffer && !address.index) parser_expected(parser, "an index, such as [gid]");
    if (address.place && address.index)
        parser_fail(parser, address.span,
                    "a place takes no index; for addresses, declare a buffer");
    return address;
}

// barrier = [expression ["," expression]]
static void parse_barrier(Parser *parser, Statement *statement, const Mnemonic *mnemonic) {
    if (!parser_at_statement_end(parser)) statement->terms[0] = parse_expression(parser);
    if (parser_accept(parser, ",")) statement->terms[1] = parse_expression(parser);
    if (mnemonic->operation == OP_ARRIVE && !statement->terms[1])
        parser_expected(parser, "a barrier and a count, as in `bar.arrive 1, 64`");
}

// mbarrier = expression ["," expression]
static void parse_mbarrier(Parser *parser, Statement *statement, const Mnemonic *mnemonic) {
    statement->terms[0] = parse_expression(parser);
    if (parser_accept(parser, ","))
        statement->terms[1] = parse_expression(parser);
    else if (mnemonic->errand != ERRAND_ARRIVE)
        parser_expected(parser, mnemonic->errand == ERRAND_INIT ? "',' and the number of arrivals"
                                : mnemonic->errand == ERRAND_REMOTE
                                    ? "',' and a block's rank in the cluster"
                                    : "',' and the number of the phase");
}

// bulk = address "," expression ["," expression]
static void parse_bulk(Parser *parser, Statement *statement, InstructionSyntax *instruction) {
    instruction->address = parse_address(parser, false);
    if (!parser_accept(parser, ",")) parser_expected(parser, "',' and the number of bytes");
    statement->terms[1] = parse_expression(parser);
    if (instruction->mnemonic->errand == ERRAND_STORE) return;
    if (!parser_accept(parser, ","))
        parser_expected(parser, "',' and the mbarrier that counts the bytes");
    statement->terms[0] = parse_expression(parser);
}

static void parse_operands(Parser *parser, Statement *statement, InstructionSyntax *instruction) {
    const Mnemonic *mnemonic = instruction->mnemonic;
    switch (mnemonic->form) {
    case FORM_BARE: return;
    case FORM_WAIT: statement->terms[0] = parse_expression(parser); return;
    case FORM_BARRIER: parse_barrier(parser, statement, mnemonic); return;
    case FORM_MBARRIER: parse_mbarrier(parser, statement, mnemonic); return;
    case FORM_BULK: parse_bulk(parser, statement, instruction); return;
    case FORM_FAMILY:
        parser_fail(parser, statement->span, "%s needs one of %s", mnemonic->name,
                    mnemonic->name[0] == 'm' ? ".init, .arrive, .remote and .wait"
                                             : ".load, .multicast, .store and .wait");
        return;
    case FORM_PRODUCT: statement->terms[0] = parse_expression(parser); break;
    case FORM_SOURCES: break;
    case FORM_RESULT:
    case FORM_PREDICATE: parse_result(parser, instruction); break;
    case FORM_LOAD:
    case FORM_ATOMIC:
        parse_result(parser, instruction);
        if (!parser_accept(parser, ",")) parser_expected(parser, "',' and an address");
        instruction->address = parse_address(parser, mnemonic->pipe == PIPE_MIO);
        break;
    case FORM_STORE:
        instruction->address = parse_address(parser, mnemonic->pipe == PIPE_MIO);
        break;
    case FORM_COPY:
        instruction->destination = parse_address(parser, true);
        parser_expect(parser, ",");
        instruction->address = parse_address(parser, false);
        break;
    }
    parse_sources(parser, instruction, mnemonic->form != FORM_SOURCES);
}

static void fail_mnemonic(Parser *parser, Span name) {
    if (parser_at(parser, "="))
        parser_fail(parser, name,
                    "there is no assignment; name a value with `let %.*s = ...`, or write an "
                    "instruction such as `fadd d, a, b`",
                    SPAN_TEXT(parser->source, name));
    if (parser_at(parser, ":"))
        parser_fail(parser, name, "there are no labels; loops are `repeat N { ... }` and `for`");
    Nearest nearest = parser_nearest(parser, name);
    mnemonic_offer_all(&nearest);
    parser_offer_keywords(&nearest);
    const char *translation = mnemonic_translate(parser->source->text + name.offset, name.length);
    if (translation) nearest.best = translation;
    parser_fail_unknown(parser, name, "instruction", &nearest);
}

// instruction = MNEMONIC {modifier} operands
void parse_instruction(Parser *parser, Statement *statement) {
    Span name = parser_take(parser).span;
    InstructionSyntax instruction = {
        .mnemonic = mnemonic_find(parser->source->text + name.offset, name.length)};
    if (!instruction.mnemonic) {
        fail_mnemonic(parser, name);
        return;
    }
    while (parser->token.kind == TOKEN_SUFFIX) parse_modifier(parser, &instruction);
    parse_operands(parser, statement, &instruction);
    statement->instruction = (uint32_t)parser->syntax->instructions.count;
    *LIST_PUSH(parser->syntax->instructions) = instruction;
}

static void fail_unwritten(Parser *parser, const RegisterSyntax *source) {
    const Syntax *syntax = parser->syntax;
    const Name *name = &syntax->names.items[source->name];
    if (name->written[!source->index]) {
        parser_fail(parser, source->span, "'%s' is read %s an index, but only written %s one",
                    name->text, source->index ? "with" : "without",
                    source->index ? "without" : "with");
        return;
    }
    Span span = {source->span.offset, (uint32_t)strlen(name->text)};
    Nearest nearest = parser_nearest(parser, span);
    for (size_t i = 1; i < syntax->names.count; i++) {
        const Name *other = &syntax->names.items[i];
        if (name_is_written(other)) nearest_offer(&nearest, other->text);
    }
    parser_fail(parser, span, "'%s' is read, but no instruction writes it (`mov %s, 0` would)",
                name->text, name->text);
    error_suggest(parser->error, &nearest);
}

void parser_check_reads(Parser *parser) {
    const Syntax *syntax = parser->syntax;
    for (size_t i = 1; i < syntax->instructions.count; i++)
        for (int position = 0; position < MAX_OPERANDS && !parser->failed; position++) {
            const RegisterSyntax *source = &syntax->instructions.items[i].sources[position];
            if (source->name && !syntax->names.items[source->name].written[source->index != 0])
                fail_unwritten(parser, source);
        }
}
