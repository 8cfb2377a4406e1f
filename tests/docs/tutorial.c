// The tutorial shows what its commands print, and what its traces hold.
#include "docs/pages.h"
#include "support/files.h"
#include "support/run.h"

#include <criterion/criterion.h>
#include <string.h>

Test(tutorial, each_line_that_it_quotes_is_printed_or_is_in_a_trace) {
    const char *page = read_file("docs/tutorial.md");
    const char *rest = formatted("%.*s", (int)(strstr(page, "## 7.") - page), page);
    const char *printed =
        run_shell("cd workloads/tutorial && cat *.trace && for run in naive.trace tiled.trace "
                  "'-D pitch=33 tiled.trace'; do \"$SMSIM\" --config h100 $run; "
                  "\"$SMSIM\" explain --fixes --config h100 $run; done")
            .out;
    int lines = 0;
    for (const char *block; next_match(&rest, "\n\n```\n([^`]*)```", &block);)
        for (const char *line; next_match(&block, "([^\n]+)", &line); lines++)
            expect_contains(printed, line);
    cr_expect_geq(lines, 10);
}
