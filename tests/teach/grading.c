#include <criterion/criterion.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"
#include "support/files.h"
#include "support/run.h"
#include "teach/expectation.h"

#define CHECK(...) SMSIM("--config", "toy", "lesson1", __VA_ARGS__)

Test(grading, conditions_compare_as_written) {
    Results results = {.cycles = 2048,
                       .dram_pct = 80,
                       .theoretical_pct = 100.0 / 3,
                       .bound = "latency",
                       .bottleneck = "long_scoreboard",
                       .limiters = 1U << RESOURCE_WARPS | 1U << RESOURCE_REGISTERS,
                       .stall[STALL_WAIT] = 0.125};
    static const char *const pairs[][2] = {
        // one that holds, and one that does not
        {"dram_pct>=80", "dram_pct>80"},
        {"dram_pct<=80%", "dram_pct<80"},
        {" DRAM_PCT ≥ 79.5 ", "dram_pct\xc2\xa0≤\xc2\xa0"
                              "79.5"},
        {"cycles==2K", "cycles!=2K"},
        {"cycles=0x800", "cycles≠\"2048\""},
        {"cycles<1e6", "cycles<-1"},
        {"theoretical_pct==33.33333333", "theoretical_pct==33.3"},
        {"stall_wait==0.125", "stall_wait>.2"},
        {"bound==Latency", "bound==bandwidth"},
        {"bottleneck!=dram", "bottleneck!=long_scoreboard"},
        {"bound!=launch", "bottleneck==launch_latency"},
        {"limiters==registers", "limiters==shared_memory"},
        {"limiters!=blocks", "limiters!=warps"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs) * 2; i++) {
        const char *text = pairs[i / 2][i % 2];
        Expectation expectation;
        Error error;
        cr_assert(expectation_parse(text, &expectation, &error), "%s: %s", text, error.message);
        cr_expect_eq(expectation_holds(&expectation, &results), i % 2 == 0, "%s", text);
    }
}

Test(grading, a_bad_condition_is_bad_usage_with_its_cause) {
    static const char *const cases[][2] = {
        {"dram_pc>=80", "did you mean 'dram_pct'"},
        {"speed>1", "smsim list results"},
        {"dram_pct", "quote the whole condition"},
        {"dram_pct=>80", "compare with <, <="},
        {"dram_pct~80", "compare with <, <="},
        {"dram_pct>=", "a value must follow"},
        {"dram_pct>=80,5", "decimals with a point"},
        {"cycles<50%", "not with '50%'"},
        {"cycles<nan", "not with 'nan'"},
        {"‘cycles<9’", "curly quote"},
        {"bound==latncy", "did you mean 'latency'"},
        {"bound==memory", "one of compute, bandwidth"},
        {"bound>latency", "== or !="},
        {"limiters==regs", "limiters is never 'regs'"},
        {"cycles>1 && cycles<9", "not with"},
        {"", "starts with a result's name"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Outcome outcome = CHECK("--expect", cases[i][0]);
        expect_failure(outcome, 2, cases[i][1]);
        cr_expect_str_empty(outcome.out);
    }
}

Test(grading, a_failed_condition_exits_3_with_the_actual_value) {
    Outcome passed = CHECK("--expect", "cycles==40");
    cr_expect(passed.status == 0 && !passed.err[0]);
    expect_contains(passed.out, "Passed\n  yes  cycles==40");
    Outcome failed = CHECK("--expect", "cycles<40", "--expect", "bound==latency", "--json");
    expect_failure(failed, 3, "lesson1.trace: expected cycles<40, but cycles is 40\n");
    cr_expect(json_is_false(json_object_get(failed.json, "passed")) &&
              !strstr(failed.err, "bound"));
    cr_expect_eq(json_array_size(json_object_get(failed.json, "failed_expectations")), 1);
}

// The first cells of each row, from the scratch folder.
static Outcome grade(const char *options, int cells) {
    return run_shell(formatted("cd '%s' && { \"$SMSIM\" --config toy --csv %s >.csv; s=$?; cut -d, "
                               "-f1-%d .csv; exit $s; }",
                               scratch_path("."), options, cells));
}

Test(grading, a_folder_gives_a_sorted_row_each_and_nothing_stops_the_rest) {
    cr_assert(mkdir(scratch_path("in"), 0700) == 0 && mkdir(scratch_path("in/b é"), 0700) == 0);
    scratch_file("in/e.TRACE", "block 32; fadd x");
    scratch_file("in/d.trace.txt", "block 32; ldg x, dram");
    scratch_file("in/c.trace", "fad x");
    scratch_file("in/b é/mine.trace", "block 32; fadd x");
    scratch_file(
        "in/a.trace",
        "buffer b 1G; block 1024; for i in 0..1e15 + tid { ldg x, b[hash(gid + i) % 1M] }");
    scratch_file("in/._a.trace", "hidden");
    scratch_file("in/essay.docx", "PK");
    cr_assert(mkfifo(scratch_path("in/pipe.trace"), 0600) == 0 &&
              symlink("e.TRACE", scratch_path("in/link.trace")) == 0);
    Outcome outcome = grade("--time-limit 1 --expect 'cycles<50' --expect 'cycles>0' in/", 4);
    cr_expect_str_eq(
        outcome.out,
        "workload,passed,cycles<50,cycles>0\nin/a.trace,0,0,0\nin/b é/mine.trace,1,1,1\n"
        "in/c.trace,0,0,0\nin/d.trace.txt,0,0,1\nin/e.TRACE,1,1,1\n");
    expect_failure(outcome, 1, "in/a.trace: error: stopped at the time limit of 1 second");
    expect_failure(grade("in/", 4), 1, "stopped at the time limit of 5 seconds");
    expect_contains(outcome.err, "in/essay.docx: warning: passed over");
    expect_contains(outcome.err, "in/link.trace: warning: passed over");
    expect_contains(outcome.err, "in/pipe.trace: warning: passed over");
}

Test(grading, a_folder_of_one_is_still_a_list) {
    scratch_file("only.trace", "fadd x");
    cr_expect_eq(json_array_size(json_object_get(SMSIM("--json", scratch_path(".")).json, "runs")),
                 1);
}
