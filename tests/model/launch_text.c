#include "model/launch_text.h"

#include "base/alloc.h"
#include "support/files.h"

#include <criterion/criterion.h>

Test(launch_text, a_size_has_up_to_three_extents) {
    static const char *const cases[][2] = {
        {"256", "256"},     {"32x8", "32x8"},   {"32, 8", "32x8"}, {"8X8X4", "8x8x4"},
        {"0x20x2", "32x2"}, {"1K,1,1", "1024"}, {"1,128", "1x128"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        LaunchOptions options = LAUNCH_OPTIONS_NONE;
        Error error;
        cr_assert(launch_options_set(&options, "block", cases[i][0], &error), "%s", error.message);
        cr_assert_str_eq(dim3_figure(options.block).text, cases[i][1]);
    }
}

Test(launch_text, malformed_values_are_refused) {
    static const char *const cases[][3] = {{"grid", "", "X[,Y[,Z]]"},
                                           {"grid", "0", "from 1"},
                                           {"grid", "32x", "X[,Y[,Z]]"},
                                           {"grid", "1,2,3,4", "X[,Y[,Z]]"},
                                           {"grid", "1G,1G,1G", "X[,Y[,Z]]"},
                                           {"block", "1,024", "without commas"},
                                           {"regs", "0", "from 1"},
                                           {"smem", "-1", "from 0"},
                                           {"smem", "4,096", "without commas"},
                                           {"carveout", "50%", "whole number"},
                                           {"colour", "1", "unknown launch option"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        LaunchOptions options = LAUNCH_OPTIONS_NONE;
        Error error;
        cr_assert_not(launch_options_set(&options, cases[i][0], cases[i][1], &error), "%s",
                      cases[i][1]);
        expect_contains(error.message, cases[i][2]);
    }
}
