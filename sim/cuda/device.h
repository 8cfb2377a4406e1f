// The GPU as a whole program sees it: memory, modules, launches and a clock. docs/programs.md
// describes it.
#pragma once
#include "cuda/custody.h"
#include "job/run.h"
#include "model/program_log.h"
#include "sass/module.h"

// What the command does with the launches.
typedef struct Observer {
    // Whether to time a launch. It is asked once for each, in order.
    bool (*wants)(void *context, const ModuleKernel *kernel);
    // Before each launch that it wants, with memory as that finds it. False ends the program.
    bool (*starts)(void *context, const KernelCall *call, Error *error);
    // Finishes the run of a launch that repeats no earlier one.
    bool (*simulate)(void *context, Run *run, Error *error);
    // After that, and after the execution. `run` is NULL if either failed. False ends the program.
    bool (*simulated)(void *context, const Run *run, Error *error);
    // Called many times a second; false stops.
    bool (*executing)(void *context, const KernelCall *call, int64_t blocks_done);
    void (*tell)(void *context, const char *text); // on standard error, now
    void *context;
} Observer;

typedef struct DeviceOptions {
    const char *program;   // its name in messages
    const char *scratch;   // a folder
    GpuOptions simulation; // without workers
    int threads;
    bool cold;
    Observer observer;
    Custody *custody; // or NULL
} DeviceOptions;

typedef struct Device Device;

// The hardware and the log must outlive it. Returns NULL with an error.
Device *device_create(const Hardware *hardware, DeviceOptions options, ProgramLog *log,
                      Error *error);
void device_destroy(Device *device);

int device_memory_file(const Device *device); // that the program maps

// Answers one request on a process's socket. Returns false once that has closed.
bool device_serve(Device *device, int socket);
void device_forget(Device *device, int socket); // frees what that process had

// Why the program may not go on, or NULL.
const Error *device_failure(const Device *device);
