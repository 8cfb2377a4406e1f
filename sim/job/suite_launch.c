// Sizes a member of the suite for a GPU, and loads it as a listing with those arguments.
#include "base/number.h"
#include "job/suite.h"
#include "job/suite_data.h"
#include "model/launch_text.h"
#include "model/position.h"
#include "sass/sass.h"

#include <stdlib.h>
#include <string.h>

#define PER_SM "/SM"

enum { MAX_SIZE = 4096, MAX_ARGUMENTS = 32 };

// Multiplies each amount such as 96K/SM by the size. Any that is no amount is left for its reader
// to refuse.
static void scale_amounts(const char *text, int64_t size, Text *out) {
    for (const char *mark; (mark = strstr(text, PER_SM)); text = mark + strlen(PER_SM)) {
        const char *start = mark;
        while (start > text && !strchr(" :x", start[-1])) start--;
        int64_t amount = 0;
        bool scales = text_to_integer(start, (size_t)(mark - start), &amount) &&
                      !__builtin_mul_overflow(amount, size, &amount);
        text_add_bytes(out, text, (size_t)((scales ? start : mark + strlen(PER_SM)) - text));
        if (scales) text_add(out, number_plain(amount).text);
    }
    text_add(out, text);
}

static char *sized_field(const Source *source, const char *key, int64_t size, SuiteLaunch *launch) {
    Text field = {0}, sized = {0};
    suite_field(source, key, &field);
    scale_amounts(field.data, size, &sized);
    text_free(&field);
    *LIST_PUSH(launch->owned) = sized.data;
    return sized.data;
}

static bool add_argument(const char *word, SuiteLaunch *launch, Error *error) {
    if (launch->arguments.count == MAX_ARGUMENTS)
        return error_set(error, "a kernel of the suite has at most %d arguments", MAX_ARGUMENTS);
    Argument *argument = LIST_PUSH(launch->arguments);
    argument->text = word;
    if (!text_starts_with(word, SUITE_DATA)) return true;
    size_t count = 0;
    uint32_t *data = suite_data(word, &count, error);
    *LIST_PUSH(launch->owned) = data;
    *argument = (Argument){"file:generated", (const uint8_t *)data, count * sizeof *data, NULL};
    return data != NULL;
}

bool suite_launch(const Source *source, int64_t size, SuiteLaunch *launch, Error *error) {
    *launch = (SuiteLaunch){.options = LAUNCH_OPTIONS_NONE};
    LaunchOptions *options = &launch->options;
    if (!launch_options_set(options, "grid", sized_field(source, "grid", size, launch), error) ||
        !launch_options_set(options, "block", sized_field(source, "block", size, launch), error))
        return false;
    char *words = sized_field(source, "args", size, launch), *rest = NULL;
    for (char *word = strtok_r(words, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        if (!add_argument(word, launch, error)) return false;
    options->arguments = launch->arguments.items;
    options->argument_count = launch->arguments.count;
    return true;
}

void suite_launch_free(SuiteLaunch *launch) {
    for (size_t i = 0; i < launch->owned.count; i++) free(launch->owned.items[i]);
    free(launch->owned.items);
    free(launch->arguments.items);
}

static bool choose_size(const Source *source, const LaunchOptions *options, int64_t *size,
                        Error *error) {
    for (size_t i = 0; i < options->define_count; i++) {
        const Define *param = &options->defines[i];
        if (strcmp(param->name, SUITE_SIZE) != 0)
            return error_set(error, "%.100s has no param '%.100s'; its one param is " SUITE_SIZE,
                             source->name, param->name);
        if (!number_parse(param->value, 1, size) || *size < 1 || *size > MAX_SIZE)
            return error_set(error, SUITE_SIZE " takes a number of SMs from 1 to %d, not '%.60s'",
                             MAX_SIZE, param->value);
    }
    return true;
}

// The code assumes its launch, so with another it would do other work, or run off its buffers.
static bool check_launch_kept(const Source *source, const LaunchOptions *options, Error *error) {
    bool changed = options->grid.x || options->block.x || options->cluster.x || options->kernel ||
                   options->argument_count || options->symbol_count;
    return !changed ||
           error_set(error,
                     "%.100s comes with its kernel, grid, block and arguments; -D " SUITE_SIZE
                     "=N sizes them for N SMs",
                     source->name);
}

static void attach_source(Workload *workload) {
    for (uint32_t i = 0; i < workload->file_count; i++) {
        SourceFile *file = &workload->files[i];
        const Source *source = suite_source(source_file_name(file));
        if (source && source->length == file->compiled_bytes)
            text_add_bytes(&file->text, source->text, source->length);
        file->sought = true;
    }
}

Workload *suite_load(const Source *source, const Hardware *hardware, const LaunchOptions *options,
                     Error *error) {
    int64_t size = hardware->gpu.sm_count;
    if (!choose_size(source, options, &size, error) || !check_launch_kept(source, options, error))
        return NULL;
    SuiteLaunch launch;
    Workload *workload = NULL;
    if (suite_launch(source, size, &launch, error)) {
        launch.options.regs = options->regs;
        launch.options.barriers = options->barriers;
        launch.options.carveout = options->carveout;
        launch.options.dynamic_smem = options->dynamic_smem;
        workload = sass_load(source, hardware, &launch.options, error);
    }
    suite_launch_free(&launch);
    if (!workload) return NULL;
    attach_source(workload);
    workload->launch.required_block = workload->launch.block;
    workload->size = (Param){SUITE_SIZE, "SMs that the problem is sized for", size};
    workload->params = &workload->size;
    workload->param_count = 1;
    return workload;
}
