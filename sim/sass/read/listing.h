// The outline of a listing: which kernels it holds, for which architectures, and where.
#pragma once
#include "base/alloc.h"
#include "model/hardware.h"
#include "model/launch.h"
#include "sass/read/cursor.h"
#include "sass/read/format.h"

// Each is NOT_GIVEN if the listing does not say.
typedef struct Usage {
    int64_t regs, stack_bytes, shared_bytes;
    int64_t bank0_bytes;  // constant bank 0, which ends with the arguments
    int64_t global_bytes; // of all the module's __device__ variables
} Usage;

#define NO_USAGE ((Usage){NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN, NOT_GIVEN})
#define UNNAMED_KERNEL "kernel"

typedef struct Kernel {
    Cursor symbol;  // mangled, unless the listing was demangled; or UNNAMED_KERNEL
    Cursor heading; // its place in the listing
    ListingFormat format;
    int architecture; // 90 for sm_90 and sm_90a; 0 if there is neither its name nor code
    bool architecture_guessed;
    bool device_function; // so it cannot be launched
    bool unlinked;        // compiled with -rdc
    Usage usage;
    int64_t block_bound; // as in Launch; only -elf lists it
    Dim3 required_block; // likewise
    Dim3 cluster;        // likewise, from __cluster_dims__
    Cursor preamble;     // the text that describes its module's sections
    Cursor code;         // starts at NULL if the listing has none
    uint32_t first_line; // of the code
} Kernel;

typedef LIST(Kernel) Kernels;

// Every function, kernels or not, in order of symbol. Fails if there are none.
Kernels listing_read_functions(const Source *source, Error *error);

// The kernels that `name` names, or all for NULL. Of several builds of one it keeps the best for
// the hardware. Fails if there are none; else the caller frees kernels->items.
bool listing_find_kernels(const Source *source, const Hardware *hardware, const char *name,
                          Kernels *kernels, Error *error);

// The same, where exactly one is wanted.
bool listing_choose_kernel(const Source *source, const Hardware *hardware, const char *name,
                           Kernel *kernel, Error *error);

// Ranks a kernel's builds, lowest first: the newest that is not too new, as with the driver; else
// the oldest.
int architecture_misfit(int build, int gpu);
