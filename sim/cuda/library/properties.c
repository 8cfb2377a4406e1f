// The device's attributes, and cudaDeviceProp as CUDA 12 and 13 lay it out.
#include "cuda/library/connection.h"

#include <string.h>

typedef enum Width { INT, SIZE, INT_BEFORE_13 } Width;

// One member, or a run of members that are all 0, such as the limits of surfaces.
typedef struct Member {
    Width width;
    Attribute attribute;
    int zeros;
} Member;

#define AN(width, attribute)                                                                       \
    { width, attribute, 0 }
#define ZEROS(width, count)                                                                        \
    { width, 0, count }

// All that follows totalGlobalMem.
static const Member members[] = {
    AN(SIZE, SHARED_PER_BLOCK),
    AN(INT, REGISTERS_PER_BLOCK),
    AN(INT, THREADS_PER_WARP),
    AN(SIZE, MAX_PITCH),
    AN(INT, MAX_THREADS_PER_BLOCK),
    AN(INT, BLOCK_LIMIT_X),
    AN(INT, BLOCK_LIMIT_Y),
    AN(INT, BLOCK_LIMIT_Z),
    AN(INT, GRID_LIMIT_X),
    AN(INT, GRID_LIMIT_Y),
    AN(INT, GRID_LIMIT_Z),
    AN(INT_BEFORE_13, CLOCK_KHZ),
    AN(SIZE, CONSTANT_MEMORY),
    AN(INT, CAPABILITY_MAJOR),
    AN(INT, CAPABILITY_MINOR),
    AN(SIZE, TEXTURE_ALIGNMENT),
    AN(SIZE, PITCH_ALIGNMENT),
    AN(INT_BEFORE_13, COPIES_OVERLAP),
    AN(INT, SM_COUNT),
    ZEROS(INT_BEFORE_13, 1),
    ZEROS(INT, 1),
    AN(INT, CAN_MAP_HOST_MEMORY),
    ZEROS(INT_BEFORE_13, 1),
    AN(INT, TEXTURE_1D_WIDTH),
    ZEROS(INT, 1),
    ZEROS(INT_BEFORE_13, 1),
    AN(INT, TEXTURE_2D_WIDTH),
    AN(INT, TEXTURE_2D_HEIGHT),
    ZEROS(INT, 7),
    AN(INT, TEXTURE_3D_WIDTH),
    AN(INT, TEXTURE_3D_HEIGHT),
    AN(INT, TEXTURE_3D_DEPTH),
    ZEROS(INT, 25),
    AN(SIZE, SURFACE_ALIGNMENT),
    AN(INT, CONCURRENT_KERNELS),
    ZEROS(INT, 5),
    AN(INT, COPY_ENGINES),
    AN(INT, UNIFIED_ADDRESSING),
    AN(INT_BEFORE_13, MEMORY_CLOCK_KHZ),
    AN(INT, MEMORY_BUS_BITS),
    AN(INT, L2_BYTES),
    ZEROS(INT, 1),
    AN(INT, THREADS_PER_SM),
    AN(INT, STREAM_PRIORITIES),
    AN(INT, GLOBAL_L1),
    AN(INT, LOCAL_L1),
    AN(SIZE, SHARED_PER_SM),
    AN(INT, REGISTERS_PER_SM),
    AN(INT, MANAGED_MEMORY),
    ZEROS(INT, 3),
    AN(INT_BEFORE_13, FP32_OVER_FP64),
    ZEROS(INT, 1),
    AN(INT, CONCURRENT_MANAGED_ACCESS),
    ZEROS(INT, 2),
    AN(INT, COOPERATIVE_LAUNCH),
    ZEROS(INT_BEFORE_13, 1),
    AN(SIZE, SHARED_PER_BLOCK_OPT_IN),
    ZEROS(INT, 2),
    AN(INT, BLOCKS_PER_SM),
    ZEROS(INT, 1),
    AN(SIZE, RESERVED_SHARED),
    AN(INT, HOST_REGISTER),
    ZEROS(INT, 3),
    AN(INT, MEMORY_POOLS),
    ZEROS(INT, 6),
    AN(INT, CLUSTER_LAUNCH),
    ZEROS(INT, 64),
};

enum { TOTAL_MEMORY_OFFSET = 288 };

static CudaStatus fill_properties(char *properties, int device, bool before_13) {
    if (!properties) return CUDA_INVALID_VALUE;
    if (device != 0) return CUDA_INVALID_DEVICE;
    const DeviceFacts *facts = device_facts();
    memset(properties, 0, TOTAL_MEMORY_OFFSET);
    memcpy(properties, facts->name, sizeof facts->name);
    memcpy(properties + TOTAL_MEMORY_OFFSET, &facts->memory_bytes, sizeof facts->memory_bytes);
    size_t at = TOTAL_MEMORY_OFFSET + sizeof facts->memory_bytes;
    for (const Member *member = members; member < members + COUNT_OF(members); member++) {
        if (member->width == INT_BEFORE_13 && !before_13) continue;
        size_t bytes = member->width == SIZE ? sizeof(uint64_t) : sizeof(int32_t);
        at += at % bytes;
        uint64_t value = (uint64_t)facts->attributes[member->attribute];
        for (int i = 0; i == 0 || i < member->zeros; i++, at += bytes)
            memcpy(properties + at, &value, bytes);
    }
    return CUDA_OK;
}

API CudaStatus cudaGetDeviceProperties(void *properties, int device) {
    return noted(fill_properties(properties, device, false));
}

API CudaStatus cudaGetDeviceProperties_v2(void *properties, int device) {
    return noted(fill_properties(properties, device, true));
}

API CudaStatus cudaDeviceGetAttribute(int *value, int attribute, int device) {
    if (!value || attribute < 1 || attribute >= ATTRIBUTE_COUNT) return noted(CUDA_INVALID_VALUE);
    if (device != 0) return noted(CUDA_INVALID_DEVICE);
    *value = device_facts()->attributes[attribute];
    return CUDA_OK;
}
