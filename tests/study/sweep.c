#include "base/alloc.h"
#include "rig.h"

static const char *values_of(const char *name, const char *values) {
    return column_of(
        SMSIM("sweep", "--json", "--vary", formatted("%s=%s", name, values), small_trace()), name);
}

Test(sweep, values_are_lists_ranges_and_doublings) {
    cr_assert_str_eq(values_of("n", "1, 2,4"), "1 2 4");
    cr_assert_str_eq(values_of("n", "1:3"), "1 2 3");
    cr_assert_str_eq(values_of("seed", "-2:7:4"), "-2 2 6");
    cr_assert_str_eq(values_of("dram.latency", "500:1000:250"), "500 750 1000");
    cr_assert_str_eq(values_of("block", "32:200:x2,32x2"), "32 64 128 \"32x2\"");
    cr_assert_str_eq(values_of("smem", "0,1K:16K:x4"), "0 1024 4096 16384");
    cr_assert_str_eq(values_of("dram.bandwidth_gbs", "99.5:100.5:0.5"), "99.5 100 100.5");
    cr_assert_str_eq(values_of("scheduler.policy", "LRR,gto"), "\"lrr\" \"gto\"");
    cr_assert_str_eq(values_of("config", "toy,h100"), "\"toy\" \"h100\"");
}

Test(sweep, every_row_is_the_plain_run_of_its_point) {
    Outcome sweep =
        SMSIM("sweep", "--json", "--config", "h100", "-D", "n=5", "--set", "dram.latency=700",
              "--vary", "block=32,96", "--vary", "sm.smsps=2,4", "--grid", "300", small_trace());
    cr_assert_str_eq(column_of(sweep, "block"), "32 32 96 96");
    cr_assert_str_eq(column_of(sweep, "sm.smsps"), "2 4 2 4");
    Outcome plain = SMSIM("--json", "--config", "h100", "-D", "n=5", "--set", "dram.latency=700",
                          "--block", "96", "--set", "sm.smsps=2", "--grid", "300", small_trace());
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(json_at(sweep, "runs/2"), name, value) {
        bool own = strstr("sm.smsps config block grid", name);
        cr_assert(own || json_equal(value, json_at(plain, name)), "%s differs", name);
    }
}

Test(sweep, several_workloads_are_an_axis) {
    cr_assert_str_eq(column_of(SMSIM("sweep", "--json", "square", small_trace()), "kernel"),
                     "\"square\" \"small\"");
}

Test(sweep, a_point_that_cannot_launch_is_a_row_with_its_reason) {
    Outcome sweep = SMSIM("sweep", "--json", "--vary", "block=2048,64", small_trace());
    expect_contains(string_at(sweep, "runs/0/error"), "1,024");
    cr_assert_null(json_at(sweep, "runs/0/cycles"));
    cr_assert_eq(number_at(sweep, "best/block"), 64);
    expect_contains(SMSIM("sweep", "--vary", "block=2048,64", small_trace()).out,
                    "1 of 2 points could not run");
    expect_contains(SMSIM("sweep", "--csv", "--vary", "dram.latency=1,500", small_trace()).out,
                    "l2.latency");
    expect_failure(SMSIM("sweep", "--vary", "block=2048,4096", small_trace()), 1,
                   "no point could run");
}

Test(sweep, results_do_not_depend_on_the_threads) {
    const char *outputs[3];
    for (int i = 0; i < 3; i++)
        outputs[i] = SMSIM("sweep", "--csv", "--threads", formatted("%d", 1 + 3 * i), "--vary",
                           "seed=1:100", "--vary", "n=9,1:6", "--baseline", "n=3", small_trace())
                         .out;
    cr_assert_eq(occurrences(outputs[0], "\n"), 701);
    cr_assert(strcmp(outputs[0], outputs[1]) == 0 && strcmp(outputs[0], outputs[2]) == 0);
}

Test(sweep, speedup_is_over_the_baseline_wherever_that_comes) {
    Outcome sweep = SMSIM("sweep", "--json", "--vary", "n=1:9:4", "--vary", "dram.latency=400,800",
                          "--baseline", "n=5", small_trace());
    for (int row = 0; row < 6; row++)
        cr_assert_float_eq(number_at(sweep, formatted("runs/%d/speedup", row)),
                           number_at(sweep, formatted("runs/%d/time_ns", 2 + row % 2)) /
                               number_at(sweep, formatted("runs/%d/time_ns", row)),
                           1e-6);
    Outcome shard = SMSIM("sweep", "--json", "--vary", "n=1:9:4", "--vary", "dram.latency=400,800",
                          "--baseline", "n=5", "--shard", "2/4", small_trace());
    cr_assert_str_eq(column_of(shard, "n"), "1 9");
    cr_assert(json_equal(json_at(shard, "runs/1"), json_at(sweep, "runs/5")));
}

Test(sweep, the_best_is_the_lowest_time_or_the_highest_rate) {
    static const struct {
        const char *goal;
        int n;
    } cases[] = {{"time_ns", 1}, {"dram_gbs", 8}, {"max:time_ns", 8}, {"min:dram_gbs", 1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_assert_eq(number_at(SMSIM("sweep", "--json", "--vary", "n=4,1,8,2", "--best",
                                     cases[i].goal, small_trace()),
                               "best/n"),
                     cases[i].n, "%s", cases[i].goal);
}

Test(sweep, the_table_has_the_columns_asked_for_and_the_best_points_command) {
    Outcome text = SMSIM("sweep", "--vary", "ilp=1,4", "-D", "count=480", "--columns",
                         "flops, bound", "chain");
    expect_contains(text.out, "ilp       flops  bound\n  1   7,864,320  la");
    expect_contains(text.out, "Best: ilp=4, with the lowest time_ns");
    expect_contains(text.out, "\n  smsim --config ada -D count=480 -D ilp=4 chain\n");
}

Test(sweep, a_param_named_like_a_result_gets_a_column_of_its_own) {
    const char *trace = scratch_file("w.trace", "param waves = 1\ngrid sms * waves\nfadd x, x\n");
    Outcome sweep =
        SMSIM("sweep", "--json", "--db", scratch_path("r.db"), "--vary", "waves=1,2", trace);
    cr_assert_str_eq(column_of(sweep, "param_waves"), "1 2");
    cr_assert_lt(number_at(sweep, "runs/1/waves"), 1);
    cr_assert_str_eq(query(scratch_path("r.db"), "SELECT param_waves, waves < 1 FROM runs"),
                     "1|1\n2|1\n");
}

Test(sweep, a_slip_is_refused_before_anything_runs) {
    static const char *const cases[][3] = {
        {"--vary", "sed=1,2", "did you mean 'seed'"},
        {"--vary", "max_blocks=1,2", "did you mean 'sm.max_blocks'"},
        {"--vary", "dram.latncy=1", "did you mean 'dram.latency'"},
        {"--vary", "dram.latency=500:900000", "must be from"},
        {"--vary", "seed=1,,2", "needs a value"},
        {"--vary", "seed=1,000", "without them"},
        {"--vary", "seed=1.5", "whole number"},
        {"--vary", "seed=1:x", "FIRST:LAST"},
        {"--vary", "seed=8:1", "ends before it starts"},
        {"--vary", "seed=1:8:0", "does not grow"},
        {"--vary", "seed=0:8:x2", "does not grow"},
        {"--vary", "config=ada,h10", "did you mean 'h100'"},
        {"--vary", "n=3", "varied twice"},
        {"-D", "n=3", "both fixed and varied"},
        {"--vary", "seed=-9223372036854775807:9223372036854775807", "limit of 10,000,000 points"},
        {"--vary", "seed=1:6000000", "12000000 points, more than the limit of 10,000,000"},
        {"--baseline", "n=3", "not one of the values"},
        {"--baseline", "seed=3", "does not vary 'seed'"},
        {"--best", "speedup", "needs a baseline"},
        {"--best", "bound", "not a number"},
        {"--columns", "cycels", "did you mean 'cycles'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Outcome outcome =
            SMSIM("sweep", "--vary", "n=1,2", cases[i][0], cases[i][1], small_trace());
        expect_failure(outcome, 1, cases[i][2]);
        cr_assert_str_empty(outcome.out);
    }
    expect_failure(SMSIM("sweep", "--vary", "block=32,64", scratch_file("bad.trace", "fad x, x\n")),
                   1, "bad.trace:1:1");
}

Test(sweep, commas_that_may_separate_thousands_are_refused) {
    expect_failure(SMSIM("sweep", "--vary", "grid=16,384, 32,768", "chain"), 1,
                   "separate thousands");
    expect_success(SMSIM("sweep", "--vary", "block=64,128, 256", "chain"));
}

Test(sweep, bad_usage_exits_with_2) {
    expect_failure(SMSIM("sweep", "copy"), 2, "--vary NAME=VALUES");
    expect_failure(SMSIM("sweep", "a.yaml", "b.yaml"), 2, "one study at a time");
    expect_failure(SMSIM("sweep", "--shard", "0/3", "smsps"), 2, "from 1 to N");
    expect_failure(SMSIM("sweep", "--shard", "4/3", "smsps"), 2, "from 1 to N");
    expect_failure(SMSIM("sweep", "--threads", "5000", "smsps"), 2, "limit of 1024");
    expect_failure(SMSIM("merge", "a.db"), 2, "--db");
}

Test(sweep, a_closed_pipe_ends_a_huge_sweep) {
    Outcome outcome = run_shell(
        formatted("\"$SMSIM\" sweep --csv --vary seed=1:9999999 '%s' | head -n 2", small_trace()));
    cr_assert_eq(occurrences(outcome.out, "\n"), 2);
    cr_assert_str_empty(outcome.err);
}
