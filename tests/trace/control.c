#include "fixture.h"

Test(trace_control, loops_run_their_trips) {
    assert_issues("block 32; repeat 3 { nop }; repeat 0 { bra }; repeat -1 { bra }", "nop nop nop");
    assert_issues("block 32; for i in 2..9 step 3 { if i == 8 { bra } else { nop } }",
                  "nop nop bra");
    assert_issues("block 64; repeat 2 { repeat warp { nop }; bra }", "bra bra | nop bra nop bra");
    assert_issues("block 32; for i in -9e18..9e18 step 9e18 { nop }", "nop nop");
}

Test(trace_control, only_a_loop_that_reaches_a_register_is_unrolled) {
    Trace *trace = load("for t in 0..1e12 { for i in 0..3 { for j in 0..i {\n"
                        "  let k = j + 1; if k > 1 { nop }; mov x[k], t } } }");
    cr_expect_eq(trace->workload->instruction_count, 4);
    discard(trace);
    assert_issues("block 32; for i in 0..2 { wait 1 - i; ldg.(32 << i) v, l1 }",
                  "wait ldg wait ldg");
}

Test(trace_control, a_warp_runs_each_side_that_has_a_thread) {
    assert_issues("block 64\nif tid < 8 { nop } else if tid < 40 { bra } else { membar }\nwarpsync",
                  "nop:000000ff bra:ffffff00 warpsync | bra:000000ff membar:ffffff00 warpsync");
}

Test(trace_control, a_warp_loops_until_its_last_thread_is_done) {
    assert_issues("block 32; for i in tid..40 step 16 { nop }; bra",
                  "nop nop:00ffffff nop:000000ff bra");
}

Test(trace_control, threads_that_exit_stay_out) {
    assert_issues("block 32; for i in 0..9 { if lane / 16 == i { exit }; nop }; bra",
                  "nop:ffff0000");
    assert_issues("block 32; if lane < 4 { repeat 2 { exit }; nop } else { bra }; bar",
                  "bra:fffffff0 bar:fffffff0");
    assert_issues("block 64; if warp == 0 { exit }; nop", "nop");
}

Test(trace_control, a_partial_warp_has_a_partial_mask) {
    assert_issues("block 5, 7; bar", "bar | bar:00000007");
}

Test(trace_control, a_let_ends_at_its_brace_and_may_hide_a_built_in) {
    assert_issues("block 32; if 1 { let tid = 31 - tid; if tid == 0 { nop } }\n"
                  "if 1 { let i = 1 }; let i = tid; if i == 0 { bra }",
                  "nop:80000000 bra:00000001");
}

Test(trace_control, barriers_carry_their_id_and_count) {
    Trace *trace = run("block 32; bar; bar.sync 5, 64; bar.arrive 2, blockDim.x");
    const Issue *issues = trace->issues.items;
    cr_expect_eq(trace->workload->launch.barriers, 6);
    cr_expect(issues[0].effect.barrier == 0 && issues[0].effect.barrier_threads == 0);
    cr_expect(issues[1].effect.barrier == 5 && issues[1].effect.barrier_threads == 64);
    cr_expect_eq(issues[1].instruction->operation, OP_BARRIER);
    cr_expect(issues[2].instruction->operation == OP_ARRIVE && issues[2].effect.barrier == 2);
    discard(trace);
}

Test(trace_control, a_misused_barrier_is_refused) {
    assert_refused("if tid < 48 { bar }", "1:15", "diverged warp");
    assert_refused("bar.sync warp, 32", "1:10", "`barriers N`");
    assert_refused("barriers 2; bar.sync warp, 32", "1:13", "no barrier 2");
    assert_refused("barriers 2; bar.sync tid % 2, 32", "1:13", "must agree");
    assert_refused("bar.sync 16, 32", "1:10", "from 0 to 15");
    assert_refused("bar.sync 1, 48", "1:1", "multiple of 32");
}

enum { MOST_MARKS = 4096 };

typedef struct Marks {
    int64_t items[MOST_MARKS];
    size_t count;
} Marks;

// Writes random control, and does in C what thread `tid` should. Each store marks a value.
typedef struct Walker {
    Text *text; // NULL once it is written
    int64_t tid;
    Marks marks;
    bool exited;
} Walker;

static void walk_block(Walker *walker, uint64_t seed, int depth, int64_t i);

static void walk_statement(Walker *walker, uint64_t seed, int depth, int64_t i) {
    int kind = pick(&seed, depth < 4 ? 8 : 3);
    int a = 1 + pick(&seed, 5);
    int b = pick(&seed, 3);
    Text *text = walker->text;
    int64_t value = (walker->tid * b + i) % (a + 1);
    if (text)
        text_printf(text, "if 1 { let v%d = (tid * %d + i%d) %% %d\n", depth, b, depth, a + 1);
    if (kind < 2) {
        if (text) text_printf(text, "stg a[v%d + %d]", depth, 10 * a);
        if (!text && !walker->exited) walker->marks.items[walker->marks.count++] = value + 10 * a;
    } else if (kind == 2) {
        if (text) text_printf(text, "if v%d == 4 { exit }", depth);
        walker->exited |= value == 4;
    } else if (kind < 6) {
        if (text) text_printf(text, "let i%d = v%d; if v%d > 1 {\n", depth + 1, depth, depth);
        if (text || value > 1) walk_block(walker, seed * 3, depth + 1, value);
        if (text) text_add(text, "} else {\n");
        if (text || value <= 1) walk_block(walker, seed * 5, depth + 1, value);
        if (text) text_add(text, "}");
    } else if (text) {
        text_printf(text, "for i%d in v%d..4 step 1 + tid %% %d {\n", depth + 1, depth, a);
        walk_block(walker, seed * 7, depth + 1, 0);
        text_add(text, "}");
    } else {
        for (int64_t at = value; at < 4; at += 1 + walker->tid % a)
            walk_block(walker, seed * 7, depth + 1, at);
    }
    if (text) text_add(text, "}\n");
}

static void walk_block(Walker *walker, uint64_t seed, int depth, int64_t i) {
    for (uint64_t k = 0; k < 2; k++) walk_statement(walker, scramble(seed + k), depth, i);
}

static bool leaves_its_marks(const Trace *trace, const Walker *walker) {
    size_t count = 0;
    int lane = (int)walker->tid;
    for (size_t i = 0; i < trace->issues.count; i++) {
        const Effect *effect = &trace->issues.items[i].effect;
        if (!(effect->mask >> lane & 1)) continue;
        uint64_t offset = addresses_lane(&effect->addresses, lane) - trace->workload->buffers->base;
        if (offset != 4 * (uint64_t)walker->marks.items[count++]) return false;
    }
    return count == walker->marks.count;
}

Test(trace_control, each_thread_of_a_diverged_warp_does_what_it_would_alone) {
    size_t marks = 0;
    for (uint64_t seed = 1; seed <= 400; seed++) {
        Text text = {0};
        text_add(&text, "block 32; buffer a 1K; let i0 = 0; if 0 { nop }\n");
        walk_block(&(Walker){.text = &text}, seed * 100, 0, 0);
        Trace *trace = run(text.data);
        for (int tid = 0; tid < WARP_SIZE; tid++) {
            Walker walker = {.tid = tid};
            walk_block(&walker, seed * 100, 0, 0);
            if (!leaves_its_marks(trace, &walker))
                cr_assert_fail("thread %d of\n%s", tid, text.data);
            marks += walker.marks.count;
        }
        discard(trace);
        text_free(&text);
    }
    cr_expect_gt(marks, 10000);
}
