// The grammar of declarations and control, and the scope of names.
#include "trace/parser.h"
#include <stdlib.h>

// By StatementKind.
static const char *const keywords[STATEMENT_INSTRUCTION] = {
    "kernel", "param",   "block", "grid",   "regs", "smem", "barriers",
    "buffer", "cluster", "let",   "repeat", "for",  "if",   "exit"};

static StatementId parse_statement(Parser *parser);

void parser_offer_keywords(Nearest *nearest) {
    for (size_t i = 0; i < COUNT_OF(keywords); i++) nearest_offer(nearest, keywords[i]);
    nearest_offer(nearest, "else");
}

// Valid until the next statement is added.
static Statement *statement_at(const Parser *parser, StatementId id) {
    return &parser->syntax->statements.items[id];
}

static NameId parse_new_name(Parser *parser) {
    if (parser->token.kind != TOKEN_NAME) {
        parser_expected(parser, "a name");
        return 0;
    }
    Span span = parser_take(parser).span;
    StatementId earlier = parser_declaration(parser, span);
    if (earlier)
        parser_fail(parser, span, "'%.*s' is already declared on line %u, and cannot change",
                    SPAN_TEXT(parser->source, span), statement_at(parser, earlier)->line);
    return parser_name(parser, span);
}

static void end_scope(Parser *parser, StatementId id) {
    Name *name = &parser->syntax->names.items[statement_at(parser, id)->name];
    name->declaration = 0;
    name->expired = id;
}

static void skip_line_ends(Parser *parser) {
    while (parser->token.kind == TOKEN_LINE_END) parser_take(parser);
}

// statements = {statement | ";" | LINE_END}
static StatementId parse_statements(Parser *parser) {
    StatementId first = 0;
    StatementId last = 0;
    while (parser->token.kind != TOKEN_END && !parser_at(parser, "}")) {
        if (parser_at_statement_end(parser)) {
            parser_take(parser);
            continue;
        }
        StatementId id = parse_statement(parser);
        *(last ? &statement_at(parser, last)->next : &first) = id;
        last = id;
    }
    return first;
}

static StatementId parse_nested(Parser *parser, StatementId (*rule)(Parser *)) {
    if (parser->nesting == TRACE_MAX_NESTING)
        parser_fail(parser, parser->token.span,
                    "braces and `else if` nest deeper than the limit of %d", TRACE_MAX_NESTING);
    if (parser->failed) return 0;
    parser->nesting++;
    StatementId first = rule(parser);
    parser->nesting--;
    return first;
}

// body = "{" statements "}"
static StatementId parse_body(Parser *parser) {
    if (parser_at(parser, "=")) parser_expected(parser, "'{', or '==' to compare");
    skip_line_ends(parser);
    Span brace = parser->token.span;
    parser_expect(parser, "{");
    StatementId first = parse_nested(parser, parse_statements);
    if (!parser_accept(parser, "}")) parser_fail(parser, brace, "this '{' is never closed");
    for (StatementId id = first; id; id = statement_at(parser, id)->next)
        if (statement_at(parser, id)->kind == STATEMENT_LET) end_scope(parser, id);
    return first;
}

// otherwise = ["else" (if | body)]
static StatementId parse_otherwise(Parser *parser) {
    skip_line_ends(parser);
    if (!parser_accept(parser, "else")) return 0;
    skip_line_ends(parser);
    return parser_at(parser, "if") ? parse_nested(parser, parse_statement) : parse_body(parser);
}

// range = NAME "in" expression ".." expression ["step" expression]
static void parse_range(Parser *parser, Statement *statement) {
    if (parser_at(parser, "(")) parser_expected(parser, "a loop such as `for i in 0..n { ... }`");
    statement->name = parse_new_name(parser);
    parser_expect(parser, "in");
    statement->terms[0] = parse_expression(parser);
    parser_expect(parser, "..");
    statement->terms[1] = parse_expression(parser);
    if (parser_accept(parser, "step")) statement->terms[2] = parse_expression(parser);
}

// sizes = expression ["," expression ["," expression]]
static void parse_sizes(Parser *parser, Statement *statement) {
    statement->terms[0] = parse_expression(parser);
    for (int axis = 1; axis < 3 && parser_accept(parser, ","); axis++)
        statement->terms[axis] = parse_expression(parser);
}

// A kernel's name is one word, which may have dashes and dots as a file's name does.
static Span parse_kernel_name(Parser *parser) {
    Span first = parser->token.span;
    if (parser->token.kind != TOKEN_NAME) parser_expected(parser, "a name");
    parser_take(parser);
    while (!parser_at_statement_end(parser) && parser->token.span.offset == parser->consumed_end)
        parser_take(parser);
    return parser_span_from(parser, first);
}

// The comment at the end of the line, whatever other statements come before it.
static Span find_help(const Parser *parser) {
    Lexer lexer = parser->lexer;
    Token token = parser->token;
    Error ignored; // the parser meets it again
    while (token.kind != TOKEN_END && token.kind != TOKEN_LINE_END)
        if (parser_spells(parser, token.span, "param") || !lexer_next(&lexer, &token, &ignored))
            return (Span){0};
    return token.comment;
}

// All of a statement that lies between its keyword and its body or end.
static void parse_head(Parser *parser, Statement *statement) {
    switch (statement->kind) {
    case STATEMENT_KERNEL: statement->text = parse_kernel_name(parser); return;
    case STATEMENT_BLOCK:
    case STATEMENT_CLUSTER:
    case STATEMENT_GRID: parse_sizes(parser, statement); return;
    case STATEMENT_FOR: parse_range(parser, statement); return;
    case STATEMENT_EXIT: return;
    case STATEMENT_PARAM:
    case STATEMENT_LET:
        statement->name = parse_new_name(parser);
        parser_expect(parser, "=");
        break;
    case STATEMENT_BUFFER:
        if (parser_is_memory(parser, parser->token.span))
            parser_expected(parser, "a name other than shared, l1, l2 and dram");
        statement->name = parse_new_name(parser);
        break;
    default: break;
    }
    statement->terms[0] = parse_expression(parser);
    if (statement->kind == STATEMENT_PARAM) statement->text = find_help(parser);
}

static void note_declaration(Parser *parser, const Statement *statement, StatementId id) {
    Syntax *syntax = parser->syntax;
    const char *keyword = keywords[statement->kind];
    if (parser->nesting || syntax->instructions.count > 1)
        parser_fail(parser, statement->span,
                    "`%s` must stand at the top level, before the first instruction", keyword);
    StatementId earlier = syntax->declarations[statement->kind];
    if (earlier && statement->kind != STATEMENT_PARAM && statement->kind != STATEMENT_BUFFER)
        parser_fail(parser, statement->span, "`%s` is already declared on line %u", keyword,
                    statement_at(parser, earlier)->line);
    syntax->declarations[statement->kind] = id;
}

static void parse_rest(Parser *parser, StatementId id) {
    StatementKind kind = statement_at(parser, id)->kind;
    if (kind == STATEMENT_REPEAT || kind == STATEMENT_FOR || kind == STATEMENT_IF) {
        StatementId body = parse_body(parser);
        StatementId otherwise = kind == STATEMENT_IF ? parse_otherwise(parser) : 0;
        statement_at(parser, id)->body = body;
        statement_at(parser, id)->otherwise = otherwise;
        if (kind == STATEMENT_FOR) end_scope(parser, id);
    } else if (parser_at(parser, ",") && kind != STATEMENT_INSTRUCTION) {
        parser_expected(parser, "the end of the statement (a number has no comma: write 1_000)");
    } else if (!parser_at_statement_end(parser)) {
        parser_expected(parser, "the end of the statement");
    }
}

// statement = KEYWORD head [body [otherwise]] | instruction
static StatementId parse_statement(Parser *parser) {
    Syntax *syntax = parser->syntax;
    StatementId id = (StatementId)syntax->statements.count;
    Statement statement = {.line = parser->token.line, .span = parser->token.span};
    if (parser->token.kind != TOKEN_NAME) parser_expected(parser, "an instruction or a keyword");
    if (parser_at(parser, "else")) parser_fail(parser, statement.span, "`else` follows no `if`");
    if (id > TRACE_MAX_STATEMENTS)
        parser_fail(parser, statement.span, "the trace has more than the limit of %d statements",
                    TRACE_MAX_STATEMENTS);
    if (parser->failed) return 0;

    while (statement.kind < STATEMENT_INSTRUCTION &&
           !parser_accept(parser, keywords[statement.kind]))
        statement.kind++;
    if (statement.kind < DECLARATION_COUNT) note_declaration(parser, &statement, id);
    if (statement.kind == STATEMENT_INSTRUCTION)
        parse_instruction(parser, &statement);
    else
        parse_head(parser, &statement);
    statement.span = parser_span_from(parser, statement.span);
    *LIST_PUSH(syntax->statements) = statement;
    if (statement.name) syntax->names.items[statement.name].declaration = id;
    parse_rest(parser, id);
    return id;
}

static void need_term(Syntax *syntax, TermId id) {
    if (!id) return;
    const Term *term = &syntax->terms.items[id];
    if (term->kind == TERM_NAME) syntax->statements.items[term->value].needed_at_load = true;
    for (int i = 0; i < 3; i++) need_term(syntax, term->operands[i]);
}

// Names are declared before their uses, so one pass from the end follows every chain of them.
static void mark_needed_at_load(Syntax *syntax) {
    for (size_t id = syntax->statements.count - 1; id > 0; id--) {
        const Statement *statement = &syntax->statements.items[id];
        if (statement->needed_at_load)
            for (int i = 0; i < 3; i++) need_term(syntax, statement->terms[i]);
        if (statement->kind != STATEMENT_INSTRUCTION) continue;
        const InstructionSyntax *instruction = &syntax->instructions.items[statement->instruction];
        need_term(syntax, instruction->bits);
        need_term(syntax, instruction->result.index);
        for (int i = 0; i < MAX_OPERANDS; i++) need_term(syntax, instruction->sources[i].index);
        if (instruction->mnemonic->form == FORM_WAIT) need_term(syntax, statement->terms[0]);
    }
}

bool syntax_parse(Syntax *syntax, const Source *source, Error *error) {
    *syntax = (Syntax){.source = source};
    Parser parser = {
        .syntax = syntax, .source = source, .lexer = lexer_start(source), .error = error};
    LIST_PUSH(syntax->names)->text = alloc_string("", 0);
    (void)LIST_PUSH(syntax->terms);
    (void)LIST_PUSH(syntax->statements);
    (void)LIST_PUSH(syntax->instructions);
    (void)LIST_PUSH(parser.heights);

    parser_take(&parser);
    syntax->first = parse_statements(&parser);
    if (parser_at(&parser, "}")) parser_fail(&parser, parser.token.span, "this '}' closes nothing");
    parser_check_reads(&parser);
    if (!parser.failed) mark_needed_at_load(syntax);
    free(parser.name_table.entries);
    free(parser.heights.items);
    return !parser.failed;
}

void syntax_free(Syntax *syntax) {
    for (size_t i = 0; i < syntax->names.count; i++) free(syntax->names.items[i].text);
    free(syntax->names.items);
    free(syntax->terms.items);
    free(syntax->statements.items);
    free(syntax->instructions.items);
}
