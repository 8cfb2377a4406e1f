#include "view/markup.h"

#include <string.h>

static const char *replacement(const char *character, size_t length) {
    switch (*character) {
    case '&': return "&amp;";
    case '<': return "&lt;";
    case '>': return "&gt;";
    case '"': return "&quot;";
    case '\'': return "&#39;";
    case '\t':
    case '\n':
    case '\r': return NULL;
    default: break;
    }
    bool noncharacter = length == 3 && (memcmp(character, "\xef\xbf\xbe", 3) == 0 ||
                                        memcmp(character, "\xef\xbf\xbf", 3) == 0);
    return length == 0 || noncharacter || (unsigned char)*character < ' ' ? "\xef\xbf\xbd" : NULL;
}

void markup_escape(Text *out, const char *bytes, size_t length) {
    for (size_t at = 0; at < length;) {
        size_t size = utf8_character_length(bytes + at, length - at);
        const char *other = replacement(bytes + at, size);
        if (other)
            text_add(out, other);
        else
            text_add_bytes(out, bytes + at, size);
        at += size ? size : 1;
    }
}

void markup_add(Text *out, const char *string) {
    markup_escape(out, string, strlen(string));
}
