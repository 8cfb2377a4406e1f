// The grammar of expressions, which is C's.
#include "trace/parser.h"
#include <string.h>

typedef struct Spelling {
    const char *text;
    TermKind kind;
    int rank; // an operator's precedence, or a function's number of arguments
} Spelling;

enum { RANK_OR = 1, RANK_AND = 2 };

static const Spelling operators[] = {
    {"||", TERM_CHOOSE, RANK_OR},
    {"&&", TERM_CHOOSE, RANK_AND},
    {"|", TERM_OR, 3},
    {"^", TERM_XOR, 4},
    {"&", TERM_AND, 5},
    {"==", TERM_EQUAL, 6},
    {"!=", TERM_UNEQUAL, 6},
    {"<", TERM_LESS, 7},
    {"<=", TERM_AT_MOST, 7},
    {">", TERM_GREATER, 7},
    {">=", TERM_AT_LEAST, 7},
    {"<<", TERM_SHIFT_LEFT, 8},
    {">>", TERM_SHIFT_RIGHT, 8},
    {"+", TERM_ADD, 9},
    {"-", TERM_SUBTRACT, 9},
    {"*", TERM_MULTIPLY, 10},
    {"/", TERM_DIVIDE, 10},
    {"%", TERM_REMAINDER, 10},
};

static const Spelling functions[] = {
    {"min", TERM_MIN, 2},   {"max", TERM_MAX, 2},   {"cdiv", TERM_CDIV, 2},
    {"log2", TERM_LOG2, 1}, {"hash", TERM_HASH, 1},
};

static const struct {
    const char *name;
    Builtin builtin;
    bool has_axes;
} builtins[] = {
    {"tid", BUILTIN_TID, false},
    {"lane", BUILTIN_LANE, false},
    {"warp", BUILTIN_WARP, false},
    {"bid", BUILTIN_BID, false},
    {"gid", BUILTIN_GID, false},
    {"sms", BUILTIN_SMS, false},
    {"threadIdx", BUILTIN_THREAD_INDEX, true},
    {"blockIdx", BUILTIN_BLOCK_INDEX, true},
    {"blockDim", BUILTIN_BLOCK_SIZE, true},
    {"gridDim", BUILTIN_GRID_SIZE, true},
};

static void fail_too_deep(Parser *parser, Span span) {
    parser_fail(parser, span, "the expression is deeper than the limit of %d; split it with `let`",
                TRACE_MAX_EXPRESSION_DEPTH);
}

static TermId add_term(Parser *parser, Term term) {
    TermList *terms = &parser->syntax->terms;
    int64_t height = 0;
    for (int i = 0; i < 3; i++) height = max64(height, parser->heights.items[term.operands[i]]);
    if (height >= TRACE_MAX_EXPRESSION_DEPTH) fail_too_deep(parser, term.span);
    if (terms->count > TRACE_MAX_TERMS)
        parser_fail(parser, term.span, "the expressions have more than the limit of %d terms",
                    TRACE_MAX_TERMS);
    if (parser->failed) return 0;
    *LIST_PUSH(parser->heights) = (uint8_t)(height + 1);
    *LIST_PUSH(*terms) = term;
    return (TermId)terms->count - 1;
}

TermId parser_constant(Parser *parser, int64_t value, Span span) {
    return add_term(parser, (Term){.kind = TERM_CONSTANT, .value = value, .span = span});
}

static TermId add_operator(Parser *parser, TermKind kind, TermId a, TermId b, Span span) {
    return add_term(parser, (Term){.kind = kind, .operands = {a, b}, .span = span});
}

bool parser_is_value(Parser *parser, Span name) {
    const char *text = parser->source->text + name.offset;
    for (size_t i = 0; i < COUNT_OF(builtins); i++)
        if (strncmp(builtins[i].name, text, name.length) == 0 && !builtins[i].name[name.length])
            return true;
    return parser_declaration(parser, name) != 0;
}

static void fail_undeclared(Parser *parser, Span span) {
    const Syntax *syntax = parser->syntax;
    NameId id = parser_name(parser, span);
    const Name *name = &syntax->names.items[id];
    if (name_is_written(name))
        parser_fail(parser, span,
                    "'%s' is a register, and registers carry no values; an expression needs a "
                    "`param`, a `let` or a loop's variable",
                    name->text);
    if (name->expired)
        parser_fail(parser, span, "'%s' from line %u ended at its closing brace", name->text,
                    syntax->statements.items[name->expired].line);
    Nearest nearest = parser_nearest(parser, span);
    for (size_t i = 1; i < syntax->names.count; i++)
        if (syntax->names.items[i].declaration)
            nearest_offer(&nearest, syntax->names.items[i].text);
    for (size_t i = 0; i < COUNT_OF(builtins); i++) nearest_offer(&nearest, builtins[i].name);
    parser_fail_unknown(parser, span, "name", &nearest);
}

// name = NAME | BUILTIN [".x" | ".y" | ".z"]
static TermId parse_name(Parser *parser, Span span) {
    StatementId declaration = parser_declaration(parser, span);
    if (parser->syntax->statements.items[declaration].kind == STATEMENT_BUFFER)
        parser_fail(parser, span, "'%.*s' is a buffer, which has addresses but no values",
                    SPAN_TEXT(parser->source, span));
    if (declaration)
        return add_term(parser, (Term){.kind = TERM_NAME, .value = declaration, .span = span});
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (!parser_spells(parser, span, builtins[i].name)) continue;
        int64_t builtin = builtins[i].builtin;
        if (builtins[i].has_axes) builtin += parse_component(parser, 3);
        span = parser_span_from(parser, span);
        return add_term(parser, (Term){.kind = TERM_BUILTIN, .value = builtin, .span = span});
    }
    fail_undeclared(parser, span);
    return 0;
}

// call = FUNCTION "(" expression ["," expression] ")"
static TermId parse_call(Parser *parser, Span name) {
    for (size_t i = 0; i < COUNT_OF(functions); i++) {
        if (!parser_spells(parser, name, functions[i].text)) continue;
        parser_expect(parser, "(");
        TermId a = parse_expression(parser);
        bool two = functions[i].rank == 2;
        if (parser_at(parser, two ? ")" : ","))
            parser_fail(parser, name, "%s takes %s", functions[i].text,
                        two ? "two arguments" : "one argument");
        if (two) parser_expect(parser, ",");
        TermId b = two ? parse_expression(parser) : parser_constant(parser, 0, name);
        parser_expect(parser, ")");
        return add_operator(parser, functions[i].kind, a, b, parser_span_from(parser, name));
    }
    Nearest nearest = parser_nearest(parser, name);
    for (size_t i = 0; i < COUNT_OF(functions); i++) nearest_offer(&nearest, functions[i].text);
    parser_fail_unknown(parser, name, "function", &nearest);
    return 0;
}

TermId parse_parenthesized(Parser *parser) {
    parser_expect(parser, "(");
    TermId term = parse_expression(parser);
    parser_expect(parser, ")");
    return term;
}

// primary = INTEGER | name | call | "(" expression ")"
static TermId parse_primary(Parser *parser) {
    Token token = parser->token;
    if (parser_at(parser, "(")) return parse_parenthesized(parser);
    if (token.kind == TOKEN_DECIMAL)
        parser_fail(parser, token.span, "expressions are integers of 64 bits, and %.*s is not one",
                    SPAN_TEXT(parser->source, token.span));
    if (token.kind != TOKEN_INTEGER && token.kind != TOKEN_NAME) {
        parser_expected(parser, "a number, a name or '('");
        return 0;
    }
    parser_take(parser);
    if (token.kind == TOKEN_INTEGER) return parser_constant(parser, token.value, token.span);
    return parser_at(parser, "(") ? parse_call(parser, token.span) : parse_name(parser, token.span);
}

// Bounds the parser's own recursion, which brackets deepen without adding terms.
static TermId descend(Parser *parser, TermId (*rule)(Parser *)) {
    if (parser->expression_depth >= TRACE_MAX_EXPRESSION_DEPTH)
        fail_too_deep(parser, parser->token.span);
    if (parser->failed) return 0;
    parser->expression_depth++;
    TermId term = rule(parser);
    parser->expression_depth--;
    return term;
}

// unary = ("-" | "+" | "!" | "~") unary | primary
static TermId parse_unary(Parser *parser) {
    static const struct {
        const char *text;
        TermKind kind;
        int64_t left;
    } signs[] = {
        {"-", TERM_SUBTRACT, 0}, {"+", TERM_ADD, 0}, {"!", TERM_EQUAL, 0}, {"~", TERM_XOR, -1}};
    Span start = parser->token.span;
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (!parser_accept(parser, signs[i].text)) continue;
        TermId left = parser_constant(parser, signs[i].left, start);
        TermId right = descend(parser, parse_unary);
        return add_operator(parser, signs[i].kind, left, right, parser_span_from(parser, start));
    }
    return parse_primary(parser);
}

// a && b is a ? b != 0 : 0, and a || b is a ? 1 : b != 0.
static TermId add_logical(Parser *parser, bool is_and, TermId a, TermId b, Span span) {
    TermId truth = add_operator(parser, TERM_UNEQUAL, b, parser_constant(parser, 0, span), span);
    TermId decided = parser_constant(parser, !is_and, span);
    Term term = {.kind = TERM_CHOOSE,
                 .operands = {a, is_and ? truth : decided, is_and ? decided : truth},
                 .span = span};
    return add_term(parser, term);
}

static const Spelling *next_operator(const Parser *parser) {
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (parser_at(parser, operators[i].text)) return &operators[i];
    return NULL;
}

// binary = unary {OPERATOR binary}, for operators of at least this rank
static TermId parse_binary(Parser *parser, int rank) {
    Span start = parser->token.span;
    TermId left = parse_unary(parser);
    for (const Spelling *next; (next = next_operator(parser)) && next->rank >= rank;) {
        parser_take(parser);
        TermId right = parse_binary(parser, next->rank + 1);
        Span span = parser_span_from(parser, start);
        left = next->kind == TERM_CHOOSE
                   ? add_logical(parser, next->rank == RANK_AND, left, right, span)
                   : add_operator(parser, next->kind, left, right, span);
    }
    return left;
}

// expression = binary ["?" expression ":" expression]
static TermId parse_conditional(Parser *parser) {
    Span start = parser->token.span;
    Term term = {.kind = TERM_CHOOSE, .operands = {parse_binary(parser, RANK_OR)}};
    if (!parser_accept(parser, "?")) return term.operands[0];
    term.operands[1] = parse_expression(parser);
    parser_expect(parser, ":");
    term.operands[2] = parse_expression(parser);
    term.span = parser_span_from(parser, start);
    return add_term(parser, term);
}

TermId parse_expression(Parser *parser) {
    return descend(parser, parse_conditional);
}
