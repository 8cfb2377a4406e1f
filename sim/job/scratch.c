// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-identifier-naming)
#define _XOPEN_SOURCE 700 // for nftw
#include "job/scratch.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool scratch_create(Text *folder, Error *error) {
    // The loader's lists of paths cannot hold these characters.
    const char *temporary = getenv("TMPDIR");
    bool usable = temporary && *temporary == '/' && !strpbrk(temporary, " :;$");
    text_printf(folder, "%s/smsim-XXXXXX", usable ? temporary : "/tmp");
    return mkdtemp(folder->data) ||
           error_set(error, "cannot make a folder in '%.400s': %s; TMPDIR names another place",
                     usable ? temporary : "/tmp", strerror(errno));
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    (void)remove(path);
    return 0;
}

void scratch_remove(const char *folder) {
    enum { MOST_OPEN_FOLDERS = 16 };
    nftw(folder, remove_entry, MOST_OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}

const char *scratch_join(const char *folder, const char *name, Text *path) {
    text_free(path);
    text_printf(path, "%s/%s", folder, name);
    return path->data;
}

bool scratch_write(const char *folder, const char *name, const Source *contents, Text *path,
                   Error *error) {
    FILE *file = fopen(scratch_join(folder, name, path), "wb");
    bool written = file && fwrite(contents->text, 1, contents->length, file) == contents->length;
    if (file && fclose(file) != 0) written = false;
    return written || error_set(error, "cannot write '%.400s': %s", path->data, strerror(errno));
}
