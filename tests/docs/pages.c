#include "docs/pages.h"

#include "support/files.h"

#include <criterion/criterion.h>
#include <glob.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_PAGES = 100 };

size_t list_pages(PagePath **pages) {
    static PagePath paths[MOST_PAGES];
    glob_t found;
    if (glob("README.md", 0, NULL, &found) != 0 ||
        glob("docs/*.md", GLOB_APPEND, NULL, &found) != 0 || found.gl_pathc > MOST_PAGES)
        abort(); // Criterion lists the pages outside any test, where nothing can be asserted.
    size_t count = found.gl_pathc;
    for (size_t i = 0; i < count; i++)
        snprintf(paths[i].text, sizeof paths[i].text, "%s", found.gl_pathv[i]);
    globfree(&found);
    *pages = paths;
    return count;
}

const char *first_block(const char *page, const char *language) {
    const char *fence = formatted("\n\n```%s\n", language);
    const char *start = strstr(read_file(page), fence);
    cr_assert_not_null(start, "%s has no block of '%s'", page, language);
    start += strlen(fence);
    const char *end = strstr(start, "```");
    cr_assert_not_null(end, "%s has a block with no end", page);
    return formatted("%.*s", (int)(end - start), start);
}

bool next_match(const char **text, const char *pattern, const char **group) {
    regex_t expression;
    regmatch_t spans[2];
    cr_assert_eq(regcomp(&expression, pattern, REG_EXTENDED), 0, "%s", pattern);
    bool found = regexec(&expression, *text, 2, spans, 0) == 0;
    regfree(&expression);
    if (!found) return false;
    if (group)
        *group = formatted("%.*s", (int)(spans[1].rm_eo - spans[1].rm_so), *text + spans[1].rm_so);
    *text += spans[0].rm_eo;
    return true;
}

bool matches(const char *text, const char *pattern) {
    return next_match(&text, pattern, NULL);
}
