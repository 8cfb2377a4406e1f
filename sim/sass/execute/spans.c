#include "sass/execute/spans.h"

#include "sass/execute/compute.h"

static size_t piece_at(const Pages *pages, uint64_t address, size_t left) {
    size_t room = PAGE_BYTES - address % PAGE_BYTES;
    return pages->direct || left < room ? left : room;
}

Blame span_read(Pages *pages, uint64_t address, void *value, size_t bytes) {
    PageCursor cursor = pages_cursor(pages);
    Blame blame = 0;
    for (size_t at = 0, piece = 0; at < bytes; at += piece) {
        piece = piece_at(pages, address + at, bytes - at);
        Blame found = pages_read(&cursor, address + at, (uint8_t *)value + at, piece);
        if (found) blame = found;
    }
    return blame;
}

static bool reduce(PageCursor *cursor, const SpanWrite *write, const uint8_t *value) {
    Op atomic = {.type = write->reduction.type, .flags = write->reduction.flags};
    atomic.bytes = (uint8_t)(type_bits(atomic.type) / 8);
    for (size_t at = 0; at < write->bytes; at += atomic.bytes) {
        uint64_t element = 0;
        Blame blame = pages_read(cursor, write->address + at, &element, atomic.bytes);
        atomic_apply(&atomic, &element, value + at, NULL);
        if (!pages_write(cursor, write->address + at, &element, atomic.bytes,
                         blame ? blame : write->blame))
            return false;
    }
    return true;
}

bool span_write(Pages *pages, const SpanWrite *write, const void *value) {
    PageCursor cursor = pages_cursor(pages);
    if (write->reduction.type) return reduce(&cursor, write, value);
    for (size_t at = 0, piece = 0; at < write->bytes; at += piece) {
        piece = piece_at(pages, write->address + at, write->bytes - at);
        if (!pages_write(&cursor, write->address + at, (const uint8_t *)value + at, piece,
                         write->blame))
            return false;
    }
    return true;
}
