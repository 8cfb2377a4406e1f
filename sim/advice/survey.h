// What each instruction does in a few blocks, which run untimed.
#pragma once
#include "model/workload.h"

typedef struct Habit {
    int64_t issues, lanes;
    int64_t partial_issues, partial_lanes; // with some lanes at work, but not all of the warp's
    int64_t sectors, needed_sectors;       // in global memory
    int64_t repeated_sectors;              // of a load, which its block had read before
    int64_t contended_lanes;               // of an atomic, on an address that another lane has
    int64_t local_issues;
    int64_t returns; // to it from the end of its loop
    Pc loop_end;     // the last instruction of that loop
} Habit;

// One for each instruction; the caller frees them.
Habit *survey_habits(const Workload *workload);

// The lanes of a warp that has this number in its runner.
int lanes_of_warp(const Workload *workload, int warp);
