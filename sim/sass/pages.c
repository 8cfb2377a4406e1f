#include "sass/pages.h"

#include "base/arithmetic.h"

#include <stdlib.h>
#include <string.h>

enum { BLAME_PAGES = sizeof(Blame) }; // what a page's marks cost, in pages

void pages_clear(Pages *pages) {
    if (!pages->table) return;
    for (size_t i = 0; i < pages->capacity; i++) {
        Page *page = pages->table[i];
        if (!page) continue;
        *pages->total -= page->blames ? 1 + BLAME_PAGES : 1;
        free(page->blames);
        free(page);
    }
    free(pages->table);
    *pages = (Pages){.image = pages->image, .total = pages->total};
}

static Page **table_entry(const Pages *pages, uint64_t number) {
    size_t last = pages->capacity - 1, at = scramble(number) & last;
    while (pages->table[at] && pages->table[at]->number != number) at = (at + 1) & last;
    return &pages->table[at];
}

static Page *find_page(Pages *pages, uint64_t number) {
    if (pages->recent && pages->recent->number == number) return pages->recent;
    Page *page = pages->count ? *table_entry(pages, number) : NULL;
    if (page) pages->recent = page;
    return page;
}

static void grow_table(Pages *pages) {
    Page **old = pages->table;
    size_t old_capacity = pages->capacity;
    pages->capacity = old_capacity ? 2 * old_capacity : 16;
    pages->table = NEW(Page *, pages->capacity);
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i]) *table_entry(pages, old[i]->number) = old[i];
    free(old);
}

static Blame read_initial(const Image *image, uint64_t address, uint8_t *value, size_t bytes) {
    static const uint8_t one[] = {0x00, 0x00, 0x80, 0x3f};
    memset(value, 0, bytes);
    if (!image) return 0;
    size_t index = (address >> BUFFER_SHIFT) - 1;
    const Contents *contents = &image->contents[index];
    uint64_t offset = address - image->buffers[index].base;
    if (contents->fill == FILL_ONES)
        for (size_t i = 0; i < bytes; i++) value[i] = one[(offset + i) % sizeof one];
    if (contents->fill == FILL_BYTES)
        memcpy(value, contents->bytes + offset,
               (size_t)min64((int64_t)bytes, (int64_t)(image->buffers[index].bytes - offset)));
    return contents->fill == FILL_UNKNOWN ? BLAME_THE_LOAD : 0;
}

static void mark(Pages *pages, Page *page, size_t offset, size_t bytes, Blame blame) {
    if (!blame && !page->blames) return;
    if (!page->blames) {
        page->blames = NEW(Blame, PAGE_BYTES);
        *pages->total += BLAME_PAGES;
    }
    for (size_t i = 0; i < bytes; i++) page->blames[offset + i] = blame;
}

static Page *add_page(Pages *pages, uint64_t number) {
    if (2 * pages->count >= pages->capacity) grow_table(pages);
    Page *page = NEW(Page, 1);
    page->number = number;
    *table_entry(pages, number) = pages->recent = page;
    pages->count++;
    ++*pages->total;
    uint64_t address = number * PAGE_BYTES;
    mark(pages, page, 0, PAGE_BYTES, read_initial(pages->image, address, page->bytes, PAGE_BYTES));
    if (pages->image) pages->written[(address >> BUFFER_SHIFT) - 1] = true;
    return page;
}

// A copy of constant size is one move.
static void copy(void *to, const void *from, size_t bytes) {
    if (bytes == 4)
        memcpy(to, from, 4);
    else
        memcpy(to, from, bytes);
}

Blame pages_read(Pages *pages, uint64_t address, void *value, size_t bytes) {
    const Page *page = find_page(pages, address / PAGE_BYTES);
    if (!page) return read_initial(pages->image, address, value, bytes);
    size_t offset = address % PAGE_BYTES;
    copy(value, page->bytes + offset, bytes);
    for (size_t i = 0; page->blames && i < bytes; i++)
        if (page->blames[offset + i]) return page->blames[offset + i];
    return 0;
}

bool pages_write(Pages *pages, uint64_t address, const void *value, size_t bytes, Blame blame) {
    Page *page = find_page(pages, address / PAGE_BYTES);
    if (!page) page = add_page(pages, address / PAGE_BYTES);
    copy(page->bytes + address % PAGE_BYTES, value, bytes);
    mark(pages, page, address % PAGE_BYTES, bytes, blame);
    return *pages->total <= MAX_PAGES;
}
