#include "sass/cursor.h"

#include <ctype.h>
#include <string.h>

Cursor cursor_of(const char *string) {
    return (Cursor){string, string + strlen(string)};
}

Span cursor_span(Cursor text, const Source *source) {
    return (Span){(uint32_t)(text.at - source->text), (uint32_t)cursor_length(text)};
}

bool cursor_is(Cursor text, const char *string) {
    while (text.at < text.end && *string && *text.at == *string) text.at++, string++;
    return cursor_empty(text) && !*string;
}

int cursor_compare(Cursor a, Cursor b) {
    if (cursor_length(a) != cursor_length(b)) return cursor_length(a) < cursor_length(b) ? -1 : 1;
    return cursor_empty(a) ? 0 : memcmp(a.at, b.at, cursor_length(a));
}

static size_t blank_length(Cursor text) {
    if (cursor_empty(text)) return 0;
    if (*text.at == ' ' || *text.at == '\t' || *text.at == '\r') return 1;
    return cursor_length(text) >= 2 && text.at[0] == '\xc2' && text.at[1] == '\xa0' ? 2 : 0;
}

void cursor_skip_blanks(Cursor *text) {
    Cursor rest = *text;
    for (size_t length; (length = blank_length(rest));) rest.at += length;
    *text = rest;
}

Cursor cursor_line(Cursor *text) {
    cursor_skip_blanks(text);
    const char *newline = memchr(text->at, '\n', cursor_length(*text));
    Cursor line = {text->at, newline ? newline : text->end};
    text->at = newline ? newline + 1 : text->end;
    return line;
}

Cursor cursor_word(Cursor *text) {
    cursor_skip_blanks(text);
    const char *start = text->at;
    while (!cursor_empty(*text) && !blank_length(*text)) text->at++;
    return (Cursor){start, text->at};
}

Cursor cursor_name(Cursor *text) {
    cursor_skip_blanks(text);
    const char *start = text->at;
    while (!cursor_empty(*text) && (isalnum((unsigned char)*text->at) || *text->at == '_'))
        text->at++;
    return (Cursor){start, text->at};
}

bool cursor_take(Cursor *text, const char *start) {
    cursor_skip_blanks(text);
    Cursor rest = *text;
    for (; *start; start++) {
        if (*start == ' ')
            cursor_skip_blanks(&rest);
        else if (cursor_empty(rest) || *rest.at++ != *start)
            return false;
    }
    *text = rest;
    return true;
}

static bool take_digits(Cursor *text, unsigned base, uint64_t *value) {
    const char *start = text->at;
    for (*value = 0; !cursor_empty(*text) && isxdigit((unsigned char)*text->at); text->at++) {
        unsigned digit = *text->at <= '9' ? *text->at - '0' : (*text->at | ' ') - 'a' + 10;
        if (digit >= base) break;
        if (__builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, digit, value))
            return false;
    }
    return text->at != start;
}

bool cursor_hex(Cursor *text, uint64_t *value) {
    cursor_take(text, "0x");
    return take_digits(text, 16, value);
}

bool cursor_decimal(Cursor *text, uint64_t *value) {
    cursor_skip_blanks(text);
    return take_digits(text, 10, value);
}

bool cursor_find(Cursor *text, const char *mark) {
    for (Cursor rest = *text; !cursor_empty(rest); rest.at++) {
        if (*rest.at == *mark && cursor_take(&rest, mark)) {
            *text = rest;
            return true;
        }
    }
    return false;
}
