#include "trace/limits.h"
#include "fixture.h"

static void assert_repeated_refused(const char *head, const char *piece, int64_t times,
                                    const char *part) {
    Text text = {0};
    text_add(&text, head);
    for (int64_t i = 0; i < times; i++)
        for (const char *at = piece; *at; at++)
            *at == '@' ? text_printf(&text, "%d", (int)i) : text_add_bytes(&text, at, 1);
    assert_refused(text.data, NULL, part);
    text_free(&text);
}

Test(trace_limits, text_past_a_limit_is_refused_by_name) {
    assert_repeated_refused("", " ", TRACE_MAX_BYTES + 1, "limit of 4 MiB");
    assert_repeated_refused("mov ", "x", TRACE_MAX_NAME_BYTES + 1, "limit of 128 characters");
    assert_repeated_refused("", "nop;", TRACE_MAX_STATEMENTS + 1, "limit of 250000 statements");
    assert_repeated_refused("", "if 1+1+1+1+1 {}", 120000, "limit of 1000000 terms");
    assert_repeated_refused("", "if tid {", 10000, "limit of 64");
    assert_repeated_refused("", "if tid {} else ", 10000, "limit of 64");
    assert_repeated_refused("", "let v@ = tid + 1;", 1001, "limit of 1000 values");
    assert_repeated_refused("", "buffer b@ 4;", 1001, "limit of 1000 buffers");
    static const char *const deep[] = {"(", "-", "1+", "1?1:", "min(1,"};
    for (size_t i = 0; i < COUNT_OF(deep); i++)
        assert_repeated_refused("let x = ", deep[i], 10000, "limit of 200");
}

Test(trace_limits, the_deepest_trace_runs) {
    Text text = {0};
    text_add(&text, "block 32\n");
    text_repeat(&text, "repeat tid < 99 {", TRACE_MAX_NESTING - 1);
    text_add(&text, "if ");
    text_repeat(&text, "tid ^ (", TRACE_MAX_EXPRESSION_DEPTH - 1);
    text_add(&text, "1");
    text_repeat(&text, ")", TRACE_MAX_EXPRESSION_DEPTH - 1);
    text_add(&text, "{ nop");
    text_repeat(&text, "}", TRACE_MAX_NESTING);
    assert_issues(text.data, "nop:fffffffd");
    text_free(&text);
}

Test(trace_limits, unrolling_past_a_limit_blames_the_loop) {
    assert_refused("nop\nfor i in 0..1e18 { mov x[i % 2] }", "2:1", "limit of 250000 statements");
    assert_refused("for i in 0..1e18 { if 0 { mov x[i] } }", "1:1", "limit of 8000000 trips");
    assert_refused("for i in 0..1e18 { mov x[i] }", "1:24", "limit of 8192 registers");
    assert_refused("for i in 0..8000 { if tid { mov x[i] } }", "1:20", "limit of 50000000");
}

Test(trace_limits, sizes_cannot_overflow) {
    assert_refused("grid 1 << 40\nnop", "1:6", "limit of 2147483647");
    assert_refused("grid 1G, 1G, 1G\nnop", "1:1", "2^56 threads");
    assert_refused("buffer a 1 << 46", "1:10", "has a limit");
    assert_refused("buffer a 1 << 45\nbuffer b 1", "2:1", "limit of 32 TiB");
    LaunchOptions options = LAUNCH_OPTIONS_NONE;
    options.grid = options.block = (Dim3){1 << 30, 1 << 30, 1};
    assert_refused_with("nop", options, NULL, "2^56 threads");
    options.grid.y = -1;
    assert_refused_with("nop", options, NULL, "each size of the grid");
}

Test(trace_limits, the_budget_stops_a_loop_that_issues_nothing) {
    assert_refused("nop\nrepeat 1e18 { }", "2:1", "budget of 100000 steps");
    assert_refused("for i in 0..1e18 { if i < 0 { nop } }", "1:1", "budget");
    assert_refused("repeat 4000 { nop; repeat 1000 { } }", "1:20", "budget");
}

Test(trace_limits, the_budget_stops_a_grid_that_issues_nothing) {
    Trace *trace = load("grid 1G; exit; nop");
    Runner *runner = trace->workload->open(trace->workload, 1, 1000);
    int64_t block = 0;
    while (block < 1000 && runner->start_block(runner, 0, block, &trace->error)) block++;
    cr_expect_lt(block, 1000);
    cr_expect(strstr(trace->error.message, "budget"));
    runner->close(runner);
    discard(trace);
}

Test(trace_limits, ordinary_control_costs_no_budget) {
    Trace *trace = load("block 32; for i in 0..1000 { let j = i + tid; if j >= 0 { nop } }");
    Runner *runner = trace->workload->open(trace->workload, 1, 1);
    cr_assert(runner->start_block(runner, 0, 0, &trace->error));
    int issued = 0;
    Effect effect;
    Pc pc = runner->peek(runner, 0);
    for (; pc >= 0; issued++) pc = runner->execute(runner, 0, &effect, &trace->error);
    cr_expect_eq(pc, PC_ENDED);
    cr_expect_eq(issued, 1000);
    runner->close(runner);
    discard(trace);
}
