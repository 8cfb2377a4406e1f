#include "support/files.h"

#include "base/alloc.h"
#include "config/input.h"

#include <criterion/criterion.h>
#include <fts.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Kept {
    void *object;
    void (*release)(void *);
} Kept;

// Criterion runs each test in a process of its own.
static LIST(Kept) kept;
static char *scratch_folder;

static void release_all(void) {
    while (kept.count > 0) {
        Kept last = kept.items[--kept.count];
        last.release(last.object);
    }
    free(kept.items);
}

void *keep_until_end(void *object, void (*release)(void *)) {
    if (kept.count == 0) atexit(release_all);
    *LIST_PUSH(kept) = (Kept){object, release};
    return object;
}

const char *formatted(const char *format, ...) {
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&text, format, arguments);
    va_end(arguments);
    return keep_until_end(text.data, free);
}

static void remove_tree(void *folder) {
    FTS *walk = fts_open((char *[]){folder, NULL}, FTS_PHYSICAL | FTS_NOCHDIR, NULL);
    for (FTSENT *entry = fts_read(walk); entry; entry = fts_read(walk))
        if (entry->fts_info != FTS_D) remove(entry->fts_path);
    fts_close(walk);
}

const char *scratch_path(const char *name) {
    if (!scratch_folder) {
        const char *parent = getenv("TMPDIR");
        scratch_folder =
            mkdtemp((char *)formatted("%s/smsim-test-XXXXXX", parent ? parent : "/tmp"));
        cr_assert_not_null(scratch_folder);
        keep_until_end(scratch_folder, remove_tree);
    }
    return formatted("%s/%s", scratch_folder, name);
}

static void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    cr_assert_not_null(file, "cannot write %s", path);
    fputs(text, file);
    cr_assert_eq(fclose(file), 0);
}

const char *scratch_file(const char *name, const char *text) {
    const char *path = scratch_path(name);
    write_file(path, text);
    return path;
}

const char *read_file(const char *path) {
    Input input;
    Error error;
    cr_assert(input_read(path, MAX_WORKLOAD_BYTES, &input, &error), "%s", error.message);
    const char *text = formatted("%s", input.source.text);
    input_free(&input);
    return text;
}

int occurrences(const char *text, const char *words) {
    int count = 0;
    for (const char *at = strstr(text, words); at; at = strstr(at + 1, words)) count++;
    return count;
}

void expect_contains(const char *text, const char *words) {
    cr_assert_not_null(strstr(text, words), "expected \"%s\" in:\n%.4000s", words, text);
}

void expect_golden(const char *name, const char *text) {
    const char *path = formatted("tests/golden/%s", name);
    if (getenv("SMSIM_WRITE_GOLDEN")) write_file(path, text);
    cr_assert_str_eq(text, read_file(path),
                     "%s differs; if this is right, run `make golden`:\n%.4000s", path, text);
}
