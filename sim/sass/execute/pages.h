// Memory that holds values, each byte of which may be marked as not computed.
#pragma once
#include "base/alloc.h"
#include "base/table.h"
#include "sass/image.h"

enum { PAGE_BYTES = 512, MAX_PAGES = 1 << 21 };

// 0 for a computed value; else 1 more than the index of the instruction to blame.
typedef uint32_t Blame;
#define BLAME_THE_LOAD UINT32_MAX // what is there was never in the listing

typedef struct Page {
    Blame *blames; // for each byte; NULL while all are computed
    uint8_t bytes[PAGE_BYTES];
} Page;

typedef struct PageEntry {
    uint64_t number; // its address, in pages
    Page *page;
} PageEntry;

// Memory that is kept elsewhere, and takes the accesses in place of the pages.
typedef struct Direct Direct;
struct Direct {
    void (*read)(Direct *direct, uint64_t address, void *value, size_t bytes);
    void (*write)(Direct *direct, uint64_t address, const void *value, size_t bytes, Blame blame);
    const uint8_t *plain; // or NULL; wgmma reads this, since it takes so much
};

// Only pages that have been written exist. The rest read as the image's buffers, or as zeros.
typedef struct Pages {
    const Image *image; // or NULL
    Direct *direct;     // or NULL
    LIST(PageEntry) list;
    Table table;               // positions in the list, plus 1
    size_t *total;             // pages' worth of memory held by all the Pages that share the limit
    bool written[MAX_BUFFERS]; // by the buffer's number, modulo their limit
    bool watched, changed;     // while it is watched, a write of another value sets `changed`
} Pages;

void pages_clear(Pages *pages); // also releases its memory

// Remembers the last page that it sought, so that reading changes nothing that threads share. It
// is good until something else writes to the pages.
typedef struct PageCursor {
    Pages *pages;
    PageEntry recent;
} PageCursor;

static inline PageCursor pages_cursor(Pages *pages) {
    return (PageCursor){pages, {.number = UINT64_MAX}};
}

// The bytes lie within one page. A write fails at the limit.
Blame pages_read(PageCursor *cursor, uint64_t address, void *value, size_t bytes);
bool pages_write(PageCursor *cursor, uint64_t address, const void *value, size_t bytes,
                 Blame blame);
