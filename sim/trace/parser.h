// What the parse_*.c files share.
#pragma once
#include "base/table.h"
#include "trace/lexer.h"
#include "trace/limits.h"
#include "trace/syntax.h"

// The first error is kept, and from then on every token is TOKEN_END. So a rule need not check
// after each step: it runs to its end on what it has.
typedef struct Parser {
    Syntax *syntax;
    const Source *source;
    Lexer lexer;
    Token token;           // the next one
    uint32_t consumed_end; // where the last one ended
    Table name_table;
    LIST(uint8_t) heights; // of each term's tree
    int nesting, expression_depth;
    Error *error;
    bool failed;
} Parser;

// parser.c

void parser_fail(Parser *parser, Span span, const char *format, ...) PRINTF_LIKE(3);
// Fails with "unknown KIND 'TEXT'" and a suggestion.
void parser_fail_unknown(Parser *parser, Span span, const char *kind, const Nearest *nearest);
// Fails with "expected WHAT, found ...".
void parser_expected(Parser *parser, const char *what);

Token parser_take(Parser *parser);
// `text` is a symbol, or a keyword in any letter case.
bool parser_at(const Parser *parser, const char *text);
bool parser_accept(Parser *parser, const char *text);
void parser_expect(Parser *parser, const char *text);
bool parser_at_statement_end(const Parser *parser);

// From the start of `first` to the end of the last token taken.
Span parser_span_from(const Parser *parser, Span first);
bool parser_spells(const Parser *parser, Span span, const char *word);
Nearest parser_nearest(const Parser *parser, Span span);

// Adds the name if it is new, which moves the others.
NameId parser_name(Parser *parser, Span span);
// The statement that declares the name here, or 0.
StatementId parser_declaration(Parser *parser, Span span);
// Reads ".x" to ".w" as 0 to 3, if it is below `count`; 0 after an error.
int parse_component(Parser *parser, int count);

// parse_expression.c

TermId parse_expression(Parser *parser);
TermId parse_parenthesized(Parser *parser);
TermId parser_constant(Parser *parser, int64_t value, Span span);
// Whether the name is declared here or built in, and so not a register.
bool parser_is_value(Parser *parser, Span name);

// parse_instruction.c

void parse_instruction(Parser *parser, Statement *statement);
// Fails where a register is read that nothing in the file writes.
void parser_check_reads(Parser *parser);
// Whether the name is `shared` or a place.
bool parser_is_memory(const Parser *parser, Span name);

// parse_statement.c

void parser_offer_keywords(Nearest *nearest);
