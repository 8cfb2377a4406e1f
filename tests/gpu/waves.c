// --estimate times some waves, scales them up, and says so.
#include "base/alloc.h"
#include "support/files.h"
#include "support/run.h"

#include <criterion/criterion.h>
#include <math.h>

#define KERNELS "tests/sass/kernels/choice.sm_90.sass"
#define SMALL_GPU "--config h100 --set gpu.sm_count=4 --set l2.bytes=4M "

static Outcome run(const char *options) {
    return run_shell(formatted("\"$SMSIM\" " SMALL_GPU "%s", options));
}

static void expect_estimate_is_close(const char *options) {
    static const char *const names[] = {"cycles",       "active_cycles", "dram_read_bytes",
                                        "achieved_pct", "sm_pct",        "dram_pct"};
    Outcome full = run(formatted("--json %s", options));
    Outcome quick = run(formatted("--json --estimate %s", options));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        double right = outcome_number(full, names[i]), got = outcome_number(quick, names[i]);
        cr_expect_leq(fabs(got - right), 0.03 * right, "%s: %g for %g", names[i], got, right);
    }
    cr_expect_eq(outcome_number(quick, "flops"), outcome_number(full, "flops"));
    cr_expect_str_eq(outcome_string(quick, "bottleneck"), outcome_string(full, "bottleneck"));
    cr_expect_lt(outcome_number(quick, "simulated_instructions"),
                 outcome_number(full, "simulated_instructions") / 2);
    cr_expect_gt(outcome_number(quick, "estimated_blocks"), 0);
    cr_expect_eq(outcome_number(full, "estimated_blocks"), 0);
    expect_contains(quick.err, "these results are an estimate");
}

Test(waves, an_estimate_is_close_in_either_mode) {
    const char *traces[] = {
        scratch_file("math.trace", "block 512; grid 1001; repeat 40 { ffma x, x }"),
        scratch_file("copy.trace", "block 1024; grid 4001; buffer a 32M; buffer b 32M\n"
                                   "ldg.64 v, a[gid]; stg.64 b[gid], v")};
    for (size_t i = 0; i < COUNT_OF(traces); i++) {
        expect_estimate_is_close(formatted("--sms one %s", traces[i]));
        expect_estimate_is_close(formatted("--sms all %s", traces[i]));
    }
}

Test(waves, a_slow_product_gets_figures_within_the_budget) {
    const char *product = KERNELS " --kernel product --grid 32,32 --block 32,32 --arg ones:1M "
                                  "--arg ones:1M --arg zeros:1M --arg i32:32 --budget 1M";
    expect_failure(run(product), 1, "--estimate times only some");
    Outcome outcome = run(formatted("--json --estimate %s", product));
    cr_expect_eq(outcome_number(outcome, "flops"), 2.0 * 1024 * 1024 * 32);
}

Test(waves, a_launch_that_is_sure_to_pass_the_budget_is_offered_it) {
    const char *trace = scratch_file("long.trace", "block 1024; grid 100M; repeat 99 { nop }");
    expect_failure(run(trace), 1, "--estimate times only some");
    expect_contains(run(formatted("--estimate %s", trace)).out, "these results are an estimate");
}

Test(waves, a_short_launch_is_timed_whole) {
    Outcome outcome = run("--json --estimate chain");
    cr_expect_eq(outcome_number(outcome, "estimated_blocks"), 0);
    cr_expect_str_empty(outcome.err);
}

Test(waves, uneven_blocks_are_not_scaled_in_silence) {
    const char *half = scratch_file(
        "half.trace", "block 1024; grid 400; nop; if bid >= 200 { exit }; repeat 40 { ffma x, x }");
    cr_expect_eq(outcome_number(run(formatted("--json --estimate %s", half)), "flops"),
                 2.0 * 200 * 1024 * 40);
    const char *rare = scratch_file(
        "rare.trace", "block 1024; grid 400; repeat bid == 277 ? 999 : 40 { ffma x, x }");
    expect_contains(run(formatted("--estimate %s", rare)).err, "they may not, since some blocks");
    expect_contains(
        run(KERNELS " --estimate --kernel append --grid 8 --block 32 --arg zeros:4 --arg zeros:1K")
            .err,
        "--estimate left nothing out");
}
