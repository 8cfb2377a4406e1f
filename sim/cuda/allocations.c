// Device memory: stretches of one sparse file, which the program maps too.
#include "base/number.h"
#include "cuda/state.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static uint8_t *map(const Device *device, uint64_t base, uint64_t bytes) {
    off_t offset = (off_t)memory_file_offset(base);
    if (ftruncate(device->file, offset + (off_t)bytes) != 0 ||
        (device_records(device) &&
         ftruncate(device->options.custody->decoy, offset + (off_t)bytes) != 0))
        return NULL;
    void *data = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, device->file, offset);
    return data == MAP_FAILED ? NULL : data;
}

Allocation *device_allocate(Device *device, uint64_t bytes, Ownership ownership, const char *name) {
    uint64_t taken = ownership.kind == MEMORY_DEVICE ? bytes : 0;
    uint64_t room = (uint64_t)device->hardware->dram.bytes - device->used_bytes;
    uint64_t base = address_space_next(&device->space, bytes);
    if (taken > room || !base) {
        device_warn(device, "%s of %s failed: the GPU has %s free, of its dram.bytes", name,
                    number_bytes((double)bytes).text, number_bytes((double)room).text);
        return NULL;
    }
    uint8_t *data = map(device, base, bytes);
    if (!data) {
        device_warn(device, "%s of %s failed on this computer: %s", name,
                    number_bytes((double)bytes).text, strerror(errno));
        return NULL;
    }
    device->used_bytes += taken;
    *LIST_PUSH(device->ownerships) = ownership;
    Allocation *allocation = LIST_PUSH(device->space);
    *allocation = (Allocation){
        .base = base, .bytes = bytes, .data = data, .on_host = ownership.kind != MEMORY_DEVICE};
    snprintf(allocation->name, sizeof allocation->name, "%s", name);
    return allocation;
}

Ownership *device_ownership(const Device *device, const Allocation *allocation) {
    return &device->ownerships.items[allocation - device->space.items];
}

void device_release(Device *device, Allocation *allocation) {
    if (!allocation->data) return;
    if (device_ownership(device, allocation)->kind == MEMORY_DEVICE)
        device->used_bytes -= allocation->bytes;
    munmap(allocation->data, allocation->bytes);
    allocation->data = NULL;
    fallocate(device->file, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              (off_t)memory_file_offset(allocation->base),
              (off_t)(allocation->bytes + ALLOCATION_ALIGNMENT));
}

CudaStatus device_allocate_for(Device *device, int owner, MemoryFacts *memory) {
    const char *call = memory->kind == MEMORY_PINNED    ? "cudaMallocHost"
                       : memory->kind == MEMORY_MANAGED ? "cudaMallocManaged"
                                                        : "cudaMalloc";
    Figure name =
        figure_printf("allocation %llu (%s)", (unsigned long long)++device->allocations_made, call);
    const Allocation *allocation = device_allocate(
        device, memory->range.bytes, (Ownership){memory->kind, owner, true}, name.text);
    if (allocation) memory->range.address = allocation->base;
    return allocation ? CUDA_OK : CUDA_OUT_OF_MEMORY;
}

CudaStatus device_free_for(Device *device, MemoryFacts *memory) {
    Allocation *allocation = address_space_nearest(&device->space, memory->range.address);
    const Ownership *ownership = allocation ? device_ownership(device, allocation) : NULL;
    if (!ownership || !ownership->freeable || allocation->base != memory->range.address) {
        device_warn(device,
                    "freeing failed, since the pointer is not one that CUDA's allocation gave");
    } else if (!allocation->data) {
        device_warn(device, "%s was freed twice", allocation->name);
    } else if ((ownership->kind == MEMORY_PINNED) != (memory->kind == MEMORY_PINNED)) {
        device_warn(device,
                    "freeing %s failed: cudaFreeHost frees pinned memory, and cudaFree the rest",
                    allocation->name);
    } else {
        *memory = (MemoryFacts){{allocation->base, allocation->bytes}, ownership->kind};
        device_release(device, allocation);
        return CUDA_OK;
    }
    return CUDA_INVALID_VALUE;
}

CudaStatus device_locate(const Device *device, MemoryFacts *memory, bool for_host) {
    Allocation *allocation = address_space_holding(&device->space, memory->range.address, 1);
    if (!allocation) return CUDA_INVALID_VALUE;
    allocation->on_host |= for_host;
    *memory = (MemoryFacts){{allocation->base, allocation->bytes},
                            device_ownership(device, allocation)->kind};
    return CUDA_OK;
}
