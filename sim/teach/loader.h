// What the files that read a lesson's YAML share. Each fails with an error at the node's place.
#pragma once
#include "teach/lesson.h"

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

typedef struct Loader {
    Lesson *lesson;
    const Document *document;
    Error *error;
} Loader;

bool loader_fail_at(const Loader *loader,
                    const Node *node); // gives the error a place, if it has none
const Node *loader_require(const Loader *loader, const Node *map, const char *key, NodeKind kind);
const Node *loader_require_some(const Loader *loader, const Node *map, const char *key,
                                NodeKind kind, size_t limit);

// Leaves `text` as it is if that is not NULL and the key is absent.
bool loader_scalar(const Loader *loader, const Node *map, const char *key, const char **text);
bool loader_flag(const Loader *loader, const Node *map, const char *key,
                 bool *flag); // false if absent
bool loader_passage(const Loader *loader, const Node *map, const char *key, Passage *passage);
bool loader_cuda(const Loader *loader, const Node *name, Input *input); // a file beside the lesson

// What the map leaves out comes from the top of the file.
bool loader_setup(const Loader *loader, const Node *map, Setup *setup);

// exercise_file.c
bool loader_exercise(const Loader *loader, const Node *root, Exercise *exercise);
