#include "advice/flaw.h"

#include "base/arithmetic.h"
#include "model/position.h"

#include <stdlib.h>
#include <string.h>

// Each flaw that is kept costs a rerun.
enum { MOST_OF_A_KIND = 4, MOST_CANDIDATES = 256 };
// Less is what misalignment or a ragged edge brings.
#define NOTABLE_WASTE 0.3

typedef struct Finder {
    const Workload *workload;
    const Habit *habits;
    const InstructionProfile *profile;
    Flaws flaws;
} Finder;

// A part that is wasted, and the whole of which it is a part.
typedef struct Waste {
    double part, whole;
} Waste;

bool instruction_is_fp64(const Instruction *instruction) {
    return instruction->operation == OP_MATH &&
           (instruction->pipe == PIPE_FP64 || strstr(instruction->mnemonic, "F64"));
}

static Waste waste_of(const Finder *finder, FixKind kind, Pc at) {
    const Instruction *instruction = &finder->workload->instructions[at];
    const Habit *habit = &finder->habits[at];
    const InstructionProfile *profile = &finder->profile[at];
    double issues = (double)habit->issues, partial = (double)habit->partial_issues * WARP_SIZE;
    bool steers = instruction->operation == OP_BRANCH || instruction->operation == OP_BARRIER;
    switch (kind) {
    case FIX_COALESCE:
        return (Waste){(double)(habit->sectors - habit->needed_sectors), (double)habit->sectors};
    case FIX_BANK_CONFLICTS:
        return operation_is_atomic(instruction->operation)
                   ? (Waste){0}
                   : (Waste){(double)profile->bank_conflicts, (double)profile->wavefronts};
    case FIX_REUSE: return (Waste){(double)habit->repeated_sectors, (double)habit->sectors};
    case FIX_DIVERGENCE:
        return steers ? (Waste){0}
                      : (Waste){partial - (double)habit->partial_lanes,
                                partial + (double)(habit->lanes - habit->partial_lanes)};
    case FIX_FP64: return (Waste){instruction_is_fp64(instruction) ? issues : 0, issues};
    case FIX_SPILLS:
        return (Waste){instruction->spill ? issues : (double)habit->local_issues, issues};
    case FIX_ATOMICS: return (Waste){(double)habit->contended_lanes, (double)habit->lanes};
    case FIX_BARRIER: return (Waste){instruction->operation == OP_BARRIER ? issues : 0, issues};
    default: return (Waste){0};
    }
}

static void describe(const Finder *finder, Flaw *flaw) {
    Waste sum = {0};
    double issues = 0;
    for (size_t i = 0; i < flaw->members.count; i++) {
        Waste waste = waste_of(finder, flaw->kind, flaw->members.items[i]);
        sum = (Waste){sum.part + waste.part, sum.whole + waste.whole};
        issues += (double)finder->habits[flaw->members.items[i]].issues;
    }
    Text *out = &flaw->figures;
    const char *mnemonic = finder->workload->instructions[flaw->worst].mnemonic;
    double useful = sum.whole - sum.part, pct = 100 * sum.part / sum.whole;
    switch (flaw->kind) {
    case FIX_COALESCE:
        text_printf(out, "Each %s touches %.3g sectors, where its bytes need %.3g.", mnemonic,
                    sum.whole / issues, useful / issues);
        break;
    case FIX_BANK_CONFLICTS:
        text_printf(out, "Each %s has %.3g-way bank conflicts.", mnemonic, sum.whole / useful);
        break;
    case FIX_REUSE:
        text_printf(out, "The block has already read %.0f%% of what this %s reads.", pct, mnemonic);
        break;
    case FIX_DIVERGENCE:
        text_printf(out, "Warps run this code with %.3g of their 32 threads.",
                    WARP_SIZE * useful / sum.whole);
        break;
    case FIX_FP64:
        text_add(out, "The kernel computes in double precision, most of all here.");
        break;
    case FIX_SPILLS:
        text_add(out, "Values are kept in local memory instead of registers, most of all here.");
        break;
    case FIX_ATOMICS:
        text_printf(out,
                    "Of the threads in this %s, %.0f%% update an address that another does too.",
                    mnemonic, pct);
        break;
    default: text_add(out, "Warps wait at this barrier for the slowest of their block.");
    }
}

// A precision and a register budget belong to the kernel, and a divergent path may span lines.
static bool belongs(const Finder *finder, const Flaw *flaw, Pc at) {
    enum { LONGEST_GAP = 4 };
    const Instruction *instructions = finder->workload->instructions;
    Pc last = flaw->members.items[flaw->members.count - 1];
    return flaw->kind == FIX_FP64 || flaw->kind == FIX_SPILLS ||
           (flaw->kind == FIX_DIVERGENCE && at - last <= LONGEST_GAP) ||
           position_same(&instructions[flaw->members.items[0]], &instructions[at]) ||
           position_same(&instructions[last], &instructions[at]);
}

// The member whose line wastes most.
static Pc worst_member(const Finder *finder, const Flaw *flaw) {
    const Instruction *instructions = finder->workload->instructions;
    Pc worst = flaw->members.items[0], leader = worst;
    double most = 0, line = 0;
    for (const Pc *at = flaw->members.items; at < flaw->members.items + flaw->members.count; at++) {
        if (!position_same(&instructions[leader], &instructions[*at])) leader = *at, line = 0;
        line += waste_of(finder, flaw->kind, *at).part;
        if (line > most) worst = leader, most = line;
    }
    return worst;
}

static void find_lines(Finder *finder, FixKind kind) {
    Flaws *flaws = &finder->flaws;
    size_t first = flaws->count;
    for (Pc at = 0; at < (Pc)finder->workload->instruction_count; at++) {
        Waste waste = waste_of(finder, kind, at);
        if (waste.part <= NOTABLE_WASTE * waste.whole) continue;
        size_t own = first;
        while (own < flaws->count && !belongs(finder, &flaws->items[own], at)) own++;
        if (own == first + MOST_CANDIDATES) continue;
        if (own == flaws->count) *LIST_PUSH(*flaws) = (Flaw){.kind = kind};
        *LIST_PUSH(flaws->items[own].members) = at;
        flaws->items[own].weight += waste.part;
    }
    for (size_t i = first; i < flaws->count; i++) {
        Flaw *flaw = &flaws->items[i];
        flaw->worst = worst_member(finder, flaw);
        describe(finder, flaw);
    }
}

static bool is_plain_inner_loop(const Finder *finder, Pc head) {
    const Habit *habit = &finder->habits[head];
    bool plain = habit->returns > 0 && 2 * habit->returns >= habit->issues;
    for (Pc at = head; plain && at <= habit->loop_end; at++)
        plain = finder->workload->instructions[at].operation != OP_BARRIER &&
                (at == head || !finder->habits[at].returns);
    return plain;
}

// Its line is that of the load, or of the arithmetic, that the loop most waits for.
static void consider_loop(Finder *finder, FixKind kind, Pc head) {
    Stall stall = kind == FIX_ILP ? STALL_WAIT : STALL_LONG_SCOREBOARD;
    Flaw flaw = {.kind = kind, .worst = head};
    const Instruction *instructions = finder->workload->instructions;
    int64_t cycles = 0, lead = 0; // a running vote among the lines that are waited for
    for (Pc at = head; at <= finder->habits[head].loop_end; at++) {
        const InstructionProfile *profile = &finder->profile[at];
        int64_t waited = profile->stall_cycles[stall];
        *LIST_PUSH(flaw.members) = at;
        for (Stall any = 0; any < STALL_COUNT; any++) cycles += profile->stall_cycles[any];
        flaw.weight += (double)waited;
        Pc awaited = profile_awaited(profile, stall) ? (Pc)profile_awaited(profile, stall) - 1 : at;
        lead += position_same(&instructions[flaw.worst], &instructions[awaited]) ? waited : -waited;
        if (lead < 0) flaw.worst = awaited, lead = -lead;
    }
    if (flaw.weight <= NOTABLE_WASTE * (double)cycles) {
        free(flaw.members.items);
        return;
    }
    text_printf(&flaw.figures, "Warps spend %.0f%% of their cycles in this loop waiting for %s.",
                100 * flaw.weight / (double)cycles,
                kind == FIX_ILP ? "the result of an earlier instruction" : "its loads");
    *LIST_PUSH(finder->flaws) = flaw;
}

static int heaviest_first(const void *left, const void *right) {
    const Flaw *a = left, *b = right;
    return a->weight != b->weight ? (a->weight < b->weight) - (a->weight > b->weight)
                                  : a->members.items[0] - b->members.items[0];
}

static void release(Flaw *flaw) {
    free(flaw->members.items);
    text_free(&flaw->figures);
}

Flaws flaws_find(const Workload *workload, const Habit *habits, const InstructionProfile *profile) {
    Finder finder = {workload, habits, profile, {0}};
    Flaws *flaws = &finder.flaws;
    for (FixKind kind = 0; kind < FIX_GRID; kind++) {
        size_t first = flaws->count;
        bool of_loops = kind == FIX_LOADS_IN_FLIGHT || kind == FIX_ILP;
        if (!of_loops) find_lines(&finder, kind);
        for (Pc head = 0; of_loops && head < (Pc)workload->instruction_count; head++)
            if (is_plain_inner_loop(&finder, head)) consider_loop(&finder, kind, head);
        if (flaws->count > first)
            qsort(flaws->items + first, flaws->count - first, sizeof *flaws->items, heaviest_first);
        while (flaws->count > first + MOST_OF_A_KIND) release(&flaws->items[--flaws->count]);
    }
    return finder.flaws;
}

void flaws_free(Flaws *flaws) {
    for (size_t i = 0; i < flaws->count; i++) release(&flaws->items[i]);
    free(flaws->items);
}
