// The README and the pages of docs/, and their parts. All of this lives until the test ends.
#pragma once
#include <stdbool.h>
#include <stddef.h>

typedef struct PagePath {
    char text[64];
} PagePath;

// Points `pages` at the paths of all the pages, and returns their number.
size_t list_pages(PagePath **pages);

// The first block of a page whose fence names `language`, which may be "".
const char *first_block(const char *page, const char *language);

// Finds the next match of an extended regular expression, gives its first group, and moves `text`
// on.
bool next_match(const char **text, const char *pattern, const char **group);

bool matches(const char *text, const char *pattern);
