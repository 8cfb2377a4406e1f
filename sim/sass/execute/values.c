// Reading sources, running an op's arithmetic, and writing its results.
#include "sass/execute/compute.h"
#include "sass/execute/machine.h"

#include <fenv.h>

static const Lanes zeros;

#define LIST_FUNCTION(NAME, name, ...) [COMPUTE_##NAME] = compute_##name,
static Compute *const functions[] = {COMPUTATIONS(LIST_FUNCTION)};

const uint32_t *values_word(const WarpValues *warp, const Value *value, int word) {
    return value_is_register(value) && word < value->words ? warp->registers[value->first + word]
                                                           : zeros;
}

uint64_t values_lane(const WarpValues *warp, const Value *value, int lane) {
    if (!value_is_register(value)) return value->number;
    return join_words(values_word(warp, value, 0)[lane], values_word(warp, value, 1)[lane]);
}

LANE_HELPER void select_part(Part part, uint32_t *lanes) {
    if (part == PART_LOW_TWICE)
        FOR_LANES(i) lanes[i] = (lanes[i] & 0xffff) * 0x10001;
    else if (part == PART_HIGH_TWICE)
        FOR_LANES(i) lanes[i] = (lanes[i] >> 16) * 0x10001;
    else if (part == PART_SWAPPED)
        FOR_LANES(i) lanes[i] = lanes[i] << 16 | lanes[i] >> 16;
    else
        FOR_LANES(i) lanes[i] >>= 8 * part;
}

LANE_HELPER void alter(const Value *source, Lanes *words) {
    if (source->part != PART_WHOLE) select_part(source->part, words[0]);
    if (type_is_float(source->type)) {
        bool halves = type_bits(source->type) == 16;
        uint32_t signs = halves ? 0x80008000 : 0x80000000;
        uint32_t cleared = source->absolute ? signs : 0, flipped = source->negated ? signs : 0;
        if (halves && source->high_negated) flipped ^= 0x8000; // it has been swapped
        for (int word = source->type == TYPE_F64; word < source->words; word++)
            FOR_LANES(i) words[word][i] = (words[word][i] & ~cleared) ^ flipped;
    } else if (source->negated || source->inverted) {
        uint32_t one = source->negated;
        if (source->words == 2)
            FOR_LANES(i) words[1][i] = ~words[1][i] + (one & (words[0][i] == 0));
        FOR_LANES(i) words[0][i] = ~words[0][i] + one;
    }
}

LANE_HELPER void read_source(Machine *machine, const WarpValues *warp, const Op *op, int index) {
    const Value *source = &op->sources[index];
    const uint32_t *low = zeros, *high = zeros;
    Lanes *scratch = machine->scratch[index];
    bool wide = source->words == 2;
    if (source->first != ZERO_REGISTER) {
        low = warp->registers[source->first];
        if (wide) high = warp->registers[source->first + 1];
    } else if (source->number) {
        lanes_fill(scratch[0], (uint32_t)source->number);
        if (wide) lanes_fill(scratch[1], (uint32_t)(source->number >> 32));
        low = scratch[0];
        if (wide) high = scratch[1];
    }
    if (source->altered) {
        if (low != scratch[0]) lanes_copy(scratch[0], low);
        if (wide && high != scratch[1]) lanes_copy(scratch[1], high);
        alter(source, scratch);
        low = scratch[0];
        if (wide) high = scratch[1];
    }
    machine->inputs.low[index] = low;
    machine->inputs.high[index] = high;
}

Doubt values_doubt(const WarpValues *warp, const Locations *locations, uint32_t mask) {
    Doubt doubt = {0};
    for (int i = 0; i < locations->count; i++) {
        const Doubt *next = &warp->doubts[locations->items[i]];
        if (next->lanes & mask) doubt = (Doubt){doubt.lanes | (next->lanes & mask), next->origin};
    }
    return doubt;
}

// A select does not depend on the source that it passes over.
static uint32_t passed_over(const WarpValues *warp, const Op *op) {
    if (op->compute != COMPUTE_SELECT || op->result.words != 1) return 0;
    uint32_t first = warp_predicate(warp, op->conditions[0]);
    uint32_t matters = warp->doubts[FIRST_PREDICATE + op->conditions[0].index].lanes;
    matters |= warp->doubts[op->sources[0].first].lanes & first;
    matters |= warp->doubts[op->sources[1].first].lanes & ~first;
    return ~matters;
}

// Returns the lanes to write: those whose guard is in doubt may have changed too.
static uint32_t inherit_doubts(const WarpValues *warp, const Op *op, uint32_t mask, Outputs *out) {
    uint32_t unsure = warp->doubts[FIRST_PREDICATE + op->guard.index].lanes & warp->active;
    Locations inputs;
    op_inputs(op, &inputs);
    Doubt doubt = values_doubt(warp, &inputs, (mask & ~passed_over(warp, op)) | unsure);
    if (doubt.lanes) {
        out->unknown |= op->crosses_lanes || op->uniform ? ALL_LANES : doubt.lanes;
        out->origin = doubt.origin;
    }
    return mask | unsure;
}

static void record_doubts(WarpValues *warp, const Op *op, uint32_t unknown, uint32_t origin,
                          uint32_t mask) {
    Locations outputs;
    op_outputs(op, &outputs);
    for (int i = 0; i < outputs.count; i++) {
        Doubt *doubt = &warp->doubts[outputs.items[i]];
        doubt->lanes = (doubt->lanes & ~mask) | (unknown & mask);
        if (unknown & mask) doubt->origin = origin;
    }
    warp->has_doubts = true;
}

LANE_HELPER void commit(WarpValues *warp, const Op *op, const Outputs *outputs, uint32_t mask) {
    uint32_t written = op->uniform ? ALL_LANES : mask;
    if (op->result.first != ZERO_REGISTER)
        for (int word = 0; word < op->result.words; word++)
            lanes_put(warp->registers[op->result.first + word], outputs->words[word], written);
    for (int i = 0; i < op->verdict_count; i++) {
        uint32_t *predicate = &warp->predicates[op->verdicts[i]];
        uint32_t lanes = op->verdicts[i] < FIRST_UNIFORM_PREDICATE ? mask : written;
        *predicate = (*predicate & ~lanes) | (outputs->predicates[i] & lanes);
    }
    warp->predicates[TRUE_PREDICATE] = ALL_LANES;
    if (warp->has_doubts || outputs->unknown)
        record_doubts(warp, op, outputs->unknown, outputs->origin, written);
}

VECTORISED void values_commit(WarpValues *warp, const Op *op, const Outputs *outputs,
                              uint32_t mask) {
    for (int word = 0; value_is_register(&op->upper) && word < op->upper.words; word++)
        lanes_put(warp->registers[op->upper.first + word], outputs->words[op->result.words + word],
                  mask);
    commit(warp, op, outputs, mask);
}

// The call through a pointer keeps the compiler from moving arithmetic across the change of mode.
static void compute_rounded(const Op *op, const Inputs *in, Outputs *out) {
#ifdef FE_UPWARD // else the decoder has excused whatever needs the mode
    static const int modes[] = {FE_TONEAREST, FE_DOWNWARD, FE_UPWARD, FE_TOWARDZERO};
    fesetround(modes[op->rounding]);
#endif
    functions[op->compute](op, in, out);
    fesetround(FE_TONEAREST);
}

VECTORISED void values_compute(Machine *machine, WarpValues *warp, const Op *op, uint32_t mask) {
    Inputs *in = &machine->inputs;
    Outputs *out = &machine->outputs;
    out->unknown = op->excuse ? ALL_LANES : 0;
    out->origin = warp->pc;
    if (warp->has_doubts) mask = inherit_doubts(warp, op, mask, out);
    if (!mask) return;
    if (!op->excuse) {
        for (int i = 0; i < MAX_SOURCES; i++) in->low[i] = in->high[i] = zeros;
        for (int i = 0; i < op->source_count; i++) read_source(machine, warp, op, i);
        in->predicates[0] = 0;
        for (int i = 0; i < op->condition_count; i++)
            in->predicates[i] = warp_predicate(warp, op->conditions[i]);
        in->mask = mask;
        in->warp = warp;
        if (op->rounding == ROUND_NEAREST || !type_is_float(op->type))
            functions[op->compute](op, in, out);
        else
            compute_rounded(op, in, out);
    }
    commit(warp, op, out, mask);
}

void values_mark(WarpValues *warp, const Op *op, Doubt doubt) {
    if (warp->has_doubts || doubt.lanes)
        record_doubts(warp, op, doubt.lanes, doubt.origin, ALL_LANES);
}
