// `smsim grade`, on traces. tests/programs has the CUDA assignment.
#include <criterion/criterion.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/files.h"
#include "support/run.h"

#define HEAD "block 32; buffer a 1K; buffer b 1K\n"
#define SLOW HEAD "for i in 0..8 { ldg v, a[i * 32 + tid]; stg b[i * 32 + tid], v }"
#define FAST                                                                                       \
    HEAD "for i in 0..8 { ldg v[i], a[i * 32 + tid] }; for i in 0..8 { stg b[i * 32 + tid], v[i] " \
         "}"

static const char *assignment(const char *conditions) {
    scratch_file("slow.trace", SLOW);
    return scratch_file(
        "copy.yaml",
        formatted("title: Copy\nconfig: toy\nexercise:\n  text: Be quick.\n  starter: slow.trace\n"
                  "  reference: slow.trace\n  points: 1.5\n  expect: %s\n",
                  conditions));
}

#define CONDITIONS                                                                                 \
    "[{condition: cycles<400, points: 3, subject: your time, hint: '=Load first, \"then\" "        \
    "store.'}, regs<=32]"

Test(marks, every_file_gets_a_row_with_its_points_and_feedback) {
    const char *file = assignment(CONDITIONS);
    cr_assert(mkdir(scratch_path("in"), 0700) == 0 &&
              symlink("../slow.trace", scratch_path("in/f.trace")) == 0 &&
              mkfifo(scratch_path("in/g.trace"), 0600) == 0);
    scratch_file("in/a.trace", "\xef\xbb\xbf" FAST "\r\n");
    scratch_file("in/b.txt", SLOW);
    scratch_file("in/c.trace", HEAD "nop");
    scratch_file("in/d.docx", "PK\3\4\xff");
    scratch_file("in/e.trace", HEAD "for i in 0..1e15 + tid { nop }");
    Outcome outcome = SMSIM("grade", "--csv", "--time-limit", "1", file, scratch_path("in"));
    expect_success(outcome);
    static const char *const rows[] = {
        "submission,points,max_points,feedback,work,cycles<400,regs<=32\n",
        "a.trace,5.5,5.5,It meets every condition.,1.5,3,1\n",
        "b.txt,2.5,5.5,\"Your time is ",
        ", but must be below 400. =Load first, \"\"then\"\" store.\",1.5,0,1\n",
        "c.trace,0,5.5,\"No marks, because of this: b[0], counted in 4-byte words, is never stored",
        "d.docx,0,5.5,",
        "e.trace,0,5.5,\"No marks, because of this: it was stopped at the time limit of 1 second",
        "f.trace,0,5.5,\"No marks, because of this: it is a link",
        "g.trace,0,5.5,"};
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++) expect_contains(outcome.out, rows[i]);
    cr_expect_eq(occurrences(outcome.out, "\n"), 8);
}

static json_t *gradescope_results(const char *file) {
    expect_success(
        SMSIM("grade", "--gradescope", scratch_path("results.json"), file, scratch_path("in")));
    return keep_json(json_load_file(scratch_path("results.json"), 0, NULL));
}

Test(marks, gradescope_gets_one_submission_with_a_test_for_each_condition) {
    const char *file = assignment(CONDITIONS);
    cr_assert(mkdir(scratch_path("in"), 0700) == 0);
    scratch_file("in/mine.trace", SLOW);
    scratch_file("in/notes.md", "words");
    json_t *results = gradescope_results(file),
           *timed = json_array_get(json_object_get(results, "tests"), 1);
    cr_expect_eq(json_number_value(json_object_get(results, "score")), 2.5);
    cr_expect_str_eq(json_string_value(json_object_get(timed, "name")),
                     "your time must be below 400");
    cr_expect_str_eq(json_string_value(json_object_get(timed, "status")), "failed");
    cr_expect_eq(json_number_value(json_object_get(timed, "max_score")), 3);

    scratch_file("in/other.trace", FAST);
    results = gradescope_results(file);
    cr_expect_eq(json_number_value(json_object_get(results, "score")), 0);
    expect_contains(json_string_value(json_object_get(results, "output")),
                    "exactly one .trace file");
}

Test(marks, a_fault_in_the_assignment_has_its_place) {
    static const char *const cases[][2] = {
        {"[{condition: cycles<9, points: -1}]",
         "copy.yaml:8:42: error: `points` is a number from 0"},
        {"[{condition: cycles<9, pionts: 1}]", "did you mean 'points'"},
        {"[{points: 1}]", "`condition` is missing"},
        {"[{condition: cycles<9, kernel: k}]", "goes with a CUDA assignment"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        expect_failure(SMSIM("grade", assignment(cases[i][0]), scratch_path("slow.trace")), 1,
                       cases[i][1]);
    expect_failure(SMSIM("grade", assignment(CONDITIONS)), 2, "needs a SUBMISSION");
    expect_failure(SMSIM("grade", assignment(CONDITIONS), "nowhere"), 1, "cannot read 'nowhere'");
    expect_failure(SMSIM("grade", "--page", scratch_path("page.html"), "--playground", "README.md",
                         assignment(CONDITIONS)),
                   1, "is not the plain playground");
}

Test(marks, an_assignment_can_be_read_as_a_lesson) {
    expect_contains(SMSIM("lesson", assignment(CONDITIONS)).out,
                    "  - your time must be below 400 (cycles<400)\n");
}

Test(marks, the_worked_assignment_gives_the_manuals_table) {
    const char *page = read_file("docs/assignments.md");
    Outcome outcome = run_shell("\"$SMSIM\" grade --csv --time-limit 1000 "
                                "workloads/assignment/copy.yaml workloads/assignment/submissions "
                                "tests/teach/shortcuts/one_block_copies.trace | cut -d, -f1-2 | "
                                "sed '1d; s|.*/||; s/,/` | /'");
    const char *row = outcome.out;
    for (int i = 0; i < 5; i++, row = strchr(row, '\n') + 1)
        expect_contains(page, formatted("| `%.*s |", (int)strcspn(row, "\n"), row));
    cr_expect_str_eq(row, "one_block_copies.trace` | 0\n");
}
