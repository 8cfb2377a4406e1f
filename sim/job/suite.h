// The built-in suite of compiled kernels, whose launches are sized to the GPU. See docs/suite.md.
#pragma once
#include "config/input.h"
#include "model/workload.h"

#define SUITE_NAME "suite"
#define SUITE_SIZE "size" // the param: the number of SMs that the problem is sized for

typedef struct SuiteName {
    char text[sizeof SUITE_NAME + MAX_BUILTIN_NAME_BYTES];
} SuiteName;

// A file or folder of the same name comes first, as for all that is built in.
bool suite_is_named(const char *name, const Input *beside);
bool suite_names_member(const char *name, const Input *beside); // or would, if it were spelt right

// The members in the order of what limits them, ending with an empty name. The caller frees it.
SuiteName *suite_members(void);

// A member's CUDA source, or NULL. The name may lack "suite/".
const Source *suite_source(const char *name);

// Adds the value of a line such as "// limit: DRAM" at the head of a source.
void suite_field(const Source *source, const char *key, Text *out);

// Gives the member as one text: its launch, and its listing for every architecture.
bool suite_read(const char *name, Input *input, Error *error);

bool suite_is_member(const Source *source); // as suite_read gives it

// Whatever this returns, call suite_launch_free. The options are those for a listing.
typedef struct SuiteLaunch {
    LaunchOptions options;
    ArgumentList arguments;
    LIST(void *) owned;
} SuiteLaunch;

bool suite_launch(const Source *source, int64_t size, SuiteLaunch *launch, Error *error);
void suite_launch_free(SuiteLaunch *launch);

// Returns NULL with an error.
Workload *suite_load(const Source *source, const Hardware *hardware, const LaunchOptions *options,
                     Error *error);
