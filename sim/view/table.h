// A text table that is printed row by row, so its widths are chosen beforehand.
#pragma once
#include "base/alloc.h"
#include "base/text.h"

typedef struct TableColumn {
    int end; // of its room, on the page
    int width;
    bool numeric; // and so aligned to the right
} TableColumn;

// Start from (Table){.out = &text}.
typedef struct Table {
    Text *out;
    LIST(TableColumn) columns;
    size_t next;
} Table;

// Adds a column at least `width` wide, and its heading to the first row.
void table_add_column(Table *table, const char *heading, int width, bool numeric);

// A cell that is too wide pushes the following ones along, and is never cut.
void table_put(Table *table, const char *text);
void table_end_row(Table *table);
void table_free(Table *table);
