// Files that a command writes. Each appears whole or not at all, and never in place of an input.
#pragma once
#include "base/error.h"

// Call it before the work. Fails if the path cannot be written, is one of `inputs` by any name, is
// standard input or output, or is an existing file with the extension of a workload or a config.
bool output_file_check(const char *path, const char *const *inputs, size_t input_count,
                       Error *error);

// Writes beside the path, and then renames. A device or a pipe is written to directly.
bool output_file_write(const char *path, const Text *text, Error *error);
