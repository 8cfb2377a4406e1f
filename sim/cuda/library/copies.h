// Copies and sets of rows of bytes.
#pragma once
#include "cuda/library/memory.h"
#include "cuda/library/streams.h"

typedef enum Direction { HOST_TO_HOST, TO_DEVICE, TO_HOST, ON_DEVICE, ANY_DIRECTION } Direction;

typedef struct Rows {
    uint64_t address;
    size_t pitch, layer_pitch;
} Rows;

typedef struct Copy {
    Rows to, from;
    Extent3 extent; // its width is in bytes
    Direction direction;
    uint32_t pattern, pattern_bytes; // of a set, which has no `from`
} Copy;

CudaStatus perform_copy(const void *details); // a Copy

typedef struct Copy3D {
    void *from_array;
    Extent3 from_position;
    PitchedPointer from;
    void *to_array;
    Extent3 to_position;
    PitchedPointer to;
    Extent3 extent;
    Direction direction;
} Copy3D;

Copy copy_of_3d(const Copy3D *parameters);
Copy copy_of_bytes(void *to, const void *from, size_t bytes, Direction direction);
Copy set_of_rows(void *to, size_t pitch, uint32_t pattern, uint32_t pattern_bytes, size_t elements,
                 size_t rows);

API CudaStatus cudaMemcpy(void *to, const void *from, size_t bytes, Direction direction);
API CudaStatus cudaMemcpyAsync(void *to, const void *from, size_t bytes, Direction direction,
                               Stream *stream);
API CudaStatus cudaMemcpy2D(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                            size_t width, size_t height, Direction direction);
API CudaStatus cudaMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                                 size_t width, size_t height, Direction direction, Stream *stream);
