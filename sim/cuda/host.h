// The user's program, run natively with the stand-in libraries in place of CUDA's.
#pragma once
#include "cuda/device.h"
#include "cuda/process.h"

// Puts the libraries in a folder, for the linker and the loader.
bool host_install_libraries(const char *scratch, Error *error);

// Serves the program until it ends, the device fails or the guard stops it. Fails only if it could
// not be started.
bool host_run(const char *const *command, const char *scratch, Device *device, Guard guard,
              Process *process, Error *error);
