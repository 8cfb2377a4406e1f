// The exercise of a lesson's file: its reference, its conditions and their points.
#include "base/number.h"
#include "teach/loader.h"

#include <string.h>

enum { MOST_POINTS = 1000000, MOST_HEADERS = 16 };

// Leaves `number` as it is if the key is absent.
static bool read_number(const Loader *loader, const Node *map, const char *key, int64_t scale,
                        int64_t *number) {
    const char *text = NULL;
    if (!node_find(map, key)) return true;
    if (!loader_scalar(loader, map, key, &text)) return false;
    return (number_parse(text, scale, number) && *number >= 0 && *number <= MOST_POINTS * scale) ||
           error_at(loader->error, loader->document->source, node_find(map, key)->span,
                    "`%s` is a %snumber from 0 to %d, not '%.60s'%s", key,
                    scale == 1 ? "whole " : "", MOST_POINTS, text, number_hint(text));
}

static bool read_points(const Loader *loader, const Node *map, double *points) {
    int64_t thousandths = (int64_t)(*points * MILLI);
    if (!read_number(loader, map, "points", MILLI, &thousandths)) return false;
    *points = (double)thousandths / MILLI;
    return true;
}

static bool read_words(const Loader *loader, const Node *map, const char *key, const char **words) {
    return !node_find(map, key) || loader_scalar(loader, map, key, words);
}

// A condition alone, or a map with more about it.
static bool read_condition(const Loader *loader, const Node *item, bool cuda,
                           Expectation *expectation) {
    bool alone = item->kind != NODE_MAP;
    if (!alone &&
        !node_check_keys(loader->document, item,
                         KEYS("condition", "points", "subject", "hint", "kernel"), loader->error))
        return false;
    const Node *condition = alone ? item : loader_require(loader, item, "condition", NODE_SCALAR);
    if (!condition) return false;
    if (!expectation_parse(condition->text, expectation, loader->error))
        return loader_fail_at(loader, condition);
    expectation->in_words = true;
    expectation->points = 1;
    if (alone) return true;
    if (!cuda && node_find(item, "kernel"))
        return error_at(loader->error, loader->document->source, node_find(item, "kernel")->span,
                        "`kernel` goes with a CUDA assignment, which has a `main`");
    return read_points(loader, item, &expectation->points) &&
           read_words(loader, item, "subject", &expectation->subject) &&
           read_words(loader, item, "hint", &expectation->hint) &&
           read_words(loader, item, "kernel", &expectation->kernel);
}

static bool read_harness(const Loader *loader, const Node *map, Exercise *exercise) {
    Harness *harness = &exercise->harness;
    const Setup *setup = &exercise->setup;
    if (setup->defines.count || setup->launch.count)
        return error_at(loader->error, loader->document->source, node_find(map, "set")->span,
                        "in a CUDA assignment, `set` takes only config keys");
    const Node *reference = loader_require(loader, map, "reference", NODE_SCALAR);
    if (!reference || !loader_cuda(loader, reference, &exercise->reference) ||
        !loader_cuda(loader, node_find(map, "main"), &harness->main) ||
        !read_number(loader, map, "launches", 1, &harness->launches))
        return false;
    if (!node_find(map, "headers")) return true;
    const Node *headers = loader_require_some(loader, map, "headers", NODE_LIST, MOST_HEADERS);
    for (size_t i = 0; headers && i < headers->entries.count; i++)
        if (!loader_cuda(loader, headers->entries.items[i].value, LIST_PUSH(harness->headers)))
            return false;
    return headers != NULL;
}

static bool read_reference(const Loader *loader, const Node *map, Exercise *exercise) {
    if (node_find(map, "main")) return read_harness(loader, map, exercise);
    const Node *idle = node_find(map, node_find(map, "headers") ? "headers" : "launches");
    if (idle || text_has_extension(exercise->setup.trace_name, ".cu"))
        return error_at(loader->error, loader->document->source, (idle ? idle : map)->span,
                        "a CUDA assignment needs a `main`, the file that checks the output");
    const char *name = NULL;
    if (!node_find(map, "reference"))
        return !node_find(map, "points") ||
               error_at(loader->error, loader->document->source, node_find(map, "points")->span,
                        "these points are for doing the work of a `reference`, which is missing");
    return loader_scalar(loader, map, "reference", &name) &&
           (job_read_workload(name, &loader->lesson->input, NULL, &exercise->reference,
                              loader->error) ||
            loader_fail_at(loader, node_find(map, "reference")));
}

bool loader_exercise(const Loader *loader, const Node *root, Exercise *exercise) {
    const Node *map = loader_require(loader, root, "exercise", NODE_MAP);
    if (!map ||
        !node_check_keys(loader->document, map,
                         KEYS("text", "config", "starter", "trace", "set", "no_places", "reference",
                              "points", "expect", "main", "headers", "launches"),
                         loader->error) ||
        !loader_passage(loader, map, "text", &exercise->task) ||
        !loader_setup(loader, map, &exercise->setup) ||
        !loader_flag(loader, map, "no_places", &exercise->setup.options.no_places) ||
        !read_reference(loader, map, exercise) || !read_points(loader, map, &exercise->points))
        return false;
    const Node *conditions =
        loader_require_some(loader, map, "expect", NODE_LIST, MAX_LESSON_CONDITIONS);
    for (size_t i = 0; conditions && i < conditions->entries.count; i++)
        if (!read_condition(loader, conditions->entries.items[i].value, exercise_is_cuda(exercise),
                            LIST_PUSH(exercise->expectations)))
            return false;
    return conditions != NULL;
}
