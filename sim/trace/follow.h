// Runs every block of a trace untimed, with stand-in values, to see what it leaves in its buffers.
// docs/teaching.md gives the rules.
#pragma once
#include "model/workload.h"

typedef struct Follower Follower;

// `budget` is of warp instructions in all. The source must outlive it. Returns NULL with an error.
Follower *follower_create(const Source *source, const Hardware *hardware,
                          const LaunchOptions *options, int64_t budget, Error *error);
void follower_destroy(Follower *follower);

typedef enum Following {
    FOLLOWING_GOES_ON,
    FOLLOWING_DONE,
    FOLLOWING_RACE,  // the error says where
    FOLLOWING_FAILED // likewise
} Following;

// Does a few milliseconds of work.
Following follower_step(Follower *follower, Error *error);

const Workload *follower_workload(const Follower *follower);

// The rest are for followers that are done.

bool follower_changed_memory(const Follower *follower);

// The first line at which `other` stores the result of a kind of arithmetic that the reference does
// not use, and that kind, such as "FP16". NULL if there is none, or the reference uses none at all.
const Instruction *follower_foreign_arithmetic(const Follower *reference, const Follower *other,
                                               const char **kind);

// A word of four bytes. The name belongs to the reference.
typedef struct Element {
    const char *buffer;
    uint64_t index;
} Element;

typedef struct Difference {
    Element element;
    bool reference_changes, other_changes; // that element, from what it held at the start
} Difference;

// Of the reference's buffers, in their order. Returns false if they all end the same.
bool follower_find_difference(const Follower *reference, const Follower *other, Difference *first);

typedef struct Storer {
    const Instruction *instruction; // NULL if there was none
    int64_t block, thread;
} Storer;

// Begins again, and notes the last store to an element.
void follower_rewind(Follower *follower, Element watched);
Storer follower_last_storer(const Follower *follower);
