#include <criterion/criterion.h>
#include <string.h>

#include "base/alloc.h"
#include "support/files.h"
#include "support/run.h"

static const char *lesson_with(const char *explanation, const char *run, const char *exercise) {
    scratch_file("it's mine.trace",
                 "\xef\xbb\xbfparam n = 1500\r\nblock 32\r\nrepeat n { fadd x, x }");
    return scratch_file("mine.yaml",
                        formatted("title: Mine\nconfig: toy\ntrace: it's mine.trace\ntext: Text.\n"
                                  "prediction: Guess.\ncolumns: [cycles, limiters]\n"
                                  "explanation: '%s'\nruns:\n  a: {}\n  b: {%s}\n"
                                  "exercise: {text: Do., %s}\n",
                                  explanation, run, exercise));
}

static Outcome explain(const char *explanation) {
    return SMSIM("lesson",
                 lesson_with(explanation, "set: {n: 500, pipes.fp32.latency: 7, block: 64}",
                             "expect: [cycles<9]"));
}

Test(lesson_file, figures_come_from_the_runs) {
    Outcome outcome = explain(
        "{a.cycles} {b.n} {b.block} {b.pipes.fp32.latency} {a.dram.bandwidth_gbs:1} "
        "{a.cycles / b.cycles} {1 + 2 * 3 - 4 / 8:2} {a.l2.bytes:B} {a.bound} {1 / 4} `{ nop }`");
    expect_contains(outcome.out, "6,000 500 64 7 12.8 1.7 6.50 256.0 KB latency 0.25 `{ nop }`");
    expect_contains(outcome.out,
                    "--set pipes.fp32.latency=7 -D n=500 --block 64 'it'\\''s mine.trace'");
    expect_contains(outcome.out, "    param n = 1500\n    block 32\n");
}

Test(lesson_file, a_bad_figure_is_named_with_its_cause) {
    static const char *const cases[][2] = {
        {"{a.cylces}", "did you mean 'cycles'"},  {"{c.cycles}", "no run 'c'"},
        {"{a.dram.latncy}", "dram.latency"},      {"{a.gpu.name}", "not a number"},
        {"{cycles}", "expected a number or RUN"}, {"{a.cycles", "expected }"},
        {"{a.cycles / 0}", "divides by 0"},       {"{a.bound + 1}", "computes with words"},
        {"{a.cycles:x}", "decimal places"},       {"{", "expected a number"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Outcome outcome = explain(cases[i][0]);
        expect_failure(outcome, 1, cases[i][1]);
        expect_contains(outcome.err, "mine.yaml:7:");
        cr_expect_str_empty(outcome.out);
    }
}

Test(lesson_file, a_bad_key_or_value_has_its_place) {
    static const char *const cases[][3] = {
        {"lable: x", "expect: [cycles<9]", "did you mean 'label'"},
        {"timeline: soon", "expect: [cycles<9]", "a window is START:END"},
        {"set: {block: wide}", "expect: [cycles<9]", "block"},
        {"set: [1]", "expect: [cycles<9]", "set must be"},
        {"config: nowhere", "expect: [cycles<9]", "nowhere"},
        {"", "expect: [cycle<9]", "did you mean 'cycles'"},
        {"", "expect: []", "from 1 to the limit of 64"},
        {"", "no_places: maybe, expect: [cycles<9]", "true or false"},
        {"", "trace: chain", "`expect` is missing"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Outcome outcome = SMSIM("lesson", lesson_with("So.", cases[i][0], cases[i][1]));
        expect_failure(outcome, 1, cases[i][2]);
        expect_contains(outcome.err, "mine.yaml:1");
    }
    expect_failure(SMSIM("lesson", lesson_with("So.", "set: {m: 1}", "expect: [cycles<9]")), 1,
                   "run `b`");
}

Test(lesson_file, the_example_in_the_manual_runs) {
    const char *start = strstr(read_file("docs/lessons.md"), "```yaml\n") + strlen("```yaml\n");
    const char *yaml = formatted("%.*s", (int)(strstr(start, "```") - start), start);
    expect_contains(SMSIM("lesson", scratch_file("slow.yaml", yaml)).out,
                    "It takes 1.9 times as long, and is latency bound.");
}

Test(lesson_file, lessons_are_listed_shown_and_numbered) {
    expect_contains(SMSIM("lesson").out, "10  The low-occupancy GEMM");
    expect_contains(SMSIM("list").out, " 1  One warp, one latency");
    cr_expect_str_eq(SMSIM("show", "lesson3.yaml").out,
                     read_file("workloads/lessons/lesson3.yaml"));
    cr_expect_str_eq(SMSIM("show", "lesson3-exercise.trace").out,
                     read_file("workloads/lessons/lesson3-exercise.trace"));
    cr_expect_eq(outcome_number(SMSIM("lesson", "2", "--json"), "number"), 2);
    expect_failure(SMSIM("lesson", "14"), 1, "numbered from 1 to 13");
    expect_failure(SMSIM("lesson", "1", "--csv"), 2, "--csv needs a SOLUTION");
    expect_failure(SMSIM("lesson", "6", "--svg", scratch_path("6.svg")), 1, "no timeline");
}

Test(lesson_file, an_exercise_can_forbid_places) {
    expect_failure(SMSIM_INPUT("ldg x, dram", "lesson", "9", "-"), 1, "place");
}

Test(lesson_file, a_terminal_waits_for_the_prediction_and_gets_colour) {
    Outcome outcome =
        run_shell("echo | NO_COLOR= TERM=xterm script -qec '\"$SMSIM\" lesson 1' /dev/null");
    const char *prompt = strstr(outcome.out, "press Enter");
    cr_assert(prompt, "%s%s", outcome.out, outcome.err);
    expect_contains(prompt, "\033[1mWhat happens");
}
