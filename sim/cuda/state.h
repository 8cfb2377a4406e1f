// The parts of a Device, for the files that implement it.
#pragma once
#include "config/input.h"
#include "cuda/device.h"
#include "cuda/protocol.h"
#include "cuda/repeats.h"
#include "sass/execution.h"

enum { SMSIM_OWNS = -1 };

// Beside each Allocation.
typedef struct Ownership {
    MemoryKind kind;
    int owner;     // a process's socket, or SMSIM_OWNS
    bool freeable; // by the program
} Ownership;

typedef struct LoadedModule {
    Input cubin, listing;
    Module *module; // NULL if no code was found
} LoadedModule;

typedef struct KnownKernel {
    const ModuleKernel *kernel;
    bool has_run;
} KnownKernel;

struct Device {
    const Hardware *hardware;
    DeviceOptions options;
    ProgramLog *log;
    Clock clock;
    bool failed;
    Error failure;

    int file;
    AddressSpace space;
    LIST(Ownership) ownerships;
    uint64_t used_bytes, allocations_made;
    uint64_t limits[LIMIT_COUNT];
    uint64_t driver_base; // 0 until the first launch
    DeviceHeap heap;

    LIST(LoadedModule *) modules;
    LIST(KnownKernel) kernels;

    Gpu *gpu; // NULL until it is needed
    Workers *workers;
    Repeats repeats;
};

static inline bool device_records(const Device *device) {
    return device->options.custody && !device->options.custody->replays;
}

// device.c
CudaStatus device_fail(Device *device, const Error *error);               // returns STATUS_STOP
void device_warn(Device *device, const char *format, ...) PRINTF_LIKE(2); // each sentence once
Gpu *device_gpu(Device *device);

// facts.c
DeviceFacts device_facts_of(const Hardware *hardware);
KernelFacts kernel_facts_of(const Hardware *hardware, const ModuleKernel *kernel);

// allocations.c
Allocation *device_allocate(Device *device, uint64_t bytes, Ownership ownership,
                            const char *name); // or NULL
Ownership *device_ownership(const Device *device, const Allocation *allocation);
void device_release(Device *device, Allocation *allocation);
CudaStatus device_allocate_for(Device *device, int owner, MemoryFacts *memory);
CudaStatus device_free_for(Device *device, MemoryFacts *memory);
CudaStatus device_locate(const Device *device, MemoryFacts *memory, bool for_host);

// transfers.c
CudaStatus device_transfer(Device *device, const TransferFacts *transfer);
void device_note_library(Device *device, const char *call, Range written);

// custody.c. A range is empty if it lies on the host.
bool custody_note_copy(Device *device, Range to, Range from, uint64_t bytes, Error *error);
void custody_settle(Device *device); // before each request

// modules.c
CudaStatus device_load(Device *device, int owner, const Source *image, uint64_t *module);
CudaStatus device_find_kernel(Device *device, uint64_t module, const char *symbol,
                              KernelFacts *facts, Text *parameters);
CudaStatus device_find_variable(const Device *device, uint64_t module, const char *symbol,
                                Range *range);
void device_reset_variables(Device *device);
void device_unload(Device *device);

// admission.c
CudaStatus device_admit(Device *device, const LaunchFacts *facts, KernelCall *call);
int64_t device_occupancy(const Device *device, const LaunchFacts *facts);

// launch.c
CudaStatus device_launch(Device *device, const LaunchFacts *facts, const char *arguments,
                         CudaStatus *fault, Text *output);
