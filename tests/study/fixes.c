#include "base/alloc.h"
#include "rig.h"

static Outcome fixes_of(const char *trace) {
    return SMSIM("explain", "--fixes", "--json", "--config", "ada", scratch_file("k.trace", trace));
}

static double time_of(const char *trace) {
    return number_at(SMSIM("--json", "--config", "ada", scratch_file("t.trace", trace)), "time_ns");
}

// Each has a %s for the flawed text or the mended one, on its last line.
static const struct {
    const char *kind, *trace, *flawed, *mended;
} pairs[] = {
    {"coalesce", "block 256\ngrid 1024\nbuffer a 8M\nmov x\nstg a[%s], x",
     "gid % 512 * 512 + gid / 512", "gid"},
    {"bank_conflicts",
     "block 256\ngrid 256\nsmem 33K\nrepeat 50 { lds x, shared[tid * %s]; fadd s, s, x }", "32",
     "33"},
    {"divergence",
     "block 256\ngrid 768\nif %s { repeat 200 { fadd a, a; fadd b, b; fadd c, c; fadd d, d } }",
     "tid % 2 == 0", "tid < 128"},
    {"loads_in_flight", "block 64\nbuffer a 4M\nfor i in %s }",
     "0..64 { ldg x, a[i * 8192 + gid]; fadd s, s, x",
     "0..16 { for j in 0..4 { ldg x[j], a[(4 * i + j) * 8192 + gid] }; for j in 0..4 { fadd s, s, "
     "x[j] }"},
    {"ilp", "block 128\nrepeat 2000 { %s }", "fadd a, a; fadd a, a; fadd a, a; fadd a, a",
     "fadd a, a; fadd b, b; fadd c, c; fadd d, d"},
    {"fp64", "block 512\nrepeat 200 { %s a, a }", "dadd", "fadd"},
    {"atomics", "block 256\nbuffer a 1M\nmov x\nredg a[%s], x", "0", "gid"},
    {"barrier", "block 256\nrepeat 500 { fadd a, a%s }", "; bar", ""},
};

Test(fixes, the_first_names_the_flaw_and_its_line_and_gains_as_the_rewrite_does) {
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        const char *flawed = formatted(pairs[i].trace, pairs[i].flawed);
        const char *mended = formatted(pairs[i].trace, pairs[i].mended);
        Outcome explained = fixes_of(flawed);
        int lines = 1;
        for (const char *at = flawed; *at; at++) lines += *at == '\n';
        cr_assert_str_eq(string_at(explained, "fixes/0/kind"), pairs[i].kind);
        cr_assert(number_at(explained, "fixes/0/line") == lines, "%s", explained.out);
        double real = time_of(flawed) / time_of(mended);
        cr_assert_float_eq(number_at(explained, "fixes/0/speedup"), real, 0.1 * real,
                           "%s gains %g: %s", pairs[i].kind, real, explained.out);
    }
}

Test(fixes, spills_are_taken_out) {
    cr_assert_str_eq(
        string_at(SMSIM("explain", "--fixes", "--json", "--regs", "32", "spill"), "fixes/0/kind"),
        "spills");
}

Test(fixes, a_kernel_with_no_flaw_is_said_to_be_at_its_limit) {
    expect_contains(SMSIM("explain", "--fixes", "copy").out, "at its limit, which is dram");
}

Test(fixes, flaws_that_hide_each_other_are_tried_together) {
    Outcome explained = fixes_of("block 256\ngrid 768\nsmem 4K\nrepeat 50 {\nlds x, shared[lane * "
                                 "32]\nfor i in 0..2 { dadd a, a }\n}");
    expect_contains(string_at(explained, "fixes/0/advice"), "The gain also needs");
    cr_assert(number_at(explained, "fixes/0/speedup") > 2, "%s", explained.out);
}

Test(fixes, the_plain_report_blames_the_store_of_a_naive_transpose) {
    const char *trace = "block 256\ngrid 1024\nbuffer a 1M\nbuffer b 1M\nldg x, a[gid]\nstg b[gid "
                        "% 512 * 512 + gid / 512], x";
    expect_contains(SMSIM(scratch_file("k.trace", trace)).out,
                    "The costliest flaw is at line 6 (uncoalesced: 32");
}
