#include "base/arithmetic.h"
#include "sass/program.h"
#include "sass/saved/format.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_MEMORY_BYTES (UINT64_C(256) << 30)

// What the workload borrows. Most of it points into the file.
typedef struct Opened {
    const Source *file;
    size_t at; // of the next piece
    SavedCall call;
    Source symbol, arguments, cubin, listing;
    Module *module;
    AddressSpace space;
    LIST(uint8_t *) copies;
    bool lacks_memory;
} Opened;

bool saved_is_launch(const Source *source) {
    return text_starts_with(source->text, SAVED_MARK);
}

static void release(void *context) {
    Opened *opened = context;
    module_destroy(opened->module);
    for (size_t i = 0; i < opened->copies.count; i++) free(opened->copies.items[i]);
    free((void *)opened->copies.items);
    free(opened->space.items);
    free(opened);
}

static bool damaged(const Source *file, Error *error) {
    return error_set(error,
                     "the saved launch '%.400s' is damaged or cut short; copy it as a binary file, "
                     "or save it again",
                     file->name);
}

static bool check_whole(const Source *file, Error *error) {
    long format = strtol(file->text + strlen(SAVED_MARK), NULL, 10);
    if (format > SAVED_FORMAT)
        return error_set(error,
                         "'%.400s' is a saved launch of format %ld, and this smsim reads up to %d; "
                         "use a newer one",
                         file->name, format, SAVED_FORMAT);
    uint64_t checksum = 0;
    if (file->length < SAVED_ALIGNMENT + sizeof checksum) return damaged(file, error);
    size_t length = file->length - sizeof checksum;
    memcpy(&checksum, file->text + length, sizeof checksum);
    return checksum == saved_checksum(file->text, length) || damaged(file, error);
}

static bool take_piece(Opened *opened, Source *piece, uint64_t *number) {
    PieceHeader header;
    size_t left = opened->file->length - opened->at;
    if (left < sizeof header + SAVED_ALIGNMENT) return false;
    memcpy(&header, opened->file->text + opened->at, sizeof header);
    if (header.bytes / SAVED_ALIGNMENT >= (left - sizeof header) / SAVED_ALIGNMENT) return false;
    *piece =
        (Source){opened->file->name, opened->file->text + opened->at + sizeof header, header.bytes};
    opened->at += sizeof header + (header.bytes / SAVED_ALIGNMENT + 1) * SAVED_ALIGNMENT;
    if (number) *number = header.number;
    return piece->text[piece->length] == '\0';
}

static bool take_code(Opened *opened) {
    Source call;
    if (!take_piece(opened, &call, NULL) ||
        (call.length != sizeof opened->call && call.length != offsetof(SavedCall, cluster)))
        return false;
    memcpy(&opened->call, call.text, call.length);
    return take_piece(opened, &opened->symbol, NULL) &&
           take_piece(opened, &opened->arguments, NULL) &&
           take_piece(opened, &opened->cubin, NULL) && take_piece(opened, &opened->listing, NULL);
}

static bool take_sources(Opened *opened, const ModuleKernel *kernel) {
    for (uint64_t i = 0; i < opened->call.source_count; i++) {
        Source path, text;
        if (!take_piece(opened, &path, NULL) || !take_piece(opened, &text, NULL)) return false;
        for (uint32_t number = 0; number < kernel->file_count; number++) {
            SourceFile *file = &kernel->files[number];
            if (file->sought || strcmp(file->path, path.text) != 0) continue;
            file->sought = true;
            if (text.length) text_add_bytes(&file->text, text.text, text.length);
        }
    }
    return true;
}

static uint8_t *padded_copy(Opened *opened, const Source *contents, uint64_t bytes) {
    uint8_t *copy = *LIST_PUSH(opened->copies) = calloc(bytes, 1);
    opened->lacks_memory = !copy;
    return copy ? memcpy(copy, contents->text, contents->length) : NULL;
}

static bool take_memory(Opened *opened) {
    uint64_t lowest = ADDRESS_SPACE_START, total = 0;
    for (uint64_t i = 0; i < opened->call.allocation_count; i++) {
        Source name, contents;
        uint64_t base = 0, bytes = 0;
        if (!take_piece(opened, &name, &base) || !take_piece(opened, &contents, &bytes) ||
            base < lowest || base >= ADDRESS_SPACE_END || base % ALLOCATION_ALIGNMENT ||
            bytes < contents.length || bytes == 0 || bytes > MOST_MEMORY_BYTES - total)
            return false;
        lowest = base + bytes;
        total += bytes;
        // Timing never writes to the address space, so the file's own bytes serve.
        uint8_t *data = (uint8_t *)contents.text;
        if (contents.length < bytes) data = padded_copy(opened, &contents, bytes);
        if (!data) return false;
        Allocation *allocation = LIST_PUSH(opened->space);
        *allocation = (Allocation){.base = base, .bytes = bytes, .data = data};
        snprintf(allocation->name, sizeof allocation->name, "%s", name.text);
    }
    return true;
}

static bool has_sound_sizes(const SavedCall *call) {
    for (int i = 0; i < 3; i++)
        if (call->grid[i] < 1 || call->grid[i] > INT32_MAX || call->block[i] < 1 ||
            call->block[i] > UINT16_MAX || call->cluster[i] < (call->cluster[0] != 0) ||
            call->cluster[i] > MAX_CLUSTER_BLOCKS)
            return false;
    return call->dynamic_smem >= 0 && call->dynamic_smem <= INT32_MAX &&
           call->carveout >= NOT_GIVEN && call->stack_bytes >= 0;
}

static KernelCall call_of(const Opened *opened, const ModuleKernel *kernel, LaunchOptions launch) {
    const SavedCall *saved = &opened->call;
    if (!launch.grid.x) launch.grid = (Dim3){saved->grid[0], saved->grid[1], saved->grid[2]};
    if (!launch.block.x) launch.block = (Dim3){saved->block[0], saved->block[1], saved->block[2]};
    if (!launch.cluster.x)
        launch.cluster = (Dim3){saved->cluster[0], saved->cluster[1], saved->cluster[2]};
    launch.dynamic_smem = min64(launch.dynamic_smem, INT32_MAX) + saved->dynamic_smem;
    launch.carveout = given_or(launch.carveout, saved->carveout);
    return (KernelCall){kernel,
                        launch,
                        (const uint8_t *)opened->arguments.text,
                        &opened->space,
                        saved->driver_base,
                        {"heap", saved->heap_base, saved->heap_bytes},
                        saved->stack_bytes,
                        saved->cooperative != 0};
}

static const ModuleKernel *open_kernel(Opened *opened, const Hardware *hardware, Error *error) {
    if (!check_whole(opened->file, error) ||
        !((take_code(opened) && has_sound_sizes(&opened->call)) || damaged(opened->file, error)))
        return NULL;
    opened->module = module_open(&opened->cubin, &opened->listing, hardware, error);
    if (!opened->module) return NULL;
    module_place(opened->module, opened->call.part_bases);
    const ModuleKernel *kernel = module_kernel(opened->module, opened->symbol.text, error);
    if (!kernel) return NULL;
    bool whole = kernel->argument_bytes == opened->arguments.length &&
                 take_sources(opened, kernel) && take_memory(opened);
    if (opened->lacks_memory) {
        error_set(error, "the allocations of '%.400s' do not fit in this computer's memory",
                  opened->file->name);
        return NULL;
    }
    return whole || damaged(opened->file, error) ? kernel : NULL;
}

static bool check_options(const Source *file, const ModuleKernel *kernel,
                          const LaunchOptions *options, Error *error) {
    if (options->argument_count || options->symbol_count || options->define_count)
        return error_set(error,
                         "the saved launch '%.400s' has its own arguments and memory, so it takes "
                         "no --arg, --symbol or -D",
                         file->name);
    return !options->kernel || strstr(kernel->name, options->kernel) ||
           strstr(kernel->symbol, options->kernel) ||
           error_set(error, "the saved launch '%.400s' is of %.200s, not of '%.200s'", file->name,
                     kernel->name, options->kernel);
}

Workload *saved_load(const Source *source, const Hardware *hardware, const LaunchOptions *options,
                     Error *error) {
    Opened *opened = NEW(Opened, 1);
    *opened = (Opened){.file = source, .at = SAVED_ALIGNMENT};
    const ModuleKernel *kernel = open_kernel(opened, hardware, error);
    Workload *workload = NULL;
    if (kernel && check_options(source, kernel, options, error)) {
        KernelCall call = call_of(opened, kernel, *options);
        workload = module_workload(&call, error);
    }
    if (!workload) {
        release(opened);
        return NULL;
    }
    // The kernel needs what it was launched with, so options and trials can only add to that.
    workload->launch.static_smem += opened->call.dynamic_smem;
    workload->launch.dynamic_smem -= opened->call.dynamic_smem;
    ((Program *)workload)->lender = opened;
    ((Program *)workload)->release_lender = release;
    return workload;
}
