#include "base/alloc.h"
#include "config/builtin.h"
#include "rig.h"

static double time_of(const char *command) {
    return number_at(run_shell(formatted("\"$SMSIM\" --json %s", command + strlen("smsim "))),
                     "time_ns");
}

static void expect_reproduced(Outcome explained, const char *row) {
    const char *command = string_at(explained, formatted("%s/command", row));
    cr_assert_float_eq(number_at(explained, "time_ns") / time_of(command),
                       number_at(explained, formatted("%s/speedup", row)), 1e-6, "%s", command);
}

// The path of the row for one thing in one list, or NULL.
static const char *row_for(Outcome explained, const char *list, const char *name) {
    for (size_t i = 0; i < json_array_size(json_at(explained, list)); i++)
        if (strcmp(string_at(explained, formatted("%s/%zu/name", list, i)), name) == 0)
            return formatted("%s/%zu", list, i);
    return NULL;
}

static Outcome explain_text(const char *trace) {
    return SMSIM("explain", "--json", scratch_file("k.trace", trace));
}

static void expect_unranked(Outcome explained, const char *name, const char *words) {
    cr_assert_null(row_for(explained, "programmer", name), "%s is ranked: %s", name, explained.out);
    const char *row = row_for(explained, "unranked", name);
    cr_assert_not_null(row, "%s", explained.out);
    expect_contains(string_at(explained, formatted("%s/reason", row)), words);
}

Test(explain, the_top_rows_of_every_shipped_trace_are_reproduced_by_their_commands) {
    for (const Source *file = builtin_next(TRACE_SHELF, NULL); file;
         file = builtin_next(TRACE_SHELF, file)) {
        Outcome explained = SMSIM("explain", "--json", file->name);
        if (json_at(explained, "programmer/0")) expect_reproduced(explained, "programmer/0");
        expect_reproduced(explained, "architect/0");
    }
}

Test(explain, every_row_is_reproduced_with_the_users_options_and_an_awkward_name) {
    const char *trace = scratch_file("it's $HOME; a `copy`.trace", read_file("traces/copy.trace"));
    Outcome explained =
        SMSIM("explain", "--json", "--config", "h100", "--set", "gpu.name=my \"GPU\"", "--set",
              "dram.latency=900", "-D", "bytes=8M", "--smem", "40K", "--carveout", "100K", trace);
    static const char *const lists[] = {"programmer", "architect", "unranked"};
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        size_t count = json_array_size(json_at(explained, lists[list]));
        cr_assert_gt(count, 0);
        for (size_t i = 0; i < count; i++)
            expect_reproduced(explained, formatted("%s/%zu", lists[list], i));
    }
    expect_reproduced(explained, "occupancy");
    cr_assert(row_for(explained, "programmer", "smem") &&
              row_for(explained, "programmer", "carveout"));
    cr_assert_eq(time_of(string_at(explained, "command")), number_at(explained, "time_ns"));
}

Test(explain, it_finds_the_lesson_of_a_trace) {
    static const char *const cases[][3] = {{"chain", "ilp", "pipes.fp32.latency"},
                                           {"banks", "stride", "shared.wavefront_interval"},
                                           {"strided", "stride", "dram.bandwidth_gbs"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Outcome explained = SMSIM("explain", "--json", cases[i][0]);
        cr_assert_str_eq(string_at(explained, "programmer/0/name"), cases[i][1]);
        cr_assert_gt(number_at(explained, "programmer/0/speedup"), 2);
        cr_assert_str_eq(string_at(explained, "architect/0/name"), cases[i][2]);
    }
}

Test(explain, it_tries_faster_atomics_and_ranks_no_loss) {
    const char *text = SMSIM_INPUT("grid 4096; buffer h 4; redg.f32 h[0]", "explain", "-").out;
    expect_contains(text, "x  l2.float_atomic_latency from");
    cr_expect_null(strstr(text, "  0."), "%s", text);
    cr_expect_null(strstr(text, " 1.00x  "), "%s", text);
}

Test(explain, doing_less_is_not_ranked) {
    expect_unranked(explain_text("param n = 900\nrepeat n { fadd x, x }\n"), "n",
                    "50% of the floating-point");
    expect_unranked(explain_text("param n = 40\nrepeat n { ldg x, dram }\n"), "n",
                    "50% of the global bytes");
    expect_unranked(explain_text("param n = 900\nrepeat n { iadd x, x }\n"), "n", "integer");
    expect_unranked(explain_text("param n = 900\nrepeat n { iadd x, x }\nstg dram, x\n"), "n",
                    "integer");
}

Test(explain, a_fixed_grid_is_scaled_with_the_block) {
    Outcome explained = explain_text("block 1024; grid 16\nrepeat 2000 { fadd x, x }\n");
    const char *command = string_at(explained, "programmer/0/command");
    Outcome best = run_shell(formatted("\"$SMSIM\" --json %s", command + strlen("smsim ")));
    cr_assert_eq(number_at(best, "grid/0") * number_at(best, "block/0"), 16 * 1024);
    cr_assert_gt(number_at(explained, "programmer/0/speedup"), 1.3);
}

Test(explain, blocks_that_overlap_are_not_equal_work) {
    expect_unranked(explain_text("block 32; grid 32768; buffer a 8M\nldg x, a[bid * 32 + lane]\n"),
                    "block", "the work changes");
}

Test(explain, a_listings_register_cap_is_not_ranked) {
    Outcome explained =
        SMSIM("explain", "--json", "--config", "h100", "--grid", "512", "--block", "128", "--regs",
              "128", "--arg", "zeros:1M", "--arg", "f32:1", "workloads/silicon/sass/fill128.sass");
    expect_unranked(explained, "regs", "not compiled again");
}

Test(explain, it_says_whether_more_occupancy_would_help) {
    static const struct {
        const char *trace, *words;
        bool helps;
    } cases[] = {
        {"block 128; grid sms * 8; regs 255\nrepeat 50 { ldg.8 x, dram }", "limited by registers",
         true},
        {"block 128; grid sms * 8; smem 48K\nrepeat 50 { ldg.8 x, dram }",
         "limited by shared memory", true},
        {"block 256; grid sms * 12\nrepeat 400 { fadd x, x }", "No: with room for 96 warps", false},
        {"block 128\nrepeat 4000 { fadd x, x }", "twice the blocks", true},
        {"block 128; grid 1\nrepeat 4000 { fadd x, x }", "twice the threads per block", true},
        {"block 128; grid 1; buffer a 512\nldg x, a[gid]", "resident already", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Outcome explained = explain_text(cases[i].trace);
        expect_contains(string_at(explained, "occupancy/answer"), cases[i].words);
        cr_assert_eq(json_is_true(json_at(explained, "occupancy/helps")), cases[i].helps, "%s",
                     cases[i].trace);
    }
}

Test(explain, text_and_csv_give_the_same_rows_on_any_threads) {
    const char *text = SMSIM("explain", "--threads", "1", "chain").out;
    cr_assert_str_eq(SMSIM("explain", "--threads", "5", "chain").out, text);
    expect_contains(text, "Would more occupancy help? Yes");
    expect_contains(text, "x  ilp from 1 to 4\n         smsim -D ilp=4 chain\n");
    expect_contains(text, "Not ranked");
    const char *csv = SMSIM("explain", "--csv", "chain").out;
    expect_contains(csv, "\nprogrammer,ilp,1,4,");
    expect_contains(csv, "\nunranked,count,");
    expect_failure(SMSIM("explain", "--block", "2048", "chain"), 1, "1,024");
}

Test(explain, a_param_that_keeps_the_counts_but_not_the_results_is_not_ranked) {
    Outcome explained =
        explain_text("param stride = 8\nblock 256\ngrid 512\nbuffer a 4M\nbuffer b 4M\n"
                     "ldg x, a[gid * stride]\nstg b[gid], x\n");
    expect_unranked(explained, "stride", "other results");
}
