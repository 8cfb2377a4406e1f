// The three spaces as plain bytes, for the accesses that have no quick step. Those have been found
// in bounds before they get here.
#include "sass/whole/state.h"

static uint8_t *bytes_in(const DirectSpace *space, uint64_t address, size_t bytes,
                         AllocationUse **use) {
    Worker *worker = space->worker;
    *use = NULL;
    if (space->space == SPACE_SHARED) return (uint8_t *)space->direct.plain + address;
    if (space->space == SPACE_LOCAL) return stacks_of(worker) + address;
    const Image *image = &worker->plan->program->image;
    uint32_t *index = &worker->last_buffers[worker->warp->pc];
    if (address - image->buffers[*index].base >= image->buffers[*index].bytes)
        *index = image_search_buffers(image, address);
    *use = &worker->uses[*index];
    use_widen(*use, address, address + bytes);
    return image->contents[*index].bytes + (address - image->buffers[*index].base);
}

static void read_directly(Direct *direct, uint64_t address, void *value, size_t bytes) {
    const DirectSpace *space = (DirectSpace *)direct;
    Worker *worker = space->worker;
    const Step *step = &worker->plan->steps[worker->warp->pc];
    AllocationUse *use = NULL;
    memcpy(value, bytes_in(space, address, bytes, &use), bytes);
    if (use) use->steers |= step->steers;
    if (space == worker->resident->own_shared && step->watched)
        races_note_load(worker, worker->warp->pc, (uint32_t)address, bytes);
}

static void write_directly(Direct *direct, uint64_t address, const void *value, size_t bytes,
                           Blame blame) {
    const DirectSpace *space = (DirectSpace *)direct;
    Worker *worker = space->worker;
    if (blame) worker->stored_blame = blame;
    if (space == worker->resident->own_shared && worker->plan->steps[worker->warp->pc].watched)
        races_note_store(worker, worker->warp->pc, (uint32_t)address, value, bytes);
    if (space->space == SPACE_LOCAL && address / WARP_SIZE < worker->resident->lowest_local)
        worker->resident->lowest_local = address / WARP_SIZE;
    AllocationUse *use = NULL;
    uint8_t *to = bytes_in(space, address, bytes, &use);
    bool changed = memcmp(to, value, bytes) != 0;
    memcpy(to, value, bytes);
    worker->changes += changed;
    if (!use) return;
    use->written = true;
    use->changed |= changed;
}

void direct_connect(Worker *worker, Resident *resident) {
    Machine *machine = resident->machine;
    worker->global = (DirectSpace){{read_directly, write_directly, NULL}, worker, SPACE_GLOBAL};
    worker->local = (DirectSpace){worker->global.direct, worker, SPACE_LOCAL};
    *resident->own_shared =
        (DirectSpace){{read_directly, write_directly, resident->shared}, worker, SPACE_SHARED};
    machine->own_global.direct = &worker->global.direct;
    machine->blocks->shared.direct = &resident->own_shared->direct;
    for (int i = 0; i < machine->warps_per_block; i++)
        machine->warps[i].local.direct = &worker->local.direct;
}

uint8_t *direct_bytes(const Worker *worker, int lane, uint64_t generic, size_t bytes) {
    const Program *program = worker->plan->program;
    uint64_t offset = (uint32_t)generic;
    if (generic_space(generic) == SPACE_SHARED)
        offset ^= (uint64_t)worker->warp->block->rank << RANK_SHIFT;
    if (generic_space(generic) == SPACE_SHARED)
        return offset + bytes <= program->shared_bytes ? worker->resident->shared + offset : NULL;
    if (generic_space(generic) == SPACE_LOCAL)
        return offset + bytes <= (uint64_t)program->workload.local_bytes && offset % bytes == 0
                   ? stacks_of(worker) + local_place(offset, lane)
                   : NULL;
    const Allocation *allocation = address_space_holding(program->image.space, generic, bytes);
    return allocation ? allocation->data + (generic - allocation->base) : NULL;
}
