// What `smsim explain` found, and its three renderings.
#pragma once
#include "base/alloc.h"
#include "base/text.h"
#include "model/fix_kind.h"
#include "view/json.h"

// Below this, a change is named but gets no row of its own.
#define LEAST_GAIN 1.01

typedef struct Fix {
    FixKind kind;
    uint32_t line; // 0 for the launch as a whole, which has no position or source either
    Text position, source, advice;
    double speedup;
} Fix;

typedef enum Audience { FOR_PROGRAMMER, FOR_ARCHITECT, AUDIENCE_COUNT } Audience;

// The best of the values that were tried for one thing.
typedef struct Finding {
    Audience audience;
    const char *name; // "block", "ilp" or "dram.latency"
    Text from, to;
    Text caveat; // why it is not ranked; empty if it is
    Text command;
    double time_ns, speedup;
    int tried;
    bool adds_blocks; // it is a larger grid
} Finding;

typedef struct Explanation {
    Text heading; // "copy on RTX 4090"
    Text command; // of the run as it was given
    double time_ns;
    const char *bound, *bottleneck;
    const char *warnings; // of that run; borrowed

    struct {
        Text answer; // one sentence
        Text command;
        double speedup; // for equal work
        bool helps;
    } occupancy;

    LIST(Fix) fixes;        // the fastest first
    LIST(Finding) findings; // likewise
    int runs;
    bool only_fixes; // so there is no answer on occupancy, and findings only on the grid
} Explanation;

void explanation_text(const Explanation *explanation, Text *out);
void explanation_json(const Explanation *explanation, Text *out);
void explanation_fixes_json(const Explanation *explanation, Json *json); // one member
void explanation_csv(const Explanation *explanation, Text *out);
void explanation_free(Explanation *explanation);
