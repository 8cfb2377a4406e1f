#include "advice/mended.h"

#include <stdlib.h>

// What writes a scoreboard slot, as bits.
enum { BY_MATH = 1, BY_LOAD = 2, BY_OTHER = 4 };

static void destroy(Workload *workload) {
    Mended *mended = (Mended *)workload;
    mended->real->destroy(mended->real);
    free(mended->instructions);
    free(mended->kinds);
    free(mended->slots);
    free(mended);
}

static void make_single(Instruction *instruction) {
    instruction->pipe = PIPE_FP32;
    instruction->rate = RATE_FULL;
    instruction->work = WARP_SIZE;
    instruction->delay = 0;
    // The compiler's stalls were for a pipe of half the rate and twice the latency.
    instruction->stall = (uint8_t)((instruction->stall + 1) / 2);
    for (int i = 0; i < MAX_OPERANDS; i++)
        instruction->operands[i].words = instruction->operands[i].words > 0;
}

// Of the instructions that have this mend.
static uint8_t *writers_of_slots(const Mended *mended, FixKind kind) {
    const Workload *real = mended->real;
    uint8_t *writers = NEW(uint8_t, real->slot_count + 1);
    for (Pc at = 0; at < (Pc)real->instruction_count; at++) {
        const Instruction *instruction = &real->instructions[at];
        bool loads = instruction->operation == OP_LOAD && instruction->pipe == PIPE_GLOBAL;
        for (uint32_t i = 0; mends(mended, at, kind) && i < instruction->writes.count; i++)
            writers[instruction->writes.slots[i]] |= instruction->operation == OP_MATH ? BY_MATH
                                                     : loads                           ? BY_LOAD
                                                                                       : BY_OTHER;
    }
    return writers;
}

// Drops each wait for a slot that has this writer and no more lasting one.
static void drop_waits(Instruction *instruction, const uint8_t *writers, int writer,
                       uint16_t **room) {
    SlotList all = instruction->waits;
    instruction->waits = (SlotList){*room, 0};
    for (uint32_t i = 0; i < all.count; i++)
        if (writers[all.slots[i]] / writer != 1) (*room)[instruction->waits.count++] = all.slots[i];
    *room += instruction->waits.count;
}

static bool lists(SlotList list, uint16_t slot) {
    for (uint32_t i = 0; i < list.count; i++)
        if (list.slots[i] == slot) return true;
    return false;
}

// Unrolling gives each trip's load registers of its own, so it no longer waits for the one before.
// It must if nothing else in the loop does, as when it chases a pointer.
static void rename_result(const Mended *mended, Pc load, uint16_t **room) {
    Instruction *instruction = &mended->instructions[load];
    SlotList all = instruction->waits;
    instruction->waits = (SlotList){*room, 0};
    for (uint32_t i = 0; i < all.count; i++) {
        bool renamed = false, own = lists(instruction->writes, all.slots[i]);
        for (Pc at = load + 1; own && at < (Pc)mended->real->instruction_count &&
                               mends(mended, at, FIX_LOADS_IN_FLIGHT);
             at++)
            renamed |= lists(mended->real->instructions[at].waits, all.slots[i]);
        if (!renamed) (*room)[instruction->waits.count++] = all.slots[i];
    }
    *room += instruction->waits.count;
}

static void rewrite_instructions(Mended *mended, bool has_twins) {
    Pc count = (Pc)mended->real->instruction_count;
    size_t waits = 1;
    for (Pc at = 0; at < count; at++) waits += mended->real->instructions[at].waits.count;
    uint16_t *room = mended->slots = NEW(uint16_t, 3 * waits);
    uint8_t *in_chains = writers_of_slots(mended, FIX_ILP),
            *in_loops = writers_of_slots(mended, FIX_LOADS_IN_FLIGHT);
    for (Pc at = 0; at < count; at++) {
        Instruction *instruction = &mended->instructions[at];
        *instruction = mended->real->instructions[at];
        if (mends(mended, at, FIX_FP64)) make_single(instruction);
        if (mends(mended, at, FIX_REUSE)) instruction->bypass_l1 = false;
        if (mends(mended, at, FIX_ILP)) drop_waits(instruction, in_chains, BY_MATH, &room);
        if (mends(mended, at, FIX_ILP) && instruction->operation == OP_MATH) {
            instruction->stall = 1;
            instruction->yields = false;
        }
        if (!has_twins) continue;
        if (mends(mended, at, FIX_LOADS_IN_FLIGHT) && instruction->operation == OP_LOAD)
            rename_result(mended, at, &room);
        instruction[count] = *instruction;
        if (mends(mended, at, FIX_LOADS_IN_FLIGHT))
            drop_waits(&instruction[count], in_loops, BY_LOAD, &room);
    }
    free(in_chains);
    free(in_loops);
}

Workload *mend_workload(Workload *real, const Habit *habits, const Flaw *const *flaws,
                        size_t count) {
    Mended *mended = NEW(Mended, 1);
    *mended = (Mended){.workload = *real,
                       .real = real,
                       .habits = habits,
                       .kinds = NEW(uint16_t, real->instruction_count + 1)};
    bool has_twins = false;
    for (const Flaw *const *flaw = flaws; flaw < flaws + count; flaw++) {
        has_twins |= (*flaw)->kind == FIX_LOADS_IN_FLIGHT;
        for (size_t i = 0; i < (*flaw)->members.count; i++)
            mended->kinds[(*flaw)->members.items[i]] |= (uint16_t)(1 << (*flaw)->kind);
    }
    Workload *workload = &mended->workload;
    workload->instruction_count *= has_twins ? 2 : 1;
    workload->instructions = mended->instructions =
        NEW(Instruction, workload->instruction_count + 1);
    rewrite_instructions(mended, has_twins);
    workload->open = mended_open;
    workload->open_memory = real->open_memory ? mended_open_memory : NULL;
    workload->destroy = destroy;
    return workload;
}
