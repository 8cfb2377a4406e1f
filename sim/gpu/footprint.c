#include "gpu/footprint.h"

#include <stdlib.h>

#include "base/arithmetic.h"
#include "gpu/untimed.h"
#include "sm/coalesce.h"

// Enough for a prologue and the first trips of a loop, which show the pattern.
enum { BLOCK_INSTRUCTIONS = 4096, MIN_WARP_INSTRUCTIONS = 256, MAX_PIECES = 1 << 14 };

static Touch *find_touch(const Footprint *footprint, uint64_t key) {
    uint32_t probes = 0;
    for (uint32_t item; (item = table_next(&footprint->table, (uint32_t)scramble(key), &probes));)
        if (footprint->touches.items[item - 1].key == key)
            return &footprint->touches.items[item - 1];
    return NULL;
}

unsigned footprint_pieces(const Footprint *footprint, uint64_t key) {
    const Touch *touch = footprint->piece_count ? find_touch(footprint, key) : NULL;
    return touch ? touch->pieces : 0;
}

static Touch *add_pieces(Footprint *footprint, uint32_t buffer, uint64_t key, unsigned pieces) {
    Touch *touch = find_touch(footprint, key);
    if (!touch) {
        touch = LIST_PUSH(footprint->touches);
        *touch = (Touch){.key = key, .buffer = buffer};
        table_add(&footprint->table, (uint32_t)scramble(key), (uint32_t)footprint->touches.count);
    }
    footprint->piece_count += sector_count(pieces & ~touch->pieces);
    touch->pieces |= pieces;
    return touch;
}

static void add_lines(Footprint *footprint, uint32_t buffer, const Coalesced *lines, bool reads,
                      bool writes) {
    for (int i = 0; i < lines->count; i++) {
        LineAccess line = lines->lines[i];
        unsigned halves = (line.sectors | line.sectors >> 1) & 0x5;
        if (reads) add_pieces(footprint, buffer, 2 * line.line, halves);
        if (!writes) continue;
        Touch *touch = add_pieces(footprint, buffer, 2 * line.line + 1, line.sectors);
        for (unsigned sectors = line.sectors; sectors; sectors &= sectors - 1) {
            int at = lowest_bit(sectors);
            touch->written.sectors[at] |=
                line.partial >> at & 1 ? lines->bytes[i].sectors[at] : UINT32_MAX;
        }
    }
}

static void add_access(Footprint *footprint, const Instruction *instruction, const Effect *effect) {
    Coalesced lines;
    Operation operation = instruction->operation;
    if (operation == OP_BULK_COPY) {
        for (BulkCursor cursor = {0}; coalesce_bulk(&effect->copy, &cursor, &lines);)
            add_lines(footprint, effect->buffer, &lines, instruction->bulk != BULK_STORE,
                      bulk_writes_global(instruction->bulk));
        return;
    }
    coalesce(&effect->addresses, effect->mask, instruction->bytes, &lines);
    add_lines(footprint, effect->buffer, &lines, operation != OP_STORE,
              operation != OP_LOAD && operation != OP_ASYNC_COPY);
}

typedef struct Taker {
    Footprint *footprint;
    const Instruction *instructions;
    bool *reached;
} Taker;

static void note_issue(void *context, Pc at, const Effect *effect, Skimmed skimmed) {
    (void)skimmed;
    const Taker *taker = context;
    const Instruction *instruction = &taker->instructions[at];
    if (!instruction_reaches_global(instruction) || instruction->place != PLACE_NONE ||
        !effect->mask || effect->space != SPACE_GLOBAL ||
        taker->footprint->piece_count >= MAX_PIECES)
        return;
    taker->reached[at] = true;
    add_access(taker->footprint, instruction, effect);
}

bool footprint_take(Footprint *footprint, const Workload *workload, Runner *runner, int64_t block,
                    bool *reached, Error *error) {
    footprint->touches.count = 0;
    footprint->piece_count = 0;
    table_clear(&footprint->table);
    Taker taker = {footprint, workload->instructions, NULL};
    taker.reached = reached;
    Untimed run = {
        workload,
        runner,
        note_issue,
        &taker,
        max64(BLOCK_INSTRUCTIONS / launch_warps(&workload->launch), MIN_WARP_INSTRUCTIONS),
        NULL};
    return untimed_run_block(&run, block, error) != STOP_FAILED;
}

void footprint_release(Footprint *footprint) {
    free(footprint->touches.items);
    free(footprint->table.entries);
    *footprint = (Footprint){0};
}
