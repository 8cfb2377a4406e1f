// From the image that a program registers to one cubin and its listing.
#include "base/alloc.h"
#include "base/number.h"
#include "cuda/toolkit.h"
#include "job/cuobjdump.h"
#include "job/scratch.h"
#include "job/tool.h"

#include <dirent.h>
#include <elf.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct Unpacking {
    const char *program, *folder;
    int architecture; // the GPU's
    Error *error;
} Unpacking;

typedef struct Build {
    Text path; // empty if there is none
    int architecture;
} Build;

// Code that the GPU could take comes first, and then the nearest.
static int distance(int architecture, int wanted) {
    enum { CANNOT_RUN = 1000 };
    return architecture <= wanted ? wanted - architecture : CANNOT_RUN + architecture - wanted;
}

// cuobjdump ends the files' names with .sm_NN and the extension.
static bool extract_best(const Unpacking *unpacking, const char *image, const char *option,
                         const char *extension, Build *best) {
    Text printed = {0};
    bool extracted =
        cuobjdump_run(unpacking->program, image, unpacking->folder,
                      (const char *[]){option, "all", NULL}, &printed, unpacking->error);
    text_free(&printed);
    DIR *folder = extracted ? opendir(unpacking->folder) : NULL;
    for (const struct dirent *entry = NULL; folder && (entry = readdir(folder));) {
        const char *mark = strrchr(entry->d_name, '_');
        if (!mark || !text_has_extension(entry->d_name, extension)) continue;
        int architecture = (int)strtol(mark + 1, NULL, 10);
        if (best->path.length && distance(architecture, unpacking->architecture) >=
                                     distance(best->architecture, unpacking->architecture))
            continue;
        best->architecture = architecture;
        scratch_join(unpacking->folder, entry->d_name, &best->path);
    }
    if (folder) closedir(folder);
    return extracted;
}

// As the driver would.
static bool assemble(const Unpacking *unpacking, const char *ptx, Text *cubin) {
    enum { MOST_PRINTED_BYTES = 1 << 20 };
    Figure target = toolkit_target(unpacking->architecture);
    Text printed = {0};
    ToolResult result;
    bool assembled =
        tool_run((const char *[]){"ptxas", target.text, "-lineinfo", ptx, "-o", "assembled", NULL},
                 unpacking->folder, MOST_PRINTED_BYTES, &printed, &result);
    text_free(&printed);
    if (assembled) return scratch_join(unpacking->folder, "assembled", cubin);
    return error_set(unpacking->error,
                     "'%.400s' has only PTX for this GPU, and ptxas could not assemble it: %s; "
                     "build it with nvcc %s",
                     unpacking->program,
                     result.start_error ? strerror(result.start_error) : result.complaint,
                     target.text);
}

static bool choose_from_fatbin(const Unpacking *unpacking, const char *image, Text *cubin) {
    int wanted = unpacking->architecture;
    Build code = {0}, ptx = {0};
    bool chosen = extract_best(unpacking, image, "-xelf", ".cubin", &code);
    bool runs =
        code.path.length && code.architecture <= wanted && code.architecture / 10 == wanted / 10;
    if (chosen && !runs) chosen = extract_best(unpacking, image, "-xptx", ".ptx", &ptx);
    if (chosen && ptx.path.length)
        chosen = assemble(unpacking, ptx.path.data, &code.path) || code.path.length;
    *cubin = code.path;
    text_free(&ptx.path);
    return chosen;
}

static bool choose(const Unpacking *unpacking, const Source *image, Text *cubin) {
    Text path = {0};
    bool is_cubin = text_starts_with(image->text, ELFMAG), is_ptx = !source_is_compiled(image);
    bool chosen = scratch_write(unpacking->folder, is_ptx ? "image.ptx" : "image", image, &path,
                                unpacking->error);
    if (chosen && is_cubin)
        text_add(cubin, path.data);
    else if (chosen)
        chosen = (is_ptx ? assemble : choose_from_fatbin)(unpacking, path.data, cubin);
    text_free(&path);
    return chosen;
}

static void rename_input(Input *input, const char *name) {
    free((char *)input->source.name);
    input->source.name = alloc_string(name, strlen(name));
}

bool toolkit_unpack(const Source *image, const Hardware *hardware, const char *scratch,
                    Input *cubin, Input *listing, Error *error) {
    Text folder = {0}, path = {0}, text = {0};
    Unpacking unpacking = {image->name, scratch_join(scratch, "module", &folder),
                           hardware_architecture(hardware), error};
    bool unpacked = (mkdir(folder.data, S_IRWXU) == 0 ||
                     error_set(error, "cannot make '%.400s': %s", folder.data, strerror(errno))) &&
                    choose(&unpacking, image, &path);
    if (unpacked && path.length) {
        unpacked =
            input_read(path.data, MAX_WORKLOAD_BYTES, cubin, error) &&
            cuobjdump_run(image->name, path.data, NULL,
                          (const char *[]){"-sass", "-res-usage", "-elf", NULL}, &text, error);
        text_add(&text, "");
        listing->source = (Source){NULL, text.data, text.length};
        rename_input(cubin, image->name);
        rename_input(listing, image->name);
    }
    scratch_remove(folder.data);
    text_free(&folder);
    text_free(&path);
    return unpacked;
}
