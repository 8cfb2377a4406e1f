#include "teach/marks.h"

#include "teach/wording.h"

#include <string.h>

Marks marks_of_failure(const Error *why) {
    Marks marks = {0};
    Text *words = &marks.work.words;
    text_add(words, "No marks, because of this: ");
    error_summarize(why, words);
    if (words->data[words->length - 1] != '?') text_add(words, ".");
    return marks;
}

static Marks marks_of_success(bool checked) {
    Marks marks = {.work.met = true};
    text_add(&marks.work.words, checked ? "It computes the right results." : "It runs.");
    return marks;
}

static Remark remark_on(const Expectation *expectation, const Results *results) {
    Remark remark = {.met = expectation_holds(expectation, results)};
    wording_outcome(expectation, results, &remark.words);
    return remark;
}

static bool watcher_goes_on(void *context) {
    const Watcher *watcher = context;
    return watcher->progress(watcher->context, NULL);
}

Marks marks_of_trace(const Exercise *exercise, const Reference *reference, const Source *submission,
                     GpuOptions options, Watcher *watcher) {
    const Setup *setup = &exercise->setup;
    WorkCheck check = {.likeness = LIKENESS_SAME};
    if (reference)
        work_check_begin(&check, reference, submission, &setup->hardware, &setup->options,
                         options.work_budget);
    work_check_finish(&check, watcher_goes_on, watcher);
    if (check.likeness != LIKENESS_SAME) return marks_of_failure(&check.why);

    // Marks must not rest on one SM where that is in doubt.
    options.patience = INT64_MAX;
    expectations_demand(&exercise->expectations, &options);
    Job job = {.hardware = &setup->hardware,
               .source = submission,
               .launch = setup->options,
               .options = options};
    Run run;
    Error error;
    bool ran = job_run(&job, watcher, &run, &error);
    Marks marks = ran ? marks_of_success(reference != NULL) : marks_of_failure(&error);
    for (size_t i = 0; ran && i < exercise->expectations.count; i++)
        marks.conditions[i] = remark_on(&exercise->expectations.items[i], &run.results);
    run_close(&run);
    return marks;
}

// Whatever its namespace, its template's arguments and its parameters.
static bool kernel_is(const char *kernel, const char *name) {
    size_t length = strlen(name), end = strcspn(kernel, "<(");
    if (strcmp(kernel, name) == 0) return true;
    return end >= length && strncmp(kernel + end - length, name, length) == 0 &&
           (end == length || strchr(": ", kernel[end - length - 1]));
}

static Remark remark_on_launches(const Expectation *expectation, const ProgramLog *log) {
    Remark remark = {0};
    for (size_t i = 0; i < log->launches.count && (remark.met || !remark.words.length); i++) {
        const LoggedLaunch *launch = &log->launches.items[i];
        if (expectation->kernel &&
            !kernel_is(log->kernels.items[launch->kernel].name, expectation->kernel))
            continue;
        text_free(&remark.words);
        remark = remark_on(expectation, program_log_results(log, launch));
    }
    if (!remark.words.length)
        text_printf(&remark.words, "No kernel called %s was launched.", expectation->kernel);
    return remark;
}

Marks marks_of_program(const Exercise *exercise, const ProgramLog *log) {
    Marks marks = marks_of_success(true);
    for (size_t i = 0; i < exercise->expectations.count; i++)
        marks.conditions[i] = remark_on_launches(&exercise->expectations.items[i], log);
    return marks;
}

void marks_free(Marks *marks) {
    text_free(&marks->work.words);
    for (size_t i = 0; i < MAX_LESSON_CONDITIONS; i++) text_free(&marks->conditions[i].words);
}

double marks_points(const Exercise *exercise, const Marks *marks) {
    double points = marks->work.met ? exercise->points : 0;
    for (size_t i = 0; i < exercise->expectations.count; i++)
        if (marks->conditions[i].met) points += exercise->expectations.items[i].points;
    return points;
}

double marks_most_points(const Exercise *exercise) {
    double points = exercise->points;
    for (size_t i = 0; i < exercise->expectations.count; i++)
        points += exercise->expectations.items[i].points;
    return points;
}
