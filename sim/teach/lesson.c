// Running a lesson, and the command lines that repeat its runs.
#include "teach/lesson.h"

#include "teach/lesson_figures.h"
#include "view/shell.h"

#include <string.h>

static Job setup_job(const Setup *setup) {
    return (Job){
        .hardware = &setup->hardware, .source = &setup->trace.source, .launch = setup->options};
}

static bool do_run(LessonRun *run, const Watcher *watcher, Error *error) {
    Job job = setup_job(&run->setup);
    if (run->shows_blocks) job.options.sms = SMS_ALL;
    if (!run->window.end && !run->shows_blocks) return job_run(&job, watcher, &run->run, error);
    return job_open(&job, &run->run, error) &&
           run_record(&run->run,
                      (RecorderOptions){.window = run->window, .without_window = !run->window.end},
                      watcher, &run->recorder, error);
}

bool lesson_run(Lesson *lesson, const Watcher *watcher, Error *error) {
    for (size_t i = 0; i < lesson->runs.count; i++)
        if (!do_run(&lesson->runs.items[i], watcher, error))
            return error_append(error, " (in the lesson's run `%s`)", lesson->runs.items[i].name);
    return lesson_fill(lesson, &lesson->text, error) &&
           lesson_fill(lesson, &lesson->prediction, error) &&
           lesson_fill(lesson, &lesson->explanation, error) &&
           lesson_fill(lesson, &lesson->exercise.task, error);
}

Source lesson_kernel(const Lesson *lesson) {
    Source kernel = lesson->cuda.source;
    if (!kernel.text) return kernel;
    kernel.text += source_bom_length(&lesson->cuda.source);
    const char *host = strstr(kernel.text, "\nint main(");
    kernel.length = host ? (size_t)(host - kernel.text) : strlen(kernel.text);
    return kernel;
}

bool exercise_follow_reference(const Exercise *exercise, int64_t budget, GoesOn *goes_on,
                               Reference *reference, Error *error) {
    const Setup *setup = &exercise->setup;
    return reference_open(&exercise->reference.source, &setup->hardware, setup->defines.items,
                          setup->defines.count, budget, reference, error) &&
           reference_finish(reference, goes_on, NULL, error);
}

static void add_pairs(const char *option, const Pairs *pairs, Text *out) {
    for (size_t i = 0; i < pairs->count; i++) {
        Text pair = {0};
        text_printf(&pair, "%s=%s", pairs->items[i].name, pairs->items[i].value);
        shell_add_word(out, option);
        shell_add_word(out, pair.data);
        text_free(&pair);
    }
}

static void add_options(const Setup *setup, Text *out) {
    text_add(out, "smsim --config");
    shell_add_word(out, setup->config);
    add_pairs("--set", &setup->settings, out);
    add_pairs("-D", &setup->defines, out);
    for (size_t i = 0; i < setup->launch.count; i++) {
        text_printf(out, " --%s", setup->launch.items[i].name);
        shell_add_word(out, setup->launch.items[i].value);
    }
    if (setup->options.no_places) text_add(out, " --no-places");
}

void run_command(const LessonRun *run, Text *out) {
    add_options(&run->setup, out);
    if (run->shows_blocks) text_add(out, " --sms all");
    shell_add_word(out, run->setup.trace_name);
}

void exercise_command(const Exercise *exercise, const char *file, Text *out) {
    add_options(&exercise->setup, out);
    for (size_t i = 0; i < exercise->expectations.count; i++) {
        text_add(out, " --expect");
        shell_add_word(out, exercise->expectations.items[i].text);
    }
    if (exercise->reference.source.text) {
        text_add(out, " --same-as");
        shell_add_word(out, exercise->reference.source.name);
    }
    shell_add_word(out, file);
}
