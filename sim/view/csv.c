#include "view/csv.h"

#include "base/number.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

static void begin_cell(Csv *csv) {
    if (csv->in_row) text_add(csv->out, ",");
    csv->in_row = true;
}

static bool looks_like_formula(const char *text) {
    char first = text[strspn(text, " \t\r\n")];
    return first != '\0' && strchr("=+-@", first);
}

void csv_put_text(Csv *csv, const char *text) {
    begin_cell(csv);
    // In many locales a spreadsheet splits at semicolons too.
    bool quoted = strpbrk(text, ",;\"\t\r\n");
    if (quoted) text_add(csv->out, "\"");
    if (looks_like_formula(text)) text_add(csv->out, "'");
    for (const char *at = text; *at; at++)
        text_add_bytes(csv->out, *at == '"' ? "\"\"" : at, *at == '"' ? 2 : 1);
    if (quoted) text_add(csv->out, "\"");
}

void csv_put_integer(Csv *csv, int64_t value) {
    begin_cell(csv);
    text_printf(csv->out, "%" PRId64, value);
}

void csv_put_real(Csv *csv, double value) {
    begin_cell(csv);
    if (isfinite(value)) text_add(csv->out, number_real(value).text);
}

void csv_end_row(Csv *csv) {
    text_add(csv->out, "\n");
    csv->in_row = false;
}
