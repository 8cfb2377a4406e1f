// What slides, word processors and web pages put in place of plain characters. Every reader asks
// here, so that they all forgive the same ones. Each function takes NUL-terminated text.
#pragma once
#include <stddef.h>

// Each gives the bytes of the character that `text` starts with, or 0 if it is of another kind.
size_t invisible_length(const char *text);   // zero-width spaces, direction marks and BOMs
size_t wide_space_length(const char *text);  // those, and no-break, thin and other spaces
size_t soft_break_length(const char *text);  // Shift+Enter in a slide, and Unicode's line ends
size_t curly_quote_length(const char *text); // also the low quotes and guillemets
size_t long_dash_length(const char *text);   // any dash or minus but the hyphen

// What to add to a message about a word that was not understood: "; it has ..." or "".
const char *typography_hint(const char *word);
