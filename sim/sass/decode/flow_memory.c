#include "sass/decode/flow_memory.h"

#include "sass/decode/backtrack.h"

#include <string.h>

enum { STACK_POINTER = 1, NO_CELL = -1 };

// From sm_90 on, a shared variable's address is its offset plus the block's number in its cluster,
// shifted to the top byte.
static bool holds_variable_address(const Op *ops, uint32_t index, uint16_t location) {
    enum { BLOCK_SHIFT = 24 };
    const Op *op = backtrack_writer(ops, index, location);
    return op && op->compute == COMPUTE_SHIFT_ADD &&
           op->sources[op->source_count - 1].number == BLOCK_SHIFT;
}

static int find_cell(const Op *ops, uint32_t index) {
    const Address *address = &ops[index].address;
    uint16_t base = address->base.first;
    uint32_t offset = (uint32_t)address->offset;
    if (ops[index].space == SPACE_LOCAL)
        return base == STACK_POINTER ? (int)(offset / 4 % FLOW_CELLS) : NO_CELL;
    if (ops[index].space != SPACE_SHARED ||
        (base < ZERO_REGISTER && !holds_variable_address(ops, index, base)))
        return NO_CELL;
    offset +=
        backtrack_offset(ops, index, base) + backtrack_offset(ops, index, address->uniform.first);
    return (int)(offset / 4 % FLOW_CELLS);
}

static int cell_of(const FlowMemory *memory, const Op *op, int word) {
    int first = memory->first_cells[op - memory->ops];
    return first == NO_CELL ? NO_CELL : (first + word) % FLOW_CELLS;
}

static bool reaches(const Op *op, Space space) {
    if (op->action == ACTION_COPY || op->action == ACTION_BULK) return space == SPACE_SHARED;
    return op->space == space || op->space == SPACE_GENERIC;
}

void flow_memory_start(FlowMemory *memory, const Op *ops, uint32_t count) {
    memory->ops = ops;
    memory->first_cells = NEW(int, count);
    for (uint32_t i = 0; i < count; i++) {
        const Op *op = &ops[i];
        memory->first_cells[i] = action_is_access(op->action) ? find_cell(ops, i) : NO_CELL;
        if (op->action == ACTION_LOAD || op->space != SPACE_SHARED ||
            memory->first_cells[i] == NO_CELL)
            continue;
        for (int word = 0; 4 * word < op->bytes; word++)
            memory->shared.named[cell_of(memory, op, word)] = true;
    }
}

static void grow(FlowMemory *memory, Facts *facts, Facts more) {
    Facts joined = facts_join(*facts, more);
    memory->changed |= memcmp(&joined, facts, sizeof joined) != 0;
    *facts = joined;
}

static void store(FlowMemory *memory, FlowSpace *space, int cell, Facts facts) {
    grow(memory, &space->all, facts);
    grow(memory, cell == NO_CELL ? &space->indexed : &space->cells[cell], facts);
}

void flow_memory_store(FlowMemory *memory, const Op *op, int word, Facts facts) {
    facts.perhaps |= facts.reals;
    facts.reals = 0;
    if (reaches(op, SPACE_SHARED)) store(memory, &memory->shared, cell_of(memory, op, word), facts);
    if (reaches(op, SPACE_LOCAL)) store(memory, &memory->local, cell_of(memory, op, word), facts);
}

Facts flow_memory_load(const FlowMemory *memory, const Op *op, int word) {
    const FlowSpace *shared = &memory->shared, *local = &memory->local;
    int cell = cell_of(memory, op, word);
    if (op->space == SPACE_GENERIC) return facts_join(shared->all, local->indexed);
    if (op->space == SPACE_SHARED)
        return cell != NO_CELL && shared->named[cell] ? shared->cells[cell] : shared->all;
    if (op->space != SPACE_LOCAL) return (Facts){0};
    return cell == NO_CELL ? local->all : facts_join(local->cells[cell], local->indexed);
}
