// Memory pools. Each gives its memory back at once, so it only keeps its settings.
#include "cuda/library/memory.h"

#include <stdlib.h>
#include <string.h>

// The attributes from 1 to 3 are flags of the size of an int. Those after the threshold count use.
enum { FIRST_FLAG = 1, RELEASE_THRESHOLD = 4 };

typedef struct Pool {
    uint64_t attributes[RELEASE_THRESHOLD + 1];
} Pool;

#define FIRST_ATTRIBUTES 0, 1, 1, 1, 0

static Pool default_pool = {{FIRST_ATTRIBUTES}}, *current_pool = &default_pool;

static CudaStatus give(Pool **answer, int device, Pool *pool) {
    if (!answer) return noted(CUDA_INVALID_VALUE);
    if (device) return noted(CUDA_INVALID_DEVICE);
    *answer = pool;
    return CUDA_OK;
}

API CudaStatus cudaDeviceGetDefaultMemPool(Pool **pool, int device) {
    return give(pool, device, &default_pool);
}

API CudaStatus cudaDeviceGetMemPool(Pool **pool, int device) {
    LOCKED;
    return give(pool, device, current_pool);
}

API CudaStatus cudaDeviceSetMemPool(int device, Pool *pool) {
    LOCKED;
    return pool ? give(&current_pool, device, pool) : noted(CUDA_INVALID_VALUE);
}

API CudaStatus cudaMemPoolCreate(Pool **pool, const void *properties) {
    if (!pool || !properties) return noted(CUDA_INVALID_VALUE);
    *pool = NEW(Pool, 1);
    **pool = (Pool){{FIRST_ATTRIBUTES}};
    return CUDA_OK;
}

API CudaStatus cudaMemPoolDestroy(Pool *pool) {
    LOCKED;
    if (!pool || pool == &default_pool) return noted(CUDA_INVALID_VALUE);
    if (current_pool == pool) current_pool = &default_pool;
    free(pool);
    return CUDA_OK;
}

API CudaStatus cudaMemPoolTrimTo(const Pool *pool) {
    return noted(pool ? CUDA_OK : CUDA_INVALID_VALUE);
}

// Returns 0 for a call that is not valid.
static size_t attribute_bytes(const Pool *pool, int attribute, const void *value) {
    if (attribute > RELEASE_THRESHOLD) refuse("a memory pool's count of its use");
    if (!pool || !value || attribute < FIRST_FLAG) return 0;
    return attribute == RELEASE_THRESHOLD ? sizeof(uint64_t) : sizeof(int);
}

API CudaStatus cudaMemPoolSetAttribute(Pool *pool, int attribute, const void *value) {
    size_t bytes = attribute_bytes(pool, attribute, value);
    if (!bytes) return noted(CUDA_INVALID_VALUE);
    memcpy(&pool->attributes[attribute], value, bytes);
    return CUDA_OK;
}

API CudaStatus cudaMemPoolGetAttribute(const Pool *pool, int attribute, void *value) {
    size_t bytes = attribute_bytes(pool, attribute, value);
    if (!bytes) return noted(CUDA_INVALID_VALUE);
    memcpy(value, &pool->attributes[attribute], bytes);
    return CUDA_OK;
}

API CudaStatus cudaMallocFromPoolAsync(void **pointer, size_t bytes, const Pool *pool,
                                       Stream *stream) {
    return pool ? cudaMallocAsync(pointer, bytes, stream) : noted(CUDA_INVALID_VALUE);
}
