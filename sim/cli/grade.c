// `smsim grade`: marks the submissions for an assignment, or writes its page.
#include "base/number.h"
#include "cli/assignment_page.h"
#include "cli/command.h"
#include "cli/output_file.h"
#include "cli/submissions.h"
#include "cuda/examiner.h"
#include "study/batch.h"
#include "teach/marks_view.h"

#include <errno.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { DEFAULT_SECONDS = 60, MOST_SUBMITTED_BYTES = 4 << 20 };

typedef struct Grading {
    const Arguments *arguments;
    const Exercise *exercise;
    int64_t seconds; // for each submission; 0 for no limit
    Reference reference;
    Examiner *examiner; // of a CUDA assignment
    Submissions submissions;
    Text out;
    Json json;
} Grading;

typedef struct Stopwatch {
    double limit; // on the thread's processor time, or 0
    bool passed;
} Stopwatch;

static double thread_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static bool is_in_time(void *context, const Run *run) {
    (void)run;
    Stopwatch *watch = context;
    watch->passed = watch->limit > 0 && thread_seconds() > watch->limit;
    return !watch->passed && !console_stopping();
}

static Marks mark_trace(const Grading *grading, const Source *submission) {
    Stopwatch watch = {.limit = grading->seconds ? thread_seconds() + (double)grading->seconds : 0};
    Marks marks =
        marks_of_trace(grading->exercise, grading->reference.finished ? &grading->reference : NULL,
                       submission, grading->arguments->simulation, &(Watcher){is_in_time, &watch});
    if (!watch.passed) return marks;
    Error why;
    error_set(&why, "it was stopped at the time limit of %s; does a loop never end?",
              number_of(grading->seconds, "second").text);
    marks_free(&marks);
    return marks_of_failure(&why);
}

static Marks mark_program(const Grading *grading, const Source *submission) {
    ProgramLog log = {0};
    Error why;
    Marks marks = source_check_text(submission, &why) &&
                          examiner_try(grading->examiner, submission, &log, &why)
                      ? marks_of_program(grading->exercise, &log)
                      : marks_of_failure(&why);
    program_log_free(&log);
    return marks;
}

// A link within a folder could stand for the teacher's own files.
static bool read_submission(const Grading *grading, const char *name, Input *input, Error *error) {
    const Words *operands = &grading->arguments->operands;
    bool named = false;
    for (size_t i = 1; i < operands->count; i++) named |= strcmp(operands->items[i], name) == 0;
    struct stat status;
    if (!named && lstat(name, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return error_set(error, "it is a link, or else not a plain file");
    return input_read(name, MOST_SUBMITTED_BYTES, input, error);
}

static void mark(void *context, int64_t task, const Watcher *watcher, void *product) {
    (void)watcher;
    const Grading *grading = context;
    Input input = {0};
    Error why;
    *(Marks *)product =
        !read_submission(grading, grading->submissions.names.items[task], &input, &why)
            ? marks_of_failure(&why)
        : grading->examiner ? mark_program(grading, &input.source)
                            : mark_trace(grading, &input.source);
    input_free(&input);
}

static bool deliver(void *context, int64_t task, void *product) {
    Grading *grading = context;
    const char *name = grading->submissions.names.items[task];
    if (console_stopping()) return false;
    if (grading->arguments->csv) {
        marks_csv(grading->exercise, name, product, &(Csv){.out = &grading->out});
    } else if (grading->arguments->json) {
        marks_json(grading->exercise, name, product, &grading->json);
    } else {
        text_add(&grading->out, task ? "\n" : "");
        marks_text(grading->exercise, name, product, &grading->out);
    }
    console_print(&grading->out);
    return true;
}

static bool show_progress(void *context, int64_t finished) {
    const Grading *grading = context;
    if (console_progress_due())
        console_progress("%s of %s marked", number_grouped(finished).text,
                         number_of((int64_t)grading->submissions.names.count, "submission").text);
    return !console_stopping();
}

static void release(void *product) {
    marks_free(product);
}

// Programs go one at a time, since each simulation takes all cores.
static bool mark_all(Grading *grading, Error *error) {
    const Arguments *arguments = grading->arguments;
    grading->json = (Json){.out = &grading->out, .indented_levels = 4};
    if (arguments->csv) marks_csv_header(grading->exercise, &(Csv){.out = &grading->out});
    if (arguments->json) {
        json_begin_object(&grading->json, NULL);
        json_put_real(&grading->json, "max_score", marks_most_points(grading->exercise));
        json_begin_array(&grading->json, "submissions");
    }
    Batch batch = {(int64_t)grading->submissions.names.count,
                   grading->examiner ? 1 : arguments_threads(arguments),
                   sizeof(Marks),
                   grading,
                   mark,
                   deliver,
                   show_progress,
                   release};
    bool finished = batch_run(&batch, error);
    if (arguments->json) {
        json_end_array(&grading->json);
        json_end_object(&grading->json);
        text_add(&grading->out, "\n");
    }
    console_print(&grading->out);
    return finished;
}

// The only file, or else the only one with the assignment's extension; or -1.
static int64_t find_only_submission(const Grading *grading, const char *extension) {
    int64_t found = -1, count = 0;
    for (size_t i = 0; i < grading->submissions.names.count; i++) {
        const char *name = grading->submissions.names.items[i], *base = strrchr(name, '/');
        if (grading->submissions.names.count > 1 && !strstr(base ? base : name, extension))
            continue;
        if (grading->submissions.names.count > 1 && text_has_extension(name, ".cuh")) continue;
        found = (int64_t)i;
        count++;
    }
    return count == 1 ? found : -1;
}

static bool write_for_gradescope(Grading *grading, Error *error) {
    const char *extension = grading->examiner ? ".cu" : ".trace";
    int64_t only = find_only_submission(grading, extension);
    Marks marks;
    if (only >= 0) {
        mark(grading, only, NULL, &marks);
    } else {
        error_set(error, "exactly one %s file must be handed in", extension);
        marks = marks_of_failure(error);
    }
    marks_json(grading->exercise, NULL, &marks,
               &(Json){.out = &grading->out, .indented_levels = 3});
    text_add(&grading->out, "\n");
    marks_free(&marks);
    return console_stopping()
               ? error_set(error, "the run was cancelled")
               : output_file_write(grading->arguments->gradescope, &grading->out, error);
}

static bool prepare(Grading *grading, Error *error) {
    const Arguments *arguments = grading->arguments;
    const Exercise *exercise = grading->exercise;
    if (!exercise_is_cuda(exercise))
        return !exercise->reference.source.text ||
               exercise_follow_reference(exercise, arguments->simulation.work_budget,
                                         console_goes_on, &grading->reference, error);
    const Harness *harness = &exercise->harness;
    Examination examination = {&harness->main.source,
                               &exercise->reference.source,
                               harness->headers.items,
                               harness->headers.count,
                               &exercise->setup.hardware,
                               arguments->simulation,
                               arguments_threads(arguments),
                               harness->launches,
                               grading->seconds ? grading->seconds : DEFAULT_SECONDS,
                               !arguments->no_sandbox,
                               console_stopping};
    examination.simulation.patience = INT64_MAX;
    expectations_demand(&exercise->expectations, &examination.simulation);
    grading->examiner = examiner_create(examination, error);
    return grading->examiner != NULL;
}

static bool grade(const Arguments *arguments, const Exercise *exercise, Error *error) {
    const Words *operands = &arguments->operands;
    for (size_t i = 1; i < operands->count; i++)
        if (access(operands->items[i], F_OK) != 0)
            return error_set(error, "cannot read '%.400s': %s", operands->items[i],
                             strerror(errno));
    if (arguments->gradescope &&
        !output_file_check(arguments->gradescope, operands->items, operands->count, error))
        return false;
    Grading grading = {arguments, exercise, .seconds = arguments->time_limit};
    if (!arguments->time_limit && !arguments->simulation.work_budget)
        grading.seconds = DEFAULT_SECONDS;
    submissions_find_all(operands->items + 1, operands->count - 1, &grading.submissions);
    bool graded = (grading.submissions.names.count || arguments->gradescope ||
                   error_set(error, "the folder '%.400s' has no file", operands->items[1])) &&
                  prepare(&grading, error) &&
                  (arguments->gradescope ? write_for_gradescope : mark_all)(&grading, error);
    examiner_destroy(grading.examiner);
    reference_close(&grading.reference);
    submissions_free(&grading.submissions);
    text_free(&grading.out);
    return graded;
}

static const char *misuse(const Arguments *arguments) {
    size_t submissions = arguments->operands.count - 1;
    bool formatted = arguments->json || arguments->csv;
    if (arguments->page)
        return submissions || formatted || arguments->gradescope
                   ? "--page takes only the assignment"
                   : NULL;
    if (arguments->playground) return "--playground goes with --page";
    if (arguments->gradescope && (submissions != 1 || formatted))
        return "--gradescope takes one submission, and no other format";
    return submissions ? NULL : "grade needs a SUBMISSION, or a folder of them";
}

Status command_grade(const Arguments *arguments) {
    if (misuse(arguments)) return command_usage_error("grade", "%s", misuse(arguments));
    Lesson lesson;
    Error error;
    bool done = lesson_load(arguments->operands.items[0], &lesson, &error) &&
                (arguments->page ? assignment_page_write(arguments, &lesson, &error)
                                 : grade(arguments, &lesson.exercise, &error));
    lesson_free(&lesson);
    return done ? STATUS_DONE : console_fail(&error);
}
