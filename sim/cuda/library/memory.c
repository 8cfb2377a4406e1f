// Allocating and freeing, and what a pointer is.
#include "cuda/library/memory.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PITCH_UNIT = 512 };

static LIST(Range) registered;

static void *map(void *place, uint64_t address, size_t bytes, int flags) {
    void *mapping = mmap(place, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | flags, memory_file(),
                         (off_t)memory_file_offset(address));
    if (mapping == MAP_FAILED)
        stop("the program cannot map %zu bytes of device memory: %s", bytes, strerror(errno));
    return mapping;
}

View view_open(Range range) {
    if (!is_device_address(range.address)) return (View){.data = (char *)range.address};
    size_t lead = range.address % (size_t)sysconf(_SC_PAGESIZE), bytes = lead + range.bytes;
    char *mapping = map(NULL, range.address - lead, bytes, MAP_POPULATE);
    return (View){mapping + lead, mapping, bytes};
}

void view_close(View view) {
    if (view.mapping) munmap(view.mapping, view.mapped_bytes);
}

void memory_share(Range range) {
    munmap((void *)range.address, range.bytes);
    map((void *)range.address, range.address, range.bytes, MAP_FIXED_NOREPLACE);
}

MemoryFacts memory_locate(uint64_t address) {
    Message message = {.question = ASK_LOCATE, .memory.range.address = address};
    bool found = is_device_address(address) && ask(&message, NULL, NULL) == CUDA_OK;
    return found ? message.memory : (MemoryFacts){0};
}

bool memory_holds(Range range) {
    Range whole = memory_locate(range.address).range;
    return whole.bytes && range.bytes <= whole.address + whole.bytes - range.address;
}

static CudaStatus allocate(void **pointer, size_t bytes, MemoryKind kind) {
    if (!pointer) return noted(CUDA_INVALID_VALUE);
    *pointer = NULL;
    if (bytes == 0) return CUDA_OK;
    Message message = {.question = ASK_ALLOCATE, .memory = {{0, bytes}, kind}};
    CudaStatus status = ask(&message, NULL, NULL);
    if (status != CUDA_OK) return noted(status);
    if (kind != MEMORY_DEVICE) memory_share(message.memory.range);
    *pointer = (void *)message.memory.range.address;
    return CUDA_OK;
}

static CudaStatus release(void *pointer, MemoryKind kind) {
    CudaStatus status = wait_for_device();
    if (!pointer || status != CUDA_OK) return noted(status);
    Message message = {.question = ASK_FREE, .memory = {{(uint64_t)pointer, 0}, kind}};
    status = ask(&message, NULL, NULL);
    if (status == CUDA_OK && message.memory.kind != MEMORY_DEVICE)
        munmap(pointer, message.memory.range.bytes);
    return noted(status);
}

API CudaStatus cudaMalloc(void **pointer, size_t bytes) {
    return allocate(pointer, bytes, MEMORY_DEVICE);
}
API CudaStatus cudaMallocManaged(void **pointer, size_t bytes) {
    return allocate(pointer, bytes, MEMORY_MANAGED);
}
API CudaStatus cudaMallocHost(void **pointer, size_t bytes) {
    return allocate(pointer, bytes, MEMORY_PINNED);
}
API CudaStatus cudaFree(void *pointer) {
    return release(pointer, MEMORY_DEVICE);
}
API CudaStatus cudaFreeHost(void *pointer) {
    return release(pointer, MEMORY_PINNED);
}

API CudaStatus cudaMallocAsync(void **pointer, size_t bytes, Stream *stream) {
    if (stream_captures(stream)) refuse("cudaMallocAsync within a stream capture");
    return cudaMalloc(pointer, bytes);
}

API CudaStatus cudaFreeAsync(void *pointer, Stream *stream) {
    if (stream_captures(stream)) refuse("cudaFreeAsync within a stream capture");
    return cudaFree(pointer);
}

API CudaStatus cudaMallocPitch(void **pointer, size_t *pitch, size_t width, size_t height) {
    size_t bytes = 0;
    if (!pitch || width > INT32_MAX) return noted(CUDA_INVALID_VALUE);
    *pitch = (width + PITCH_UNIT - 1) / PITCH_UNIT * PITCH_UNIT;
    if (__builtin_mul_overflow(*pitch, height, &bytes)) return noted(CUDA_OUT_OF_MEMORY);
    return cudaMalloc(pointer, bytes);
}

API CudaStatus cudaMalloc3D(PitchedPointer *pitched, Extent3 extent) {
    size_t rows = 0;
    if (!pitched || __builtin_mul_overflow(extent.height, extent.depth, &rows))
        return noted(CUDA_INVALID_VALUE);
    *pitched = (PitchedPointer){.width = extent.width, .height = extent.height};
    return cudaMallocPitch(&pitched->pointer, &pitched->pitch, extent.width, rows);
}

API CudaStatus cudaMemGetInfo(size_t *free_bytes, size_t *total) {
    Message message = {.question = ASK_FREE_BYTES};
    CudaStatus status = ask(&message, NULL, NULL);
    if (free_bytes) *free_bytes = message.number;
    if (total) *total = device_facts()->memory_bytes;
    return noted(status);
}

static Range *registration_of(const void *pointer) {
    for (size_t i = 0; i < registered.count; i++)
        if ((uint64_t)pointer - registered.items[i].address < registered.items[i].bytes)
            return &registered.items[i];
    return NULL;
}

// Copies can use any memory of the host, but kernels only what smsim allocated.
API CudaStatus cudaHostRegister(void *pointer, size_t bytes) {
    LOCKED;
    if (!pointer || !bytes || registration_of(pointer)) return noted(CUDA_INVALID_VALUE);
    *LIST_PUSH(registered) = (Range){(uint64_t)pointer, bytes};
    warn("copies of memory from cudaHostRegister are timed as those of pageable memory");
    return CUDA_OK;
}

API CudaStatus cudaHostUnregister(void *pointer) {
    LOCKED;
    Range *range = registration_of(pointer);
    if (!range) return noted(CUDA_INVALID_VALUE);
    *range = registered.items[--registered.count];
    return CUDA_OK;
}

API CudaStatus cudaHostGetDevicePointer(void **device, void *host) {
    LOCKED;
    if (registration_of(host)) refuse("cudaHostGetDevicePointer on memory from cudaHostRegister");
    if (!device || memory_locate((uint64_t)host).kind != MEMORY_PINNED)
        return noted(CUDA_INVALID_VALUE);
    *device = host;
    return CUDA_OK;
}

typedef struct PointerAttributes {
    MemoryKind kind;
    int device;
    void *on_device, *on_host;
} PointerAttributes;

API CudaStatus cudaPointerGetAttributes(PointerAttributes *attributes, void *pointer) {
    enum { NO_DEVICE = -2 };
    LOCKED;
    if (!attributes) return noted(CUDA_INVALID_VALUE);
    MemoryKind kind = memory_locate((uint64_t)pointer).kind;
    *attributes = (PointerAttributes){kind, kind ? 0 : NO_DEVICE, kind ? pointer : NULL,
                                      kind == MEMORY_DEVICE ? NULL : pointer};
    if (registration_of(pointer))
        *attributes = (PointerAttributes){MEMORY_PINNED, 0, NULL, pointer};
    return CUDA_OK;
}

// Managed memory is on both sides at once, so a hint about its place is already met.
API CudaStatus cudaMemPrefetchAsync(const void *pointer, size_t bytes) {
    Range range = {(uint64_t)pointer, bytes};
    bool managed = memory_locate(range.address).kind == MEMORY_MANAGED && memory_holds(range);
    return noted(managed ? CUDA_OK : CUDA_INVALID_VALUE);
}

API CudaStatus cudaStreamAttachMemAsync(Stream *stream, const void *pointer, size_t bytes) {
    (void)stream;
    return cudaMemPrefetchAsync(pointer, bytes);
}

API CudaStatus cuMemGetAddressRange_v2(uint64_t *base, size_t *bytes, uint64_t address) {
    Range range = memory_locate(address).range;
    if (base) *base = range.address;
    if (bytes) *bytes = range.bytes;
    return range.bytes ? CUDA_OK : CUDA_NOT_FOUND;
}
