#include "base/alloc.h"
#include "model/results.h"
#include "support/files.h"
#include "support/run.h"

#include <criterion/criterion.h>
#include <string.h>

#define TOY(input, ...) SMSIM_INPUT(input, "--config", "toy", __VA_ARGS__)

static const char chain[] = "param n = 100\nblock 32\nrepeat n { fadd x, x }\n";

static size_t count_of(const char *text, char c) {
    size_t count = 0;
    for (; *text; text++) count += *text == c;
    return count;
}

Test(simulate, json_has_the_launch_and_every_result) {
    Outcome outcome = TOY(chain, "--json", "-Dn=10", "--grid", "2x3", "--block", "64", "--regs",
                          "20", "--smem", "1K", "-");
    for (size_t i = 0; i < result_field_count; i++)
        cr_assert_not_null(json_object_get(outcome.json, result_fields[i].name), "%s",
                           result_fields[i].name);
    cr_assert_eq(outcome_number(outcome, "warp_instructions"), 10 * 6 * 2);
    cr_assert_eq(outcome_number(outcome, "regs"), 20);
    cr_assert_eq(outcome_number(outcome, "smem_per_block"), 1024);
    cr_assert(outcome_lists(outcome, "limiters", "blocks"));
    expect_contains(outcome.out, "\"grid\": [2, 3, 1]");
    expect_contains(outcome.out, "\"params\": {\"n\": 10}");
    cr_assert_str_empty(outcome.err);
}

Test(simulate, a_setting_reaches_the_hardware) {
    double before = outcome_number(TOY(chain, "--json", "-"), "cycles");
    double after =
        outcome_number(TOY(chain, "--json", "--set", "pipes.fp32.latency=5", "-"), "cycles");
    cr_assert_float_eq(after - before, 100, 1);
}

Test(simulate, lines_add_up_to_the_run) {
    Outcome outcome =
        TOY("block 32\nrepeat 10 {\n ldg x, dram\n fadd y, x\n}\n", "--json", "--lines", "-");
    json_t *lines = json_object_get(outcome.json, "lines");
    cr_assert_eq(json_array_size(lines), 2);
    json_int_t first = 0, second = 0, awaited = 0;
    const char *source = NULL;
    cr_assert_eq(json_unpack(lines, "[{s:I},{s:I,s:I,s:s}]", "warp_cycles", &first, "warp_cycles",
                             &second, "awaited_line", &awaited, "source", &source),
                 0);
    cr_assert_eq(awaited, 3);
    cr_assert_str_eq(source, "fadd y, x");
    cr_assert_eq(first + second, outcome_number(outcome, "active_cycles"));
}

Test(simulate, a_line_awaits_what_it_waits_for_most_and_not_one_long_wait) {
    const char *trace = "block 32\nldg a, l2\nrepeat 1000 {\n fadd x, x, a\n}\n";
    json_t *line =
        json_array_get(json_object_get(TOY(trace, "--json", "--lines", "-").json, "lines"), 1);
    cr_assert_eq(json_integer_value(json_object_get(line, "awaited_line")), 4);
}

Test(simulate, the_advice_fits_the_kernel) {
    static const char *const cases[][2] = {
        {"block 32; repeat 9000 { for j in 0..4 { fadd x[j], x[j] } }", "schedulers have no warp"},
        {"block 32; repeat 900 { for j in 0..8 { mufu x[j], x[j] } }", "schedulers have no warp"},
        {"block 32; repeat 9000 { fadd x, x }", "more independent instructions"},
        {"grid 4096; buffer h 4; redg.f32 h[0]", "Atomics on one address"},
        {"block 1024; smem 4K; repeat 300 { shfl x, x }; sts shared[tid], x", "Fewer shuffles"},
        {"grid 65536; buffer a 1G; for j in 0..4 { ldg x[j], a[hash(gid * 4 + j) % 256M] }",
         "flaw is at line 1 (uncoalesced"},
        {"block 1024; smem 4K; repeat 300 { lds x, shared[tid] }", "no bank conflicts"},
        {"block 1024; smem 8K; repeat 300 { lds x, shared[2 * tid] }", "(2-way bank conflicts)"},
        {"repeat 50 { for j in 0..400 { ffma r[j], r[j] } }", "no more registers"},
        {"regs 32; repeat 50 { for j in 0..64 { ffma r[j], r[j] } }", "More registers per thread"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_contains(SMSIM_INPUT(cases[i][0], "--config", "h100", "--sms", "one", "-").out,
                        cases[i][1]);
    expect_contains(
        SMSIM_INPUT("grid 65535; buffer a 256M; stg.128 a[gid], 1", "--config", "gtx280", "-").out,
        "The path from the SMs to DRAM");
}

Test(simulate, a_failing_workload_is_a_row_and_stops_no_other) {
    const char *good = scratch_file("good.trace", chain);
    const char *bad = scratch_file("bad.trace", "fadd x, x\nfma x, x\n");
    const char *endless = scratch_file("endless.trace", "repeat 1e15 { fadd x, x }\n");
    Outcome csv = TOY("", "--csv", "--budget", "10000", bad, endless, "=none", good);
    cr_assert_eq(csv.status, 1);
    cr_assert_eq(count_of(csv.out, '\n'), 5);
    expect_contains(csv.out, "workload,kernel,gpu,grid,block,smem_per_block,cycles,");
    expect_contains(csv.out, ",,\"line 2: ");
    expect_contains(csv.out, "--budget");
    expect_contains(csv.out, "\n'=none,,");
    const char *last = strstr(csv.out, good);
    expect_contains(last, ",good,toy GPU,1,32,0,");
    cr_assert_eq(count_of(last, ','), 7 + result_field_count);

    Outcome json = TOY("", "--json", bad, good);
    cr_assert_eq(json.status, 1);
    const char *error = NULL, *kernel = NULL;
    cr_assert_eq(
        json_unpack(json.json, "{s:[{s:s},{s:s}]}", "runs", "error", &error, "kernel", &kernel), 0);
    expect_contains(error, "ffma");
    cr_assert_str_eq(kernel, "good");
}

Test(simulate, a_failure_has_its_place_and_prints_no_result) {
    Outcome outcome = TOY("fadd x, x\nfma x, x\n", "--json", "-");
    expect_failure(outcome, 1, "stdin:2:1: error: ");
    expect_contains(outcome.err, "\n    fma x, x\n    ^~~\n");
    cr_assert_str_empty(outcome.out);
    expect_failure(TOY(chain, "--block", "2048", "-"), 1, "stdin: error: cannot launch on toy GPU");
    expect_failure(TOY("block 64\nif warp == 0 { bar.sync 1, 64 } else { bar.sync 2, 64 }", "-"), 1,
                   "deadlock");
    expect_failure(TOY("ldg x, dram", "--no-places", "-"), 1, "stdin:1:");
    expect_failure(TOY("", "configs/ada.yaml"), 1, "a config goes after --config");
    expect_failure(TOY("", "tests/cli/data/ptxas-13.log"), 1, "smsim occupancy");
    expect_failure(TOY("", "mk"), 1, "the folder 'mk' has no .trace or .sass file");
}

Test(simulate, warnings_go_to_standard_error) {
    Outcome outcome = TOY("mov v[0]\nfadd x, v[1]\n", "--json", "-");
    cr_assert_eq(outcome_number(outcome, "warp_instructions"), 8);
    expect_contains(outcome.err, "stdin: warning: line 2");
}

Test(simulate, a_builtin_runs_from_any_folder_unless_a_file_has_its_name) {
    const char *enter = formatted("SMSIM=$(realpath \"$SMSIM\"); cd '%s';", scratch_path(""));
    Outcome builtin =
        run_shell(formatted("%s \"$SMSIM\" --config ada.yaml --json chain.trace", enter));
    cr_assert_str_eq(outcome_string(builtin, "kernel"), "chain");
    scratch_file("chain.trace", "kernel mine\nnop\n");
    Outcome own = run_shell(formatted("%s \"$SMSIM\" --json chain.trace", enter));
    cr_assert_str_eq(outcome_string(own, "kernel"), "mine");
    expect_failure(SMSIM("submissions/chain.trace"), 1, "there is no file");
}

Test(simulate, a_listing_runs_with_a_file_as_an_argument) {
    const char *listing = "workloads/silicon/sass/saxpy.sass";
    const char *file = formatted("file:%s", scratch_file("x.bin", formatted("%0128d", 0)));
    Outcome outcome =
        SMSIM("--config", "h100", "--grid", "1", "--block", "32", "--lines", listing, "--arg", file,
              "--arg", "zeros:128", "--arg", "f32:2", "--arg", "i32:32");
    expect_success(outcome);
    expect_contains(outcome.out, "FFMA waits for the LDG");
    expect_failure(SMSIM(listing, "--arg", "file:missing.bin"), 1, "cannot read 'missing.bin'");
}
