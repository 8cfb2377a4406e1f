// Numbers as people type and read them.
#pragma once
#include "base/text.h"

// Reads what text_to_integer does, and also "0.75M", "4.0" and "48 KB", and multiplies it by
// `scale`. Returns false unless the product is whole.
bool number_parse(const char *string, int64_t scale, int64_t *value);

// Where only whole numbers make sense, 1.000 is more likely a thousand than one.
bool number_has_thousands_point(const char *string);

// What to add to a message about a number that could not be read: "; write ..." or "".
const char *number_hint(const char *string);

// A short string by value, so that several fit in one printf: number_grouped(n).text
typedef struct Figure {
    char text[40];
} Figure;

Figure figure_printf(const char *format, ...) PRINTF_LIKE(1); // cut to fit

Figure number_plain(int64_t value);                // 1048576
Figure number_real(double value);                  // ten digits, as in JSON and CSV
Figure number_grouped(int64_t value);              // 1,048,576
Figure number_suffixed(int64_t value);             // 1M, 1536 or 100K: exact, and readable back
Figure number_thousandths(int64_t value);          // 141.7 for 141700: exact, and readable back
Figure number_bytes(double bytes);                 // 512 B, 2.0 KB, 72.0 MB
Figure number_of(int64_t count, const char *noun); // 1 block, 4,096 blocks
