// The kernels, device functions and variables of one cubin of a whole program, and calls of them.
#pragma once
#include "model/hardware.h"
#include "model/workload.h"
#include "sass/address_space.h"

typedef struct Module Module;

// The listing is what `cuobjdump -sass -res-usage -elf` prints for the cubin. All three must
// outlive the module. Returns NULL with an error.
Module *module_open(const Source *cubin, const Source *listing, const Hardware *hardware,
                    Error *error);
void module_destroy(Module *module);

const Source *module_cubin(const Module *module);
const Source *module_listing(const Module *module);

// The virtual architecture that its code was compiled for, by which CUB picks its block sizes.
int module_ptx_architecture(const Module *module, int otherwise);

// The parts of a module that live in device memory.
typedef enum DataPart { DATA_CONSTANTS, DATA_ZEROED, DATA_INITIALISED, DATA_PART_COUNT } DataPart;

uint64_t module_part_bytes(const Module *module, DataPart part);
uint64_t module_part_base(const Module *module, DataPart part);

// Call it once, before any of the rest. A part without bytes needs no place.
void module_place(Module *module, const uint64_t bases[DATA_PART_COUNT]);

// Gives a part's zeroed memory its first values.
bool module_initialise(const Module *module, DataPart part, uint8_t *data, Error *error);

// A __device__, __managed__ or __constant__ variable.
bool module_variable(const Module *module, const char *symbol, uint64_t *address, uint64_t *bytes);

typedef struct KernelParameter {
    uint32_t offset, bytes; // within a call's arguments
} KernelParameter;

typedef struct ModuleKernel {
    Module *module;
    const char *symbol, *name; // mangled and plain
    int architecture;
    Launch resources; // without a grid, a block or dynamic shared memory
    int64_t local_bytes;
    const KernelParameter *parameters;
    size_t parameter_count, argument_bytes;
    bool allocates; // it may call malloc or free
    SourceFile *files;
    uint32_t file_count;
} ModuleKernel;

bool module_has_kernel(const Module *module, const char *symbol);

// Links and decodes it the first time. Returns NULL with an error.
const ModuleKernel *module_kernel(Module *module, const char *symbol, Error *error);

// The driver keeps a grid's barrier, the address of the table of textures and a copy of the
// arguments in an allocation of this size.
enum {
    DRIVER_TEXTURES = 512,
    DRIVER_ARGUMENTS = 1024,
    DRIVER_BYTES = DRIVER_ARGUMENTS + (32 << 10)
};

typedef struct KernelCall {
    const ModuleKernel *kernel;
    LaunchOptions launch;     // its sizes, and no --arg
    const uint8_t *arguments; // kernel->argument_bytes of them
    const AddressSpace *space;
    uint64_t driver_base;
    Buffer free_heap;    // what no malloc has reached yet
    int64_t stack_bytes; // the least that a thread gets, or 0
    bool cooperative;    // all blocks are resident, and may wait for each other
} KernelCall;

// The call as something to time. It reads the address space as that stands and never writes to it,
// so it is run before the call is executed. Returns NULL with an error.
Workload *module_workload(const KernelCall *call, Error *error);

// Adds the constants that can reach an address or a branch of such a workload. Calls that agree in
// them, in their sizes and in the memory that steers them do the same work.
void module_add_steering(const Workload *workload, Text *bytes);
