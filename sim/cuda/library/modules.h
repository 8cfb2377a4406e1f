// The program's device code, which smsim gets only when some of it is first used.
#pragma once
#include "cuda/library/connection.h"

typedef struct Image Image;

typedef struct Function {
    Image *image;
    const char *symbol;
    const void *host_stub; // or NULL

    bool found; // and the rest is set
    KernelFacts facts;
    ParameterFacts *parameters;
    size_t parameter_count;
    int most_dynamic_smem, carveout_pct;
    uint32_t cluster[3]; // as its attributes require, or zeros
    bool allows_large_clusters;
} Function;

// The handle is the kernel's host function, or a Function itself.
CudaStatus function_find(const void *handle, Function **function);

// The carve-out of its next launch: a percentage, or -1 for the driver's choice.
int function_carveout(const Function *function);
CudaStatus prefer_cache(Function *function, int preference); // NULL is for all that have none

CudaStatus variable_find(const void *on_host, Range *range);
