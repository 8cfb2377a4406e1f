#include "sass/image.h"

#include <stdlib.h>
#include <string.h>

// Offsets in bank 0, as the compiler's code reads them.
typedef struct DriverLayout {
    uint32_t block, grid, shared_window, local_window, constant_window, stack, dynamic_smem,
        arguments;
    // From sm_90. `scratch` says where cooperative groups work in the reserved shared memory.
    uint32_t scratch, has_clusters, cluster, cluster_reciprocals, clusters, cluster_blocks;
} DriverLayout;

static DriverLayout driver_layout(int architecture) {
    if (architecture >= 100)
        return (DriverLayout){0x360, 0x370, 0x2f0, 0x2f8, 0x120, 0x37c, 0x2ac,
                              0x380, 0x27c, 0x36c, 0x2a0, 0x2b0, 0x2c0, 0x2cc};
    if (architecture >= 90)
        return (DriverLayout){0x0,   0xc,  0x18,  0x20,  0xd0,  0x28,  0x2c,
                              0x210, 0x6c, 0x140, 0x144, 0x150, 0x15c, 0x188};
    return (DriverLayout){0x0, 0xc, 0x18, 0x20, 0x50, 0x28, 0x2c, 0x160, 0, 0, 0, 0, 0, 0};
}

void image_free(Image *image) {
    for (int i = 0; i < CONSTANT_BANKS; i++) {
        free(image->banks[i].bytes);
        free(image->banks[i].known);
    }
    for (uint32_t i = 0; !image->space && i < image->buffer_count; i++) {
        free((char *)image->buffers[i].name);
        contents_free(&image->contents[i]);
    }
    free(image->buffers);
    free(image->contents);
    free(image->variables.items);
}

void image_set_constants(Image *image, int bank, uint64_t offset, const void *values,
                         size_t bytes) {
    if (bank >= CONSTANT_BANKS || !bytes || bytes > BANK_BYTES || offset > BANK_BYTES - bytes)
        return;
    Bank *to = &image->banks[bank];
    size_t known_size = to->size;
    to->known = alloc_reserve(to->known, &known_size, offset + bytes, sizeof(bool));
    to->bytes = alloc_reserve(to->bytes, &to->size, offset + bytes, 1);
    memcpy(to->bytes + offset, values, bytes);
    memset(to->known + offset, true, bytes);
}

void image_set_constant(Image *image, int bank, uint64_t offset, uint64_t value, size_t bytes) {
    image_set_constants(image, bank, offset, &value, bytes);
}

bool image_constant(const Image *image, int bank, uint64_t offset, void *value, size_t bytes) {
    if (bank >= CONSTANT_BANKS) return false;
    const Bank *from = &image->banks[bank];
    if (offset >= from->size || bytes > from->size - offset) return false;
    memcpy(value, from->bytes + offset, bytes);
    return !memchr(from->known + offset, false, bytes);
}

const char *image_excuse(int bank) {
    return bank == 0
               ? "it reads a constant that is no argument, and whose value only the driver knows"
               : "it reads a constant, a jump table or a __device__ variable that is not in the "
                 "listing; list the kernel with cuobjdump -sass -res-usage -elf";
}

uint64_t image_add_buffer(Image *image, const char *name, uint64_t bytes, Contents contents) {
    if (image->buffer_count == MAX_BUFFERS) {
        free(contents.bytes);
        return 0;
    }
    if (!image->buffers) {
        image->buffers = NEW(Buffer, MAX_BUFFERS);
        image->contents = NEW(Contents, MAX_BUFFERS);
    }
    uint32_t index = image->buffer_count++;
    uint64_t base = (uint64_t)(index + 1) << BUFFER_SHIFT;
    image->buffers[index] = (Buffer){alloc_string(name, strlen(name)), base, bytes};
    image->contents[index] = contents;
    return base;
}

void image_borrow_buffers(Image *image, const AddressSpace *space) {
    size_t count = 0;
    for (size_t i = 0; i < space->count; i++) count += space->items[i].data != NULL;
    image->space = space;
    image->buffers = NEW(Buffer, count);
    image->contents = NEW(Contents, count);
    for (size_t i = 0; i < space->count; i++) {
        const Allocation *allocation = &space->items[i];
        if (!allocation->data) continue;
        image->buffers[image->buffer_count] =
            (Buffer){allocation->name, allocation->base, allocation->bytes};
        image->contents[image->buffer_count++] =
            (Contents){.fill = FILL_BYTES, .bytes = allocation->data};
    }
}

uint32_t image_search_buffers(const Image *image, uint64_t address) {
    uint32_t low = 0, high = image->buffer_count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (image->buffers[middle].base <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low - 1;
}

static void set_dimensions(Image *image, uint32_t offset, Dim3 size) {
    image_set_constant(image, 0, offset, (uint64_t)size.x, 4);
    image_set_constant(image, 0, offset + 4, (uint64_t)size.y, 4);
    image_set_constant(image, 0, offset + 8, (uint64_t)size.z, 4);
}

// Code divides by a cluster's size by multiplying with this and truncating, so it is rounded up.
static int64_t reciprocal_bits(int64_t size) {
    float reciprocal = 1.0F / (float)size;
    uint32_t bits = 0;
    memcpy(&bits, &reciprocal, sizeof bits);
    return bits + ((double)reciprocal * (double)size < 1);
}

// Without clusters, each block is one of its own.
static void set_clusters(Image *image, const DriverLayout *layout, const Launch *launch) {
    Dim3 size = launch_cluster(launch), grid = launch->grid;
    image_set_constant(image, 0, layout->has_clusters, launch->cluster.x != 0, 4);
    set_dimensions(image, layout->cluster, size);
    set_dimensions(
        image, layout->cluster_reciprocals,
        (Dim3){reciprocal_bits(size.x), reciprocal_bits(size.y), reciprocal_bits(size.z)});
    set_dimensions(image, layout->clusters,
                   (Dim3){grid.x / size.x, grid.y / size.y, grid.z / size.z});
    image_set_constant(image, 0, layout->cluster_blocks,
                       (uint64_t)size.x * (uint64_t)size.y * (uint64_t)size.z, 4);
}

void image_set_launch(Image *image, int architecture, const Launch *launch, uint32_t stack_bytes) {
    DriverLayout layout = driver_layout(architecture);
    set_dimensions(image, layout.block, launch->block);
    set_dimensions(image, layout.grid, launch->grid);
    image_set_constant(image, 0, layout.shared_window, (uint64_t)SHARED_WINDOW << 32, 8);
    image_set_constant(image, 0, layout.local_window, (uint64_t)LOCAL_WINDOW << 32, 8);
    image_set_constant(image, 0, layout.stack, stack_bytes, 4);
    image_set_constant(image, 0, layout.dynamic_smem, (uint64_t)launch->dynamic_smem, 4);
    image_set_constant(image, 0, layout.constant_window, (uint64_t)CONSTANT_WINDOW << 32, 8);
    if (!layout.scratch) return;
    image_set_constant(image, 0, layout.scratch, 0, 4);
    set_clusters(image, &layout, launch);
}

uint32_t image_argument_base(int architecture) {
    return driver_layout(architecture).arguments;
}

void image_set_gpu(Image *image, int architecture, const Hardware *hardware) {
    image->sm_count = hardware->gpu.sm_count;
    image->warps_per_sm = hardware->sm.max_warps;
    image->clock_mhz = hardware->gpu.clock_mhz;
    image_set_constant(image, 0, architecture >= 100 ? 0x2d0 : 0x10c, (uint64_t)image->sm_count, 4);
}

void image_set_addresses(Image *image, int architecture, DriverAddresses addresses) {
    // The barrier's address has its high word first.
    static const struct {
        uint32_t arguments, grid_barrier, descriptor;
    } layouts[] = {{0x40, 0x8c, 0x118}, {0x198, 0x44, 0x208}, {0x348, 0x254, 0x358}};
    int generation = (architecture >= 90) + (architecture >= 100);
    DriverLayout layout = driver_layout(architecture);
    image_set_constant(image, 0, layout.constant_window, addresses.constants, 8);
    // Before sm_90 it is the address of the whole bank.
    image_set_constant(image, 0, layouts[generation].arguments,
                       addresses.arguments - (generation ? 0 : layout.arguments), 8);
    image_set_constant(image, 0, layouts[generation].grid_barrier, addresses.grid_barrier >> 32, 4);
    image_set_constant(image, 0, layouts[generation].grid_barrier + 4, addresses.grid_barrier, 4);
    // Accesses to global memory take their policy for the caches from it, and no value.
    image_set_constant(image, 0, layouts[generation].descriptor, 0, 8);
}

uint32_t image_scratch_constant(int architecture) {
    return architecture >= 90 ? driver_layout(architecture).scratch : TRAILING_SCRATCH_CONSTANT;
}
