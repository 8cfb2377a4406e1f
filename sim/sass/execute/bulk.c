// The copies of the TMA. Each lands at once, since a correct kernel waits for it before it reads.
#include "sass/execute/box.h"
#include "sass/execute/compute.h"
#include "sass/execute/journal.h"

enum { PIECE_BYTES = MAX_BOX_SIDE * sizeof(uint64_t), TENSOR_ALIGNMENT = 128, NAN_FILL = 0x7ff7 };

typedef struct Copy {
    Machine *machine;
    WarpValues *warp;
    const Op *op;
    Box box;
    uint32_t shared; // its address there, without a rank
    Reduction reduction;
    Pages *targets[MAX_CLUSTER_BLOCKS];
    int target_count;
} Copy;

// A part of a row, which only a copy without a tensor map has several of.
typedef struct Piece {
    BoxRow within;
    uint32_t shared, bytes;
    uint8_t data[PIECE_BYTES];
    Blame blame;
} Piece;

static void read_shared(const Copy *copy, Piece *piece, uint32_t address) {
    Pages *shared = &copy->warp->block->shared;
    uint32_t span = copy->box.span, step = span == TENSOR_UNIT ? piece->bytes : TENSOR_UNIT;
    piece->blame = 0;
    for (uint32_t at = 0; at < piece->bytes; at += step) {
        Blame blame = span_read(shared, swizzled(address + at, span), piece->data + at, step);
        if (blame) piece->blame = blame;
    }
}

static bool write_shared(const Copy *copy, const Piece *piece) {
    uint32_t span = copy->box.span, step = span == TENSOR_UNIT ? piece->bytes : TENSOR_UNIT;
    for (int target = 0; target < copy->target_count; target++) {
        for (uint32_t at = 0; at < piece->bytes; at += step) {
            SpanWrite write = {swizzled(piece->shared + at, span), step, piece->blame,
                               copy->reduction};
            if (!span_write(copy->targets[target], &write, piece->data + at)) return false;
        }
    }
    return true;
}

static void read_global(const Copy *copy, Piece *piece) {
    BoxRow row = piece->within;
    uint16_t fill = copy->box.fills_nan ? NAN_FILL : 0;
    for (uint32_t at = 0; row.bytes < piece->bytes && at < piece->bytes; at += sizeof fill)
        memcpy(piece->data + at, &fill, sizeof fill);
    uint8_t *data = piece->data + row.offset;
    piece->blame = span_read(copy->machine->global, row.address, data, row.bytes);
    if (piece->blame == BLAME_THE_LOAD) piece->blame = copy->warp->pc + 1;
    for (uint32_t at = 0, word = 0; copy->box.rounds_to_tf32 && at + sizeof word <= row.bytes;
         at += sizeof word) {
        memcpy(&word, data + at, sizeof word);
        word = (uint32_t)real_bits(TYPE_TF32, as_float(word), ROUND_NEAREST);
        memcpy(data + at, &word, sizeof word);
    }
}

static bool move_piece(const Copy *copy, Piece *piece) {
    BoxRow row = piece->within;
    BulkKind kind = copy->op->selector;
    if (kind == BULK_LOAD)
        read_global(copy, piece);
    else
        read_shared(copy, piece,
                    kind == BULK_SHARED ? (uint32_t)row.address & SHARED_OFFSET_MASK
                                        : piece->shared);
    if (!bulk_writes_global(kind)) return write_shared(copy, piece);
    SpanWrite write = {row.address, row.bytes, piece->blame, copy->reduction};
    return !row.bytes || journal_write_span(copy->machine, &write, piece->data + row.offset);
}

static bool move_row(const Copy *copy, uint32_t number, BoxRow row) {
    Piece piece;
    for (uint32_t at = 0; at < copy->box.row_bytes; at += PIECE_BYTES) {
        piece.shared = copy->shared + number * copy->box.pitch + at;
        piece.bytes = (uint32_t)min64(copy->box.row_bytes - at, PIECE_BYTES);
        piece.within = copy->box.dimensions ? row : (BoxRow){row.address + at, 0, piece.bytes};
        if (!move_piece(copy, &piece)) return false;
    }
    return true;
}

// Rows that follow each other in memory are not joined, since the TMA asks for each by itself.
static bool copy_rows(const Copy *copy, Error *error) {
    Machine *machine = copy->machine;
    BulkKind kind = copy->op->selector;
    int lane = lowest_bit(copy->warp->active);
    for (uint32_t number = 0; number < copy->box.row_count; number++) {
        BoxRow row = box_row(&copy->box, number);
        // An H100 writes whole units, even where the tensor's rows end within one.
        if (bulk_writes_global(kind)) row.bytes = (uint32_t)round_up(row.bytes, TENSOR_UNIT);
        if (kind == BULK_SHARED) {
            if (!cluster_check(machine, copy->warp, lane, (uint32_t)row.address, row.bytes, error))
                return false;
        } else if (row.bytes) {
            if (!access_check(machine, copy->warp, lane, SPACE_GLOBAL, row.address, row.bytes,
                              error))
                return false;
            *LIST_PUSH(machine->bulk_rows) = (BulkRow){row.address, row.bytes};
        }
        if (copy->op->moves_values && kind != BULK_PREFETCH && !move_row(copy, number, row))
            return fault_memory_limit(machine, copy->warp, error);
    }
    return true;
}

// A multicast goes to the same place in each block that it names, and signals the mbarrier there.
static bool find_targets(Copy *copy, uint32_t address, Effect *effect, Error *error) {
    Machine *machine = copy->machine;
    const WarpValues *warp = copy->warp;
    uint32_t mbarrier =
        values_word(warp, &copy->op->sources[BULK_IN_SHARED], 1)[0] & SHARED_OFFSET_MASK;
    uint32_t ranks = op_has(copy->op, FLAG_MULTICAST)
                         ? (uint32_t)values_lane(warp, &copy->op->sources[BULK_EXTRA], 0) >> 16
                         : 1U << (address >> RANK_SHIFT);
    FOR_LANES_IN(rank, ranks) {
        if (!mbarrier_check(machine, warp, lowest_bit(warp->active), rank << RANK_SHIFT | mbarrier,
                            error))
            return false;
        BlockValues *block = copy->op->moves_values ? cluster_block(machine, warp, rank) : NULL;
        if (block) copy->targets[copy->target_count++] = &block->shared;
        machine->signals[effect->signal_count++] = (Signal){
            .mbarrier = mbarrier, .bytes = -(int32_t)effect->copy.bytes, .rank = (uint8_t)rank};
    }
    return true;
}

static bool check_shared(const Copy *copy, uint32_t address, Error *error) {
    const Box *box = &copy->box;
    int lane = lowest_bit(copy->warp->active),
        alignment = box->dimensions ? TENSOR_ALIGNMENT : TENSOR_UNIT;
    if (address % (uint32_t)alignment == 0 && box->map.address % TENSOR_UNIT == 0)
        return cluster_check(copy->machine, copy->warp, lane, address,
                             (uint64_t)box->row_count * box->pitch, error);
    if (copy->machine->ending) *copy->machine->ending = ENDING_MISALIGNED_ADDRESS;
    return fault(
        copy->machine, copy->warp, lane, error,
        "is misaligned: it needs multiples of %d bytes in shared memory and of 16 in global memory",
        alignment);
}

bool bulk_execute(Machine *machine, WarpValues *warp, const Op *op, Effect *effect, Error *error) {
    Copy copy = {.machine = machine, .warp = warp, .op = op};
    BulkKind kind = op->selector;
    uint32_t address = values_word(warp, &op->sources[BULK_IN_SHARED], 0)[0];
    copy.shared = address & SHARED_OFFSET_MASK;
    if (!box_read(machine, warp, op, &copy.box, error) ||
        (kind != BULK_PREFETCH && !check_shared(&copy, address, error)))
        return false;
    if (op->reduces)
        copy.reduction =
            (Reduction){copy.box.type, op->flags | (uint64_t)copy.box.flushes << FLAG_FTZ};
    effect->copy.bytes = kind == BULK_PREFETCH ? 0 : copy.box.row_count * copy.box.row_bytes;
    machine->bulk_rows.count = 0;
    if (((kind == BULK_LOAD || kind == BULK_SHARED) &&
         !find_targets(&copy, address, effect, error)) ||
        !copy_rows(&copy, error))
        return false;
    effect->copy.rows = machine->bulk_rows.items;
    effect->copy.row_count = (uint32_t)machine->bulk_rows.count;
    effect->space = SPACE_GLOBAL;
    effect->buffer = machine->bulk_rows.count ? image_buffer_at(&machine->program->image,
                                                                machine->bulk_rows.items->address)
                                              : 0;
    return true;
}
