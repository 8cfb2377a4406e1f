// Growable text, the reading of numbers, and suggestions for misspelt names.
#pragma once
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

// Empty when zeroed. `data` is NUL-terminated once anything has been added.
typedef struct Text {
    char *data;
    size_t length, capacity;
} Text;

void text_add(Text *text, const char *string);
void text_add_bytes(Text *text, const char *bytes, size_t length);
void text_printf(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_vprintf(Text *text, const char *format, va_list arguments)
    __attribute__((format(printf, 2, 0)));
void text_repeat(Text *text, const char *string, int64_t times);
const char *text_string(const Text *text); // never NULL
void text_free(Text *text);

// Adds a user's text for a terminal: tabs and line ends become spaces, other controls `?`.
void text_add_printable(Text *text, const char *bytes, size_t length);

// Whether bytes[0..length) is `word`, in any letter case.
bool text_is_word(const char *bytes, size_t length, const char *word);

bool text_starts_with(const char *string, const char *start);

// Whether a name ends in `extension`, such as ".yaml", in any letter case.
bool text_has_extension(const char *name, const char *extension);

// Moves the ends of the bytes [*start, *end) inward, past spaces.
void text_trim(const char **start, const char **end);

static inline bool utf8_continues(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

size_t utf8_count(const char *bytes, size_t length); // characters

// The bytes of the first character, for length > 0; or 0 if they are not valid UTF-8.
size_t utf8_character_length(const char *bytes, size_t length);

// Reads all of bytes[0..length) as an integer: an optional sign, decimal or 0x hex, `_` between
// digits, `1e6`, and the suffixes K, M and G (KB, KiB and so on; powers of 1024).
// Returns false for anything else, and on overflow.
bool text_to_integer(const char *bytes, size_t length, int64_t *value);

// Finds the candidate nearest to a misspelt name. `best` stays NULL if none is near.
typedef struct Nearest {
    const char *name;
    size_t length;
    const char *best;
    size_t distance;
} Nearest;

Nearest nearest_start(const char *name, size_t length);
void nearest_offer(Nearest *nearest, const char *candidate); // keeps the pointer
