// CUDA arrays, which are pitched device memory here, and the objects that kernels read them
// through.
#pragma once
#include "cuda/library/memory.h"

typedef struct Channels {
    int bits[4], kind;
} Channels;

typedef struct Array {
    PitchedPointer memory; // its width is in bytes, and its height at least 1
    Extent3 extent;        // as it was asked for
    Channels channels;
    unsigned flags;
} Array;

size_t channels_bytes(const Channels *channels); // of a texel; 0 if they are not valid

uint64_t textures_table(void); // its address, or 0 before the first object
