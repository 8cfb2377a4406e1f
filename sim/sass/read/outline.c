#include "sass/read/outline.h"

#include <stdlib.h>

Kernel *outline_note(Outline *outline, Cursor symbol) {
    Kernel *note = LIST_PUSH(outline->notes);
    *note = (Kernel){.symbol = symbol, .heading = symbol, .usage = NO_USAGE};
    return note;
}

Kernel *outline_note_code(Outline *outline, Cursor symbol, const char *start, uint32_t line) {
    Kernel *note = outline_note(outline, symbol);
    note->code = (Cursor){start, start};
    note->first_line = line;
    outline->lists_code = true;
    return note;
}

void outline_note_block(Outline *outline, Cursor symbol, Cursor attribute, const uint64_t size[3]) {
    bool required = cursor_is(attribute, "EIATTR_REQNTID");
    bool clusters = cursor_is(attribute, "EIATTR_CTA_PER_CLUSTER");
    if (!required && !clusters && !cursor_is(attribute, "EIATTR_MAX_THREADS")) return;
    if (!size[0] || !size[1] || !size[2] || (size[0] | size[1] | size[2]) > UINT16_MAX) return;
    Dim3 block = {(int64_t)size[0], (int64_t)size[1], (int64_t)size[2]};
    Kernel *note = outline_note(outline, symbol);
    if (clusters)
        note->cluster = block;
    else
        note->block_bound = dim3_count(block);
    if (required) note->required_block = block;
}

bool outline_read_architecture(Outline *outline, Cursor line) {
    uint64_t number = 0;
    bool named = cursor_take(&line, "code for sm_") || cursor_take(&line, "arch = sm_") ||
                 cursor_take(&line, ".target sm_") ||
                 (cursor_take(&line, ".headerflags") && cursor_find(&line, "EF_CUDA_SM"));
    if (named && cursor_decimal(&line, &number) && number < 10000)
        outline->module.architecture = (int)number;
    return named;
}

static void complete(int64_t *value, int64_t other) {
    if (*value == NOT_GIVEN) *value = other;
}

void kernel_complete(Kernel *kernel, const Kernel *other) {
    complete(&kernel->usage.regs, other->usage.regs);
    complete(&kernel->usage.stack_bytes, other->usage.stack_bytes);
    complete(&kernel->usage.shared_bytes, other->usage.shared_bytes);
    complete(&kernel->usage.bank0_bytes, other->usage.bank0_bytes);
    complete(&kernel->usage.global_bytes, other->usage.global_bytes);
    if (!kernel->architecture) kernel->architecture = other->architecture;
    if (!kernel->block_bound) kernel->block_bound = other->block_bound;
    if (!kernel->required_block.x) kernel->required_block = other->required_block;
    if (!kernel->cluster.x) kernel->cluster = other->cluster;
    kernel->device_function |= other->device_function;
    kernel->unlinked |= other->unlinked;
    if (kernel->code.at || !other->code.at) return;
    kernel->heading = other->heading;
    kernel->preamble = other->preamble;
    kernel->code = other->code;
    kernel->first_line = other->first_line;
}

static int compare_places(const void *a, const void *b) {
    const char *first = ((const Kernel *)a)->heading.at, *second = ((const Kernel *)b)->heading.at;
    return (first > second) - (first < second);
}

static int compare_symbols(const void *a, const void *b) {
    int order = cursor_compare(((const Kernel *)a)->symbol, ((const Kernel *)b)->symbol);
    return order ? order : compare_places(a, b);
}

void kernels_sort_by_symbol(Kernels *kernels) {
    if (kernels->count) qsort(kernels->items, kernels->count, sizeof(Kernel), compare_symbols);
}

void kernels_sort_by_place(Kernels *kernels) {
    if (kernels->count) qsort(kernels->items, kernels->count, sizeof(Kernel), compare_places);
}

void outline_end_module(Outline *outline, const char *end) {
    Kernels *notes = &outline->notes;
    kernels_sort_by_symbol(notes);
    for (size_t next = 0; next < notes->count;) {
        Kernel kernel = notes->items[next++];
        while (next < notes->count && !cursor_compare(notes->items[next].symbol, kernel.symbol))
            kernel_complete(&kernel, &notes->items[next++]);
        kernel_complete(&kernel, &outline->module);
        kernel.format = outline->module.format;
        kernel.preamble = outline->module.preamble;
        // A listing of chosen functions still describes the others.
        if (outline->lists_code ? kernel.code.at != NULL : kernel.usage.regs != NOT_GIVEN)
            *LIST_PUSH(outline->kernels) = kernel;
    }
    notes->count = 0;
    outline->lists_code = false;
    outline->module =
        (Kernel){.format = outline->module.format, .usage = NO_USAGE, .preamble = {end, end}};
}
