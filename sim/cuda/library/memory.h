// Device memory as the library sees it.
#pragma once
#include "cuda/library/streams.h"

// The host's view of a range of either memory. A device pointer itself stays unmapped, so that
// host code which follows one crashes, as it would with a GPU.
typedef struct View {
    char *data;
    void *mapping; // or NULL
    size_t mapped_bytes;
} View;

View view_open(Range range); // smsim must have found it valid
void view_close(View view);

MemoryFacts memory_locate(uint64_t address);
bool memory_holds(Range range); // within one allocation
void memory_share(Range range); // maps it at its own address

API CudaStatus cudaMalloc(void **pointer, size_t bytes);
API CudaStatus cudaFree(void *pointer);
API CudaStatus cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height);

typedef struct Extent3 {
    size_t width, height, depth;
} Extent3;

typedef struct PitchedPointer {
    void *pointer;
    size_t pitch, width, height;
} PitchedPointer;

API CudaStatus cudaMallocAsync(void **pointer, size_t bytes, Stream *stream);
