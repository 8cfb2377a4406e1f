// A tensor map: the 128 bytes that tell the TMA a tensor's shape. Kernels that make their own set
// its fields with plain stores, so the layout is the hardware's, as ptxas's code for
// tensormap.replace shows it.
#pragma once
#include <stdint.h>

enum { TENSOR_MAP_BYTES = 128, MAX_TENSOR_RANK = 5, TENSOR_UNIT = 16, MAX_BOX_SIDE = 256 };

// Where each field of TensorMap.format starts.
enum {
    MAP_IM2COL = 0,
    MAP_RANK = 4, // less 1
    MAP_ELEMENT = 7,
    MAP_INTERLEAVE = 11,
    MAP_SWIZZLE = 13, // none, or spans of 32, 64 or 128 bytes
    MAP_FILLS_NAN = 15,
    MAP_ROUNDS_TO_TF32 = 16,
    MAP_L2_PROMOTION = 17,
};

typedef enum MapElement {
    MAP_U8,
    MAP_U16,
    MAP_U32,
    MAP_S32,
    MAP_U64,
    MAP_S64,
    MAP_F16,
    MAP_F32,
    MAP_F32_FTZ,
    MAP_F64,
    MAP_BF16,
    MAP_ELEMENT_COUNT
} MapElement;

typedef struct TensorMap {
    uint64_t address;
    uint32_t format;
    uint32_t strides[MAX_TENSOR_RANK - 1]; // in units, from the second dimension on
    uint32_t stride_tops;                  // four more bits of each
    uint32_t last_indices[MAX_TENSOR_RANK];
    uint16_t steps; // three bits for each dimension, less 1
    uint8_t unused;
    uint8_t box[MAX_TENSOR_RANK]; // less 1
    uint8_t rest[4];
} TensorMap;

static inline uint32_t map_element_bytes(MapElement element) {
    static const uint8_t bytes[] = {1, 2, 4, 4, 8, 8, 2, 4, 4, 8, 2};
    return bytes[element];
}

// Within each span of shared memory, the pieces of 16 bytes are shuffled by the line's number.
static inline uint32_t swizzled(uint32_t address, uint32_t span) {
    return address ^ (address >> 3 & (span - TENSOR_UNIT));
}
