// One value of a table: the common ground of SQLite, CSV, JSON and plots.
#pragma once
#include "base/number.h"
#include "view/csv.h"
#include "view/json.h"

typedef enum CellType { CELL_EMPTY, CELL_INTEGER, CELL_REAL, CELL_TEXT } CellType;

// Empty when zeroed. It owns its text.
typedef struct Cell {
    CellType type;
    union {
        int64_t integer;
        double real;
        char *text;
    };
} Cell;

Cell cell_integer(int64_t value);
Cell cell_real(double value); // empty unless finite
Cell cell_text(const char *text);
Cell cell_copy(Cell cell);
void cell_free(Cell *cell);

double cell_number(Cell cell); // NAN unless it is a number
bool cell_equals(Cell a, Cell b);

// Adds the value in a form that the command line reads back.
void cell_format(Cell cell, Text *out);

void cell_csv(Cell cell, Csv *csv);
void cell_json(Cell cell, const char *key, Json *json);

// A measurement for people to read: 0.0312, 3.12, 31.2 or 31,200.
Figure figure_rounded(double value);
