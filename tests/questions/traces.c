// What the comment at the top of each other trace tells its reader to try does what it says.
#include "support/run.h"
#include <criterion/criterion.h>

static void expect_speedup(const char *config, const char *trace, const char *define, double low,
                           double high) {
    double before = outcome_number(SMSIM("--json", "--config", config, trace), "active_cycles");
    double after =
        outcome_number(SMSIM("--json", "--config", config, trace, "-D", define), "active_cycles");
    double speedup = before / after;
    cr_expect(speedup >= low && speedup <= high, "%s -D %s runs %g times as fast", trace, define,
              speedup);
}

Test(traces, a_unit_stride_fetches_an_eighth_of_the_sectors) {
    expect_speedup("ada", "strided.trace", "stride=1", 6, 9);
}

Test(traces, an_odd_stride_is_free_of_bank_conflicts) {
    expect_speedup("ada", "banks.trace", "stride=33", 15, 32);
}

Test(traces, warps_that_agree_run_one_side_of_a_branch) {
    expect_speedup("ada", "divergence.trace", "run=32", 1.6, 2.1);
}

Test(traces, a_barrier_waits_for_the_slowest_warp) {
    expect_speedup("ada", "barrier.trace", "extra=0", 2.5, 4);
}

Test(traces, one_block_past_a_wave_doubles_the_time) {
    expect_speedup("ada", "tail.trace", "extra=0", 1.9, 2.1);
}

Test(traces, a_transpose_needs_the_tile_and_its_padding) {
    expect_speedup("ada", "transpose.trace", "tiled=0", 0.05, 0.7);
    expect_speedup("h100", "transpose.trace", "pad=0", 0.3, 0.85);
}

Test(traces, summing_first_spreads_the_cost_of_the_tree) {
    expect_speedup("h100", "reduce.trace", "each=8", 1.5, 8);
}

Test(traces, more_stages_keep_more_copies_in_flight) {
    expect_speedup("ada", "async_copy.trace", "stages=1", 0.25, 0.7);
}

Test(traces, a_stencil_reads_each_point_from_dram_about_once) {
    double bytes_per_point =
        outcome_number(SMSIM("--json", "stencil.trace"), "dram_read_bytes") / (4096.0 * 4096);
    cr_expect(bytes_per_point >= 3.9 && bytes_per_point <= 5, "%g bytes", bytes_per_point);
}
