#include "fixture.h"

Test(trace_text, files_as_people_save_them_give_the_clean_result) {
    static const char *const variants[] = {
        "block 32\nrepeat 2 {\n  ldg x, dram\n}\nif tid < 32 { fadd y, x } else { nop }\n",
        "\ufeffblock 32\r\nrepeat 2 {\r\n\tldg\tx, dram\r\n}\r\nif tid < 32 { fadd y, x }",
        "block 32\rrepeat 2 {\r ldg x, dram # why\r}\rfadd y, x\r",
        "BLOCK 32\nREPEAT 2 { LDG.E X, DRAM }\nIF THREADIDX.X < MIN(32, 64) { FADD Y, X }",
        "block\u00a032\nrepeat\u202f2\u200b { ldg x,\u3000dram }\n\ufefffadd y, x // caf\u00e9",
        "block 32;; repeat 2\n\n{ ldg x, dram; }\nif 0\n{ nop }\n# no\nelse\n{ fadd y, x }",
    };
    for (size_t i = 0; i < COUNT_OF(variants); i++) assert_issues(variants[i], "ldg ldg fadd");
}

Test(trace_text, every_kind_of_line_end_counts_once) {
    Trace *trace = load("nop\r\nnop\rnop\n\n  fadd x, x , 1 # why\n");
    const Instruction *last = &trace->workload->instructions[3];
    cr_expect_eq(last->line, 5);
    cr_expect_eq(last->span.length, strlen("fadd x, x , 1"));
    cr_expect_eq(strncmp(trace->source.text + last->span.offset, "fadd", 4), 0);
    discard(trace);
}

Test(trace_text, what_is_ambiguous_is_refused_with_its_cause) {
    assert_refused("param n = \"5\"", "1:11", "no quotes");
    assert_refused("param n = \u201c5\u201d", "1:11", "curly quote");
    assert_refused("param n = 5 \u2212 1", "1:13", "typographic minus");
    assert_refused("for i in 0\u20268 { nop }", "1:11", "two dots");
    assert_refused("param n = 1,5", "1:12", "a number has no comma");
    assert_refused("grid 1,024", "1:8", "may not start with 0");
    assert_refused("block 32x8", "1:7", "write sizes as 32, 8");
    assert_refused("param n = 1.5", "1:11", "expressions are integers");
    assert_refused("param n = 12abc", "1:11", "not an integer");
    assert_refused("param n = 9223372036854775808", "1:11", "not an integer of 64 bits");
    assert_refused("fadd x, 1e+", "1:9", "not an integer");
    assert_refused("mov caf\u00e9, 1", "1:8", "ASCII");
    assert_refused("nop /* why */", "1:5", "comments start with");
    assert_refused("nop \x01", "1:5", "control character 0x01");
    assert_refused("nop $", "1:5", "unexpected character '$'");
    assert_refused("\xff\xfen", NULL, "UTF-16");
    assert_refused("nop # caf\xe9", "1:10", "not UTF-8");
    assert_refused("# nothing\nblock 32", NULL, "has no instructions");
}

Test(trace_text, constants_of_any_form_read_no_register) {
    Trace *trace = load("param p = 1; let q = tid\n"
                        "ffma x, 1.5, -2e-3f, .5, 1.\nffma x, p, q * 2, -1, lane\nffma x, 0x1e+1");
    for (uint32_t i = 0; i < trace->workload->instruction_count; i++)
        for (int position = 0; position < MAX_OPERANDS; position++)
            cr_expect_eq(trace->workload->instructions[i].operands[position].words, 0);
    discard(trace);
}

static void mutate(Text *text, uint64_t *seed) {
    static const char *const pieces[] = {
        "{",  "}",   "[",  "]",    "(",    ")",  ",",    ";",       "\n",   ".",    "..", "-",
        "/0", "<<9", "?",  "exit", "else", "if", "tid",  ".128",    "1e18", "\xc3", "#",  "bar",
        " ",  "0",   "*j", ".w",   "9",    "&&", "let ", "regs 4;", "v[j]", "%3",   "\r"};
    size_t at = (size_t)pick(seed, (int)text->length);
    size_t resume = (size_t)min64((int64_t)at + pick(seed, 4), (int64_t)text->length);
    Text changed = {0};
    text_add_bytes(&changed, text->data, at);
    text_add(&changed, pieces[pick(seed, COUNT_OF(pieces))]);
    text_add(&changed, text->data + resume);
    text_free(text);
    *text = changed;
}

Test(trace_text, a_damaged_trace_runs_or_is_refused_with_a_place) {
    static const char whole[] =
        "kernel k\nparam n = 3 # help\nblock 16, 3\nregs 9\nsmem 4K\nbuffer a 1M\n"
        "for t in lane..9 step 2 { let i = t * 4 + gid\n"
        " for j in 0..n { ldg.(64) v[j], a[i + j] }\n"
        " if i % 3 && t { dfma s, v[0], v[1], s } else if t > 7 { exit }\n"
        " else { sts shared[min(i, 5)], v[2].y } }\n"
        "bar.sync 1, 64; ldgsts shared, l2; commit; wait 0; stg a[hash(tid) & 63], s\n";
    uint64_t seed = 1;
    int survivors = 0;
    for (int round = 0; round < 4000; round++) {
        Text text = {0};
        text_add(&text, whole);
        for (int changes = 1 + pick(&seed, 2); changes > 0; changes--) mutate(&text, &seed);
        Trace *trace = try_load(text.data, LAUNCH_OPTIONS_NONE);
        try_run(trace, 0);
        if (trace->failed && !trace->error.line) cr_assert_fail("%s", text.data);
        survivors += !trace->failed;
        discard(trace);
        text_free(&text);
    }
    cr_expect_gt(survivors, 100);
}
