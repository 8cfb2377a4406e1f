#include "config/builtin.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

// Strips the shelf's folder and extension where `name` has them.
static const char *stem(Shelf shelf, const char *name, size_t *length) {
    size_t folder = strlen(shelf.folder);
    size_t extension = strlen(shelf.extension);
    if (strncmp(name, shelf.folder, folder) == 0) name += folder;
    *length = strlen(name);
    if (*length > extension && strcasecmp(name + *length - extension, shelf.extension) == 0)
        *length -= extension;
    return name;
}

const Source *builtin_next(Shelf shelf, const Source *previous) {
    for (const Source *file = previous ? previous + 1 : builtin_files; file->name; file++) {
        size_t length = 0;
        const char *name = stem(shelf, file->name, &length);
        if (name != file->name && strcmp(name + length, shelf.extension) == 0) return file;
    }
    return NULL;
}

BuiltinName builtin_name(Shelf shelf, const Source *file) {
    BuiltinName name;
    size_t length = 0;
    const char *start = stem(shelf, file->name, &length);
    snprintf(name.text, sizeof name.text, "%.*s", (int)length, start);
    return name;
}

const Source *builtin_find(Shelf shelf, const char *name) {
    size_t length = 0;
    name = stem(shelf, name, &length);
    for (const Source *file = builtin_next(shelf, NULL); file; file = builtin_next(shelf, file))
        if (text_is_word(name, length, builtin_name(shelf, file).text)) return file;
    return NULL;
}

bool builtin_suggest(Shelf shelf, const char *name, Error *error) {
    size_t length = 0;
    name = stem(shelf, name, &length);
    Nearest nearest = nearest_start(name, length);
    BuiltinName best = {{0}};
    for (const Source *file = builtin_next(shelf, NULL); file; file = builtin_next(shelf, file)) {
        BuiltinName candidate = builtin_name(shelf, file);
        nearest.best = NULL;
        nearest_offer(&nearest, candidate.text);
        if (nearest.best) best = candidate;
    }
    nearest.best = best.text[0] ? best.text : NULL;
    error_suggest(error, &nearest);
    return nearest.best != NULL;
}
