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

void markup_add(Text *out, const char *string) {
    size_t length = strlen(string);
    for (size_t at = 0; at < length;) {
        size_t size = utf8_character_length(string + at, length - at);
        const char *other = replacement(string + at, size);
        if (other)
            text_add(out, other);
        else
            text_add_bytes(out, string + at, size);
        at += size ? size : 1;
    }
}
