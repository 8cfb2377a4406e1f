// The front end for listings of SASS, which docs/sass.md describes.
#pragma once
#include "model/hardware.h"
#include "model/workload.h"
#include "sass/doubts.h"

// Whether the text is a listing, whatever its file is called.
bool sass_is_listing(const Source *source);

// Returns NULL with an error.
Workload *sass_load(const Source *source, const Hardware *hardware, const LaunchOptions *options,
                    Error *error);

// What a kernel takes of an SM, which needs no grid and no arguments.
typedef struct SassResources {
    char *name; // demangled
    char architecture[16];
    int64_t regs, static_smem, barriers;     // regs and barriers may be NOT_GIVEN
    int64_t block_bound;                     // as in Launch
    Dim3 required_block, cluster;            // likewise
    int64_t launched_threads, launched_smem; // a profiled launch's block and dynamic bytes; or 0
    Doubts doubts;
} SassResources;

// Every kernel of the listing that `kernel` names, or all of them for NULL. Returns NULL with an
// error; else the caller frees each name and the array.
SassResources *sass_resources(const Source *source, const Hardware *hardware, const char *kernel,
                              size_t *count, Error *error);
