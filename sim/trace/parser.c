// Tokens, names and errors for the grammar's rules.
#include "trace/parser.h"
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void stop(Parser *parser) {
    parser->failed = true;
    parser->token.kind = TOKEN_END;
}

void parser_fail(Parser *parser, Span span, const char *format, ...) {
    if (parser->failed) return;
    va_list arguments;
    va_start(arguments, format);
    error_vat(parser->error, parser->source, span, format, arguments);
    va_end(arguments);
    stop(parser);
}

void parser_fail_unknown(Parser *parser, Span span, const char *kind, const Nearest *nearest) {
    if (parser->failed) return;
    parser_fail(parser, span, "unknown %s '%.*s'", kind, SPAN_TEXT(parser->source, span));
    error_suggest(parser->error, nearest);
}

void parser_expected(Parser *parser, const char *what) {
    Token token = parser->token;
    if (token.kind == TOKEN_END || token.kind == TOKEN_LINE_END)
        parser_fail(parser, (Span){parser->consumed_end, 0}, "expected %s, found the end of the %s",
                    what, token.kind == TOKEN_END ? "file" : "line");
    else
        parser_fail(parser, token.span, "expected %s, found '%.*s'", what,
                    SPAN_TEXT(parser->source, token.span));
}

Token parser_take(Parser *parser) {
    Token token = parser->token;
    if (parser->failed) return token;
    if (token.kind != TOKEN_LINE_END) parser->consumed_end = token.span.offset + token.span.length;
    if (!lexer_next(&parser->lexer, &parser->token, parser->error)) stop(parser);
    return token;
}

bool parser_spells(const Parser *parser, Span span, const char *word) {
    return text_is_word(parser->source->text + span.offset, span.length, word);
}

bool parser_at(const Parser *parser, const char *text) {
    return parser->token.kind != TOKEN_END && parser_spells(parser, parser->token.span, text);
}

bool parser_accept(Parser *parser, const char *text) {
    if (!parser_at(parser, text)) return false;
    parser_take(parser);
    return true;
}

void parser_expect(Parser *parser, const char *text) {
    if (parser_accept(parser, text)) return;
    char quoted[16];
    (void)snprintf(quoted, sizeof quoted, "'%s'", text);
    parser_expected(parser, quoted);
}

bool parser_at_statement_end(const Parser *parser) {
    return parser->token.kind == TOKEN_END || parser->token.kind == TOKEN_LINE_END ||
           parser_at(parser, ";") || parser_at(parser, "}");
}

Span parser_span_from(const Parser *parser, Span first) {
    return parser->failed ? first : (Span){first.offset, parser->consumed_end - first.offset};
}

Nearest parser_nearest(const Parser *parser, Span span) {
    return nearest_start(parser->source->text + span.offset, span.length);
}

NameId parser_name(Parser *parser, Span span) {
    Syntax *syntax = parser->syntax;
    const char *text = parser->source->text + span.offset;
    uint64_t state = 0;
    for (uint32_t i = 0; i < span.length; i++) state = scramble(state + (unsigned char)text[i]);
    uint32_t hash = (uint32_t)state;
    uint32_t probes = 0;
    for (NameId id; (id = table_next(&parser->name_table, hash, &probes));) {
        const char *known = syntax->names.items[id].text;
        if (strncmp(known, text, span.length) == 0 && !known[span.length]) return id;
    }
    NameId id = (NameId)syntax->names.count;
    LIST_PUSH(syntax->names)->text = alloc_string(text, span.length);
    table_add(&parser->name_table, hash, id);
    return id;
}

StatementId parser_declaration(Parser *parser, Span span) {
    NameId name = parser_name(parser, span);
    return parser->syntax->names.items[name].declaration;
}

int parse_component(Parser *parser, int count) {
    static const char *const components[] = {".x", ".y", ".z", ".w"};
    for (int i = 0; i < count; i++)
        if (parser_accept(parser, components[i])) return i;
    parser_expected(parser, count == 3 ? ".x, .y or .z" : ".x, .y, .z or .w");
    return 0;
}
