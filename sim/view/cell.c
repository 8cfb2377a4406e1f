#include "view/cell.h"

#include "base/alloc.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

Cell cell_integer(int64_t value) {
    return (Cell){CELL_INTEGER, .integer = value};
}

Cell cell_real(double value) {
    return isfinite(value) ? (Cell){CELL_REAL, .real = value} : (Cell){0};
}

Cell cell_text(const char *text) {
    return (Cell){CELL_TEXT, .text = alloc_string(text, strlen(text))};
}

Cell cell_copy(Cell cell) {
    return cell.type == CELL_TEXT ? cell_text(cell.text) : cell;
}

void cell_free(Cell *cell) {
    if (cell->type == CELL_TEXT) free(cell->text);
    *cell = (Cell){0};
}

double cell_number(Cell cell) {
    if (cell.type == CELL_INTEGER) return (double)cell.integer;
    return cell.type == CELL_REAL ? cell.real : NAN;
}

bool cell_equals(Cell a, Cell b) {
    if (a.type != b.type) return false;
    switch (a.type) {
    case CELL_INTEGER: return a.integer == b.integer;
    case CELL_REAL: return a.real == b.real;
    case CELL_TEXT: return strcmp(a.text, b.text) == 0;
    case CELL_EMPTY: break;
    }
    return true;
}

void cell_format(Cell cell, Text *out) {
    switch (cell.type) {
    case CELL_INTEGER: text_printf(out, "%" PRId64, cell.integer); break;
    case CELL_REAL: text_add(out, number_real(cell.real).text); break;
    case CELL_TEXT: text_add(out, cell.text); break;
    case CELL_EMPTY: text_add(out, ""); break;
    }
}

void cell_csv(Cell cell, Csv *csv) {
    switch (cell.type) {
    case CELL_INTEGER: csv_put_integer(csv, cell.integer); break;
    case CELL_REAL: csv_put_real(csv, cell.real); break;
    case CELL_TEXT: csv_put_text(csv, cell.text); break;
    case CELL_EMPTY: csv_put_text(csv, ""); break;
    }
}

void cell_json(Cell cell, const char *key, Json *json) {
    switch (cell.type) {
    case CELL_INTEGER: json_put_integer(json, key, cell.integer); break;
    case CELL_REAL: json_put_real(json, key, cell.real); break;
    case CELL_TEXT: json_put_string(json, key, cell.text); break;
    case CELL_EMPTY: json_put_null(json, key); break;
    }
}

Figure figure_rounded(double value) {
    double size = fabs(value);
    if (size >= 999.95 && size < 1e15)
        return number_grouped((int64_t)(value + copysign(0.5, value)));
    if (size >= 1e15 || size < 0.1) return figure_printf("%.3g", value);
    return figure_printf("%.*f", size < 9.995 ? 2 : 1, value);
}
