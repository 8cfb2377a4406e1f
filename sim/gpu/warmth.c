#include "gpu/warmth.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_STRETCHES = 256 };

static void drop_lines(Warmth *warmth) {
    if (warmth->lines) backend_release(warmth->lines);
    free(warmth->lines);
}

void warmth_release(Warmth *warmth) {
    drop_lines(warmth);
    free(warmth->unseen.items);
    free(warmth->recent.items);
    *warmth = (Warmth){0};
}

int64_t warmth_capacity(const Hardware *hardware) {
    return hardware->l2.bytes * hardware->l2.partitions / (2 * hardware->l2.partitions - 1);
}

// What it covers of older ones is no longer old.
static void add_stretch(Extents *list, Extent added) {
    Extents kept = {0};
    for (size_t i = 0; i < list->count; i++) {
        Extent old = list->items[i];
        if (old.first < added.first)
            *LIST_PUSH(kept) =
                (Extent){old.first, old.end < added.first ? old.end : added.first, old.written};
        if (old.end > added.end)
            *LIST_PUSH(kept) =
                (Extent){old.first > added.end ? old.first : added.end, old.end, old.written};
    }
    *LIST_PUSH(kept) = added;
    free(list->items);
    *list = kept;
}

static void forget_oldest(Extents *list, int64_t room) {
    size_t first = list->count;
    for (; first > 0 && room > 0 && list->count - first < MOST_STRETCHES; first--) {
        Extent *stretch = &list->items[first - 1];
        room -= (int64_t)(stretch->end - stretch->first);
        if (room < 0) stretch->first += (uint64_t)-room;
    }
    list->count -= first;
    if (first) memmove(list->items, list->items + first, list->count * sizeof(Extent));
}

// Of more than fits, the same last share of each stays.
static void add_together(Extents *list, const Extent *stretches, size_t count, int64_t room) {
    int64_t total = 0;
    for (size_t i = 0; i < count; i++) total += (int64_t)(stretches[i].end - stretches[i].first);
    double lost = total > room ? 1 - share_of(room, total) : 0;
    for (size_t i = count > MOST_STRETCHES ? count - MOST_STRETCHES : 0; i < count; i++) {
        Extent stretch = stretches[i];
        stretch.first += (uint64_t)(lost * (double)(stretch.end - stretch.first));
        if (stretch.first < stretch.end) add_stretch(list, stretch);
    }
    forget_oldest(list, room);
}

void warmth_note(Warmth *warmth, const Hardware *hardware, const Extent *stretches, size_t count,
                 bool seen) {
    add_together(&warmth->recent, stretches, count, warmth_capacity(hardware));
    if (!seen) add_together(&warmth->unseen, stretches, count, hardware->l2.bytes);
}

void warmth_keep_lines(Warmth *warmth, Backend *backend) {
    drop_lines(warmth);
    warmth->lines = backend;
}

void warmth_catch_up(Warmth *warmth, const Hardware *hardware) {
    if (!warmth->unseen.count) return;
    if (!warmth->lines) {
        warmth->lines = NEW(Backend, 1);
        backend_init(warmth->lines, hardware);
    }
    for (size_t i = 0; i < warmth->unseen.count; i++) {
        Extent stretch = warmth->unseen.items[i];
        for (uint64_t line = stretch.first / LINE_BYTES; line * LINE_BYTES < stretch.end; line++)
            backend_pass_line(warmth->lines, line, stretch.written);
    }
    warmth->unseen.count = 0;
}

int64_t warmth_held_bytes(const Warmth *warmth, const Buffer *buffer, bool written) {
    int64_t bytes = 0;
    for (size_t i = 0; i < warmth->recent.count; i++) {
        const Extent *stretch = &warmth->recent.items[i];
        if (stretch->first - buffer->base < buffer->bytes && (stretch->written || !written))
            bytes += (int64_t)(stretch->end - stretch->first);
    }
    return bytes;
}

int64_t warmth_written_bytes(const Warmth *warmth) {
    return warmth_held_bytes(warmth, &(Buffer){.bytes = UINT64_MAX}, true);
}
