// What smsim asks of NVIDIA's compiler and its tools for a whole program.
#pragma once
#include "base/number.h"
#include "config/input.h"
#include "cuda/process.h"
#include "model/hardware.h"

// -arch=sm_NN for a GPU's architecture, or for the oldest that CUDA 13 compiles for.
Figure toolkit_target(int architecture);

typedef struct Compilation {
    const char *const *sources;
    size_t source_count;
    const char *flags;   // words with spaces between, or NULL
    const char *scratch; // it holds the stand-in libraries
    Guard guard;
} Compilation;

// The compiler's own messages go to the guard's output, or else to standard error. Sets the path of
// the program.
bool toolkit_compile(const Compilation *compilation, const Hardware *hardware, Text *program,
                     Error *error);

// Of a fat binary, a cubin or PTX: the cubin that the GPU would run, or else the nearest one, and
// its listing. Both stay empty if there is no code. Whatever it returns, free them.
bool toolkit_unpack(const Source *image, const Hardware *hardware, const char *scratch,
                    Input *cubin, Input *listing, Error *error);
