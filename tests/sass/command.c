// Listings through the whole program.
#include "support/files.h"
#include "support/run.h"

#include <criterion/criterion.h>

#define SAXPY "workloads/silicon/sass/saxpy.sass"

Test(command, a_listing_issues_what_its_code_says) {
    // Each warp has 14 instructions before its one trip of 9, and then an exit.
    Outcome outcome =
        SMSIM("--config", "h100", "--json", SAXPY, "--grid", "264", "--block", "64", "--arg",
              "ones:1M", "--arg", "ones:1M", "--arg", "f32:2", "--arg", "i32:16896");
    cr_assert_eq(outcome_number(outcome, "warp_instructions"), 264 * 2 * (14 + 9 + 1));
    cr_assert_eq(outcome_number(outcome, "flops"), 2 * 16896);
    cr_assert_eq(outcome_number(outcome, "global_load_sectors"), 264 * 2 * 2 * 4);
}

Test(command, a_listing_needs_a_launch_and_has_no_params) {
    expect_failure(SMSIM(SAXPY), 1, "give --grid and --block");
    expect_failure(SMSIM(SAXPY, "-D", "n=1"), 1, "--arg");
}

Test(command, launch_bounds_limit_suggestions_and_warn_of_a_larger_block) {
    const char *bounded = scratch_file(
        "bounded.sass",
        formatted(".nv.info.other\n\tAttribute:\tEIATTR_MAX_THREADS\n\tValue:\t0x20 0x1 0x1\n"
                  ".nv.info.k\n\tAttribute:\tEIATTR_MAX_THREADS\n\tFormat:\tEIFMT_SVAL\n\tValue:"
                  "\t0x40 0x2 0x1\n"
                  "\tAttribute:\tEIATTR_OTHER\n\tValue:\t0x20\n%s",
                  "code for sm_89\nFunction : k\n/*0000*/ EXIT ; /* 0x000000000000794d */\n/* "
                  "0x000fea0003800000 */\n"));
    Outcome suggested = SMSIM("occupancy", "--json", "--regs", "32", bounded);
    cr_expect_eq(outcome_number(suggested, "suggested_block"), 128);
    cr_expect_str_empty(suggested.err);
    expect_failure(SMSIM("occupancy", "--regs", "32", "--block", "256", bounded), 0,
                   "__launch_bounds__(128)");
    expect_failure(SMSIM("--grid", "1", "--block", "16,16", bounded), 0, "__launch_bounds__(128)");
}
