// The command line's options. One table drives parsing, help, the docs and completion.
#pragma once
#include "base/alloc.h"
#include "gpu/recording.h"
#include "job/job.h"
#include "study/shard.h"
#include "teach/grade.h"

typedef LIST(const char *) Words;
typedef LIST(Define) Defines;

typedef struct LaunchRange {
    int64_t first, end; // its end is 0 if not given
} LaunchRange;

// What the command line said. Strings point into argv, or are kept in `owned`.
typedef struct Arguments {
    Words operands;

    const char *config;
    Defines settings;

    LaunchOptions launch; // its defines, arguments and symbols point into these lists
    Defines defines;
    ArgumentList kernel_arguments, symbols;
    GpuOptions simulation;

    bool help, version, resolved;
    bool json, csv, lines, sass, timeline, blocks;
    bool whole_program, cold, try_caps, no_sandbox;
    bool fixes, heatmap;

    const char *output, *save;
    LaunchRange launches;
    Text nvcc;

    Window window; // its end is 0 if not given
    const char *svg, *perfetto, *html;
    Defines versus;

    Expectations expectations;
    const char *same_as;
    const char *gradescope, *page, *playground;
    int64_t time_limit; // in seconds; 0 if not given

    const char *database;
    int64_t threads;
    Defines axes, baselines;
    Shard shard; // its count is 0 if not given
    const char *best, *columns, *plot, *plot_x, *plot_y;

    LIST(Input) files;     // of `--arg file:PATH`
    LIST(void *) owned;    // freed with the rest
    size_t plain_operands; // how many stood before `--`
    uint64_t given;        // bit i is set for options[i]
} Arguments;

// A command takes whole groups, and its help has a heading for each.
typedef enum OptionGroup {
    GROUP_GPU = 1 << 0,
    GROUP_LAUNCH = 1 << 1,
    GROUP_SIMULATION = 1 << 2,
    GROUP_FORMAT = 1 << 3,
    GROUP_REPORT = 1 << 4,
    GROUP_SHOW = 1 << 5,
    GROUP_GENERAL = 1 << 6,
    GROUP_GRADING = 1 << 7,
    GROUP_DATABASE = 1 << 8,
    GROUP_THREADS = 1 << 9,
    GROUP_SWEEP = 1 << 10,
    GROUP_PLOT = 1 << 11,
    GROUP_PROGRAM = 1 << 12,
    GROUP_MARKS = 1 << 13,
    GROUP_EXPLAIN = 1 << 14,
} OptionGroup;

typedef struct Option Option;
struct Option {
    const char *name; // without the dashes
    char letter;      // or 0
    OptionGroup group;
    const char *value; // its name in the help; NULL for a flag
    bool (*take)(Arguments *arguments, const Option *option, const char *value, Error *error);
    size_t offset; // of the member of Arguments that `take` sets
    const char *help;
};

// Sorted by group.
extern const Option options[];
extern const size_t option_count;

const char *option_group_heading(OptionGroup group);

// Whatever it returns, call arguments_free afterwards.
bool arguments_parse(int argc, char **argv, Arguments *arguments, Error *error);
void arguments_free(Arguments *arguments);

// Copies a value, less the quotes that a script or a variable left around it.
const char *arguments_keep_bare(Arguments *arguments, const char *text, size_t length);

// Reads the files that `file:PATH` names in --arg and --symbol.
bool arguments_read_files(Arguments *arguments, Error *error);

// The job that the options describe, still without a source.
Job arguments_job(const Arguments *arguments);

int arguments_threads(const Arguments *arguments);
