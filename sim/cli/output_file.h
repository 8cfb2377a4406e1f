// Files that a command writes. Each appears whole or not at all, and never in place of an input.
#pragma once
#include "base/error.h"

// Call it before the work. Fails if the path cannot be written, has been read or is one of `inputs`
// by any name, is standard input or output, or exists with the extension of a workload or a config.
bool output_file_check(const char *path, const char *const *inputs, size_t input_count,
                       Error *error);

// The part of that check which a database needs too.
bool output_file_check_not_printed_to(const char *path, Error *error);

// Whether two paths, either of which may be NULL or not exist yet, lead to one file.
bool output_file_same(const char *path, const char *other);

// Writes beside the path, and then renames. A device or a pipe is written to directly.
bool output_file_write(const char *path, const Text *text, Error *error);
