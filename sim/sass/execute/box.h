// The part of a tensor that one bulk copy moves, as rows. A copy without a tensor map has one row.
#pragma once
#include "sass/execute/machine.h"
#include "sass/tensor_map.h"

typedef struct Box {
    TensorMap map;
    int dimensions;
    int64_t corner[MAX_TENSOR_RANK];
    uint32_t counts[MAX_TENSOR_RANK]; // of elements
    uint32_t element_bytes, row_bytes, row_count;
    uint32_t span;  // of the swizzle; TENSOR_UNIT for none
    uint32_t pitch; // of its rows in shared memory
    Type type;
    bool flushes, fills_nan, rounds_to_tf32;
} Box;

// The bytes of a row that lie within the tensor.
typedef struct BoxRow {
    uint64_t address;
    uint32_t offset, bytes;
} BoxRow;

// Reads the op's registers and its tensor map. Fails with a fault.
bool box_read(Machine *machine, const WarpValues *warp, const Op *op, Box *box, Error *error);
BoxRow box_row(const Box *box, uint32_t number);
