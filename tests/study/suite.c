// The suite, and sweeps that sum designs up over several workloads.
#include "job/suite.h"
#include "base/number.h"
#include "job/job.h"
#include "job/suite_data.h"
#include "rig.h"

#include <math.h>
#include <stdlib.h>

static Workload *load_member(const char *name, const char *config, Input *input, Run *run) {
    Error error;
    Job job = JOB_DEFAULT;
    job.config = config;
    job.source = &input->source;
    cr_assert(suite_read(name, input, &error) && job_load(&job, run, &error), "%s on %s: %s", name,
              config, error.message);
    return run->workload;
}

// A source that was edited after its listing was packed would not be attached.
Test(suite, each_kernel_has_its_source_and_code_for_each_architecture) {
    static const char *const configs[] = {"t4", "a100", "rtx3090", "ada", "h100", "rtx5090"};
    SuiteName *members = suite_members();
    size_t count = 0;
    for (; members[count].text[0]; count++) {
        for (size_t i = 0; i < COUNT_OF(configs); i++) {
            Input input;
            Run run;
            const char *name = members[count].text;
            const Workload *workload = load_member(name, configs[i], &input, &run);
            cr_expect_str_empty(text_string(&run.warnings), "%s on %s: %s", name, configs[i],
                                run.warnings.data);
            cr_expect(workload->file_count && workload->files[0].text.length,
                      "run `make suite` for %s", name);
            run_close(&run);
            input_free(&input);
        }
    }
    cr_expect_geq(count, 24);
    free(members);
}

Test(suite, a_kernel_is_sized_to_the_gpu_unless_told_otherwise) {
    double bytes =
        outcome_number(SMSIM("--json", "--config", "a100", "suite/adam"), "global_bytes");
    cr_expect_float_eq(bytes, 108 * 7 * 96 * 1024, 1);
    cr_expect_float_eq(
        outcome_number(SMSIM("--json", "--config", "h100", "-D", "size=216", "suite/adam"),
                       "global_bytes"),
        2 * bytes, 1);
}

Test(suite, two_gpus_are_compared_on_the_work_of_the_baseline) {
    Outcome sweep = SMSIM("sweep", "--json", "--vary", "config=h100,a100", "--baseline",
                          "config=a100", "suite/lorenz");
    cr_expect_str_eq(column_of(sweep, "grid"), "432 432");
    sweep = SMSIM("sweep", "--json", "--vary", "gpu.sm_count=8,16", "suite/lorenz", "suite/adam");
    cr_expect_str_eq(column_of(sweep, "grid"), "32 32 768 768");
    cr_expect_float_eq(number_at(sweep, "runs/1/speedup"), 2, 0.05);
    Outcome versus = SMSIM("--config", "a100", "--versus", "config=h100", "--html",
                           scratch_path("two.html"), "suite/lorenz");
    cr_expect_eq(occurrences(versus.out, ": 432 blocks"), 2);
}

Test(suite, its_name_goes_where_a_workload_does) {
    const char *study = scratch_file(
        "all.yaml", "workload: suite\nconfig: toy\nbudget: 1\nvary: {sm.max_blocks: [2, 4]}");
    cr_expect_eq(occurrences(SMSIM("sweep", "--csv", study).out, "\nsuite/"), 56);
    cr_expect_eq(
        occurrences(SMSIM("--csv", "--config", "toy", "--budget", "1", "suite").out, "\nsuite/"),
        28);
    cr_expect_eq(occurrences(SMSIM("occupancy", "--csv", "suite").out, "\n"), 29);
    cr_expect_eq(occurrences(SMSIM("list", "suite").out, "  suite/"), 28);
    expect_contains(SMSIM("show", "suite/adam").out, "__global__ void adam(");
    expect_contains(SMSIM("--lines", "suite/adam").out, "float mean = 0.9f * means[i]");
    expect_failure(SMSIM("explain", "suite"), 1, "takes one kernel of the suite");
}

Test(suite, a_folder_of_that_name_comes_first) {
    Outcome outcome = run_shell(
        formatted("cd '%s' && mkdir suite && echo nop >suite/mine.trace && \"$SMSIM\" --csv suite",
                  scratch_path("")));
    expect_contains(outcome.out, "suite/mine.trace");
    cr_expect_eq(occurrences(outcome.out, "\n"), 2);
}

Test(suite, a_launch_that_the_code_is_not_written_for_is_refused) {
    expect_failure(SMSIM("--block", "128", "suite/adam"), 1, "comes with its kernel, grid, block");
    expect_failure(SMSIM("-D", "size=0", "suite/adam"), 1, "from 1 to 4096");
    expect_failure(SMSIM("-D", "n=1", "suite/adam"), 1, "its one param is size");
    expect_failure(SMSIM("suite/adan"), 1, "did you mean 'adam'?");
}

Test(suite, rows_rise_to_their_total_and_a_few_are_long) {
    size_t count = 0;
    Error error;
    uint32_t *starts = suite_data("data:skewed_rows:10000:80000", &count, &error), longest = 0;
    cr_assert_eq(count, 10001);
    for (size_t i = 1; i < count; i++) {
        cr_assert_geq(starts[i], starts[i - 1]);
        if (starts[i] - starts[i - 1] > longest) longest = starts[i] - starts[i - 1];
    }
    cr_expect(starts[0] == 0 && starts[10000] == 80000 && longest > 30 * 8);
    free(starts);
    cr_expect_null(suite_data("data:zipf:1G:5", &count, &error));
}

// The first is bound by the FP32 pipe's latency, the second by the SFU's, the third by neither.
static Outcome sweep_three(const char *format, const char *vary, const char *option,
                           const char *value) {
    return SMSIM("sweep", "--config", "toy", format, "--vary", vary, option, value,
                 scratch_file("a.trace", "block 32; repeat 4000 { fadd x, x }"),
                 scratch_file("b.trace", "block 32; repeat 10 { mufu x, x }"),
                 scratch_file("c.trace", "block 32; smem 8K; repeat 50 { mufu x, x }"));
}

Test(designs, each_has_the_geometric_mean_and_the_extremes_of_its_speedups) {
    Outcome sweep =
        sweep_three("--json", "pipes.fp32.latency=64,16", "--baseline", "pipes.fp32.latency=64");
    double speedup = number_at(sweep, "runs/1/speedup");
    cr_expect_gt(speedup, 3);
    cr_expect_float_eq(number_at(sweep, "designs/1/geomean"), cbrt(speedup), 1e-6);
    cr_expect_float_eq(number_at(sweep, "designs/1/best_case_speedup"), speedup, 1e-6);
    cr_expect_float_eq(number_at(sweep, "designs/1/worst_case_speedup"), 1, 1e-6);
    expect_contains(string_at(sweep, "designs/1/best_case"), "a.trace");
    cr_expect_eq(number_at(sweep, "best/pipes.fp32.latency"), 16);
    cr_expect_float_eq(number_at(sweep, "best/geomean"), cbrt(speedup), 1e-6);

    Outcome table = sweep_three("--csv", "pipes.fp32.latency=64,16", "--best", "time_ns");
    expect_contains(table.out, ",noise_pct,geomean,");
    cr_expect_eq(occurrences(table.out, "\n"), 7, "a row for each point, and no other");
    cr_expect_eq(
        occurrences(table.out,
                    formatted(",%s,", number_real(number_at(sweep, "designs/1/geomean")).text)),
        3);
}

Test(designs, one_that_fails_a_workload_says_so_and_is_not_the_best) {
    Outcome sweep =
        sweep_three("--threads=2", "sm.shared_bytes=4K,16K", "--baseline", "sm.shared_bytes=16K");
    expect_contains(sweep.out, "1.000x on 2 of 3");
    expect_contains(sweep.out, "Best: sm.shared_bytes=16K");
}

Test(designs, the_plot_has_a_group_for_each_workload_and_one_for_the_means) {
    const char *plot = scratch_path("bars.svg");
    expect_success(
        SMSIM("sweep", "--vary", "sm.smsps=2,4", "--plot", plot, "suite/lorenz", "suite/adam"));
    expect_contains(read_file(plot), ">lorenz<");
    expect_contains(read_file(plot), ">geomean<");
    cr_expect_eq(occurrences(read_file(plot), "fill=\"#d55e00\""), 3 + 1, "its bars and its key");
}

Test(designs, a_change_that_another_seed_would_cause_is_marked_as_noise) {
    Outcome seeds = SMSIM("sweep", "--vary", "gpu.seed=0,1", "suite/softmax", "suite/goertzel");
    cr_expect_geq(occurrences(seeds.out, "x (noise)"), 2, "%s", seeds.out);
    Outcome real =
        SMSIM("sweep", "--vary", "dram.latency=636,1200", "suite/softmax", "suite/goertzel");
    cr_expect_eq(occurrences(real.out, "noise"), 0, "%s", real.out);
}

static double hit_pct(const char *cache, const char *setting, const char *other,
                      const char *trace) {
    return outcome_number(
        SMSIM_INPUT(trace, "--json", "--config", "toy", "--set", setting, "--set", other, "-"),
        formatted("%s_hit_pct", cache));
}

// In a cache of one set, these follow from the policies' definitions.
Test(caches, a_loop_just_too_large_never_hits_but_under_random_replacement) {
    const char *loop =
        "block 32; buffer a 1M; for i in 0..2600 { ldg v, a[i % 130 * 32 + lane], v }";
    cr_expect_eq(hit_pct("l1", "l1.ways=1024", "l1.replacement=lru", loop), 0);
    cr_expect_eq(hit_pct("l1", "l1.ways=1024", "l1.replacement=fifo", loop), 0);
    cr_expect_gt(hit_pct("l1", "l1.ways=1024", "l1.replacement=random", loop), 70);
    const char *far =
        "block 32; buffer a 1M; for i in 0..25000 { ldg.cg v, a[i % 2500 * 32 + lane], v }";
    cr_expect_gt(hit_pct("l2", "l2.ways=32", "l2.replacement=random", far),
                 hit_pct("l2", "l2.ways=32", "l2.replacement=lru", far) + 20);
}

Test(caches, only_lru_keeps_a_hot_line_in_a_stream) {
    const char *mix =
        "block 32; buffer a 1M; for i in 1..2001 { ldg v, a[lane], v; ldg v, a[i * 32 + lane], v }";
    double kept = hit_pct("l1", "l1.ways=2", "l1.replacement=lru", mix);
    cr_expect_float_eq(kept, 100.0 * 1999 / 4000, 1e-6);
    cr_expect_lt(hit_pct("l1", "l1.ways=2", "l1.replacement=fifo", mix), kept - 0.1);
    cr_expect_lt(hit_pct("l1", "l1.ways=1", "l1.replacement=lru", mix), kept - 0.1);
}

Test(caches, a_key_that_one_sm_would_ignore_takes_all_or_warns) {
    cr_expect_eq(outcome_number(SMSIM("--json", "-D", "bytes=16M", "copy"), "simulated_sms"), 1);
    cr_expect_eq(outcome_number(SMSIM("--json", "-D", "bytes=16M", "--set", "l2.ways=2", "copy"),
                                "simulated_sms"),
                 128);
    expect_contains(SMSIM("--sms", "one", "--set", "l2.replacement=fifo", "copy").err,
                    "l2.replacement acts only with all SMs");
}
