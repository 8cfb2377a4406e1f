// Saved launches, which need no CUDA. The file is of format 1, and must never be made again.
#include "support/files.h"
#include "support/run.h"

#include <criterion/criterion.h>

#define SAVED "tests/cli/data/format-1.launch"

// Its kernel stores to every eighth word, by a table of pointers and a __constant__ variable.
Test(saved, format_1_opens_with_its_memory_and_its_source) {
    Outcome outcome = SMSIM("--config", "h100", "--lines", SAVED);
    expect_success(outcome);
    expect_contains(outcome.out, "gather on H100: 2 blocks of 128 threads");
    expect_contains(outcome.out, "8 stores of 32.0 sectors");
    expect_contains(outcome.out, "gather.cu:7");
    expect_contains(outcome.out, "out[table[1][i] << shift] += 1;");
}

Test(saved, every_command_takes_one) {
    expect_contains(SMSIM("occupancy", "--config", "h100", SAVED).out, "blocks of 128 threads");
    expect_contains(SMSIM("explain", "--config", "h100", SAVED).out, "dram.latency from 724");
    expect_contains(SMSIM("sweep", "--config", "h100", "--vary", "block=64,128", SAVED).out,
                    "Best: block=");
    expect_success(SMSIM("--config", "h100", "--html", scratch_path("page.html"), "--versus",
                         "config=h200", SAVED));
}

Test(saved, options_change_its_sizes_but_not_its_arguments) {
    cr_expect_eq(outcome_number(SMSIM("--json", "--smem", "1K", SAVED), "smem_per_block"), 1024);
    expect_failure(SMSIM("--grid", "3", SAVED), 1, "gather.cu:7");
    expect_failure(SMSIM("--arg", "1", SAVED), 1, "has its own arguments");
    expect_failure(SMSIM("--kernel", "scatter", SAVED), 1, "is of gather");
}

Test(saved, a_changed_file_is_refused) {
    static const char *const cases[][2] = {
        {"head -c 14", "damaged or cut short"},
        {"head -c -1", "damaged or cut short"},
        {"sed 's/$/\\r/'", "damaged or cut short"},
        {"sed s/LDG/LDS/", "damaged or cut short"},
        {"sed '1s/1/2/'", "of format 2"},
        {"head -c 0", "does not start as a saved launch"},
        {"gzip", "does not start as a saved launch"},
        {"iconv -f latin1 -t utf-16", "does not start as a saved launch"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_failure(run_shell(formatted("%s <" SAVED " >'%s' && \"$SMSIM\" '%s'", cases[i][0],
                                           scratch_path("a.launch"), scratch_path("a.launch"))),
                       1, cases[i][1]);
}

Test(saved, run_refuses_what_is_no_program) {
    expect_failure(SMSIM("run", SAVED), 1, "leave out `run`");
    expect_failure(SMSIM("run", "missing.cu"), 1, "cannot read 'missing.cu'");
    expect_failure(SMSIM("run", "./missing"), 1, "cannot run './missing'");
    expect_failure(SMSIM("run", "true", "100"), 2, "arguments go after --");
    expect_failure(SMSIM("run", "--launches", "3:3", "true"), 2, "up to but not B");
    expect_failure(SMSIM("run", "--grid", "3", "true"), 2, "does not apply to run");
    expect_failure(SMSIM("run", "sh", "--", "-c", "exit 7"), 7, "no kernel was launched");
}
