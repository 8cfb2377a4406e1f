#include "base/typography.h"

#include <string.h>

// `set` is a string of characters beyond ASCII.
static size_t member_length(const char *text, const char *set) {
    if ((unsigned char)*text < 0xc0) return 0;
    while (*set) {
        size_t length = (unsigned char)*set < 0xe0 ? 2 : 3;
        if (strncmp(text, set, length) == 0) return length;
        set += length;
    }
    return 0;
}

size_t invisible_length(const char *text) {
    return member_length(text, "\u200b\u200e\u200f\u2060\ufeff");
}

size_t wide_space_length(const char *text) {
    size_t length = member_length(
        text, "\u00a0\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u202f\u205f\u3000");
    return length ? length : invisible_length(text);
}

size_t soft_break_length(const char *text) {
    return *text == '\v' ? 1 : member_length(text, "\xc2\x85\u2028\u2029");
}

size_t curly_quote_length(const char *text) {
    return member_length(text, "\u2018\u2019\u201a\u201c\u201d\u201e\u00ab\u00bb");
}

size_t long_dash_length(const char *text) {
    return member_length(text, "\u2010\u2011\u2012\u2013\u2014\u2015\u2212");
}

const char *typography_hint(const char *word) {
    for (const char *at = word; *at; at++) {
        if (*at == '\r') return "; it has a carriage return, so save the script with LF line ends";
        if (curly_quote_length(at)) return "; it has a curly quote, so type straight ones or none";
        if (long_dash_length(at)) return "; it has a typographic dash, so type a hyphen";
        if (wide_space_length(at)) return "; it has a no-break or invisible space, so type it anew";
        if (member_length(at, "\u00d7")) return "; it has a multiplication sign, so type an x";
        if (at[0] == '\xef' && (at[1] == '\xbc' || at[1] == '\xbd'))
            return "; it has full-width characters, so type it in ASCII";
    }
    return "";
}
