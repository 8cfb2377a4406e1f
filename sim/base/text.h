// Growable text, the reading of numbers, and suggestions for misspelt names.
#pragma once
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
const char *text_string(const Text *text); // never NULL
void text_free(Text *text);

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
