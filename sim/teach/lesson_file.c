// From a YAML file to a Lesson.
#include "base/number.h"
#include "job/window.h"
#include "teach/loader.h"

#include <stdlib.h>
#include <string.h>

static bool read_run(const Loader *loader, const Entry *entry, LessonRun *run) {
    const Node *map = entry->value;
    const char *window = "";
    run->name = run->label = entry->key->text;
    if (!node_expect(loader->document, map, NODE_MAP, "a run", loader->error) ||
        !node_check_keys(loader->document, map,
                         KEYS("label", "config", "trace", "set", "timeline", "blocks"),
                         loader->error) ||
        !loader_scalar(loader, map, "label", &run->label) ||
        !loader_scalar(loader, map, "timeline", &window) ||
        !loader_flag(loader, map, "blocks", &run->shows_blocks))
        return false;
    if (*window && !window_parse(window, &run->window, loader->error))
        return loader_fail_at(loader, node_find(map, "timeline"));
    return loader_setup(loader, map, &run->setup);
}

static bool read_runs(const Loader *loader, const Node *root) {
    const Node *runs = loader_require_some(loader, root, "runs", NODE_MAP, MAX_LESSON_RUNS);
    for (size_t i = 0; runs && i < runs->entries.count; i++)
        if (!read_run(loader, &runs->entries.items[i], LIST_PUSH(loader->lesson->runs)))
            return false;
    return runs != NULL;
}

static bool read_columns(const Loader *loader, const Node *root) {
    const Node *columns =
        loader_require_some(loader, root, "columns", NODE_LIST, MAX_LESSON_COLUMNS);
    for (size_t i = 0; columns && i < columns->entries.count; i++) {
        const Node *name = columns->entries.items[i].value;
        const ResultField *field = result_find(name->text, strlen(name->text), loader->error);
        if (!field) return loader_fail_at(loader, name);
        *LIST_PUSH(loader->lesson->columns) = (LessonColumn){field};
    }
    return columns != NULL;
}

// An assignment has only a title and an exercise.
static bool read_teaching(const Loader *loader, const Node *root) {
    Lesson *lesson = loader->lesson;
    static const char *const parts[] = {"text", "prediction", "explanation", "columns", "runs"};
    bool teaches = false;
    for (size_t i = 0; i < COUNT_OF(parts); i++) teaches |= node_find(root, parts[i]) != NULL;
    return !teaches || (loader_passage(loader, root, "text", &lesson->text) &&
                        loader_passage(loader, root, "prediction", &lesson->prediction) &&
                        loader_passage(loader, root, "explanation", &lesson->explanation) &&
                        read_columns(loader, root) && read_runs(loader, root));
}

static bool read_lesson(Lesson *lesson, Error *error) {
    const Loader loader = {lesson, &lesson->document, error};
    const Node *root = lesson->document.root;
    lesson->summary = "";
    return node_expect(loader.document, root, NODE_MAP, "a lesson", error) &&
           node_check_keys(loader.document, root,
                           KEYS("title", "summary", "config", "trace", "cuda", "text", "prediction",
                                "columns", "runs", "explanation", "exercise"),
                           error) &&
           loader_scalar(&loader, root, "title", &lesson->title) &&
           loader_scalar(&loader, root, "summary", &lesson->summary) &&
           read_teaching(&loader, root) &&
           (!node_find(root, "cuda") ||
            loader_cuda(&loader, node_find(root, "cuda"), &lesson->cuda)) &&
           loader_exercise(&loader, root, &lesson->exercise);
}

static Figure builtin_lesson_name(int number) {
    return figure_printf("lesson%d", number);
}

static const Source *lesson_builtin(int number) {
    return builtin_find(LESSON_SHELF, builtin_lesson_name(number).text);
}

int lesson_count(void) {
    int count = 0;
    while (lesson_builtin(count + 1)) count++;
    return count;
}

static bool open_lesson(const char *name, Lesson *lesson, Error *error) {
    int64_t number = 0;
    if (!text_to_integer(name, strlen(name), &number))
        return input_open(LESSON_SHELF, name, NULL, MAX_YAML_BYTES, &lesson->input, error);
    if (number < 1 || number > lesson_count())
        return error_set(error, "there is no lesson %.20s; they are numbered from 1 to %d", name,
                         lesson_count());
    return input_open(LESSON_SHELF, builtin_lesson_name((int)number).text,
                      &(Input){{.name = ""}, .builtin = true}, MAX_YAML_BYTES, &lesson->input,
                      error);
}

bool lesson_load(const char *name, Lesson *lesson, Error *error) {
    *lesson = (Lesson){0};
    if (!open_lesson(name, lesson, error)) return false;
    for (int number = 1; lesson->input.builtin && number <= lesson_count(); number++)
        if (strcmp(lesson_builtin(number)->name, lesson->input.source.name) == 0)
            lesson->number = number;
    return document_parse(&lesson->input.source, &lesson->document, error) &&
           read_lesson(lesson, error);
}

static void setup_free(Setup *setup) {
    input_free(&setup->trace);
    free(setup->settings.items);
    free(setup->defines.items);
    free(setup->launch.items);
}

void lesson_free(Lesson *lesson) {
    for (size_t i = 0; i < lesson->runs.count; i++) {
        LessonRun *run = &lesson->runs.items[i];
        recorder_destroy(run->recorder);
        run_close(&run->run);
        setup_free(&run->setup);
    }
    setup_free(&lesson->exercise.setup);
    Harness *harness = &lesson->exercise.harness;
    for (size_t i = 0; i < harness->headers.count; i++) input_free(&harness->headers.items[i]);
    free(harness->headers.items);
    input_free(&harness->main);
    input_free(&lesson->exercise.reference);
    input_free(&lesson->cuda);
    text_free(&lesson->exercise.task.text);
    text_free(&lesson->text.text);
    text_free(&lesson->prediction.text);
    text_free(&lesson->explanation.text);
    free(lesson->exercise.expectations.items);
    free(lesson->runs.items);
    free(lesson->columns.items);
    document_free(&lesson->document);
    input_free(&lesson->input);
    *lesson = (Lesson){0};
}
