// Whole reports on `toy`, whose numbers never get tuned.
#include "support/files.h"
#include "support/run.h"
#include "view/layout.h"

#include <criterion/criterion.h>
#include <string.h>

static void expect_report(const char *name, Outcome outcome) {
    expect_success(outcome);
    expect_golden(name, outcome.out);
}

static void expect_trace_report(const char *name) {
    expect_report(formatted("%s.txt", name),
                  SMSIM("--config", "toy", "--lines", formatted("tests/golden/%s.trace", name)));
}

Test(golden, one_load_in_flight) {
    expect_trace_report("one_load");
}

Test(golden, bank_conflicts_a_barrier_and_divergence) {
    expect_trace_report("conflicts");
}

Test(golden, spills) {
    expect_trace_report("spills");
}

Test(golden, json) {
    expect_report("one_load.json",
                  SMSIM("--config", "toy", "--lines", "--json", "tests/golden/one_load.trace"));
}

Test(golden, occupancy) {
    expect_report("occupancy.txt", SMSIM("occupancy", "--config", "toy", "--block", "200", "--regs",
                                         "48", "--smem", "5K"));
    expect_report("occupancy.json", SMSIM("occupancy", "--config", "toy", "--block", "1024",
                                          "--regs", "48", "--json"));
}

Test(screen, a_report_fits_one) {
    enum { SCREEN_LINES = 30 };
    static const char *const traces[] = {"square", "tail", "reduce", "gemm_tiled"};
    for (size_t i = 0; i < sizeof traces / sizeof traces[0]; i++) {
        int lines = 0;
        for (const char *line = SMSIM(traces[i]).out; *line; line = strchr(line, '\n') + 1, lines++)
            cr_assert_leq(utf8_count(line, strcspn(line, "\n")), PAGE_WIDTH, "%.300s", line);
        cr_assert(lines > 10 && lines <= SCREEN_LINES, "%s has %d lines", traces[i], lines);
    }
}
