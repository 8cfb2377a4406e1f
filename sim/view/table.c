#include "view/table.h"

#include "view/layout.h"

#include <stdlib.h>
#include <string.h>

enum { GAP = 2 };

static int width_of(const char *text) {
    return (int)utf8_count(text, strlen(text));
}

void table_add_column(Table *table, const char *heading, int width, bool numeric) {
    size_t count = table->columns.count;
    int start = count ? table->columns.items[count - 1].end + GAP : 0;
    if (width < width_of(heading)) width = width_of(heading);
    *LIST_PUSH(table->columns) = (TableColumn){start + width, width, numeric};
    table_put(table, heading);
}

void table_put(Table *table, const char *text) {
    TableColumn column = table->columns.items[table->next++];
    int start = column.end - (column.numeric ? width_of(text) : column.width);
    if (table->next > 1 || start > 0) layout_tab(table->out, start);
    text_add_printable(table->out, text, strlen(text));
}

void table_end_row(Table *table) {
    text_add(table->out, "\n");
    table->next = 0;
}

void table_free(Table *table) {
    free(table->columns.items);
}
