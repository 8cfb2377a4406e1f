// What to change about a launch so that more of it fits on an SM.
#pragma once
#include "model/occupancy.h"

// As cudaOccupancyMaxPotentialBlockSize answers. Both are 0 if no block size can launch.
typedef struct Suggestion {
    int64_t block; // the largest size that gives the most resident threads
    int64_t grid;  // the smallest that fills the GPU with such blocks
} Suggestion;

Suggestion occupancy_suggest(const Hardware *hardware, const Launch *launch);

// Lowers registers, shared memory and barriers as little as it takes for `blocks` to fit.
// Returns false if that cannot be enough at this block size.
bool occupancy_trim(const Hardware *hardware, const Launch *launch, int64_t blocks,
                    Launch *trimmed);

// The largest smaller block, in whole warps, of which `blocks` fit; 0 if there is none.
int64_t occupancy_shrink_block(const Hardware *hardware, const Launch *launch, int64_t blocks);

// Adds what the trimmed launch lowered: "40 registers per thread and 2 barriers".
void occupancy_describe_trim(const Launch *launch, const Launch *trimmed, Text *out);

// Adds why no block fits: a clause for each resource that allows none.
void occupancy_describe_refusal(const Hardware *hardware, const Launch *launch, Text *out);
