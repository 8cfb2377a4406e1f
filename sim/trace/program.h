// A loaded trace: a flat list of steps, and the instruction records that some of them issue.
#pragma once
#include "model/workload.h"
#include "trace/meaning.h"

typedef enum StepKind {
    STEP_ISSUE,   // an instruction whose whole effect is its mask
    STEP_ACCESS,  // `access` indexes Program.accesses; an async copy's destination is the next one
    STEP_BARRIER, // terms: the barrier and its threads, if given
    STEP_ERRAND,  // on an mbarrier, or a bulk copy with an `access`. Terms: the ID and a number
    STEP_END,     // a warp rests at this step or one above; it passes through those below
    STEP_LET,     // terms: the value
    STEP_IF,      // terms: the condition. Its partner is its STEP_ELSE, or else its STEP_END_IF
    STEP_ELSE,    // its partner is the STEP_END_IF
    STEP_END_IF,  // its partner is the STEP_IF
    STEP_LOOP,    // terms: from, to and step. It and its STEP_NEXT are partners
    STEP_NEXT,
    STEP_EXIT,
} StepKind;

// The variables of a loop, from Step.variable on.
enum { LOOP_COUNTER, LOOP_STRIDE, LOOP_TRIPS, LOOP_VARIABLE_COUNT };

typedef struct Step {
    StepKind kind;
    Errand errand;
    bool taken;    // it issues a branch
    bool counts;   // a loop with a variable
    uint8_t depth; // the branches and loops around it, its own left out
    Pc pc;         // of what it issues
    uint32_t partner, variable, access;
    TermId terms[3];
    Span span;
    uint32_t draft;       // while loading: what it issues
    uint64_t known_trips; // while loading: a loop's, or 0 if only the run can tell
} Step;

typedef LIST(Step) StepList;

static inline bool step_issues(const Step *step) {
    return step->kind < STEP_END;
}

// Element `index` of an array in memory; without an index, lane i has base + i * stride.
typedef struct Access {
    Space space;
    uint32_t buffer;
    TermId index;
    uint64_t base;
    int64_t stride, elements;
    Span span;
} Access;

typedef struct Program {
    Workload workload;
    StepList steps;
    TermList terms;
    LIST(Access) accesses;
    uint32_t variable_count, depth;
    bool has_errands;

    // Only with LaunchOptions.keeps_meanings. In the end there is one for each instruction.
    LIST(Meaning) meanings;
    uint32_t register_words;

    // What the workload points into.
    Instruction *instructions;
    uint16_t *slots;
    LIST(Buffer) buffers;
    LIST(Param) params;
    LIST(char *) strings;
    Text warnings;
} Program;

// A copy that lives as long as the program.
const char *program_keep(Program *program, const char *text, size_t length);

// Sets each step's partner and depth.
void program_link(Program *program);

// Sets the workload's least_instructions and busiest.
void program_foresee_work(Program *program);

// variation.c: sets what the workload and its instructions say of differences between blocks.
void program_find_variation(Program *program);

void program_destroy(Workload *workload);
