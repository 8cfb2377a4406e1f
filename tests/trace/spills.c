#include "fixture.h"

static void assert_live(const char *text, int64_t expected) {
    Trace *trace = load(text);
    cr_expect_eq(trace->workload->live_regs, expected, "%s: %d", text,
                 (int)trace->workload->live_regs);
    discard(trace);
}

Test(trace_spills, a_register_is_live_from_its_write_to_its_last_read) {
    assert_live("mov a; fadd b, a; fadd c, b; stg dram, c", 1);
    assert_live("mov a; mov b; mov unread; fadd c, a, b", 3);
    assert_live("isetp p; isetp q; mov a; sel b, a, p, q", 1);
    assert_live("ldg.128 v, dram; ldg.128 w, dram; fadd s, v, w", 8);
    assert_live("mov v.x; mov v.y; mov a; fadd a, a; stg.64 dram, v", 3);
}

Test(trace_spills, liveness_follows_loops_branches_and_exits) {
    assert_live("mov a; repeat 9 { fadd b, a; mov c; fadd d, b, c }", 3);
    assert_live("mov a; mov b; if tid { mov c; fadd d, a, c } else { mov c; fadd d, b, c }", 2);
    assert_live("mov a; if tid { mov b; mov c; fadd d, b, c; exit }; stg dram, a", 2);
    assert_live("mov a; mov b; mov c; fadd d, b, c; repeat 9 { mov a }; stg dram, a", 2);
    assert_live("mov a; mov b; mov c; fadd d, b, c; repeat tid { mov a }; stg dram, a", 3);
    assert_live("repeat 9 { mov a; dadd d, a; mov b; dadd d, b }", 2);
}

Test(trace_spills, an_accumulator_is_live_from_the_start_of_its_loop) {
    assert_live("mov a; mov b; fadd c, a, b; repeat 9 { fadd x, x; fadd y, y }", 2);
    assert_live("if tid { mov a; mov b; fadd c, a, b; repeat 9 { fadd x, x } }", 2);
    assert_live("repeat 9 { mov a; mov b; fadd c, a, b; repeat 9 { fadd x, x } }", 3);
}

Test(trace_spills, the_least_used_register_spills) {
    Trace *trace = run("block 32; regs 2\nmov cold\nmov hot\n"
                       "repeat 3 { fadd x, x, hot }\nstg dram, cold");
    cr_expect(trace->workload->spilled_regs == 1 && trace->workload->local_bytes == 4);
    cr_assert_eq(trace->issues.count, 8);
    const Issue *store = &trace->issues.items[2];
    const Issue *reload = &trace->issues.items[6];
    cr_expect(store->instruction->spill && store->instruction->operation == OP_STORE);
    cr_expect(reload->instruction->spill && reload->instruction->operation == OP_LOAD);
    cr_expect(store->instruction->line == 2 && reload->instruction->line == 5);
    cr_expect(reload->instruction->pipe == PIPE_GLOBAL && reload->effect.space == SPACE_LOCAL);
    cr_expect(reload->effect.addresses.affine && reload->effect.addresses.stride == 0);
    discard(trace);
}

Test(trace_spills, a_reloaded_value_serves_the_uses_that_follow) {
    assert_issues("block 32; regs 2; mov a; mov b; mov c; fadd c, b, c; fadd c, a, c; fadd c, a, c",
                  "mov mov stl mov fadd ldl fadd fadd");
}

Test(trace_spills, the_default_is_capped_by_the_hardware) {
    Trace *trace = load("repeat 9 { for j in 0..300 { fadd x[j], x[j] } }");
    cr_expect_eq(trace->workload->launch.regs, TEST_MOST_REGS);
    cr_expect_eq(trace->workload->live_regs, 300);
    cr_expect_eq(trace->workload->spilled_regs, 300 - TEST_MOST_REGS + 1);
    discard(trace);
}

Test(trace_spills, an_instruction_must_fit_by_itself) {
    assert_refused("regs 2; mov a; mov b\nffma x, a, b, x", "2:1", "more registers than the 2");
}

enum { NAMES = 14, MOST_WORDS = 4 * NAMES };

static void write_block(Text *text, uint64_t *seed, int depth) {
    static const char *const openers[] = {"repeat 2 {", "repeat 2 - warp {", "if warp {",
                                          "if !warp {"};
    for (int count = 2 + pick(seed, 6); count > 0; count--) {
        int kind = pick(seed, depth < 2 ? 9 : 7);
        int a = pick(seed, NAMES);
        int b = pick(seed, NAMES);
        int c = pick(seed, NAMES);
        if (kind < 4) text_printf(text, "fadd r[%d], r[%d], r[%d]\n", a, b, c);
        if (kind == 4) text_printf(text, "mov r[%d].y, r[%d]\n", a % 3, b);
        if (kind == 5) text_printf(text, "dadd r[%d], r[%d]\n", a % 3, b % 3);
        if (kind == 6) text_printf(text, "mov r[%d]\n", a);
        if (kind < 7) continue;
        int opener = pick(seed, COUNT_OF(openers));
        text_add(text, openers[opener]);
        write_block(text, seed, depth + 1);
        if (opener >= 2 && pick(seed, 2)) {
            text_add(text, "} else {");
            write_block(text, seed, depth + 1);
        }
        text_add(text, "}\n");
    }
}

// Gives each write a new value, and moves values through local memory as the spills say.
static bool reads_get_the_latest_write(const Trace *trace) {
    size_t latest[MOST_WORDS] = {0};
    size_t held[MOST_WORDS] = {0};
    size_t local[MOST_WORDS] = {0};
    for (size_t i = 0; i < trace->issues.count; i++) {
        const Instruction *record = trace->issues.items[i].instruction;
        size_t *spilled =
            &local[record->spill ? trace->issues.items[i].effect.addresses.base / 4 : 0];
        for (int position = 0; position < MAX_OPERANDS; position++)
            for (int w = 0; w < record->operands[position].words; w++) {
                int word = record->operands[position].first + w;
                if (record->spill) spilled[w] = held[word];
                if (!record->spill && held[word] != latest[word]) return false;
            }
        for (uint32_t w = 0; w < record->writes.count; w++) {
            int word = record->writes.slots[w];
            if (!record->spill) latest[word] = i + 1;
            held[word] = record->spill ? spilled[w] : latest[word];
        }
    }
    return true;
}

// The most words that hold a value which the run goes on to read from a register.
static int most_words_held(const Trace *trace) {
    uint64_t needed = 0;
    int most = 0;
    for (size_t i = trace->issues.count; i-- > 0;) {
        const Instruction *record = trace->issues.items[i].instruction;
        for (uint32_t w = 0; w < record->writes.count; w++)
            needed &= ~(UINT64_C(1) << record->writes.slots[w]);
        // A wide spill also moves words that are dead, so it says nothing of them.
        for (int position = 0; position < MAX_OPERANDS; position++) {
            Operand operand = record->operands[position];
            if (!record->spill || operand.words == 1)
                needed |= ((UINT64_C(1) << operand.words) - 1) << operand.first;
        }
        most = (int)max64(most, count_bits(needed));
    }
    return most;
}

Test(trace_spills, random_traces_fit_their_registers_and_lose_no_value) {
    uint64_t seed = 3;
    int spilling = 0;
    for (int round = 0; round < 1500; round++) {
        Text text = {0};
        int regs = 6 + pick(&seed, 10);
        text_printf(&text, "block 32; regs %d\n", regs);
        text_printf(&text, "for j in 0..%d { if j < 3 { dadd r[j] } else { mov r[j] } }\n", NAMES);
        for (int part = 0; part < 3; part++) write_block(&text, &seed, 0);
        Trace *trace = run(text.data);
        const Workload *workload = trace->workload;
        if (!reads_get_the_latest_write(trace) || most_words_held(trace) > regs ||
            (workload->spilled_regs > 0) != (workload->live_regs > regs))
            cr_assert_fail("%s", text.data);
        spilling += workload->spilled_regs > 0;
        discard(trace);
        text_free(&text);
    }
    cr_expect_gt(spilling, 500);
}
