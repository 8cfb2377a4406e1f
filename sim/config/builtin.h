// The configs, traces and lessons that are built into the program. mk/builtin.mk lists them.
#pragma once
#include "base/error.h"

// Named by their paths in the repository, in sorted order. A NULL name ends the list.
extern const Source builtin_files[];

// The files of one folder that have one extension.
typedef struct Shelf {
    const char *folder, *extension;
} Shelf;

#define CONFIG_SHELF ((Shelf){"configs/", ".yaml"})
#define TRACE_SHELF ((Shelf){"traces/", ".trace"})
#define STUDY_SHELF ((Shelf){"workloads/studies/", ".yaml"})
#define SUITE_SHELF ((Shelf){"workloads/suite/", ".cu"})
#define LESSON_SHELF ((Shelf){"workloads/lessons/", ".yaml"})
#define LESSON_CUDA_SHELF ((Shelf){"workloads/lessons/", ".cu"})
#define LESSON_TRACE_SHELF ((Shelf){"workloads/lessons/", ".trace"})

// The shelf's file after `previous`, or its first for NULL. Returns NULL at the end.
const Source *builtin_next(Shelf shelf, const Source *previous);

// Takes a name with or without its folder and extension, in any letter case. NULL if there is none.
const Source *builtin_find(Shelf shelf, const char *name);

enum { MAX_BUILTIN_NAME_BYTES = 64 };

typedef struct BuiltinName {
    char text[MAX_BUILTIN_NAME_BYTES];
} BuiltinName;

BuiltinName builtin_name(Shelf shelf, const Source *file); // "ada"

// Adds "; did you mean 'NAME'?" to the error if one of the shelf's names is near, and says so.
bool builtin_suggest(Shelf shelf, const char *name, Error *error);
