// Asks a results database. What it returns lives until the test ends.
#pragma once
#include <stdint.h>

// Runs SQL, creating the file if need be. Rows end in a newline, and have `|` between their cells.
const char *query(const char *database, const char *sql);
int64_t query_count(const char *database, const char *sql);
