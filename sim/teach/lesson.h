// A lesson: a text, a prediction, some runs, an explanation and an exercise, read from a YAML file.
// docs/lessons.md describes the format.
#pragma once
#include "config/document.h"
#include "gpu/recorder.h"
#include "job/job.h"
#include "teach/grade.h"

enum { MAX_LESSON_RUNS = 16, MAX_LESSON_COLUMNS = 6, MAX_LESSON_CONDITIONS = 64 };

typedef LIST(Define) Pairs;

// What a command line would say. Its strings belong to the lesson's document.
typedef struct Setup {
    const char *config, *trace_name;
    Input trace;
    Hardware hardware;               // with the settings applied
    Pairs settings, defines, launch; // config keys, params and launch options
    LaunchOptions options;
} Setup;

typedef struct LessonRun {
    const char *name, *label;
    Setup setup;
    Window window;     // of its timeline; the end is 0 if it has none
    bool shows_blocks; // on all SMs, over time
    Run run;           // once the lesson has run
    Recorder *recorder;
} LessonRun;

typedef struct LessonColumn {
    const ResultField *field;
} LessonColumn;

// Paragraphs, a line each. `text` has the figures in, once the lesson has run.
typedef struct Passage {
    const Node *node;
    Text text;
} Passage;

// The teacher's side of a CUDA assignment.
typedef struct Harness {
    Input main;          // its text is NULL in an exercise on traces
    LIST(Input) headers; // that a submission may include
    int64_t launches;    // the most that a submission may make; 0 for as many as the reference
} Harness;

typedef struct Exercise {
    Passage task;
    Setup setup;     // its trace is the file that the student starts from
    Input reference; // its text is NULL if the work is not checked
    double points;   // for doing the same work, beside those of the conditions
    Expectations expectations;
    Harness harness;
} Exercise;

static inline bool exercise_is_cuda(const Exercise *exercise) {
    return exercise->harness.main.source.text != NULL;
}

// It must not be moved once loaded.
typedef struct Lesson {
    int number; // 0 unless built in
    Input input;
    Document document;
    const char *title, *summary;
    Passage text, prediction, explanation; // an assignment has none of these, and no runs
    Input cuda;                            // the same kernel as a program; its text may be NULL
    LIST(LessonColumn) columns;
    LIST(LessonRun) runs;
    Exercise exercise;
} Lesson;

int lesson_count(void); // of the built-in ones, numbered from 1

// `name` is a built-in lesson's number, or a file. Whatever it returns, call lesson_free
// afterwards.
bool lesson_load(const char *name, Lesson *lesson, Error *error);
void lesson_free(Lesson *lesson);

// Does the runs, and fills in the passages. The watcher may be NULL.
bool lesson_run(Lesson *lesson, const Watcher *watcher, Error *error);

// The part of its CUDA program that comes before the host's code.
Source lesson_kernel(const Lesson *lesson);

// Of an exercise on traces that has one. Whatever it returns, call reference_close.
bool exercise_follow_reference(const Exercise *exercise, int64_t budget, GoesOn *goes_on,
                               Reference *reference, Error *error);

// Adds "smsim --config toy -D ilp=4 chain.trace".
void run_command(const LessonRun *run, Text *out);

// Adds the command that checks a solution in a file called `file`.
void exercise_command(const Exercise *exercise, const char *file, Text *out);
