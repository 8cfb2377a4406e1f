// Command lines as people paste them from slides, and from scripts that were saved on Windows.
#include "base/alloc.h"
#include "robust/rig.h"

#define TOY "smsim --config toy --json chain -D count=16 "
#define SQUARE                                                                                     \
    "smsim --config h100 --json --grid 1 --block 32 \"$ROOT\"/workloads/silicon/sass/square.sass "
#define SWEEP "smsim sweep --config toy --threads 1 --csv chain "

Test(typed, other_spellings_give_the_plain_result) {
    static const char *const pairs[][2] = {
        {TOY "--block '\"64\"'", TOY "--block 64"},
        {TOY "-D \"ilp='2'\"", TOY "-D ilp=2"},
        {TOY "--set '\"pipes.fp32.latency=9\"'", TOY "--set pipes.fp32.latency=9"},
        {TOY "--expect \"'cycles>1'\"", TOY "--expect 'cycles>1'"},
        {TOY "-D count=1.5K", TOY "-D count=1536"},
        {TOY "-D 'count=1 KB'", TOY "-D count=1024"},
        {SWEEP "--vary count=0.5K,1K", SWEEP "--vary count=512,1024"},
        {SQUARE "--arg zeros:1.5K --arg I32:32", SQUARE "--arg zeros:1536 --arg i32:32"},
        {SQUARE "--arg FILE:data --arg i32:1", SQUARE "--arg file:data --arg i32:1"},
        {"smsim --csv \u201cmine\u201d | cut -d, -f2-",
         "smsim --csv -- \u201cmine\u201d | cut -d, -f2-"},
    };
    scratch_file("data", "four");
    scratch_file("\u201cmine\u201d", "nop");
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        const char *plain = output_of(pairs[i][1]);
        cr_assert_str_not_empty(plain);
        cr_expect_str_eq(output_of(pairs[i][0]), plain, "%s", pairs[i][0]);
    }
}

Test(typed, a_slip_has_its_cause_named_and_nothing_runs) {
    static const struct {
        const char *line;
        int status;
        const char *cause;
    } slips[] = {
        {TOY "\u2013lines", 2, "typographic dash"},
        {TOY "\u2014lines", 2, "typographic dash"},
        {TOY "\u2212D ilp=2", 2, "typographic dash"},
        {TOY "\u2011\u2011lines", 2, "typographic dash"},
        {TOY "-\u2013lines", 2, "typographic dash"},
        {TOY "--block\u00a064", 2, "no-break"},
        {TOY "--block 32\u00d78", 2, "type an x"},
        {TOY "--block \u201c64\u201d", 2, "curly quote"},
        {TOY "-D ilp=\u20182\u2019", 2, "curly quote"},
        {TOY "--set gpu.name=\u201cMine\u201d", 2, "curly quote"},
        {TOY "--svg \u201ca.svg\u201d", 2, "curly quote"},
        {TOY "--svg a.svg\r", 2, "carriage return"},
        {TOY "--lines\r", 2, "carriage return"},
        {TOY "copy\r", 2, "carriage return"},
        {TOY "--regs \uff13\uff12", 2, "full-width"},
        {TOY "--grid 1,024", 2, "without commas"},
        {TOY "--expect 'cycles>1.000'", 2, "thousands without a point"},
        {TOY "--expect 'dram_pct>80,5'", 2, "decimals with a point"},
        {TOY "-D ilp=1,5", 1, "decimals with a point"},
        {TOY "--set dram.bandwidth_gbs=141,7", 1, "decimals with a point"},
        {SWEEP "--vary block=32\u201364", 1, "typographic dash"},
        {SQUARE "--arg zeros:1K --arg f32:1,5", 1, "decimals with a point"},
        {SQUARE "--arg zeros:1K --arg i32:\u22121", 1, "typographic dash"},
        {"smsim 'C:\\work\\k.trace'", 1, "folders are separated by /"},
    };
    for (size_t i = 0; i < COUNT_OF(slips); i++)
        expect_refusal(slips[i].line, slips[i].status, slips[i].cause);
    cr_expect_str_empty(folder_listing());
}

Test(typed, the_report_shows_how_a_comma_in_the_grid_was_read) {
    expect_contains(output_of("echo 'grid 16,384; nop' | smsim -"), "16x384 blocks");
}
