#include "support/sql.h"

#include "support/files.h"

#include <criterion/criterion.h>
#include <sqlite3.h>
#include <stdlib.h>

static int add_row(void *rows, int count, char **cells, char **names) {
    (void)names;
    for (int i = 0; i < count; i++)
        text_printf(rows, "%s%s", cells[i] ? cells[i] : "", i + 1 < count ? "|" : "\n");
    return 0;
}

const char *query(const char *database, const char *sql) {
    sqlite3 *connection = NULL;
    Text rows = {0};
    text_printf(&rows, "%s", "");
    cr_assert_eq(sqlite3_open(database, &connection), SQLITE_OK);
    sqlite3_busy_timeout(connection, 60000);
    cr_assert_eq(sqlite3_exec(connection, sql, add_row, &rows, NULL), SQLITE_OK, "%.200s: %s", sql,
                 sqlite3_errmsg(connection));
    sqlite3_close(connection);
    return keep_until_end(rows.data, free);
}

int64_t query_count(const char *database, const char *sql) {
    return strtoll(query(database, sql), NULL, 10);
}
