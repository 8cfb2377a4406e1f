// The rules of --same-as, on small traces.
#include <criterion/criterion.h>

#include "base/alloc.h"
#include "support/files.h"
#include "support/run.h"

#define BUFFERS "grid 2; block 64; smem 1K; buffer a 4K; buffer b 4K; buffer out 4K\n"
#define LOADS "ldg x, a[gid]; ldg y, b[gid]\n"
#define STORE "\nstg out[gid], z"

static Outcome compare(const char *reference, const char *trace) {
    return SMSIM_INPUT(formatted(BUFFERS "%s", trace), "--config", "toy", "--same-as",
                       scratch_file("reference.trace", formatted(BUFFERS "%s", reference)), "-");
}

static Outcome compare_arithmetic(const char *reference, const char *trace) {
    return compare(formatted(LOADS "%s" STORE, reference), formatted(LOADS "%s" STORE, trace));
}

Test(same_work, sums_and_products_may_be_regrouped) {
    static const char *const pairs[][2] = {
        {"fmul z, x, y; fadd z, z, x", "ffma z, y, x, x"},
        {"fadd z, x, y; fmul z, z, 3", "fmul z, x, 3; ffma z, 3.0, y, z"},
        {"fmul z, x, 0.5; fmul z, z, 2.5e-1f", "fmul z, x, 0.125"},
        {"fadd z, x, -y", "ffma z, y, -1, x"},
        {"fadd z, x, -3 + 4", "fadd z, x, 1"},
        {"fadd z, x, gid * 2", "mov w, gid; ffma z, w, 2, x"},
        {"mufu.rcp z, x", "mov w, x; MUFU.RCP z, w"},
        {"iadd z, x, y; iadd z, z, 1", "iadd3 z, 1, y, x"},
        {"shfl.bfly z, x, 1", "ldg z, a[gid ^ 1]"},
        {"shfl.down z, x, 4", "ldg z, a[lane < 28 ? gid + 4 : gid]"},
        {"shfl.idx z, x, 0", "ldg z, a[gid - lane]"},
        {"ldc k; fmul z, x, k", "ldc j; fmul z, j, x"},
        {"mov z, x", "if lane < 7 { mov z, x } else { ldg z, a[gid] }; ldg unused, dram"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        Outcome outcome = compare_arithmetic(pairs[i][0], pairs[i][1]);
        cr_expect_eq(outcome.status, 0, "%s: %s", pairs[i][1], outcome.err);
    }
}

Test(same_work, a_missing_doubled_or_other_step_differs) {
    static const char *const pairs[][2] = {
        {"fadd z, x, y", "mov z, x"},
        {"fadd z, x, y", "fadd z, x, y; fadd z, z, y"},
        {"fadd z, x, y", "fadd z, x, -y"},
        {"fadd z, x, y", "iadd z, x, y"},
        {"fadd z, x, y", "hadd2 z, x, y"},
        {"fadd z, x, y; fadd z, z, x", "fadd z, x, y, x"},
        {"fmul z, x, 2", "fmul z, x, 2.5"},
        {"mufu.rcp z, x", "mufu.sqrt z, x"},
        {"mufu z, x; mufu z, z", "mufu z, x"},
        {"lop z, x, y", "lop z, x, ~y"},
        {"mov z, x", "if gid != 77 { mov z, x }"},
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        cr_expect_eq(compare_arithmetic(pairs[i][0], pairs[i][1]).status, 3, "%s", pairs[i][1]);
}

#define COPY "ldg v, a[gid]; stg out[gid], v"

Test(same_work, any_width_and_any_route_moves_the_same_bytes) {
    static const char *const copies[] = {
        "if gid < 32 { ldg.128 v, a[gid]; stg.128 out[gid], v }",
        "for i in 0..4 { ldg.8 v, a[gid * 4 + i]; stg.8 out[gid * 4 + i], v }",
        "if tid < 32 { ldg.64 v, a[bid * 32 + tid]; stg out[gid + tid], v.x; stg out[gid + tid + "
        "1], v.y }",
        "ldg v, a[gid]; sts shared[tid], v; bar; lds v, shared[63 - tid]; stg out[bid * 64 + 63 - "
        "tid], v",
        "ldgsts shared[tid], a[gid]; commit; wait 0; lds v, shared[tid]; stg out[gid], v",
        "regs 2\nfor j in 0..4 { ldg v[j], a[gid] }; for j in 0..4 { stg out[gid], v[j] }",
        "buffer spare 1K\nldg v, a[gid]; stg spare[gid], v; ldg w, spare[gid]; stg out[gid], w",
        "if warp == 0 { for i in 0..2 { ldg v, a[gid + 32 * i]; sts shared[tid + 32 * i], v }; "
        "bar.arrive 1, 64 }"
        " else { bar.sync 1, 64; for i in 0..2 { lds v, shared[lane + 32 * i]; stg out[bid * 64 + "
        "lane + 32 * i], v } }",
    };
    for (size_t i = 0; i < COUNT_OF(copies); i++) {
        Outcome outcome = compare(COPY, copies[i]);
        cr_expect_eq(outcome.status, 0, "%s: %s", copies[i], outcome.err);
    }
}

Test(same_work, atomics_add_in_any_order) {
    const char *direct = "ldg v, a[gid]; redg.f32 out[0], v";
    expect_success(compare(
        direct, "ldg v, a[127 - gid]; for s in 0..5 { shfl.bfly w, v, 1 << s; fadd v, v, w }\n"
                "if lane == 0 { redg.f32 out[0], v }"));
    expect_success(compare(
        direct,
        "if tid == 0 { sts shared[0], 0 }; bar; ldg v, a[gid]; atoms old, shared[0], v; bar\n"
        "if tid == 0 { lds v, shared[0]; redg.f32 out[0], v }"));
    cr_expect_eq(compare(direct, "ldg v, a[gid]; redg.max out[0], v").status, 3);
}

Test(same_work, the_message_names_the_first_wrong_element_and_its_line) {
    expect_failure(compare(COPY, "ldg v, a[gid < 70 ? gid : 0]\nstg out[gid], v"), 3,
                   "out[70], counted in 4-byte words, ends with the wrong value, which line 3 "
                   "stored (block 1, thread 6)");
    expect_failure(compare(COPY, "if gid != 99 { " COPY " }"), 3,
                   "out[99], counted in 4-byte words, is never stored");
    expect_failure(compare(COPY, COPY "; stg b[gid + 5], v"), 3,
                   "b[5], counted in 4-byte words, ends with the wrong");
}

Test(same_work, a_race_fails_even_where_this_order_is_lucky) {
    static const char *const races[][2] = {
        {"ldg v, a[gid]; sts shared[tid], v; lds w, shared[lane]; stg out[gid], v",
         "a `bar` is missing"},
        {"lds w, shared[63 - tid]; ldg v, a[gid]; sts shared[tid], v; stg out[gid], v",
         "a `bar` is missing"},
        {"sts shared[tid], 1; bar; lds w, shared[63 - tid]; sts shared[tid], 2; " COPY,
         "a `bar` is missing"},
        {"barriers 2\nsts shared[tid], 1; bar.sync warp, 32; lds w, shared[lane]; " COPY,
         "a `bar` is missing"},
        {COPY "; if bid == 1 { ldg w, out[tid] }", "depends on which warp comes first"},
        {"ldg w, out[127 - gid]; " COPY, "depends on which warp comes first"},
    };
    for (size_t i = 0; i < COUNT_OF(races); i++)
        expect_failure(compare(COPY, races[i][0]), 3, races[i][1]);
}

Test(same_work, what_cannot_be_followed_is_an_error_once_it_is_stored) {
    static const char *const cases[][2] = {
        {"ldg v, dram; fmul v, v, 0", "names a place"},
        {"lds v, shared", "without an index"},
        {"lds v, shared[tid]", "where nothing was stored"},
        {"ldg v, a[gid]; shfl v, v", "without naming an active lane"},
        {"ldg v, l2; sts shared[tid], v; lds v, shared[tid]", "names a place"},
        {"ldgsts shared[tid], a[gid]; commit; wait 1; lds v, shared[tid]",
         "not covered by `commit` and `wait`"},
        {"atomg v, b[0], 1", "depends on the order"},
        {"ldg v, a[gid]; stg dram, v", "stores to a place"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        expect_failure(compare(COPY, formatted("%s; stg out[gid], v", cases[i][0])), 1,
                       cases[i][1]);
}

Test(same_work, a_reference_must_do_something) {
    expect_failure(compare("ldg v, a[gid]", "nop"), 1, "changes no buffer");
    expect_failure(compare("ldg v, a[gid]; stg a[gid], v", "nop"), 1, "changes no buffer");
}

Test(same_work, a_trace_against_itself_tests_its_options) {
    const char *trace = scratch_file(
        "sized.trace",
        "param n = 8; param batch = 1; block 32; grid 1; buffer a 1K; buffer out 1K\n"
        "for i in 0..n step batch { for j in 0..batch { ldg v[j], a[(i + j) * 32 + tid]; "
        "stg out[(i + j) * 32 + tid], v[j] } }");
    expect_success(SMSIM("--same-as", trace, "-D", "batch=4", trace));
    cr_expect_eq(SMSIM("--same-as", trace, "-D", "n=4", trace).status, 3);
    Outcome sized = SMSIM_INPUT(read_file(trace), "--json", "--same-as", trace, "-D", "n=4", "-");
    cr_expect(json_is_true(json_object_get(sized.json, "same_work")), "%s", sized.err);
}

Test(same_work, the_wrong_saxpys_fail) {
    const char *reference = "tests/teach/shortcuts/saxpy_reference.trace";
    Outcome outcome = run_shell(formatted("\"$SMSIM\" --time-limit 1000 --sms one --csv --same-as "
                                          "%s tests/teach/shortcuts/saxpy_* | cut -d, -f2,3",
                                          reference));
    cr_expect_str_eq(outcome.out, "passed,same_work\n0,0\n1,1\n0,0\n0,0\n");
}

Test(same_work, a_condition_on_a_total_counts_every_block) {
    const char *odd_blocks = "block 32; grid sms * 2; if bid % 64 == 0 { repeat 10 { fadd x, x } }";
    cr_expect_eq(
        outcome_number(
            SMSIM_INPUT(odd_blocks, "--sms", "one", "--json", "--expect", "flops>0", "-"), "flops"),
        4 * 320);
    expect_failure(SMSIM("--sms", "one", "--expect", "global_store_sectors>=8M",
                         "tests/teach/shortcuts/one_block_copies.trace"),
                   3, "global_store_sectors is 65536");
}
