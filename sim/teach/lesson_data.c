// A lesson as JSON, with all that the playground needs to repeat its runs.
#include "teach/lesson_view.h"
#include "teach/wording.h"
#include "view/page_data.h"
#include "view/report.h"

#include <string.h>

static void put_passage(Json *json, const char *key, const Passage *passage) {
    json_begin_array(json, key);
    for (const char *at = text_string(&passage->text); *(at += strspn(at, "\n"));) {
        json_put_bytes(json, NULL, at, strcspn(at, "\n"));
        at += strcspn(at, "\n");
    }
    json_end_array(json);
}

static void put_pairs(Json *json, const char *key, const Pairs *pairs) {
    json_begin_object(json, key);
    for (size_t i = 0; i < pairs->count; i++)
        json_put_string(json, pairs->items[i].name, pairs->items[i].value);
    json_end_object(json);
}

// Frees the command.
static void put_setup(Json *json, const Setup *setup, Text *command) {
    json_put_string(json, "config", setup->config);
    json_put_string(json, "trace_name", setup->trace_name);
    json_put_bytes(json, "trace", setup->trace.source.text, setup->trace.source.length);
    put_pairs(json, "settings", &setup->settings);
    put_pairs(json, "defines", &setup->defines);
    put_pairs(json, "launch", &setup->launch);
    json_put_string(json, "command", text_string(command));
    text_free(command);
}

static void put_run(Json *json, const LessonRun *run) {
    Text command = {0};
    run_command(run, &command);
    json_begin_object(json, NULL);
    json_put_string(json, "name", run->name);
    json_put_string(json, "label", run->label);
    put_setup(json, &run->setup, &command);
    json_put_bool(json, "blocks", run->shows_blocks);
    if (run->window.end) {
        Window window = recorder_recording(run->recorder)->window;
        json_begin_array(json, "window");
        json_put_integer(json, NULL, window.start);
        json_put_integer(json, NULL, window.end);
        json_end_array(json);
    } else {
        json_put_null(json, "window");
    }
    json_begin_object(json, "results");
    results_json(&run->run.results, json);
    json_end_object(json);
    json_end_object(json);
}

static void put_file(Json *json, const char *key, const Source *file) {
    if (!file->text) {
        json_put_null(json, key);
        return;
    }
    const char *slash = strrchr(file->name, '/');
    json_begin_object(json, key);
    json_put_string(json, "name", slash ? slash + 1 : file->name);
    json_put_bytes(json, "text", file->text, file->length);
    json_end_object(json);
}

static void put_condition(Json *json, const Expectation *expectation) {
    Text demand = {0};
    wording_demand(expectation, &demand);
    json_begin_object(json, NULL);
    json_put_string(json, "condition", expectation->text);
    json_put_string(json, "demand", demand.data);
    json_put_string(json, "subject", expectation->subject ? expectation->subject : "");
    json_put_string(json, "hint", expectation->hint ? expectation->hint : "");
    json_put_real(json, "points", expectation->points);
    json_end_object(json);
    text_free(&demand);
}

static void put_exercise(Json *json, const Exercise *exercise) {
    Text command = {0};
    exercise_command(exercise, "mine.trace", &command);
    json_begin_object(json, "exercise");
    put_passage(json, "text", &exercise->task);
    put_setup(json, &exercise->setup, &command);
    json_put_bool(json, "no_places", exercise->setup.options.no_places);
    json_begin_array(json, "expect");
    for (size_t i = 0; i < exercise->expectations.count; i++)
        json_put_string(json, NULL, exercise->expectations.items[i].text);
    json_end_array(json);
    json_begin_array(json, "conditions");
    for (size_t i = 0; i < exercise->expectations.count; i++)
        put_condition(json, &exercise->expectations.items[i]);
    json_end_array(json);
    put_file(json, "reference", &exercise->reference.source);
    json_put_real(json, "points", exercise->points);
    json_end_object(json);
}

static void put_lesson(const Lesson *lesson, const char *key, Json *json) {
    json_begin_object(json, key);
    lesson->number ? json_put_integer(json, "number", lesson->number)
                   : json_put_null(json, "number");
    json_put_string(json, "title", lesson->title);
    json_put_string(json, "summary", lesson->summary);
    put_passage(json, "text", &lesson->text);
    Source kernel = lesson_kernel(lesson);
    put_file(json, "cuda", &kernel);
    put_passage(json, "prediction", &lesson->prediction);
    json_begin_array(json, "columns");
    for (size_t i = 0; i < lesson->columns.count; i++)
        json_put_string(json, NULL, lesson->columns.items[i].field->name);
    json_end_array(json);
    json_begin_array(json, "runs");
    for (size_t i = 0; i < lesson->runs.count; i++) put_run(json, &lesson->runs.items[i]);
    json_end_array(json);
    put_passage(json, "explanation", &lesson->explanation);
    put_exercise(json, &lesson->exercise);
    json_end_object(json);
}

void lesson_json(const Lesson *lesson, Json *json) {
    put_lesson(lesson, NULL, json);
}

static void put_config(const Lesson *lesson, const Setup *setup, Json *json) {
    Input config = {0};
    Hardware hardware;
    Error read_before;
    if (config_open(setup->config, &lesson->input, &config, &read_before) &&
        config_load_input(&config, NULL, 0, &hardware, &read_before))
        page_config_json(&hardware, setup->config, json);
    input_free(&config);
}

void lesson_page_json(const Lesson *lesson, Json *json) {
    json_begin_object(json, NULL);
    put_lesson(lesson, "lesson", json);
    json_begin_object(json, "configs");
    for (size_t i = 0; i < lesson->runs.count; i++)
        put_config(lesson, &lesson->runs.items[i].setup, json);
    put_config(lesson, &lesson->exercise.setup, json);
    json_end_object(json);
    json_end_object(json);
}
