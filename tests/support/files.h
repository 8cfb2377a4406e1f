// Files for tests, which run in the repository's root. All of this lives until the test ends.
#pragma once
#include "base/text.h"

// The path of `name` in a folder of the test's own, which is removed at its end.
const char *scratch_path(const char *name);
const char *scratch_file(const char *name, const char *text); // writes it, and returns its path

const char *read_file(const char *path);
const char *formatted(const char *format, ...) PRINTF_LIKE(1);

// Calls release(object) when the test ends, and returns the object.
void *keep_until_end(void *object, void (*release)(void *));

int occurrences(const char *text, const char *words);

// Fails the test unless `text` has `words` in it.
void expect_contains(const char *text, const char *words);

// Compares with the file tests/golden/NAME, which `make golden` rewrites.
void expect_golden(const char *name, const char *text);
