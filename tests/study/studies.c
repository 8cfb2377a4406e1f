// The shipped studies give the answers that they state.
#include "rig.h"

static Outcome run_study(const char *name) {
    Outcome sweep = SMSIM("sweep", "--json", name);
    expect_success(sweep);
    cr_assert_null(strstr(sweep.out, "\"error\""), "%s has a point that cannot run", name);
    return sweep;
}

// A result of the row that starts with these axes, as its JSON spells them.
static double result(Outcome sweep, const char *axes, const char *name) {
    const char *start = strstr(sweep.out, formatted("{%s,", axes));
    cr_assert_not_null(start, "no row %s", axes);
    int row = occurrences(sweep.out, "\n    {") - occurrences(start, "\n    {") - 1;
    return number_at(sweep, formatted("runs/%d/%s", row, name));
}

Test(studies, more_blocks_help_only_single_warps_that_wait) {
    Outcome sweep = run_study("block_limit");
    cr_assert_gt(
        result(sweep, "\"sm.max_blocks\": 48, \"case\": \"byte reads, 32 threads\"", "speedup"),
        1.3);
    cr_assert_lt(
        result(sweep, "\"sm.max_blocks\": 48, \"case\": \"byte reads, 64 threads\"", "speedup"),
        1.01);
    cr_assert_lt(result(sweep, "\"sm.max_blocks\": 48, \"case\": \"copy, 32 threads\"", "speedup"),
                 1.1);
}

Test(studies, registers_buy_time_only_where_latency_shows) {
    Outcome sweep = run_study("registers");
    cr_assert_str_eq(string_at(sweep, "best/case"), "one load in flight");
    cr_assert_gt(result(sweep, "\"case\": \"tiled GEMM\", \"sm.registers\": 131072", "speedup"),
                 1.02);
    cr_assert_lt(
        result(sweep, "\"case\": \"four wide loads\", \"sm.registers\": 131072", "speedup"), 1.1);
    cr_assert_lt(result(sweep, "\"case\": \"arithmetic\", \"sm.registers\": 131072", "speedup"),
                 1.05);
}

Test(studies, bandwidth_needs_warps) {
    Outcome sweep = run_study("bandwidth");
    cr_assert_lt(result(sweep, "\"warps\": 4, \"dram.bandwidth_gbs\": 2016", "speedup"), 1.05);
    cr_assert_gt(result(sweep, "\"warps\": 48, \"dram.bandwidth_gbs\": 2016", "speedup"), 1.7);
}

Test(studies, smsps_need_warps) {
    Outcome sweep = run_study("smsps");
    cr_assert_float_eq(result(sweep, "\"block\": 256, \"sm.smsps\": 2", "speedup"), 1, 0.02);
    cr_assert_float_eq(result(sweep, "\"block\": 512, \"sm.smsps\": 8", "speedup"), 1, 0.02);
    cr_assert_gt(result(sweep, "\"block\": 1024, \"sm.smsps\": 8", "speedup"), 1.7);
}

Test(studies, the_policy_matters_where_operands_are_reused) {
    Outcome sweep = run_study("policies");
    cr_assert_float_eq(
        result(sweep, "\"workload\": \"copy.trace\", \"scheduler.policy\": \"lrr\"", "speedup"), 1,
        0.05);
    cr_assert_lt(result(sweep, "\"workload\": \"gemm_tiled.trace\", \"scheduler.policy\": \"lrr\"",
                        "speedup"),
                 0.9);
}

Test(studies, ilp_stands_in_for_warps) {
    Outcome sweep = run_study("warps_or_ilp");
    cr_assert_lt(result(sweep, "\"block\": 128, \"ilp\": 1", "sm_pct"), 26);
    cr_assert_gt(result(sweep, "\"block\": 128, \"ilp\": 4", "issue_active_pct"), 90);
    cr_assert_gt(result(sweep, "\"block\": 256, \"ilp\": 2", "issue_active_pct"), 90);
    cr_assert_gt(result(sweep, "\"block\": 512, \"ilp\": 1", "issue_active_pct"), 90);
}

Test(studies, the_need_for_warps_peaks_at_middling_intensity) {
    Outcome sweep = run_study("warps_needed");
    double middle = result(sweep, "\"alpha\": 128, \"warps\": 12", "speedup");
    cr_assert_lt(middle, result(sweep, "\"alpha\": 1, \"warps\": 12", "speedup"));
    cr_assert_lt(middle, result(sweep, "\"alpha\": 1024, \"warps\": 12", "speedup"));
}

Test(studies, narrow_loads_fall_behind_on_the_fastest_memory) {
    Outcome sweep = run_study("generations");
    double narrow =
        result(sweep, "\"config\": \"h200\", \"design\": \"4 bytes a thread\"", "dram_pct");
    cr_assert_lt(
        narrow,
        result(sweep, "\"config\": \"v100\", \"design\": \"4 bytes a thread\"", "dram_pct") - 10);
    cr_assert_gt(
        result(sweep, "\"config\": \"h200\", \"design\": \"64 bytes a thread\"", "dram_pct"), 80);
}

Test(studies, they_are_listed_and_shown) {
    expect_contains(SMSIM("list", "studies").out, "smsps             Should an SM have");
    cr_assert_str_eq(SMSIM("show", "smsps").out, read_file("workloads/studies/smsps.yaml"));
}
