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
