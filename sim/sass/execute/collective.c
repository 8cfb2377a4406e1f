// Results that come from outside a thread's own registers: its place, constants, other threads.
#include "sass/execute/compute.h"
#include "sass/execute/machine.h"

#include <math.h>

static uint32_t lane_special(Special special, int lane) {
    uint32_t own = lane_bit(lane), below = own - 1;
    switch (special) {
    case SPECIAL_EQUAL_MASK: return own;
    case SPECIAL_LESS_MASK: return below;
    case SPECIAL_LESS_EQUAL_MASK: return below | own;
    case SPECIAL_GREATER_MASK: return ~(below | own);
    case SPECIAL_GREATER_EQUAL_MASK: return ~below;
    default: return (uint32_t)lane;
    }
}

void compute_special(const Op *op, const Inputs *restrict in, Outputs *restrict out) {
    Special special = op->selector;
    if (special == SPECIAL_NUMBER)
        FOR_LANES(i) output_pair(out, i, op->sources[0].number);
    else if (special == SPECIAL_RANK)
        lanes_fill(out->words[0], in->warp->block->rank);
    else if (special >= SPECIAL_SM)
        whereabouts_read(special, in->warp, out);
    else if (special <= SPECIAL_THREAD_Z)
        memcpy(out->words[0], in->warp->thread_index[special - SPECIAL_THREAD_X], sizeof(Lanes));
    else if (special <= SPECIAL_BLOCK_Z)
        lanes_fill(out->words[0], in->warp->block->index[special - SPECIAL_BLOCK_X]);
    else
        FOR_LANES(i) out->words[0][i] = lane_special(special, i);
}

static bool read_constant(const Op *op, const Image *image, uint32_t index, uint32_t *words) {
    // The bits above a bank's 16 choose a later bank.
    uint32_t offset = index + (uint32_t)op->address.offset;
    bool known = image_constant(image, op->selector + (int)(offset / BANK_BYTES),
                                offset % BANK_BYTES, words, op->bytes);
    if (op->bytes < 4) words[0] = (uint32_t)type_extend(op->type, words[0]);
    return known;
}

// LDC and its kin. The two sources are the registers within the brackets.
VECTORISED void compute_constant(const Op *op, const Inputs *restrict in, Outputs *restrict out) {
    const Image *image = in->warp->block->image;
    uint32_t words[MAX_RESULT_WORDS] = {0};
    if (!value_is_register(&op->sources[0])) {
        if (!read_constant(op, image, in->low[1][0], words)) out->unknown = ALL_LANES;
        for (int word = 0; word < op->result.words; word++)
            lanes_fill(out->words[word], words[word]);
        return;
    }
    FOR_LANES(i) {
        if (!read_constant(op, image, in->low[0][i] + in->low[1][i], words))
            out->unknown |= lane_bit(i);
        for (int word = 0; word < op->result.words; word++) out->words[word][i] = words[word];
    }
}

// The third source has the last lane of a segment in its low byte, and in the next the bits of a
// lane's number that say which segment it is in.
VECTORISED void compute_shuffle(const Op *op, const Inputs *restrict in, Outputs *restrict out) {
    // As masks, so that the loop has no branch.
    int up = -op_has(op, FLAG_UP), down = -op_has(op, FLAG_DOWN),
        butterfly = -op_has(op, FLAG_BFLY);
    int indexed = ~(up | down | butterfly);
    uint32_t in_range = 0;
    Lanes sources;
    FOR_LANES(i) {
        int operand = (int)(in->low[1][i] & 31), segment = (int)(in->low[2][i] >> 8 & 31);
        int limit = (i & segment) | ((int)(in->low[2][i] & 31) & ~segment);
        int from = (up & (i - operand)) | (down & (i + operand)) | (butterfly & (i ^ operand)) |
                   (indexed & ((i & segment) | (operand & ~segment)));
        bool valid = ((from - limit) ^ up) - up <= 0;
        sources[i] = (uint32_t)(valid ? from : i);
        in_range |= lane_bit_if(i, valid);
    }
    FOR_LANES(i) out->words[0][i] = in->low[0][sources[i]];
    out->predicates[0] = in_range;
}

void compute_vote(const Op *op, const Inputs *restrict in, Outputs *restrict out) {
    uint32_t ballot = in->predicates[0] & in->mask;
    bool all = ballot == in->mask;
    bool passes = op_has(op, FLAG_ALL) ? all : op_has(op, FLAG_ANY) ? ballot != 0 : all || !ballot;
    lanes_fill(out->words[0], ballot);
    out->predicates[0] = passes ? ALL_LANES : 0;
}

// ELECT chooses the first thread whose condition holds.
void compute_elect(const Op *op, const Inputs *restrict in, Outputs *restrict out) {
    uint32_t candidates = op->condition_count ? in->mask & in->predicates[0] : in->mask;
    lanes_fill(out->words[0], candidates ? (uint32_t)lowest_bit(candidates) : 0);
    out->predicates[0] = candidates & -candidates;
}

void compute_match(const Op *op, const Inputs *restrict in, Outputs *restrict out) {
    uint32_t peers = 0;
    for (uint32_t left = in->mask; left; left &= ~peers) {
        uint64_t value = input_pair(in, 0, lowest_bit(left));
        peers = 0;
        FOR_LANES(i) peers |= lane_bit_if(i, input_pair(in, 0, i) == value);
        peers &= in->mask;
        FOR_LANES_IN(i, peers) out->words[0][i] = peers;
    }
    out->predicates[0] = peers == in->mask ? ALL_LANES : 0;
    if (op_has(op, FLAG_ALL)) lanes_fill(out->words[0], in->mask & out->predicates[0]);
}

static int64_t reduce_pair(const Op *op, int64_t a, int64_t b) {
    if (op_has(op, FLAG_MIN)) return min64(a, b);
    if (op_has(op, FLAG_MAX)) return max64(a, b);
    if (op_has(op, FLAG_OR)) return a | b;
    if (op_has(op, FLAG_XOR)) return a ^ b;
    return op->selector ? (int64_t)((uint64_t)a + (uint64_t)b) : a & b;
}

static uint32_t reduce_floats(const Op *op, const Inputs *in) {
    bool magnitudes = op_has(op, FLAG_MINABS) || op_has(op, FLAG_MAXABS);
    double best = NAN;
    FOR_LANES_IN(i, in->mask) {
        double value = as_float(in->low[0][i]);
        if (isnan(value) && op_has(op, FLAG_NAN)) return INT32_MAX;
        best = real_extreme(best, magnitudes ? fabs(value) : value,
                            op_has(op, FLAG_MIN) || op_has(op, FLAG_MINABS));
    }
    return (uint32_t)real_bits(TYPE_F32, best, ROUND_NEAREST);
}

// REDUX. `selector` is set for .SUM; with no operation named it is an AND.
void compute_reduce(const Op *op, const Inputs *restrict in, Outputs *restrict out) {
    if (op->type == TYPE_F32) {
        lanes_fill(out->words[0], reduce_floats(op, in));
        return;
    }
    int64_t total = type_extend(op->type, in->low[0][lowest_bit(in->mask)]);
    FOR_LANES_IN(i, in->mask & (in->mask - 1))
    total = reduce_pair(op, total, type_extend(op->type, in->low[0][i]));
    lanes_fill(out->words[0], (uint32_t)total);
}

// R2UR, whose predicate says which threads disagree with the first. With .OR it adds to them.
void compute_broadcast(const Op *op, const Inputs *restrict in, Outputs *restrict out) {
    (void)op;
    uint32_t value = in->low[0][lowest_bit(in->mask)], others = 0;
    FOR_LANES(i) others |= lane_bit_if(i, in->low[0][i] != value);
    lanes_fill(out->words[0], value);
    out->predicates[0] = others | in->predicates[0];
}

void compute_barrier_result(const Op *op, const Inputs *restrict in, Outputs *restrict out) {
    (void)op;
    const Poll *poll = in->warp->last_poll;
    if (!poll || poll->unknown) {
        out->unknown = ALL_LANES;
        if (poll) out->origin = poll->origin;
        return;
    }
    lanes_fill(out->words[0], poll->ayes);
    out->predicates[0] = (poll->needs_all ? poll->noes == 0 : poll->ayes > 0) ? ALL_LANES : 0;
}

// QSPC: whether a generic address is in the op's space. Its sources are the brackets' registers.
void compute_query_space(const Op *op, const Inputs *restrict in, Outputs *restrict out) {
    out->predicates[0] = 0;
    FOR_LANES(i) {
        uint64_t address =
            input_pair(in, 0, i) + input_pair(in, 1, i) + (uint64_t)op->address.offset;
        bool near = op->space != SPACE_SHARED || op->crosses_blocks ||
                    (uint32_t)address >> RANK_SHIFT == in->warp->block->rank;
        out->predicates[0] |= lane_bit_if(i, generic_space(address) == op->space && near);
    }
}
