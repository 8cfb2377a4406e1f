// The text that libyaml reads in place of the user's, and the way back from its positions.
#pragma once
#include "base/error.h"

// Copies the source without its BOM, with a space for each tab and no-break space, so that lines
// and columns stay the same. Fails where tabs and spaces both indent, which is ambiguous.
bool document_clean_text(const Source *source, Text *clean, Error *error);

// A position in the source, in libyaml's lines and characters from 0. It starts zeroed.
typedef struct TextCursor {
    size_t line, column, offset;
} TextCursor;

// Moves forward, never back, and returns the offset in bytes.
uint32_t document_seek(const Source *source, TextCursor *cursor, size_t line, size_t column);
