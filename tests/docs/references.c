// What the README and docs/ point to exists.
#include "docs/pages.h"
#include "support/files.h"
#include "support/run.h"

#include <criterion/criterion.h>
#include <ctype.h>
#include <string.h>
#include <unistd.h>

// The anchors that GitHub gives a page's headings, each followed by a space.
static const char *anchors_of(const char *page) {
    Text anchors = {0};
    const char *rest = read_file(page);
    for (const char *heading; next_match(&rest, "\n#+ ([^\n]*)", &heading);) {
        text_add(&anchors, "#");
        for (; *heading; heading++)
            if (isalnum((unsigned char)*heading) || strchr(" -_", *heading))
                text_printf(&anchors, "%c", *heading == ' ' ? '-' : tolower(*heading));
        text_add(&anchors, " ");
    }
    const char *list = formatted("%s", text_string(&anchors));
    text_free(&anchors);
    return list;
}

static void expect_target(const char *page, const char *link) {
    int length = (int)strcspn(link, "#");
    const char *folder = strchr(page, '/') ? "docs/" : "";
    const char *path = length ? formatted("%s%.*s", folder, length, link) : page;
    if (access(path, R_OK) != 0)
        cr_expect_fail("%s links to %s, which does not exist", page, link);
    else if (link[length])
        cr_expect(strstr(anchors_of(path), formatted("%s ", link + length)),
                  "%s links to %s, which is no heading", page, link);
}

Test(references, every_link_has_its_file_and_heading) {
    PagePath *pages = NULL;
    int links = 0;
    for (size_t i = 0, count = list_pages(&pages); i < count; i++) {
        const char *rest = read_file(pages[i].text);
        for (const char *link; next_match(&rest, "]\\(([^):]+)\\)", &link); links++)
            expect_target(pages[i].text, link);
    }
    cr_expect_gt(links, 20);
}

Test(references, every_make_target_has_a_rule) {
    const char *rules = run_shell("cat Makefile mk/*.mk").out;
    PagePath *pages = NULL;
    int targets = 0;
    for (size_t i = 0, count = list_pages(&pages); i < count; i++) {
        const char *rest = read_file(pages[i].text);
        for (const char *name; next_match(&rest, "[`\n]make ([a-z][a-z-]*)(`| [A-Z ])", &name);
             targets++) {
            bool test_folder = matches(name, "^test-") &&
                               access(formatted("tests/%s", name + strlen("test-")), R_OK) == 0;
            cr_expect(test_folder || strstr(rules, formatted("\n%s:", name)),
                      "%s names `make %s`, which has no rule", pages[i].text, name);
        }
    }
    cr_expect_gt(targets, 20);
}
