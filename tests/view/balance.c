// The verdict on whole runs: SMs that stand idle, and figures and advice that fit the evidence.
#include "base/alloc.h"
#include "support/files.h"
#include "support/run.h"

#include <criterion/criterion.h>
#include <string.h>

#define ON_EIGHT(trace, sms, ...)                                                                  \
    SMSIM_INPUT(trace, "--config", "h100", "--set", "gpu.sm_count=8", "--sms", sms, __VA_ARGS__,   \
                "-")

static const char *const modes[] = {"one", "all"};
static const char saturating[] = "block 512\nrepeat 1000 { mufu x, x }";
static const char waiting[] = "block 32\nrepeat 5000 { fadd x, x }";

static void expect_balance(const char *trace, const char *sms, const char *grid, double pct,
                           const char *imbalance) {
    Outcome outcome = ON_EIGHT(trace, sms, "--json", "--grid", grid);
    double actual = outcome_number(outcome, "sm_balance_pct");
    cr_expect_float_eq(actual, pct, 2, "%g%% for %s blocks on %s", actual, grid, sms);
    cr_expect_str_eq(outcome_string(outcome, "imbalance"), imbalance);
}

Test(balance, follows_from_the_grid_on_one_sm_as_on_all) {
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        expect_balance(saturating, modes[i], "8", 100, "none");
        expect_balance(saturating, modes[i], "2", 25, "few_blocks");
        expect_balance(saturating, modes[i], "9", 100 * 9 / 16.0, "tail");
        // A second block that only fills the first one's waits makes no SM end later.
        expect_balance(waiting, modes[i], "9", 100, "none");
    }
}

Test(balance, a_last_wave_that_is_nearly_empty_is_a_tail) {
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        const char *out = ON_EIGHT(waiting, modes[i], "--grid", "17", "--smem", "100K").out;
        expect_contains(out, "Latency bound, with a tail.");
        expect_contains(out, "the last of its 2 waves has only 1 of 16 blocks");
    }
}

Test(balance, uneven_blocks_are_named_with_the_longest) {
    const char *triangle = "block 32\nrepeat 1000 * (bid + 1) { fadd x, x }";
    expect_balance(triangle, "all", "8", 100 * 4.5 / 8, "uneven_blocks");
    expect_balance(triangle, "all", "4", 100 * 1.25 / 4, "uneven_blocks");
    expect_contains(ON_EIGHT(triangle, "all", "--grid", "4").out, "work for only 4 of the 8 SMs");
    Outcome outcome = ON_EIGHT(triangle, "all", "--expect", "imbalance==uneven_blocks");
    expect_success(outcome);
    expect_contains(outcome.out, "block 7 ran for 32,");
    expect_contains(outcome.out, "starting them first");
}

Test(balance, idle_sms_get_no_blame_while_dram_is_saturated) {
    const char *out = SMSIM("few_sms").out;
    expect_contains(out, "work for only 32 of the 128 SMs");
    cr_expect_null(strstr(out, "evenly"), "%s", out);
}

static void expect_figure_in_a_bar(Outcome outcome, const char *bar) {
    const char *figure = strstr(outcome.out, " busy in "), *row = strstr(outcome.out, bar);
    cr_assert(figure && row, "no '%s' in\n%s", bar, outcome.out);
    figure += strlen(" busy in");
    expect_contains(formatted("%.*s", (int)strcspn(row, "\n"), row),
                    formatted("%.*s", (int)strcspn(figure, "%") + 1, figure));
}

// L2 is so slow here that a short pass over it is about as long as the launch.
static Outcome stream(const char *sms, int stride) {
    return ON_EIGHT(formatted("block 256; grid 64\nbuffer a 4M\nlet i = bid * 256 + tid\n"
                              "repeat 8 { ldg.cg x, a[i * %d] }",
                              stride),
                    sms, "--set", "l2.bytes_per_cycle=64");
}

Test(evidence, the_verdicts_figure_is_the_one_in_its_bar) {
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        expect_figure_in_a_bar(stream(modes[i], 1), "  L2  ");
        expect_contains(stream(modes[i], 1).out, "that starting and ending the kernel took");
        expect_figure_in_a_bar(ON_EIGHT(saturating, modes[i], "--grid", "8"), "  SM  ");
        expect_figure_in_a_bar(ON_EIGHT(saturating, modes[i], "--grid", "9"), "  sfu  ");
        expect_figure_in_a_bar(ON_EIGHT("block 32\nnop", modes[i], "--grid", "9000"),
                               "  block dispatch  ");
    }
}

Test(evidence, coalescing_is_advised_only_where_sectors_are_wasted) {
    const char *whole = stream("one", 1).out;
    expect_contains(whole, "L2 was busy");
    cr_expect_null(strstr(whole, "coalesc"), "%s", whole);
    expect_contains(stream("one", 8).out, "(uncoalesced: 32 sectors");
}

Test(evidence, lines_count_every_simulated_sm) {
    Outcome outcome = ON_EIGHT(waiting, "all", "--json", "--lines");
    json_t *line = json_array_get(json_object_get(outcome.json, "lines"), 0);
    cr_expect_eq(json_integer_value(json_object_get(line, "issued")), 8 * 5000);
}
