#include "trace/lexer.h"
#include "base/alloc.h"
#include "base/typography.h"
#include "trace/limits.h"
#include <string.h>

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static int lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

static bool is_word(char c) {
    return is_digit(c) || c == '_' || (lower_case(c) >= 'a' && lower_case(c) <= 'z');
}

static uint32_t prefix_length(const char *text, const char *prefix) {
    size_t length = strlen(prefix);
    return strncmp(text, prefix, length) == 0 ? (uint32_t)length : 0;
}

static size_t space_length(const char *text) {
    return *text == ' ' || *text == '\t' || *text == '\f' ? 1 : wide_space_length(text);
}

// A soft break ends a statement and a comment, though editors number no new line for it.
static size_t line_end_length(const char *text) {
    if (*text == '\r') return text[1] == '\n' ? 2 : 1;
    return *text == '\n' ? 1 : soft_break_length(text);
}

static const char *skip_spaces(const char *text) {
    while (space_length(text)) text += space_length(text);
    return text;
}

static const char *skip_word(const char *text) {
    while (is_word(*text)) text++;
    return text;
}

static Span span_between(const Lexer *lexer, const char *start, const char *end) {
    return (Span){(uint32_t)(start - lexer->source->text), (uint32_t)(end - start)};
}

// Returns the end of the line if a comment starts at `text`.
static const char *skip_comment(const Lexer *lexer, const char *text, Span *comment) {
    if (*text != '#' && !prefix_length(text, "//")) return text;
    const char *start = skip_spaces(text + (*text == '#' ? 1 : 2));
    const char *end = start;
    while (*end && !line_end_length(end)) end++;
    const char *last = end;
    while (last > start && (last[-1] == ' ' || last[-1] == '\t')) last--;
    *comment = span_between(lexer, start, last);
    return end;
}

static const char *skip_number(const char *start) {
    const char *end = skip_word(start);
    if (end[0] == '.' && end[1] != '.') end = skip_word(end + 1);
    bool hex = start[0] == '0' && lower_case(start[1]) == 'x';
    if (!hex && lower_case(end[-1]) == 'e' && (*end == '-' || *end == '+') && is_digit(end[1]))
        end = skip_word(end + 1);
    return end;
}

// decimal = digits ["." digits] ["e" [sign] digits] ["f"], with more than the first digits
static bool is_decimal(const char *start, const char *end) {
    static const char digits[] = "0123456789";
    const char *whole = start + strspn(start, digits);
    const char *at = whole;
    if (at < end && *at == '.') at += 1 + strspn(at + 1, digits);
    if (at < end && lower_case(*at) == 'e') {
        at += at[1] == '-' || at[1] == '+' ? 2 : 1;
        if (!is_digit(*at)) return false;
        at += strspn(at, digits);
    }
    if (at < end && lower_case(*at) == 'f') at++;
    return at == end && whole != end;
}

static bool read_number(const Source *source, Token *token, Error *error) {
    Span span = token->span;
    const char *text = source->text + span.offset;
    if (text[0] == '0' && is_digit(text[1]))
        return error_at(error, source, span,
                        "a number may not start with 0: there is no octal, and thousands are "
                        "separated by '_', as in 1_000");
    if (text_to_integer(text, span.length, &token->value)) return true;
    token->kind = TOKEN_DECIMAL;
    if (is_decimal(text, text + span.length)) return true;
    const char *rest = text + strspn(text, "0123456789_");
    if (text[0] != '0' && lower_case(rest[0]) == 'x' && is_digit(rest[1]))
        return error_at(error, source, span, "'%.*s' is not a number; write sizes as 32, 8",
                        SPAN_TEXT(source, span));
    return error_at(error, source, span,
                    "'%.*s' is not an integer of 64 bits, such as 42, 0x2a, 1_000, 1e6 or 16K",
                    SPAN_TEXT(source, span));
}

static uint32_t symbol_length(const char *text) {
    static const char pairs[][3] = {"..", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||"};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (text[0] == pairs[i][0] && text[1] == pairs[i][1]) return 2;
    if (text[0] == '/' && text[1] == '*') return 0;
    return *text && strchr("{}[](),;=+-*/%&|^~!<>?:", *text);
}

static bool refuse_character(const Lexer *lexer, const char *text, Error *error) {
    static const struct {
        const char *text, *cause;
    } known[] = {
        {"\"", "a trace has no quotes; write numbers and names bare"},
        {"'", "a trace has no quotes; write numbers and names bare, and 1_000 for thousands"},
        {"\u2212", "a typographic minus; type '-'"},
        {"\u00d7", "a multiplication sign; type '*'"},
        {"\u2026", "an ellipsis; a range is written with two dots, as in 0..8"},
        {"\u2264", "type '<='"},
        {"\u2265", "type '>='"},
        {"\u2260", "type '!='"},
        {"\u00ad", "an invisible soft hyphen; type the word anew"},
        {"/*", "comments start with '#' or '//'"},
        {"`", "leave out the backticks of a Markdown code block"},
        {"@", "instructions take no guard; put them in `if CONDITION { ... }`"},
    };
    const Source *source = lexer->source;
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        uint32_t length = prefix_length(text, known[i].text);
        if (length)
            return error_at(error, source, span_between(lexer, text, text + length),
                            "unexpected %s: %s", known[i].text, known[i].cause);
    }
    const char *end = text + 1;
    while (utf8_continues(*end)) end++;
    Span span = span_between(lexer, text, end);
    unsigned byte = (unsigned char)*text;
    if (curly_quote_length(text) || long_dash_length(text))
        return error_at(error, source, span, "unexpected %.*s: %s", SPAN_TEXT(source, span),
                        long_dash_length(text) ? "a typographic dash; type '-'"
                                               : "a curly quote; write numbers and names bare");
    if (byte < ' ' || byte == 0x7f)
        return error_at(error, source, span, "unexpected control character 0x%02x%s", byte,
                        byte == '\033' ? ", which starts a terminal's colour code" : "");
    return error_at(error, source, span, "unexpected character '%.*s'%s", SPAN_TEXT(source, span),
                    byte < 0x80 ? "" : "; outside comments a trace is ASCII");
}

// A dot starts a suffix where it touches a name or a bracket, as in v[j].x; `0..n` has none.
static bool starts_suffix(const Lexer *lexer, const char *text) {
    if (text[0] != '.' || text == lexer->source->text) return false;
    return (is_word(text[-1]) || text[-1] == ']' || text[-1] == ')') &&
           (is_word(text[1]) || text[1] == '(');
}

// Returns the token's end, which is `text` for a character that starts none.
static const char *scan(const Lexer *lexer, const char *text, TokenKind *kind) {
    if (line_end_length(text)) {
        *kind = TOKEN_LINE_END;
        return text + line_end_length(text);
    }
    if (starts_suffix(lexer, text)) {
        *kind = TOKEN_SUFFIX;
        return skip_word(text + 1);
    }
    if (is_digit(text[0]) || (text[0] == '.' && is_digit(text[1]))) {
        *kind = TOKEN_INTEGER;
        return skip_number(text);
    }
    *kind = is_word(*text) ? TOKEN_NAME : TOKEN_SYMBOL;
    return is_word(*text) ? skip_word(text) : text + symbol_length(text);
}

Lexer lexer_start(const Source *source) {
    return (Lexer){.source = source, .offset = (uint32_t)source_bom_length(source), .line = 1};
}

bool lexer_next(Lexer *lexer, Token *token, Error *error) {
    const Source *source = lexer->source;
    *token = (Token){.line = lexer->line};
    const char *text = skip_spaces(source->text + lexer->offset);
    text = skip_comment(lexer, text, &token->comment);
    bool at_end = text == source->text + source->length;
    const char *end = at_end ? text : scan(lexer, text, &token->kind);
    if (end == text && !at_end) return refuse_character(lexer, text, error);

    token->span = span_between(lexer, text, end);
    lexer->offset = token->span.offset + token->span.length;
    lexer->line += token->kind == TOKEN_LINE_END && !soft_break_length(text);
    if (token->span.length > TRACE_MAX_NAME_BYTES)
        return error_at(error, source, token->span,
                        "a name or number is longer than the limit of %d characters",
                        TRACE_MAX_NAME_BYTES);
    return token->kind != TOKEN_INTEGER || read_number(source, token, error);
}
