#include "teach/grade.h"

#include "teach/wording.h"
#include "view/layout.h"
#include "view/report.h"

#include <string.h>

enum { MARK_WIDTH = 7 };

void expectations_demand(const Expectations *expectations, GpuOptions *options) {
    for (size_t i = 0; i < expectations->count; i++)
        expectation_demand(&expectations->items[i], options);
}

static bool is_asked(Grade grade) {
    return grade.expectations->count > 0 || grade.work;
}

static bool meets(Grade grade, size_t condition) {
    return grade.results && expectation_holds(&grade.expectations->items[condition], grade.results);
}

static bool does_the_work(Grade grade) {
    return !grade.work || grade.work->likeness == LIKENESS_SAME;
}

static bool passes(Grade grade) {
    for (size_t i = 0; i < grade.expectations->count; i++)
        if (!meets(grade, i)) return false;
    return grade.results && does_the_work(grade);
}

// Empty if the work is the same, or was not checked.
static Text work_difference(Grade grade) {
    Text words = {0};
    if (grade.work->likeness > LIKENESS_SAME) error_summarize(&grade.work->why, &words);
    text_add(&words, "");
    return words;
}

static void add_condition(const Expectation *expectation, const char *joint, const Results *results,
                          Text *out) {
    text_add_printable(out, expectation->text, strlen(expectation->text));
    text_printf(out, "%s%s is ", joint, expectation->field->name);
    expectation_actual(expectation, results, out);
}

void grade_add_marked(bool met, const char *words, Text *out) {
    Text printable = {0};
    text_add_printable(&printable, words, strlen(words));
    text_add(out, met ? "  yes  " : "  NO   ");
    layout_wrap(out, text_string(&printable), MARK_WIDTH);
    text_free(&printable);
}

void grade_text(Grade grade, Text *out) {
    if (is_asked(grade)) text_add(out, passes(grade) ? "\nPassed\n" : "\nFailed\n");
    Text words = {0};
    if (grade.work) {
        Text difference = work_difference(grade);
        text_printf(&words,
                    does_the_work(grade)
                        ? "It computes the same results as the reference.%s"
                        : "It must compute the same results as the reference, but: %s.",
                    difference.data);
        grade_add_marked(does_the_work(grade), words.data, out);
        text_free(&words);
        text_free(&difference);
    }
    for (size_t i = 0; i < grade.expectations->count; i++) {
        const Expectation *expectation = &grade.expectations->items[i];
        if (expectation->in_words)
            wording_outcome(expectation, grade.results, &words);
        else
            add_condition(expectation, ": ", grade.results, &words);
        grade_add_marked(meets(grade, i), words.data, out);
        text_free(&words);
    }
}

void grade_failures(Grade grade, const char *file, Text *out) {
    if (!does_the_work(grade)) error_render(&grade.work->why, out);
    for (size_t i = 0; i < grade.expectations->count; i++) {
        const Expectation *expectation = &grade.expectations->items[i];
        if (meets(grade, i)) continue;
        text_add_printable(out, file, strlen(file));
        text_add(out, expectation->in_words ? ": " : ": expected ");
        if (expectation->in_words)
            wording_outcome(expectation, grade.results, out);
        else
            add_condition(expectation, ", but ", grade.results, out);
        text_add(out, "\n");
    }
}

void grade_json(Grade grade, Json *json) {
    if (!is_asked(grade)) return;
    json_put_bool(json, "passed", passes(grade));
    json_begin_array(json, "failed_expectations");
    for (size_t i = 0; i < grade.expectations->count; i++)
        if (!meets(grade, i)) json_put_string(json, NULL, grade.expectations->items[i].text);
    json_end_array(json);
    if (!grade.work) return;
    Text difference = work_difference(grade);
    json_put_bool(json, "same_work", does_the_work(grade));
    json_put_string(json, "work_difference", difference.data);
    text_free(&difference);
}

void grade_csv_header(Grade grade, Csv *csv) {
    if (is_asked(grade)) csv_put_text(csv, "passed");
    for (size_t i = 0; i < grade.expectations->count; i++)
        csv_put_text(csv, grade.expectations->items[i].text);
    if (!grade.work) return;
    csv_put_text(csv, "same_work");
    csv_put_text(csv, "work_difference");
}

// As 1 and 0, so that a spreadsheet can add up marks.
void grade_csv(Grade grade, Csv *csv) {
    if (is_asked(grade)) csv_put_integer(csv, passes(grade));
    for (size_t i = 0; i < grade.expectations->count; i++) csv_put_integer(csv, meets(grade, i));
    if (!grade.work) return;
    Text difference = work_difference(grade);
    csv_put_integer(csv, does_the_work(grade));
    csv_put_text(csv, difference.data);
    text_free(&difference);
}
