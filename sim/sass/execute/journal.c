#include "sass/execute/journal.h"

#include <stdlib.h>

enum { ADDRESS_ROWS = sizeof(uint64_t) / sizeof(uint32_t) };

static void add_rows(Journal *journal, const void *rows, size_t count) {
    journal->rows.items = alloc_reserve(journal->rows.items, &journal->rows.capacity,
                                        journal->rows.count + count, sizeof(Lanes));
    memcpy(journal->rows.items + journal->rows.count, rows, count * sizeof(Lanes));
    journal->rows.count += count;
}

static void record(Journal *journal, const Transfer *transfer, Cycle now) {
    const Addresses *addresses = transfer->addresses;
    *LIST_PUSH(journal->entries) = (Deferred){.cycle = now,
                                              .journal = journal,
                                              .warp = transfer->warp,
                                              .turn = transfer->warp->block->turn,
                                              .pc = transfer->pc,
                                              .buffer = transfer->buffer,
                                              .mask = transfer->mask,
                                              .written = transfer->written,
                                              .doubt = transfer->doubt,
                                              .affine = addresses->affine,
                                              .base = addresses->base,
                                              .stride = addresses->stride,
                                              .first_row = journal->rows.count,
                                              .data_count = transfer->data_count};
    for (int word = 0; word < transfer->data_count; word++)
        add_rows(journal, transfer->data[word], 1);
    if (!addresses->affine) add_rows(journal, addresses->lanes, ADDRESS_ROWS);
}

static Transfer recall(const Deferred *entry, Addresses *addresses) {
    Machine *machine = entry->journal->machine;
    Lanes *rows = entry->journal->rows.items;
    Transfer transfer = {.warp = entry->warp,
                         .op = &machine->ops[entry->pc],
                         .pc = entry->pc,
                         .space = SPACE_GLOBAL,
                         .buffer = entry->buffer,
                         .mask = entry->mask,
                         .written = entry->written,
                         .addresses = addresses,
                         .data_count = entry->data_count,
                         .doubt = entry->doubt,
                         .memory = pages_cursor(machine->global),
                         .out = &machine->outputs};
    size_t row = entry->first_row;
    for (int word = 0; word < entry->data_count; word++) transfer.data[word] = rows[row++];
    addresses->affine = entry->affine;
    addresses->base = entry->base;
    addresses->stride = entry->stride;
    if (!entry->affine) memcpy(addresses->lanes, rows + row, sizeof addresses->lanes);
    return transfer;
}

static void update_overlay(Journal *journal) {
    for (; journal->overlaid < journal->entries.count; journal->overlaid++) {
        Addresses addresses;
        Transfer transfer = recall(&journal->entries.items[journal->overlaid], &addresses);
        transfer.overlay = &journal->overlay;
        if (transfer.op->action == ACTION_STORE) transfer_carry_out(&transfer);
        if (transfer.op->action != ACTION_ATOMIC) continue;
        journal->has_atomics = true;
        FOR_LANES_IN(i, transfer.mask)
        overlay_unsettle(&journal->overlay, addresses_lane(&addresses, (int)i));
    }
}

static uint64_t buffers_reached(const Transfer *transfer) {
    if (transfer->addresses->affine) return UINT64_C(1) << transfer->buffer % 64;
    uint64_t buffers = 0;
    FOR_LANES_IN(i, transfer->mask)
    buffers |= UINT64_C(1) << image_buffer_at(transfer->warp->block->image,
                                              transfer->addresses->lanes[i]) %
                                  64;
    return buffers;
}

static bool reads_unsettled(const Journal *journal, const Transfer *transfer) {
    FOR_LANES_IN(i, journal->has_atomics ? transfer->mask : 0)
    if (overlay_is_unsettled(&journal->overlay, addresses_lane(transfer->addresses, (int)i)))
        return true;
    return false;
}

bool journal_defers(Journal *journal, Transfer *transfer, Cycle now) {
    Action action = transfer->op->action;
    if (action == ACTION_STORE || action == ACTION_ATOMIC) {
        journal->buffers |= buffers_reached(transfer);
    } else {
        if (!journal->buffers || !(journal->buffers & buffers_reached(transfer))) return false;
        update_overlay(journal);
        transfer->overlay = &journal->overlay;
        if (!reads_unsettled(journal, transfer)) return false;
    }
    record(journal, transfer, now);
    return true;
}

bool journal_owes_result(const Journal *journal, const WarpValues *warp) {
    for (size_t i = 0; i < journal->entries.count; i++) {
        const Deferred *entry = &journal->entries.items[i];
        if (entry->warp == warp && value_is_register(&journal->machine->ops[entry->pc].result))
            return true;
    }
    return false;
}

// No answer from L2 comes before the commit, so a warp that is still there has not yet used the
// result's registers. The lanes that did not take part may have, and keep theirs.
bool journal_commit(const Deferred *entry, Error *error) {
    Addresses addresses;
    Transfer transfer = recall(entry, &addresses);
    Action action = transfer.op->action;
    bool resident = entry->warp->block->turn == entry->turn;
    if (!resident && action == ACTION_COPY) return true;
    if (!transfer_carry_out(&transfer)) {
        WarpValues then = *entry->warp;
        then.pc = entry->pc;
        then.active = entry->written;
        return fault_memory_limit(entry->journal->machine, &then, error);
    }
    if (resident && action != ACTION_STORE)
        values_commit(entry->warp, transfer.op, transfer.out, entry->written);
    return true;
}

bool journal_write_span(Machine *machine, const SpanWrite *write, const void *value) {
    Journal *journal = machine->journal;
    if (!journal) return span_write(machine->global, write, value);
    *LIST_PUSH(journal->spans) = *write;
    text_add_bytes(&journal->span_bytes, value, write->bytes);
    return true;
}

bool journal_commit_spans(Journal *journal) {
    bool within_limit = true;
    for (size_t i = 0, at = 0; i < journal->spans.count; at += journal->spans.items[i++].bytes)
        within_limit &= span_write(journal->machine->global, &journal->spans.items[i],
                                   journal->span_bytes.data + at);
    journal->spans.count = journal->span_bytes.length = 0;
    return within_limit;
}

void journal_clear(Journal *journal) {
    journal->entries.count = journal->rows.count = journal->overlaid = 0;
    journal->buffers = 0;
    journal->has_atomics = false;
    overlay_clear(&journal->overlay);
}

void journal_release(Journal *journal) {
    free(journal->entries.items);
    free(journal->rows.items);
    free(journal->spans.items);
    text_free(&journal->span_bytes);
    overlay_release(&journal->overlay);
}
