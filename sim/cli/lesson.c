// `smsim lesson`: lists the lessons, teaches one, or checks solutions to its exercise.
#include "base/number.h"
#include "cli/command.h"
#include "cli/output_file.h"
#include "cli/pictures.h"
#include "teach/lesson_view.h"
#include "view/layout.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static bool keep_going(void *context, const Run *run) {
    (void)context, (void)run;
    return !console_stopping();
}

static const Watcher watcher = {keep_going, NULL};

bool list_lessons(Text *out, Error *error) {
    enum { TITLE_COLUMN = 6 };
    text_add(out, "Lessons, for `smsim lesson N`:\n");
    bool loaded = true;
    for (int number = 1; loaded && number <= lesson_count(); number++) {
        Lesson lesson;
        loaded = lesson_load(number_grouped(number).text, &lesson, error);
        if (loaded) {
            text_printf(out, "  %2d  %s. ", number, lesson.title);
            layout_wrap(out, lesson.summary, TITLE_COLUMN);
        }
        lesson_free(&lesson);
    }
    return loaded;
}

static bool put_all(Text *out, Error *error) {
    Json json = {.out = out, .indented_levels = 5};
    json_begin_object(&json, NULL);
    json_begin_array(&json, "lessons");
    bool ran = true;
    for (int number = 1; ran && number <= lesson_count(); number++) {
        Lesson lesson;
        ran = lesson_load(number_grouped(number).text, &lesson, error) &&
              lesson_run(&lesson, &watcher, error);
        if (ran) lesson_json(&lesson, &json);
        lesson_free(&lesson);
    }
    json_end_array(&json);
    json_end_object(&json);
    text_add(out, "\n");
    return ran;
}

static Status list(const Arguments *arguments) {
    Text out = {0};
    Error error;
    bool listed = arguments->json ? put_all(&out, &error) : list_lessons(&out, &error);
    if (!listed) text_free(&out);
    console_print(&out);
    return listed ? STATUS_DONE : console_fail(&error);
}

static void wait_for_prediction(void) {
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO)) return;
    Text prompt = {0};
    text_add(&prompt, "Make your prediction, then press Enter. ");
    console_print(&prompt);
    for (int typed = 0; typed != '\n' && typed != EOF;) typed = getchar();
    text_add(&prompt, console_stopping() ? "" : "\n");
    console_print(&prompt);
}

static bool write_svg(const Arguments *arguments, const Lesson *lesson, Error *error) {
    Timeline timelines[MAX_LESSON_RUNS];
    size_t count = lesson_timelines(lesson, timelines);
    if (count == 0) return error_set(error, "this lesson has no timeline for --svg to draw");
    Text svg = {0};
    timeline_svg(timelines, count, &svg);
    bool written = output_file_write(arguments->svg, &svg, error);
    text_free(&svg);
    return written;
}

static Status teach(const Arguments *arguments, Lesson *lesson) {
    Error error;
    if (!pictures_check_files(arguments, &error) || !lesson_run(lesson, &watcher, &error) ||
        (arguments->svg && !write_svg(arguments, lesson, &error)))
        return console_fail(&error);
    Text out = {0};
    if (arguments->json) {
        lesson_json(lesson, &(Json){.out = &out, .indented_levels = 3});
        text_add(&out, "\n");
    } else if (!arguments->svg) {
        lesson_question(lesson, pictures_style(), &out);
        console_print(&out);
        if (lesson->runs.count) wait_for_prediction();
        if (!console_stopping())
            lesson_answer(lesson, arguments->operands.items[0], pictures_style(), &out);
    }
    console_print(&out);
    return STATUS_DONE;
}

static Status check_solutions(const Arguments *arguments, const Exercise *exercise) {
    Arguments check = *arguments;
    check.operands.items++;
    check.operands.count--;
    check.launch = exercise->setup.options;
    check.expectations = exercise->expectations;
    if (exercise_is_cuda(exercise))
        return command_usage_error("lesson",
                                   "this is a CUDA assignment, which `smsim grade` checks");
    Reference reference = {0};
    Error error;
    bool checks_work = exercise->reference.source.text != NULL;
    Status status =
        !checks_work || exercise_follow_reference(exercise, 0, console_goes_on, &reference, &error)
            ? simulate_on(&check, &exercise->setup.hardware, checks_work ? &reference : NULL)
            : console_fail(&error);
    reference_close(&reference);
    return status;
}

// The first option given that needs more operands than there are, or NULL.
static const char *idle_option(const Arguments *arguments) {
    size_t operands = arguments->operands.count;
    for (size_t i = 0; i < option_count && operands < 2; i++) {
        const char *name = options[i].name;
        bool applies = strcmp(name, "json") == 0 || (operands == 1 && strcmp(name, "svg") == 0);
        if (arguments->given >> i & 1 && !applies) return name;
    }
    return NULL;
}

Status command_lesson(const Arguments *arguments) {
    const Words *operands = &arguments->operands;
    if (idle_option(arguments))
        return command_usage_error("lesson", "--%s needs %s", idle_option(arguments),
                                   operands->count ? "a SOLUTION to run" : "a lesson");
    if (operands->count == 0) return list(arguments);
    Lesson lesson;
    Error error;
    Status status = !lesson_load(operands->items[0], &lesson, &error) ? console_fail(&error)
                    : operands->count == 1                            ? teach(arguments, &lesson)
                                           : check_solutions(arguments, &lesson.exercise);
    lesson_free(&lesson);
    return status;
}
