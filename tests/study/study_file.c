#include "base/alloc.h"
#include "rig.h"

static const char *study(const char *text) {
    small_trace();
    return scratch_file("study.yaml", text);
}

static const char designs[] = "title: Is it so?\n"
                              "workload: small.trace\n"
                              "config: toy\n"
                              "set: {n: 3, dram: {latency: 500}}\n"
                              "vary:\n"
                              "  block: \"32:64:x2\"\n"
                              "  design:\n"
                              "    today: {}\n"
                              "    quick: {dram.latency: 250, n: 1}\n"
                              "baseline: {design: today}\n"
                              "best: speedup\n"
                              "columns: [cycles]\n"
                              "plot: {x: block, y: dram_gbs, series: design}\n"
                              "answer: It is.\n";

Test(study_file, a_design_changes_several_things_together) {
    Outcome sweep = SMSIM("sweep", "--json", study(designs));
    cr_assert_str_eq(column_of(sweep, "design"), "\"today\" \"quick\" \"today\" \"quick\"");
    Outcome today =
        SMSIM("--json", "--config", "toy", "-D", "n=3", "--set", "dram.latency=500", small_trace());
    Outcome quick =
        SMSIM("--json", "--config", "toy", "-D", "n=1", "--set", "dram.latency=250", small_trace());
    cr_assert_float_eq(number_at(sweep, "runs/3/speedup"),
                       number_at(today, "time_ns") / number_at(quick, "time_ns"), 1e-6);
    const char *text = SMSIM("sweep", study(designs)).out;
    expect_contains(text, "Is it so?\n\nblock  design      cycles  speedup\n");
    expect_contains(text, "\n\nIt is.\n");
}

Test(study_file, the_command_line_wins) {
    Outcome pinned = SMSIM("sweep", "--json", "--block", "96", "--config", "h100", study(designs));
    cr_assert_str_eq(column_of(pinned, "block"), "96 96");
    cr_assert_str_eq(string_at(pinned, "runs/0/config"), "h100");
    Outcome varied = SMSIM("sweep", "--json", "--vary", "block=128", "--baseline", "design=quick",
                           study(designs));
    cr_assert_str_eq(column_of(varied, "block"), "128 128");
    cr_assert_eq(number_at(varied, "runs/1/speedup"), 1);
    Outcome other = SMSIM("sweep", "--json", "smsps", small_trace());
    cr_assert_str_eq(string_at(other, "runs/0/kernel"), "small");
}

Test(study_file, files_are_found_beside_the_study_and_lists_are_axes) {
    scratch_file("mine.yaml", "extends: toy\ngpu: {name: Mine}\n");
    Outcome sweep = SMSIM("sweep", "--json",
                          study("workload: [small.trace]\nconfig: [mine.yaml, h100]\n"
                                "vary: {block: [[32, 2]]}\n"));
    cr_assert_str_eq(string_at(sweep, "runs/0/gpu"), "Mine");
    cr_assert_str_eq(column_of(sweep, "block"), "\"32x2\" \"32x2\"");
}

Test(study_file, the_best_points_command_runs_from_this_folder) {
    const char *config = scratch_file("mine.yaml", "extends: toy\n");
    Outcome sweep =
        SMSIM("sweep", study("workload: small.trace\nconfig: mine.yaml\nvary: {n: 1}\n"));
    expect_contains(sweep.out, formatted("smsim --config %s -D n=1 %s\n", config, small_trace()));
}

Test(study_file, a_file_saved_on_windows_gives_the_same_rows) {
    const char *clean =
        SMSIM("sweep", "--csv", study("workload: small.trace\nvary:\n  n: [1, 2]\n")).out;
    Outcome saved =
        SMSIM("sweep", "--csv",
              study("\xef\xbb\xbfWorkload: small.trace\r\nVARY:\r\n\tn:\xc2\xa0[\"1\", '2']"));
    expect_success(saved);
    cr_assert_str_eq(saved.out, clean);
}

Test(study_file, a_listing_takes_its_arguments_from_the_study) {
    const char *listing = read_file("workloads/silicon/sass/fill128.sass");
    scratch_file("fill.sass", listing);
    const char *database = scratch_path("r.db");
    const char *file = study("workload: fill.sass\nconfig: h100\nbudget: 1M\n"
                             "set: {grid: 1, block: 32, args: [file:data.bin, f32:1]}\n"
                             "vary: {case: {file: {}, zeros: {args: [\"zeros:512\", f32:1]}}}\n");
    scratch_file("data.bin", formatted("%0512d", 1));
    expect_contains(SMSIM("sweep", "--db", database, file).err, "2 points run");
    cr_assert_eq(query_count(database, "SELECT count(cycles) FROM runs"), 2, "%s",
                 query(database, "SELECT error FROM runs"));
    scratch_file("data.bin", formatted("%0512d", 2));
    expect_contains(SMSIM("sweep", "--db", database, file).err, "1 point run, 1 stored already");
    expect_success(SMSIM("merge", "--db", scratch_path("all.db"), database));
    cr_assert_str_eq(query(scratch_path("all.db"),
                           "SELECT length(content) FROM arguments JOIN files USING (hash)"),
                     "512\n512\n");
}

Test(study_file, an_error_names_its_place_and_cause) {
    static const char *const cases[][3] = {
        {"varry: {n: 1}", ":2:1:", "did you mean 'vary'"},
        {"vary: {dram.latncy: 1}", ":2:8:", "did you mean 'dram.latency'"},
        {"vary: {block: [32, big]}", ":2:20:", "not 'big'"},
        {"vary: {n: []}", ":2:11:", "has no values"},
        {"vary: {dram: {latency: [1, 2]}}", ":2:24:", "with dots"},
        {"vary: {n: 1}\nset: {n: 2}", ":2:8:", "both fixed and varied"},
        {"set: {dram.latency: 500, dram: {latency: 600}}", ":2:33:", "given twice"},
        {"set: {regs: many}", ":2:13:", "whole number"},
        {"set: [n]", ":2:6:", "must be"},
        {"config: nowhere.yaml", ":2:9:", "nowhere.yaml"},
        {"vary: {n: 1}\nbaseline: {n: 2}", ":3:12:", "not one of the values"},
        {"vary: {n: 1}\nplot: {x: m}", ":3:11:", "does not vary 'm'"},
        {"vary: {n: 1}\nplot: {y: tim_ns}", ":3:11:", "did you mean 'time_ns'"},
        {"vary: {n: 1}\nplot: {kind: pie}", ":3:14:", "lines or heatmap"},
        {"budget: lots", ":2:9:", "whole number"},
        {"vary: {n: 1, design: {a: {n: 2}}}", "smsim:", "both set n"},
        {"vary: {dram.latency: {a: {n: 2}}}", "smsim:", "already names a column"},
        {"vary: {cycles: {a: {n: 2}}}", "smsim:", "already names a column"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Outcome outcome =
            SMSIM("sweep", study(formatted("workload: small.trace\n%s\n", cases[i][0])));
        expect_failure(outcome, 1, cases[i][2]);
        expect_contains(outcome.err, cases[i][1]);
    }
    expect_failure(SMSIM("sweep", study("vary: {block: 32}\n")), 1, "names no workload");
}

static const char *numbered(const char *before, const char *after, int count) {
    Text text = {0};
    for (int i = 0; i < count; i++) text_printf(&text, "%s%d%s", before, i, after);
    const char *kept = formatted("%s", text.data);
    text_free(&text);
    return kept;
}

Test(study_file, limits_are_named) {
    expect_failure(SMSIM("sweep", study(formatted("vary:\n%s", numbered("  p", ": 1\n", 17)))), 1,
                   "limit of 16 axes");
    expect_failure(SMSIM("sweep", study(formatted("set:\n%s", numbered("  p", ": 1\n", 1001)))), 1,
                   "limit of 1,000 settings");
    expect_failure(
        SMSIM("sweep", study(formatted("workload:\n%s", numbered("- copy # ", "\n", 1001)))), 1,
        "limit of 1,000 files");
}
