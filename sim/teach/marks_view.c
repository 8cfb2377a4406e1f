#include "teach/marks_view.h"

#include "base/number.h"
#include "teach/wording.h"

#include <string.h>

// What is wrong first.
static const char *feedback(const Exercise *exercise, const Marks *marks) {
    if (!marks->work.met) return marks->work.words.data;
    for (size_t i = 0; i < exercise->expectations.count; i++)
        if (!marks->conditions[i].met) return marks->conditions[i].words.data;
    return "It meets every condition.";
}

void marks_text(const Exercise *exercise, const char *submission, const Marks *marks, Text *out) {
    text_add_printable(out, submission, strlen(submission));
    text_printf(out, ": %s of %s points\n", number_real(marks_points(exercise, marks)).text,
                number_real(marks_most_points(exercise)).text);
    grade_add_marked(marks->work.met, marks->work.words.data, out);
    for (size_t i = 0; marks->work.met && i < exercise->expectations.count; i++)
        grade_add_marked(marks->conditions[i].met, marks->conditions[i].words.data, out);
}

void marks_csv_header(const Exercise *exercise, Csv *csv) {
    static const char *const columns[] = {"submission", "points", "max_points", "feedback", "work"};
    for (size_t i = 0; i < COUNT_OF(columns); i++) csv_put_text(csv, columns[i]);
    for (size_t i = 0; i < exercise->expectations.count; i++) {
        const Expectation *expectation = &exercise->expectations.items[i];
        Text heading = {0};
        if (expectation->kernel) text_printf(&heading, "%s: ", expectation->kernel);
        text_add(&heading, expectation->text);
        csv_put_text(csv, heading.data);
        text_free(&heading);
    }
    csv_end_row(csv);
}

void marks_csv(const Exercise *exercise, const char *submission, const Marks *marks, Csv *csv) {
    csv_put_text(csv, submission);
    csv_put_real(csv, marks_points(exercise, marks));
    csv_put_real(csv, marks_most_points(exercise));
    csv_put_text(csv, feedback(exercise, marks));
    csv_put_real(csv, marks->work.met ? exercise->points : 0);
    for (size_t i = 0; i < exercise->expectations.count; i++)
        csv_put_real(csv, marks->conditions[i].met ? exercise->expectations.items[i].points : 0);
    csv_end_row(csv);
}

static void put_test(const char *name, double points, const Remark *remark, Json *json) {
    json_begin_object(json, NULL);
    json_put_string(json, "name", name);
    json_put_real(json, "score", remark->met ? points : 0);
    json_put_real(json, "max_score", points);
    json_put_string(json, "status", remark->met ? "passed" : "failed");
    json_put_string(json, "output",
                    remark->words.length ? remark->words.data
                                         : "This counts only once the results are right.");
    json_end_object(json);
}

void marks_json(const Exercise *exercise, const char *submission, const Marks *marks, Json *json) {
    json_begin_object(json, NULL);
    if (submission) json_put_string(json, "submission", submission);
    json_put_real(json, "score", marks_points(exercise, marks));
    json_put_string(json, "output", feedback(exercise, marks));
    json_begin_array(json, "tests");
    put_test("the results must be right", exercise->points, &marks->work, json);
    for (size_t i = 0; i < exercise->expectations.count; i++) {
        Text name = {0};
        wording_demand(&exercise->expectations.items[i], &name);
        put_test(name.data, exercise->expectations.items[i].points, &marks->conditions[i], json);
        text_free(&name);
    }
    json_end_array(json);
    json_end_object(json);
}
