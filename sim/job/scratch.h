// A temporary folder, for what a run compiles and extracts.
#pragma once
#include "base/error.h"

bool scratch_create(Text *folder, Error *error);
void scratch_remove(const char *folder); // with all that is in it

// Both set `path` to that of a name in the folder.
const char *scratch_join(const char *folder, const char *name, Text *path);
bool scratch_write(const char *folder, const char *name, const Source *contents, Text *path,
                   Error *error);
