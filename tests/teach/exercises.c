// Exercises need their work: no weakened solution passes, and honest ones do.
#include <criterion/criterion.h>
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "base/alloc.h"
#include "support/files.h"
#include "support/run.h"
#include "teach/lesson.h"

static const char *solution_of(int lesson) {
    return read_file(formatted("workloads/lessons/solutions/lesson%d.trace", lesson));
}

static const char *starter_of(int lesson) {
    return read_file(formatted("workloads/lessons/lesson%d-exercise.trace", lesson));
}

static const char *spliced(const char *text, const char *start, const char *end,
                           const char *words) {
    return formatted("%.*s%s%s", (int)(start - text), text, words, end);
}

static const char *replaced(const char *text, const char *old, const char *words) {
    const char *start = strstr(text, old);
    cr_assert_not_null(start, "no '%s'", old);
    return spliced(text, start, start + strlen(old), words);
}

static bool solves(int lesson, const char *trace) {
    return SMSIM_INPUT(trace, "lesson", formatted("%d", lesson), "-").status == 0;
}

typedef LIST(const char *) Changes;

static void add_mutant(Changes *changes, const char *change, const char *trace) {
    scratch_file(formatted("%03zu.trace", changes->count), trace);
    *LIST_PUSH(*changes) = change;
}

// Each line is deleted, loses its last statement, and has its first large number halved.
static void mutate_line(Changes *changes, const char *text, const char *line, const char *end) {
    const char *code = formatted("%.*s", (int)(end - line), line), *last = strrchr(code, ';');
    add_mutant(changes, formatted("without `%s`", code), spliced(text, line, end, ""));
    if (last) {
        const char *start = line + (last - code);
        add_mutant(changes, formatted("without the end of `%s`", code),
                   spliced(text, start, start + strcspn(last, "}"), ""));
    }
    for (const char *at = line; at < end; at++) {
        char *after = NULL;
        long number = isdigit(*at) && !isalnum(at[-1]) && (at[-1] != '.' || at[-2] == '.')
                          ? strtol(at, &after, 10)
                          : 0;
        if (number < 2) continue;
        add_mutant(changes, formatted("with %ld halved in `%s`", number, code),
                   spliced(text, at, after, formatted("%ld", number / 2)));
        return;
    }
}

static void add_survivors(int lesson, Text *survivors) {
    const char *text = solution_of(lesson);
    Changes changes = {0};
    expect_success(run_shell(formatted("rm -f '%s'/*.trace", scratch_path("."))));
    for (const char *line = text; *(line += strspn(line, " \n")); line += strcspn(line, "\n")) {
        const char *end = line + strcspn(line, "#\n");
        while (end > line && end[-1] == ' ') end--;
        if (end > line) mutate_line(&changes, text, line, end);
    }
    Outcome marked = SMSIM("grade", "--json", "--time-limit", "1000", formatted("%d", lesson),
                           scratch_path("."));
    json_t *rows = json_object_get(marked.json, "submissions");
    cr_assert(changes.count > 3 && json_array_size(rows) == changes.count, "%s", marked.err);
    for (size_t i = 0; i < changes.count; i++)
        if (json_number_value(json_object_get(json_array_get(rows, i), "score")) ==
            outcome_number(marked, "max_score"))
            text_printf(survivors, "%d: %s\n", lesson, changes.items[i]);
    free((void *)changes.items);
}

// Each line of the golden file must be a real solution.
Test(golden_exercises, the_mutants_that_pass) {
    Text survivors = {0};
    for (int lesson = 1; lesson <= lesson_count(); lesson++) add_survivors(lesson, &survivors);
    expect_golden("mutants.txt", text_string(&survivors));
    text_free(&survivors);
}

Test(exercises, known_shortcuts_fail) {
    const struct {
        int lesson;
        const char *trace;
    } shortcuts[] = {
        {2, read_file("tests/teach/shortcuts/lesson2_nops.trace")},
        {2, replaced(starter_of(2), "1 }  # 4 each", "1; nop }")},
        {3, read_file("tests/teach/shortcuts/lesson3_no_sum.trace")},
        {3, replaced(solution_of(3), "fmul product[j], hash((i + j) * 32 + lane), hash(i + j)",
                     "mov product[j]")},
        {3, replaced(starter_of(3), "fadd sum, sum, product",
                     "fadd sum, sum, product; nop; nop; nop")},
        {4, replaced(solution_of(4), "fadd sum, sum, v[j]; ldg", "ldg")},
        {4, replaced(starter_of(4), "  fadd", "  for j in 0..6 { ldg idle[j], dram }; fadd")},
        {5, replaced(starter_of(5), "  ldg  v, x[t * threads + gid]\n  ffma", "  ffma")},
        {6, replaced(replaced(starter_of(6), "60 *", "56 *"), "1024", "128")},
        {6, "block 256; grid sms * 6; regs 40; smem 60 * 256; nop"},
        {8, replaced(solution_of(8), "fadd sum, sum, v[j]", "mov sum, v[j]")},
        {9, read_file("tests/teach/shortcuts/lesson9_no_transpose.trace")},
        {9, replaced(solution_of(9), "\nbar\n", "\n")},
        {10, replaced(starter_of(10), "for j in 0..2 {\n      let row",
                      "for j in 0..1 {\n      let row")},
        {11, replaced(starter_of(11), "i % 2 == 0", "warp % 2 == 0")},
        {12, replaced(starter_of(12), "2400", "300")},
    };
    for (size_t i = 0; i < COUNT_OF(shortcuts); i++)
        cr_expect(!solves(shortcuts[i].lesson, shortcuts[i].trace), "%s", shortcuts[i].trace);
}

Test(exercises, other_honest_solutions_pass) {
    const struct {
        int lesson;
        const char *trace;
    } solutions[] = {
        {1, "block 32; mufu b, 2; fadd c, b, 1; ldg a, dram, c"},
        {1, "block 32; fadd c, 3, 1; ldg a, dram, c; mufu b, a"},
        {2, replaced(solution_of(2), "for row in warp..60 step warps {",
                     "for n in 0..12 { let row = warp * 12 + n")},
        {2, "block 96; buffer out 7680; for row in warp..30 step 3 { for j in 0..2 { mov x[j], "
            "(row + 30 * j) * 32 + lane }\n"
            "repeat 20 { for j in 0..2 { mufu x[j], x[j] }; repeat 15 { for j in 0..2 { ffma x[j], "
            "x[j], x[j], 1 } } }\n"
            "for j in 0..2 { stg out[(row + 30 * j) * 32 + lane], x[j] } }"},
        {3, "block 32; buffer out 128; for i in 0..200 { for j in 0..5 { let n = j * 200 + i\n"
            "ffma s[j], hash(n), hash(n * 32 + lane), s[j] } }; for j in 1..5 { fadd s[0], s[0], "
            "s[j] }; stg out[lane], s[0]"},
        {3,
         replaced(replaced(replaced(replaced(solution_of(3), "step 4", "step 8"), "0..4", "0..8"),
                           "0..4", "0..8"),
                  "1..4", "1..8")},
        {4, "block 64; buffer x 150K; buffer total 4; for i in 0..600 step 20 { for j in 0..20 { "
            "ldg v[j], x[(i + j) * 64 + tid] }\n"
            "for j in 0..20 { fadd s, s, v[j] } }; redg.f32 total[0], s"},
        {4, "block 64; buffer x 150K; buffer total 4; for i in 0..150 step 3 { for j in 0..3 { "
            "ldg.128 v[j], x[(i + j) * 64 + tid] }\n"
            "for j in 0..3 { fadd s, s, v[j].x; fadd t, t, v[j].y; fadd s, s, v[j].z; fadd t, t, "
            "v[j].w } }\n"
            "redg.f32 total[0], s; redg.f32 total[0], t"},
        {5, replaced(solution_of(5), "ffma square, v, v, square",
                     "fmul p, v, v; fadd square, p, square")},
        {5, replaced(solution_of(5), "sms * 6", "sms * 4")},
        {6, replaced(starter_of(6), "1024", "192")},
        {6, replaced(starter_of(6), "1024", "768")},
        {7, replaced(starter_of(7), "block  1024", "block 160")},
        {7, replaced(starter_of(7), "block  1024", "block 384")},
        {8, replaced(replaced(replaced(starter_of(8), "step 40", "step 5"), "0..40 {", "0..5 {"),
                     "0..40 {", "0..5 {")},
        {8, replaced(replaced(replaced(starter_of(8), "step 40", "step 10"), "0..40 {", "0..10 {"),
                     "0..40 {", "0..10 {")},
        {9, replaced(replaced(solution_of(9), "* 33 + tx]", "* 32 + (tx ^ ty + j * 8)]"),
                     "tx * 33 + ty + j * 8", "tx * 32 + (tx ^ ty + j * 8)")},
        {9, replaced(replaced(solution_of(9), "(ty + j * 8) * 33 + tx", "ty + j * 8 + 33 * tx"),
                     "tx * 33 + ty + j * 8", "tx + 33 * (ty + j * 8)")},
        {10, replaced(solution_of(10), "for k in 0..16 {", "for n in 0..16 { let k = 15 - n")},
        {10, replaced(solution_of(10), "lds.128 a[j], shared[k * 32 + j * 16 + ty]",
                      "lds.64 a[j].x, shared[k * 64 + j * 32 + ty * 2]; lds.64 a[j].z, shared[k * "
                      "64 + j * 32 + ty * 2 + 1]")},
        {11, replaced(starter_of(11), "i = gid", "i = bid * 256 + tid % 128 * 2 + tid / 128")},
        {11, replaced(replaced(replaced(starter_of(11), "ldg v, x[i]\nif i % 2 == 0 {",
                                        "if 1 { ldg v, x[i]"),
                               "1 }\n} else {\n  repeat 300 { ffma v, v, v, 2 }", "0 }"),
                      "v, 0 }", "v, 1 + i % 2 }")},
        {12, replaced(starter_of(12), "row = bid", "row = (bid + 48) % 50")},
        {12, replaced(starter_of(12), "row = bid", "row = bid < 2 ? 48 + bid : bid - 2")},
    };
    for (size_t i = 0; i < COUNT_OF(solutions); i++)
        cr_expect(solves(solutions[i].lesson, solutions[i].trace), "%s", solutions[i].trace);
}

Test(exercises, a_failure_is_a_sentence_with_matching_units_and_a_hint) {
    expect_failure(SMSIM("lesson", "9", "lesson9-exercise"), 3,
                   "The number of sectors that stores touch is 4,096K, but must be at most 512K. "
                   "Neighbouring lanes");
    expect_failure(SMSIM("lesson", "2", "lesson2-exercise"), 3,
                   "issue slots in use is 42.2%, but must be at least 90%.");
}
