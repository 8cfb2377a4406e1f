#include "base/number.h"
#include "sass/saved/format.h"

#include <stdlib.h>
#include <string.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

// The allocations that a chain of pointers leads to, as indices.
typedef struct Reach {
    const AddressSpace *space;
    bool *reached;
    LIST(size_t) found;
} Reach;

uint64_t saved_checksum(const char *bytes, size_t length) {
    return XXH3_64bits(bytes, length);
}

static void reach_address(Reach *reach, uint64_t address) {
    if (address < ADDRESS_SPACE_START || address >= ADDRESS_SPACE_END) return;
    const Allocation *allocation = address_space_nearest(reach->space, address);
    if (!allocation || !allocation->data) return;
    size_t index = (size_t)(allocation - reach->space->items);
    if (!reach->reached[index]) *LIST_PUSH(reach->found) = index;
    reach->reached[index] = true;
}

static void follow_pointers(Reach *reach, const uint8_t *bytes, uint64_t length) {
    for (uint64_t at = 0, word = 0; at + sizeof word <= length; at += sizeof word) {
        memcpy(&word, bytes + at, sizeof word);
        reach_address(reach, word);
    }
}

static Reach reach_of(const KernelCall *call) {
    Reach reach = {.space = call->space, .reached = NEW(bool, call->space->count + 1)};
    reach_address(&reach, call->driver_base);
    if (call->kernel->allocates) reach_address(&reach, call->free_heap.base);
    for (DataPart part = 0; part < DATA_PART_COUNT; part++)
        reach_address(&reach, module_part_base(call->kernel->module, part));
    follow_pointers(&reach, call->arguments, call->kernel->argument_bytes);
    for (size_t i = 0; i < reach.found.count; i++) {
        const Allocation *allocation = &call->space->items[reach.found.items[i]];
        bool drivers = allocation->base == call->driver_base;
        follow_pointers(&reach, allocation->data, drivers ? DRIVER_ARGUMENTS : allocation->bytes);
    }
    return reach;
}

static void add_piece(Text *out, const void *bytes, size_t length, uint64_t number) {
    static const char zeros[SAVED_ALIGNMENT];
    text_add_bytes(out, (const char *)&(PieceHeader){length, number}, sizeof(PieceHeader));
    text_add_bytes(out, bytes, length);
    text_add_bytes(out, zeros, SAVED_ALIGNMENT - length % SAVED_ALIGNMENT);
}

static void add_call(const KernelCall *call, size_t allocations, Text *out) {
    const ModuleKernel *kernel = call->kernel;
    const LaunchOptions *launch = &call->launch;
    SavedCall saved = {.grid = {launch->grid.x, launch->grid.y, launch->grid.z},
                       .block = {launch->block.x, launch->block.y, launch->block.z},
                       .dynamic_smem = launch->dynamic_smem,
                       .carveout = launch->carveout,
                       .stack_bytes = call->stack_bytes,
                       .cooperative = call->cooperative,
                       .driver_base = call->driver_base,
                       .heap_base = call->free_heap.base,
                       .heap_bytes = call->free_heap.bytes,
                       .source_count = kernel->file_count,
                       .allocation_count = allocations,
                       .cluster = {launch->cluster.x, launch->cluster.y, launch->cluster.z}};
    for (DataPart part = 0; part < DATA_PART_COUNT; part++)
        saved.part_bases[part] = module_part_base(kernel->module, part);
    const Source *cubin = module_cubin(kernel->module), *listing = module_listing(kernel->module);
    text_add_bytes(out, SAVED_FIRST_LINE, SAVED_ALIGNMENT);
    add_piece(out, &saved, sizeof saved, 0);
    add_piece(out, kernel->symbol, strlen(kernel->symbol), 0);
    add_piece(out, call->arguments, kernel->argument_bytes, 0);
    add_piece(out, cubin->text, cubin->length, 0);
    add_piece(out, listing->text, listing->length, 0);
    for (uint32_t i = 0; i < kernel->file_count; i++) {
        const SourceFile *file = &kernel->files[i];
        add_piece(out, file->path, strlen(file->path), 0);
        add_piece(out, text_string(&file->text), file->text.length, 0);
    }
}

bool saved_write(const KernelCall *call, Text *out, Error *error) {
    Reach reach = reach_of(call);
    add_call(call, reach.found.count, out);
    bool fits = true;
    for (size_t i = 0; fits && i < call->space->count; i++) {
        const Allocation *allocation = &call->space->items[i];
        if (!reach.reached[i]) continue;
        uint64_t kept = allocation->bytes;
        while (kept > 0 && allocation->data[kept - 1] == 0) kept--;
        fits = out->length + kept + 1024 < MAX_SAVED_BYTES;
        if (!fits) break;
        add_piece(out, allocation->name, strlen(allocation->name), allocation->base);
        add_piece(out, allocation->data, kept, allocation->bytes);
    }
    uint64_t checksum = saved_checksum(out->data, out->length);
    text_add_bytes(out, (const char *)&checksum, sizeof checksum);
    free(reach.reached);
    free(reach.found.items);
    return fits || error_set(error, "its memory is larger than the limit of %sB for a saved launch",
                             number_suffixed(MAX_SAVED_BYTES).text);
}
