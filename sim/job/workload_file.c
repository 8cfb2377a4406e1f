#include "job/workload_file.h"

#include "base/alloc.h"
#include "job/source_files.h"
#include "job/suite.h"
#include "sass/read/ptxas_log.h"
#include "sass/read/transcript.h"
#include "sass/saved.h"
#include "trace/trace.h"

#include <string.h>

static void take_text(Input *input, const char *name, Text *text) {
    Source source = {alloc_string(name, strlen(name)), text->data, text->length};
    input_free(input);
    input->source = source;
    *text = (Text){0};
}

static bool list_compiled(const char *path, const Wanted *wanted, Input *input, Error *error) {
    Text listing = {0};
    bool listed = cuobjdump_list(path, wanted, &listing, error);
    if (listed) take_text(input, path, &listing);
    text_free(&listing);
    return listed;
}

// A trace stays as it is, so that its errors show its own text.
static void clean_transcript(Input *input) {
    Text text = {0};
    if (transcript_clean(&input->source, &text)) {
        Source clean = {input->source.name, text_string(&text), text.length};
        if (sass_is_listing(&clean) || ptxas_is_log(&clean)) take_text(input, clean.name, &text);
    }
    text_free(&text);
}

bool job_read_workload(const char *name, const Input *beside, const Wanted *wanted, Input *input,
                       Error *error) {
    Shelf shelf = builtin_find(LESSON_TRACE_SHELF, name) ? LESSON_TRACE_SHELF : TRACE_SHELF;
    Text path = {0};
    *input = (Input){0};
    if (suite_names_member(name, beside)) return suite_read(name, input, error);
    if (suite_is_named(name, beside))
        return error_set(error, "this takes one kernel of the suite, such as suite/sgemm; `smsim "
                                "list suite` shows them");
    bool compiled = input_locate(shelf, name, beside, &path) && input_is_compiled(path.data);
    size_t limit = text_has_extension(name, SAVED_EXTENSION) ? MAX_SAVED_BYTES : MAX_WORKLOAD_BYTES;
    bool read = compiled ? list_compiled(path.data, wanted, input, error)
                         : input_open(shelf, name, beside, limit, input, error);
    if (read && !compiled && !input->builtin && !saved_is_launch(&input->source))
        clean_transcript(input);
    text_free(&path);
    return read;
}

// Files that people give in place of a workload, which the trace parser would misdescribe.
static bool check_not_mistaken(const Source *source, Error *error) {
    static const char compile[] =
        "smsim reads compiled code: run `nvcc -cubin`, and give it the .cubin";
    static const char program[] = "`smsim run` compiles and runs a whole program; for a kernel "
                                  "alone, run `nvcc -cubin` and give smsim the .cubin";
    static const char yaml[] = "a config goes after --config, and a study to `smsim sweep`";
    static const struct {
        const char *extension, *advice;
    } mistakes[] = {{".cu", program}, {".ptx", compile}, {".yaml", yaml}, {".yml", yaml}};
    for (size_t i = 0; i < COUNT_OF(mistakes); i++)
        if (text_has_extension(source->name, mistakes[i].extension))
            return error_set(error, "'%.400s' is not a trace or a SASS listing; %s", source->name,
                             mistakes[i].advice);
    return !ptxas_is_log(source) || error_set(error,
                                              "'%.400s' is a build log or a profile, which has no "
                                              "code to run; `smsim occupancy` reads it",
                                              source->name);
}

static Workload *load_trace(const Source *source, const Hardware *hardware,
                            const LaunchOptions *options, Error *error) {
    if (!check_not_mistaken(source, error)) return NULL;
    Workload *workload = trace_load(source, hardware, options, error);
    if (!workload && text_has_extension(source->name, SAVED_EXTENSION))
        error_set(error,
                  "'%.400s' does not start as a saved launch does; unpack it, copy it as a binary "
                  "file, or save it again",
                  source->name);
    return workload;
}

Workload *workload_load(const Source *source, const Hardware *hardware,
                        const LaunchOptions *options, Error *error) {
    if (saved_is_launch(source)) return saved_load(source, hardware, options, error);
    if (suite_is_member(source)) return suite_load(source, hardware, options, error);
    if (!sass_is_listing(source)) return load_trace(source, hardware, options, error);
    Workload *workload = sass_load(source, hardware, options, error);
    if (workload) source_files_find(workload->files, workload->file_count);
    return workload;
}
