#include "config/document_text.h"

#include "base/typography.h"

#include <string.h>

static size_t line_end_length(const char *at) {
    if (text_starts_with(at, "\r\n")) return 2;
    return *at == '\n' || *at == '\r' ? 1 : soft_break_length(at);
}

static bool check_indentation(const Source *source, Error *error) {
    const char *tab = NULL;
    bool spaces = false;
    for (const char *line = source->text + source_bom_length(source); *line;) {
        size_t indent = strspn(line, " \t");
        if (!strchr("#\r\n", line[indent])) {
            if (!tab) tab = memchr(line, '\t', indent);
            spaces = spaces || memchr(line, ' ', indent);
        }
        line += strcspn(line, "\r\n");
        line += strspn(line, "\r\n");
    }
    if (!tab || !spaces) return true;
    return error_at(error, source, (Span){(uint32_t)(tab - source->text), 1},
                    "the file is indented with both tabs and spaces; use spaces only");
}

bool document_clean_text(const Source *source, Text *clean, Error *error) {
    if (!source_check_text(source, error) || !check_indentation(source, error)) return false;
    for (const char *at = source->text + source_bom_length(source); *at;) {
        size_t space = *at == '\t' ? 1 : wide_space_length(at);
        if ((unsigned char)*at < ' ' && !space && !line_end_length(at))
            return error_at(error, source, (Span){(uint32_t)(at - source->text), 1},
                            "a control character (0x%02x) is not allowed in YAML", *at);
        if (*at == '\v')
            text_add(clean, "\u2028"); // which YAML knows, and which cannot join a CR before it
        else if (!invisible_length(at))
            text_add_bytes(clean, space ? " " : at, 1);
        at += space ? space : 1;
    }
    return true;
}

uint32_t document_seek(const Source *source, TextCursor *cursor, size_t line, size_t column) {
    if (cursor->offset == 0) cursor->offset = source_bom_length(source);
    while (cursor->offset < source->length &&
           (cursor->line < line || (cursor->line == line && cursor->column < column))) {
        const char *at = source->text + cursor->offset;
        size_t line_end = line_end_length(at);
        cursor->offset +=
            line_end ? line_end : utf8_character_length(at, source->length - cursor->offset);
        cursor->line += line_end > 0;
        cursor->column = line_end ? 0 : cursor->column + !invisible_length(at);
    }
    return (uint32_t)cursor->offset;
}
