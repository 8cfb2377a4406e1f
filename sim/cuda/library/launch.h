// A launch as work for a stream or a graph.
#pragma once
#include "cuda/library/modules.h"
#include "cuda/library/streams.h"

typedef struct Size3 {
    uint32_t x, y, z;
} Size3;

// In the order of cudaKernelNodeParams.
typedef struct Invocation {
    const void *function;
    Size3 grid, block;
    uint32_t dynamic_smem;
    void **arguments; // a pointer to each
    void **extra;     // or, among these, all of them in one buffer
} Invocation;

// What the attributes of a launch say.
typedef struct Manner {
    bool cooperative;
    Size3 cluster; // zeros for the kernel's own, or none
} Manner;

LaunchFacts launch_facts(const Function *function, Size3 grid, Size3 block, size_t dynamic_smem);
CudaStatus launch_in(Stream *stream, Invocation invocation, Manner manner);
CudaStatus launch_value_error(CudaStatus status);

static inline uint32_t narrowed(size_t bytes) {
    return bytes > UINT32_MAX ? UINT32_MAX : (uint32_t)bytes;
}

// Reads the arguments now. Free the work's details unless it fails.
CudaStatus launch_work(const Invocation *invocation, Manner manner, Work *work);
