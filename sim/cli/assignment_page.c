#include "cli/assignment_page.h"

#include "base/version.h"
#include "cli/console.h"
#include "cli/output_file.h"
#include "teach/lesson_view.h"

#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// In web/playground/page.html. Its version follows, as the first member of the page's data.
#define EMPTY_SLOT "<script id=\"own\" type=\"application/json\">null"
#define VERSION_MEMBER "{\"version\":\"" SMSIM_VERSION "\""

// Building it takes a compiler for WebAssembly, so it lies beside the program and not within it.
static bool find_playground(Text *path, Error *error) {
    static const char *const places[] = {"../share/smsim/playground.html", "build/playground.html",
                                         "../playground.html",
                                         "smsim-" SMSIM_VERSION "-playground.html"};
    char *program = realpath("/proc/self/exe", NULL);
    const char *folder = program ? dirname(program) : ".";
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(places) && !found; i++) {
        text_free(path);
        text_printf(path, "%s/%s", folder, places[i]);
        found = access(path->data, R_OK) == 0;
    }
    free(program);
    return found ||
           error_set(error,
                     "--page needs the playground; build it with `make playground`, or name the "
                     "release's smsim-" SMSIM_VERSION "-playground.html with --playground");
}

static bool put_lesson(const Source *playground, const Lesson *lesson, Text *page, Error *error) {
    const char *slot = strstr(playground->text, EMPTY_SLOT);
    if (!slot || !strstr(playground->text, VERSION_MEMBER))
        return error_set(error, "'%.400s' is not the plain playground of smsim " SMSIM_VERSION,
                         playground->name);
    const char *rest = slot + strlen(EMPTY_SLOT);
    text_add_bytes(page, playground->text, (size_t)(rest - playground->text) - strlen("null"));
    lesson_page_json(lesson, &(Json){.out = page});
    text_add(page, rest);
    return true;
}

static bool check_reference(const Exercise *exercise, Error *error) {
    if (exercise_is_cuda(exercise))
        return error_set(
            error, "a page cannot compile CUDA, so --page takes only an assignment on traces");
    Reference reference = {0};
    bool sound = !exercise->reference.source.text ||
                 exercise_follow_reference(exercise, 0, console_goes_on, &reference, error);
    reference_close(&reference);
    return sound;
}

bool assignment_page_write(const Arguments *arguments, Lesson *lesson, Error *error) {
    Text path = {0}, page = {0};
    Input playground = {0};
    bool written = check_reference(&lesson->exercise, error) &&
                   (arguments->playground || find_playground(&path, error)) &&
                   input_read(arguments->playground ? arguments->playground : path.data,
                              MAX_WORKLOAD_BYTES, &playground, error) &&
                   output_file_check(arguments->page, NULL, 0, error) &&
                   lesson_run(lesson, NULL, error) &&
                   put_lesson(&playground.source, lesson, &page, error) &&
                   output_file_write(arguments->page, &page, error);
    input_free(&playground);
    text_free(&path);
    text_free(&page);
    return written;
}
