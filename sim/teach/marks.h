// The marks of one submission for an exercise. Work that is wrong earns none at all.
#pragma once
#include "model/program_log.h"
#include "teach/lesson.h"

typedef struct Remark {
    bool met;
    Text words; // one or more sentences
} Remark;

// Free it with marks_free.
typedef struct Marks {
    Remark work;                              // whether it ran, and computed the right results
    Remark conditions[MAX_LESSON_CONDITIONS]; // empty unless it did
} Marks;

// `reference` is finished, or NULL. `options` has the budget. The watcher may be given no run.
Marks marks_of_trace(const Exercise *exercise, const Reference *reference, const Source *submission,
                     GpuOptions options, Watcher *watcher);
Marks marks_of_program(const Exercise *exercise, const ProgramLog *log); // whose results were right
Marks marks_of_failure(const Error *why);
void marks_free(Marks *marks);

double marks_points(const Exercise *exercise, const Marks *marks);
double marks_most_points(const Exercise *exercise);
