#include "job/cuobjdump.h"

#include "config/input.h"
#include "job/scratch.h"
#include "job/tool.h"
#include "sass/read/listing.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// Builds of kernels. Listing a whole library would take minutes, and gigabytes.
enum { MOST_LISTED_WHOLE = 64, MOST_LISTED_BY_NAME = 16 };

#define HOW_TO_INSTALL                                                                             \
    "add the CUDA toolkit's bin folder to PATH, or run `conda install -c conda-forge "             \
    "cuda-cuobjdump cuda-nvdisasm`; no GPU is needed"

static bool explain_failure(const char *path, const ToolResult *result, Error *error) {
    if (result->start_error == ENOENT)
        return error_set(error,
                         "smsim reads the binary code of '%.400s' with cuobjdump, and that "
                         "is not on PATH; " HOW_TO_INSTALL,
                         path);
    if (result->start_error)
        return error_set(error, "cannot run cuobjdump on '%.400s': %s", path,
                         strerror(result->start_error));
    if (result->too_long)
        return error_set(
            error,
            "cuobjdump's listing of '%.400s' is larger than the limit of %d MiB; "
            "choose a kernel with --kernel, or take out one cubin with cuobjdump -xelf",
            path, MAX_WORKLOAD_BYTES >> 20);
    error_set(error, "cuobjdump could not list the binary '%.400s'", path);
    if (!result->complaint[0])
        return error_append(error, "; it ended with status %d", result->status);
    error_append(error, ":\n  %s", result->complaint);
    if (strstr(result->complaint, "file 'nvdisasm'")) error_append(error, "\n  " HOW_TO_INSTALL);
    return false;
}

typedef struct Request {
    const char *name;   // of the user's file
    const char *path;   // of that, or of a part of it; from the root, so that it is never an option
    const char *folder; // to work in, or NULL
} Request;

// Adds what it prints. The options end with NULL.
static bool run(Request request, const char *const *options, Text *out, Error *error) {
    LIST(const char *) command = {0};
    *LIST_PUSH(command) = "cuobjdump";
    while (*options) *LIST_PUSH(command) = *options++;
    *LIST_PUSH(command) = request.path;
    *LIST_PUSH(command) = NULL;
    ToolResult result;
    bool done = tool_run(command.items, request.folder, MAX_WORKLOAD_BYTES, out, &result);
    free((void *)command.items);
    return done || explain_failure(request.name, &result, error);
}

bool cuobjdump_run(const char *name, const char *path, const char *folder,
                   const char *const *options, Text *out, Error *error) {
    return run((Request){name, path, folder}, options, out, error);
}

// `symbols` has commas between them, or is NULL for all.
static bool list_code(Request request, const char *symbols, Text *listing, Error *error) {
    const char *options[] = {"-sass", "-res-usage", "-elf", symbols ? "-fun" : NULL, symbols, NULL};
    return run(request, options, listing, error);
}

// Lists the cubins that the fat binaries hold under those names, since -elf would print every other
// cubin too. Adds nothing if they cannot be taken out.
static bool list_cubins(Request request, const char *cubins, const char *symbols, Text *listing,
                        Error *error) {
    Text folder = {0}, printed = {0}, path = {0};
    request.folder = scratch_create(&folder, error) ? folder.data : NULL;
    struct dirent **files = NULL;
    if (request.folder)
        (void)run(request, (const char *[]){"-xelf", cubins, NULL}, &printed, error);
    int count = request.folder ? scandir(request.folder, &files, NULL, alphasort) : 0;
    bool listed = true;
    for (int i = 0; i < count; i++) {
        if (listed &&
            text_has_extension(scratch_join(request.folder, files[i]->d_name, &path), ".cubin"))
            listed = list_code((Request){request.name, path.data, NULL}, symbols, listing, error);
        free(files[i]);
    }
    if (request.folder) scratch_remove(request.folder);
    free((void *)files);
    text_free(&printed);
    text_free(&folder);
    text_free(&path);
    return listed;
}

static bool line_names_kernel(Cursor line, const Kernels *kernels, bool any_build) {
    if (!cursor_take(&line, "Function")) return false;
    Cursor symbol = cursor_before(cursor_word(&line), ":");
    for (const Kernel *kernel = kernels->items; kernel < kernels->items + kernels->count; kernel++)
        if (any_build ? !cursor_compare(symbol, kernel->symbol) : symbol.at == kernel->symbol.at)
            return true;
    return false;
}

// cuobjdump calls the Nth cubin of a file NAME.N.sm_NN.cubin, and takes any part of that.
static void name_cubins(Cursor resources, const Kernels *kernels, bool any_build, Text *cubins) {
    for (size_t number = 0, named = 0; !cursor_empty(resources);) {
        Cursor line = cursor_line(&resources);
        number += cursor_starts(line, "Fatbin elf code");
        if (number == named || !line_names_kernel(line, kernels, any_build)) continue;
        text_printf(cubins, "%s.%zu.sm_", named ? "," : "", number);
        named = number;
    }
}

static bool list_kernels(Request request, const Source *resources, const Kernels *kernels,
                         bool any_build, Text *listing, Error *error) {
    Text symbols = {0}, cubins = {0};
    for (size_t i = 0; i < kernels->count; i++) {
        Cursor symbol = kernels->items[i].symbol;
        text_printf(&symbols, "%s%.*s", i ? "," : "", (int)cursor_length(symbol), symbol.at);
    }
    name_cubins(cursor_of_source(resources), kernels, any_build, &cubins);
    bool listed = !cubins.data || list_cubins(request, cubins.data, symbols.data, listing, error);
    if (listed && !listing->length) listed = list_code(request, symbols.data, listing, error);
    text_free(&symbols);
    text_free(&cubins);
    return listed;
}

static bool list_wanted(Request request, const Source *resources, const Wanted *wanted,
                        Text *listing, Error *error) {
    size_t builds = 0;
    for (Cursor text = cursor_of_source(resources); cursor_find(&text, "REG:");) builds++;
    if (builds == 0)
        return error_set(error, "'%.400s' holds no kernel's code%s", request.name,
                         strstr(resources->text, "Fatbin ptx code")
                             ? ", only PTX; compile it with nvcc -arch=sm_NN"
                             : "");
    if (!wanted || builds <= MOST_LISTED_WHOLE) return list_code(request, NULL, listing, error);

    static const Hardware any_hardware;
    Kernels kernels = {0};
    if (!listing_find_kernels(resources, wanted->hardware ? wanted->hardware : &any_hardware,
                              wanted->kernel, &kernels, error))
        return false;
    bool listed = true;
    if (kernels.count > MOST_LISTED_BY_NAME)
        text_add_bytes(listing, resources->text, resources->length);
    else
        listed = list_kernels(request, resources, &kernels, !wanted->hardware, listing, error);
    free(kernels.items);
    return listed;
}

bool cuobjdump_list(const char *path, const Wanted *wanted, Text *listing, Error *error) {
    char *real = realpath(path, NULL);
    if (!real) return error_set(error, "cannot read '%.400s': %s", path, strerror(errno));
    Request request = {path, real, NULL};
    Text resources = {0};
    bool listed = run(request, (const char *[]){"-res-usage", NULL}, &resources, error) &&
                  list_wanted(request, &(Source){path, text_string(&resources), resources.length},
                              wanted, listing, error);
    text_add(listing, "");
    text_free(&resources);
    free(real);
    return listed;
}
