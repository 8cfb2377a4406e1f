// A CSV writer that builds text, with RFC 4180's quoting.
#pragma once
#include "base/text.h"

// Start from (Csv){.out = &text}.
typedef struct Csv {
    Text *out;
    bool in_row;
} Csv;

// Text that a spreadsheet would run as a formula gets an apostrophe in front.
void csv_put_text(Csv *csv, const char *text);
void csv_put_integer(Csv *csv, int64_t value);
void csv_put_real(Csv *csv, double value); // empty unless finite
void csv_end_row(Csv *csv);
