// The values that a memory instruction moves, where they can reach an address or a branch.
#include "sass/execute/transfer.h"

#include "sass/execute/compute.h"
#include "sass/execute/journal.h"

#include <assert.h>

static uint64_t lane_address(const Transfer *transfer, int lane) {
    uint64_t address = addresses_lane(transfer->addresses, lane);
    return transfer->space == SPACE_LOCAL ? local_place(address, lane) : address;
}

static Blame stored_blame(const Transfer *transfer, int lane) {
    return lane_in(transfer->doubt.lanes, lane) ? transfer->doubt.origin + 1 : 0;
}

static void note_loaded(Transfer *transfer, int lane, Blame blame) {
    if (!blame) return;
    transfer->out->unknown |= lane_bit(lane);
    transfer->out->origin = blame == BLAME_THE_LOAD ? transfer->pc : blame - 1;
}

static Blame read_bytes(Transfer *transfer, uint64_t address, void *value, size_t bytes) {
    Blame blame = pages_read(&transfer->memory, address, value, bytes);
    return transfer->overlay ? overlay_read(transfer->overlay, address, value, bytes, blame)
                             : blame;
}

static bool write_bytes(Transfer *transfer, uint64_t address, const void *value, size_t bytes,
                        Blame blame) {
    if (!transfer->overlay) return pages_write(&transfer->memory, address, value, bytes, blame);
    overlay_write(transfer->overlay, address, value, bytes, blame);
    return true;
}

// Whole words from a buffer of zeros or ones that nothing has written.
static bool load_untouched(Transfer *transfer) {
    const Pages *pages = transfer->memory.pages;
    uint32_t buffer = transfer->buffer;
    if (!pages->image || transfer->op->bytes < 4 || pages->written[buffer % MAX_BUFFERS] ||
        transfer->overlay)
        return false;
    const Contents *contents = &pages->image->contents[buffer];
    if ((contents->fill != FILL_ZEROS && contents->fill != FILL_ONES) || contents->patches.count)
        return false;
    if (!transfer->addresses->affine) {
        FOR_LANES_IN(i, transfer->mask)
        if (transfer->addresses->lanes[i] >> BUFFER_SHIFT != buffer + 1) return false;
    }
    for (int word = 0; word < transfer->op->bytes / 4; word++)
        lanes_fill(transfer->out->words[word], contents->fill == FILL_ONES ? float_bits(1) : 0);
    return true;
}

// Whether the whole warp moves whole words, each lane `stride` bytes after the last.
static bool is_regular(const Transfer *transfer, int64_t stride) {
    return transfer->mask == ALL_LANES && transfer->op->bytes >= 4 &&
           transfer->space != SPACE_LOCAL && transfer->addresses->affine &&
           transfer->addresses->stride == stride;
}

// How many of the bytes from `address` to `end` lie in its page.
static size_t within_page(uint64_t address, uint64_t end) {
    return (size_t)min64((int64_t)(end - address), PAGE_BYTES - (int64_t)(address % PAGE_BYTES));
}

// The next two decline what was not computed, which is then blamed lane by lane.
static bool load_broadcast(Transfer *transfer) {
    uint32_t words[MAX_RESULT_WORDS];
    if (!is_regular(transfer, 0) ||
        read_bytes(transfer, transfer->addresses->base, words, transfer->op->bytes))
        return false;
    for (int word = 0; word < transfer->op->bytes / 4; word++)
        lanes_fill(transfer->out->words[word], words[word]);
    return true;
}

static bool load_stretch(Transfer *transfer) {
    if (!is_regular(transfer, transfer->op->bytes)) return false;
    int count = transfer->op->bytes / 4;
    uint32_t *words = (uint32_t *)transfer->out->words;
    uint64_t start = transfer->addresses->base, end = start + count * sizeof(Lanes);
    for (uint64_t at = start; at < end; at += within_page(at, end))
        if (read_bytes(transfer, at, words + (at - start) / 4, within_page(at, end))) return false;
    if (count == 1) return true;
    uint32_t interleaved[MAX_RESULT_WORDS * WARP_SIZE];
    memcpy(interleaved, words, sizeof interleaved);
    for (int word = 0; word < count; word++)
        FOR_LANES(i) transfer->out->words[word][i] = interleaved[i * count + word];
    return true;
}

static void load_lanes(Transfer *transfer) {
    const Op *op = transfer->op;
    Outputs *out = transfer->out;
    uint32_t words[MAX_RESULT_WORDS] = {0};
    size_t bytes = op->bytes;
    FOR_LANES_IN(i, transfer->mask) {
        uint64_t address = lane_address(transfer, (int)i);
        note_loaded(transfer, (int)i, read_bytes(transfer, address, words, bytes));
        out->words[0][i] = bytes < 4 ? (uint32_t)type_extend(op->type, words[0]) : words[0];
        for (size_t word = 1; word < bytes / 4; word++) out->words[word][i] = words[word];
    }
}

// LDSM: lanes 8m to 8m + 7 have read the rows of matrix m, which go to register m of all lanes.
static void deal_rows(const Op *op, Outputs *out) {
    Lanes rows[4];
    memcpy(rows, out->words, sizeof rows);
    for (int matrix = 0; matrix < op->result.words; matrix++) {
        FOR_LANES(i) out->words[matrix][i] = rows[i % 4][8 * matrix + i / 4];
        if (op_has(op, FLAG_MT88)) matrix_transpose(out->words[matrix]);
    }
    if (out->unknown) out->unknown = ALL_LANES;
}

// STSM, which does the opposite.
static void gather_rows(Transfer *transfer, Lanes *rows) {
    const Op *op = transfer->op;
    for (int matrix = 0; matrix < 4; matrix++) {
        Lanes fragment;
        memcpy(fragment, values_word(transfer->warp, &op->sources[0], matrix), sizeof fragment);
        if (op_has(op, FLAG_MT88)) matrix_transpose(fragment);
        FOR_LANES(i) rows[i % 4][8 * matrix + i / 4] = fragment[i];
    }
    if (transfer->doubt.lanes) transfer->doubt.lanes = ALL_LANES;
}

// A load of 32 bytes. `selector` has a bit for each word that its two results hold.
static void keep_chosen(const Op *op, Outputs *out) {
    for (int word = 0, kept = 0; word < MAX_RESULT_WORDS; word++)
        if (op->selector >> word & 1) memmove(out->words[kept++], out->words[word], sizeof(Lanes));
}

static void load(Transfer *transfer) {
    const Op *op = transfer->op;
    Outputs *out = transfer->out;
    if (op->excuse) out->unknown = ALL_LANES;
    if (op->excuse || load_untouched(transfer)) return;
    if (!load_broadcast(transfer) && !load_stretch(transfer)) load_lanes(transfer);
    if (op->matrices) deal_rows(op, out);
    if (op->bytes == 32) keep_chosen(op, out);
}

static bool store_stretch(Transfer *transfer) {
    int count = transfer->data_count;
    uint32_t interleaved[MAX_RESULT_WORDS * WARP_SIZE];
    for (int word = 0; count > 1 && word < count; word++)
        FOR_LANES(i) interleaved[i * count + word] = transfer->data[word][i];
    const uint32_t *words = count == 1 ? transfer->data[0] : interleaved;
    uint64_t start = transfer->addresses->base, end = start + count * sizeof(Lanes);
    for (uint64_t at = start; at < end; at += within_page(at, end))
        if (!write_bytes(transfer, at, words + (at - start) / 4, within_page(at, end), 0))
            return false;
    return true;
}

static void read_data(const Transfer *transfer, int lane, uint32_t *words) {
    for (int word = 0; word < transfer->data_count; word++)
        words[word] = transfer->data[word][lane];
}

static bool store(Transfer *transfer) {
    if (is_regular(transfer, transfer->op->bytes) && !transfer->doubt.lanes)
        return store_stretch(transfer);
    FOR_LANES_IN(i, transfer->mask) {
        uint32_t words[MAX_RESULT_WORDS];
        read_data(transfer, (int)i, words);
        if (!write_bytes(transfer, lane_address(transfer, (int)i), words, transfer->op->bytes,
                         stored_blame(transfer, (int)i)))
            return false;
    }
    return true;
}

// A store of 32 bytes. `selector` has a bit for each word that its two sources hold.
static bool store_chosen(Transfer *transfer) {
    FOR_LANES_IN(i, transfer->mask) {
        uint32_t words[MAX_RESULT_WORDS] = {0}, *next = words;
        read_data(transfer, (int)i, words);
        for (uint64_t word = 0; word < MAX_RESULT_WORDS; word++)
            if (transfer->op->selector >> word & 1 &&
                !write_bytes(transfer, lane_address(transfer, (int)i) + 4 * word, next++, 4,
                             stored_blame(transfer, (int)i)))
                return false;
    }
    return true;
}

// Lanes take their turns in order.
static bool update(Transfer *transfer) {
    const Op *op = transfer->op;
    Outputs *out = transfer->out;
    out->predicates[0] = 0;
    // Outside global memory the hardware declines these, and the code then loops on a swap.
    if (type_is_float(op->type) && op->space == SPACE_GENERIC && transfer->space != SPACE_GLOBAL)
        return true;
    FOR_LANES_IN(i, transfer->mask) {
        int lane = (int)i;
        uint64_t address = lane_address(transfer, lane);
        uint32_t words[MAX_RESULT_WORDS] = {0}, operands[MAX_RESULT_WORDS] = {0};
        Blame loaded = read_bytes(transfer, address, words, op->bytes);
        Blame stored = stored_blame(transfer, lane);
        for (int word = 0; word < op->result.words; word++) out->words[word][i] = words[word];
        read_data(transfer, lane, operands);
        bool took = atomic_apply(op, words, operands, operands + transfer->data_count / 2);
        if (!stored && !op_has(op, FLAG_EXCH)) stored = loaded;
        if (!write_bytes(transfer, address, words, op->bytes, stored)) return false;

        // .CAST returns whether it stored.
        bool reports = op_has(op, FLAG_CAST);
        note_loaded(transfer, lane, reports || op->excuse ? stored : loaded);
        if (reports) output_pair(out, lane, took);
        out->predicates[0] |= lane_bit_if(lane, !reports || took);
    }
    return true;
}

// With .ZFILL, the low bits of the global address count the last bytes, which become zeros.
static size_t unread_bytes(const WarpValues *warp, const Op *op, int lane) {
    const Address *address = &op->address;
    return (values_lane(warp, &address->base, lane) + values_lane(warp, &address->uniform, lane) +
            (uint64_t)address->offset) %
           op->bytes;
}

// A copy's data is where each lane's bytes go, and how many of them it reads.
static void gather_copy(Transfer *transfer, const Effect *effect, Lanes *rows) {
    const WarpValues *warp = transfer->warp;
    const Op *op = transfer->op;
    transfer->written = warp->active & warp_predicate(warp, op->guard);
    FOR_LANES_IN(i, transfer->written) {
        rows[0][i] = (uint32_t)addresses_lane(&effect->destination, (int)i);
        rows[1][i] = op->bytes - (op_has(op, FLAG_ZFILL) ? unread_bytes(warp, op, (int)i) : 0);
    }
}

// The copy lands at once: a correct kernel waits for it before it reads.
static bool copy_to_shared(Transfer *transfer) {
    assert(transfer->data_count == 2);
    PageCursor shared = pages_cursor(&transfer->warp->block->shared);
    FOR_LANES_IN(i, transfer->written) {
        uint32_t words[MAX_RESULT_WORDS] = {0};
        Blame blame = stored_blame(transfer, (int)i);
        if (!blame && lane_in(transfer->mask, (int)i))
            blame =
                read_bytes(transfer, lane_address(transfer, (int)i), words, transfer->data[1][i]);
        if (!pages_write(&shared, transfer->data[0][i], words, transfer->op->bytes, blame))
            return false;
    }
    return true;
}

bool transfer_carry_out(Transfer *transfer) {
    const Op *op = transfer->op;
    transfer->out->unknown = 0;
    transfer->out->origin = transfer->pc;
    switch (op->action) {
    case ACTION_LOAD: load(transfer); return true;
    case ACTION_STORE: return (op->bytes == 32 ? store_chosen : store)(transfer);
    case ACTION_ATOMIC: return update(transfer);
    default: return copy_to_shared(transfer);
    }
}

static void add_source(Transfer *transfer, const Value *source, int words) {
    for (int word = 0; word < words; word++)
        transfer->data[transfer->data_count++] = values_word(transfer->warp, source, word);
}

// `rows` is room for data that no register holds as it is.
static void gather_data(Transfer *transfer, const Effect *effect, Lanes *rows) {
    const Op *op = transfer->op;
    if (op->action == ACTION_COPY || op->matrices) {
        if (op->matrices)
            gather_rows(transfer, rows);
        else
            gather_copy(transfer, effect, rows);
        transfer->data_count = op->matrices ? 4 : 2;
        for (int word = 0; word < transfer->data_count; word++) transfer->data[word] = rows[word];
    } else if (op->bytes == 32) {
        for (int k = 0; k < 2; k++) add_source(transfer, &op->sources[k], op->sources[k].words);
    } else {
        bool swaps = op_has(op, FLAG_CAS) || op_has(op, FLAG_CAST);
        for (int k = 0; k <= swaps; k++) add_source(transfer, &op->sources[k], (op->bytes + 3) / 4);
    }
}

static Doubt doubt_of_data(const WarpValues *warp, const Op *op) {
    if (op->excuse) return (Doubt){ALL_LANES, warp->pc};
    if (!warp->has_doubts) return (Doubt){0};
    Locations inputs;
    op_inputs(op, &inputs);
    return values_doubt(warp, &inputs, warp->active);
}

bool transfer_values(Machine *machine, WarpValues *warp, const Op *op, Effect *effect,
                     Error *error) {
    BlockValues *block = machine->reached ? machine->reached : warp->block;
    Pages *spaces[] = {machine->global, &block->shared, &warp->local};
    Transfer transfer = {.warp = warp,
                         .op = op,
                         .pc = warp->pc,
                         .space = effect->space,
                         .buffer = effect->buffer,
                         .mask = effect->mask,
                         .written = op->matrices ? warp->active : effect->mask,
                         .addresses = &effect->addresses,
                         .doubt = doubt_of_data(warp, op),
                         .memory = pages_cursor(spaces[effect->space]),
                         .out = &machine->outputs};
    Lanes rows[4];
    if (op->action != ACTION_LOAD) gather_data(&transfer, effect, rows);
    if (machine->journal && effect->space == SPACE_GLOBAL &&
        journal_defers(machine->journal, &transfer, *machine->runner.clock)) {
        effect->skips_l1 = op->action == ACTION_LOAD || op->action == ACTION_COPY;
        return true;
    }
    bool within_limit = transfer_carry_out(&transfer);
    values_commit(warp, op, &machine->outputs, transfer.written);
    return within_limit || fault_memory_limit(machine, warp, error);
}
