// Tensor maps, with the limits that CUDA documents.
#include "cuda/library/connection.h"
#include "sass/tensor_map.h"

#include <string.h>

enum { API_TF32 = 11, API_TYPES = 13, MOST_STEP = 8, MAP_ALIGNMENT = 64 };

static CudaStatus invalid(const char *why) {
    warn(why);
    return CUDA_INVALID_VALUE;
}

#define INVALID(why) invalid("cuTensorMapEncodeTiled failed, since " why)

static CudaStatus add_dimension(TensorMap *map, unsigned i, uint64_t size, uint64_t stride,
                                uint32_t box, uint32_t step) {
    if (size < 1 || size > UINT64_C(1) << 32) return INVALID("a size is not from 1 to 2^32");
    if (stride % TENSOR_UNIT || stride >> 40)
        return INVALID("a stride is no multiple of 16 bytes below 2^40");
    if (box < 1 || box > MAX_BOX_SIDE) return INVALID("a side of the box is not from 1 to 256");
    if (step < 1 || step > MOST_STEP) return INVALID("an element stride is not from 1 to 8");
    map->last_indices[i] = (uint32_t)(size - 1);
    map->box[i] = (uint8_t)(box - 1);
    map->steps |= (uint16_t)((step - 1) << 3 * i);
    if (!i) return CUDA_OK;
    map->strides[i - 1] = (uint32_t)(stride / TENSOR_UNIT);
    map->stride_tops |= (uint32_t)(stride / TENSOR_UNIT >> 32) << 4 * (i - 1);
    return CUDA_OK;
}

API CudaStatus cuTensorMapEncodeTiled(void *out, unsigned type, unsigned rank, void *address,
                                      const uint64_t *sizes, const uint64_t *strides,
                                      const uint32_t *box, const uint32_t *steps,
                                      unsigned interleave, unsigned swizzle, unsigned promotion,
                                      unsigned fills_nan) {
    static const MapElement elements[API_TYPES] = {
        MAP_U8,  MAP_U16, MAP_U32,  MAP_S32,     MAP_U64, MAP_S64,    MAP_F16,
        MAP_F32, MAP_F64, MAP_BF16, MAP_F32_FTZ, MAP_F32, MAP_F32_FTZ};
    if (interleave || swizzle > 3 || type >= API_TYPES)
        refuse("cuTensorMapEncodeTiled for an interleaved tensor, or one of Blackwell's forms");
    if (!out || (uintptr_t)out % MAP_ALIGNMENT)
        return INVALID("the map is not aligned to 64 bytes");
    if (rank < 1 || rank > MAX_TENSOR_RANK) return INVALID("the rank is not from 1 to 5");
    if ((uintptr_t)address % TENSOR_UNIT) return INVALID("the tensor is not aligned to 16 bytes");
    if (!sizes || !box || !steps || (rank > 1 && !strides) || promotion > 3 || fills_nan > 1)
        return CUDA_INVALID_VALUE;
    MapElement element = elements[type];
    if (fills_nan && element < MAP_F16) return INVALID("integers cannot be filled with NaN");
    uint64_t row = (uint64_t)box[0] * map_element_bytes(element);
    if (row % TENSOR_UNIT) return INVALID("a row of the box is no multiple of 16 bytes");
    if (swizzle && row > (uint64_t)TENSOR_UNIT << swizzle)
        return INVALID("a row of the box is longer than the swizzle's span");
    TensorMap map = {.address = (uint64_t)address,
                     .format = (rank - 1) << MAP_RANK | (unsigned)element << MAP_ELEMENT |
                               swizzle << MAP_SWIZZLE | fills_nan << MAP_FILLS_NAN |
                               (unsigned)(type >= API_TF32) << MAP_ROUNDS_TO_TF32 |
                               promotion << MAP_L2_PROMOTION};
    for (unsigned i = 0; i < rank; i++) {
        CudaStatus status =
            add_dimension(&map, i, sizes[i], i ? strides[i - 1] : 0, box[i], steps[i]);
        if (status != CUDA_OK) return status;
    }
    memset(out, 0, TENSOR_MAP_BYTES);
    memcpy(out, &map, sizeof map);
    return CUDA_OK;
}

API CudaStatus cuTensorMapReplaceAddress(void *map, void *address) {
    if (!map || !address || (uintptr_t)address % TENSOR_UNIT) return CUDA_INVALID_VALUE;
    memcpy(map, (const void *)&address, sizeof address);
    return CUDA_OK;
}
