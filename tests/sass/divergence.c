// The order in which a diverged warp issues, and with which threads.
#include "base/alloc.h"
#include "sass/harness.h"

// Instructions 0 and 1. P0 is set in the upper half of the warp.
#define SPLIT "S2R R0, SR_TID.X; ISETP.GE.AND P0, PT, R0, 0x10, PT;"

// Each issue after SPLIT as its index and then L, H or W for the low half, the high half or the
// whole warp; '-' is no thread, and '>' follows a jump.
static const char *issues(const char *instructions) {
    const Trial *trial =
        run((Request){.text = assemble(NULL, formatted(SPLIT "%s", instructions))});
    const char *result = "";
    for (int i = 2; i < trial->issue_count; i++) {
        const Effect *effect = &trial->issues[i].effect;
        const char *who = effect->mask == 0xffff       ? "L"
                          : effect->mask == 0xffff0000 ? "H"
                          : effect->mask == ~0U        ? "W"
                          : effect->mask               ? "?"
                                                       : "-";
        result = formatted("%s%s%x%s%s", result, i > 2 ? " " : "", trial->issues[i].index, who,
                           effect->taken ? ">" : "");
    }
    return result;
}

Test(divergence, both_sides_run_and_each_issues_the_bsync) {
    cr_assert_str_eq(issues("BSSY B0, 0x80; @P0 BRA 0x60; NOP; BRA 0x70; NOP; BSYNC B0; EXIT;"),
                     "2W 3H 4L 5L> 7L> 6H 7H 8W");
}

Test(divergence, threads_that_end_are_not_waited_for) {
    cr_assert_str_eq(issues("BSSY B0, 0x70; @P0 BRA 0x60; BSYNC B0; EXIT; EXIT;"),
                     "2W 3H 4L> 6H> 5L");
}

Test(divergence, threads_that_break_are_not_waited_for) {
    cr_assert_str_eq(issues("BSSY B0, 0x0; BSSY B1, 0x0; @P0 BREAK B1; @P0 BRA 0x80; BSYNC B1; "
                            "NOP; BSYNC B0; EXIT;"),
                     "2W 3W 4H 5H 6L 7L 8L> 8H 9W");
}

Test(divergence, warpsync_gathers_its_mask) {
    cr_assert_str_eq(issues("@P0 BRA 0x40; NOP; WARPSYNC 0xffffffff; EXIT;"), "2H 3L 4L> 4H 5W");
}

Test(divergence, bra_div_tells_a_diverged_warp) {
    cr_assert_str_eq(issues("BRA.DIV ~URZ, 0x60; @P0 BRA 0x40; BRA.DIV ~URZ, 0x60; NOP; EXIT;"),
                     "2W 3H 4L> 6L> 4H 5H 6H");
}

Test(divergence, a_diverged_warp_arrives_at_a_barrier_once) {
    cr_assert_str_eq(issues("@P0 BRA 0x40; NOP; BAR.SYNC 0x0; EXIT;"), "2H 3L 4- 4W 5W");
    cr_assert_str_eq(issues("@P0 BRA 0x40; BAR.SYNC 0x0; EXIT;"), "2H 3- 4H> 3L 4L");
}

Test(divergence, yield_lets_the_other_side_run) {
    cr_assert_str_eq(issues("@P0 BRA 0x50; YIELD; EXIT; EXIT;"), "2H 3L> 5H> 4L");
}
