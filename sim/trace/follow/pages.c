// The buffers' words. Only pages that are stored to take room.
#include "trace/follow/state.h"

#include <stdlib.h>

#define MOST_PAGE_BYTES ((size_t)3 << 29)

void pages_describe_buffers(Follower *follower) {
    const Program *program = follower->program;
    uint32_t count = program->workload.buffer_count;
    unsigned *operations = NEW(unsigned, count + 1);
    for (const Step *step = program->steps.items; step->kind != STEP_END; step++) {
        const Access *access =
            step->kind == STEP_ACCESS ? &program->accesses.items[step->access] : NULL;
        if (!access || access->space != SPACE_GLOBAL || !access->index) continue;
        Operation operation = program->instructions[step->pc].operation;
        operations[access->buffer] |= operation == OP_STORE            ? 1
                                      : operation_is_atomic(operation) ? 2
                                                                       : 4;
    }
    follower->buffers = NEW(FollowedBuffer, count + 1);
    for (uint32_t i = 0; i < count; i++)
        follower->buffers[i] = (FollowedBuffer){key_of_name(program->workload.buffers[i].name),
                                                count_bits(operations[i]) > 1};
    free(operations);
}

static uint32_t hash_of(uint32_t buffer, uint64_t number) {
    return (uint32_t)scramble(number + ((uint64_t)buffer << 48));
}

static Page *look_up(const Follower *follower, uint32_t buffer, uint64_t number) {
    uint32_t probes = 0;
    for (uint32_t item;
         (item = table_next(&follower->page_table, hash_of(buffer, number), &probes));) {
        Page *page = &follower->pages.items[item - 1];
        if (page->buffer == buffer && page->number == number) return page;
    }
    return NULL;
}

Page *pages_find(Follower *follower, uint32_t buffer, uint64_t number, bool adds) {
    Page *page = follower->pages.count ? &follower->pages.items[follower->last_page] : NULL;
    if (page && page->buffer == buffer && page->number == number) return page;
    page = look_up(follower, buffer, number);
    if (!page && !adds) return NULL;
    if (!page) {
        page = LIST_PUSH(follower->pages);
        *page = (Page){.buffer = buffer, .number = number};
        table_add(&follower->page_table, hash_of(buffer, number), (uint32_t)follower->pages.count);
    }
    follower->last_page = (size_t)(page - follower->pages.items);
    return page;
}

VECTORISED void pages_fill(uint64_t key, uint64_t first, uint32_t *restrict words) {
    EACH_LANE(i) words[i] = first_word(key, first, (uint32_t)i);
}

static void fill_page(uint64_t key, uint64_t number, uint32_t *words) {
    for (uint64_t at = 0; at < PAGE_WORDS; at += WARP_SIZE)
        pages_fill(key, number * PAGE_WORDS + at, words + at);
}

static uint32_t *new_words(const Event *event) {
    Follower *follower = event->follower;
    follower->page_bytes += PAGE_WORDS * sizeof(uint32_t);
    if (follower->page_bytes <= MOST_PAGE_BYTES) return NEW(uint32_t, PAGE_WORDS);
    error_at(event->error, follower->program->workload.source, event->instruction->span,
             "the work cannot be checked, since what the trace stores passes the limit of 1.5 GiB; "
             "use smaller buffers");
    return NULL;
}

bool pages_make_writable(const Event *event, Page *page) {
    if (page->words) return true;
    page->words = new_words(event);
    if (page->words)
        fill_page(event->follower->buffers[page->buffer].key, page->number, page->words);
    return page->words != NULL;
}

bool pages_make_users(const Event *event, Page *page) {
    if (!page->users) page->users = new_words(event);
    return page->users != NULL;
}

void pages_release(Follower *follower) {
    for (size_t i = 0; i < follower->pages.count; i++) {
        free(follower->pages.items[i].words);
        free(follower->pages.items[i].users);
    }
    follower->pages.count = follower->page_bytes = follower->last_page = 0;
    table_clear(&follower->page_table);
}

// What a follower left in a page of the buffer of that name, which it need not have.
static const uint32_t *final_words(const Follower *follower, const char *name, uint64_t number,
                                   uint32_t *room) {
    const Workload *workload = &follower->program->workload;
    for (uint32_t i = 0; i < workload->buffer_count; i++) {
        const Page *page =
            strcmp(workload->buffers[i].name, name) ? NULL : look_up(follower, i, number);
        if (page && page->words) return page->words;
    }
    fill_page(key_of_name(name), number, room);
    return room;
}

bool follower_changed_memory(const Follower *follower) {
    uint32_t fresh[PAGE_WORDS];
    for (size_t i = 0; i < follower->pages.count; i++) {
        const Page *page = &follower->pages.items[i];
        if (!page->words) continue;
        fill_page(follower->buffers[page->buffer].key, page->number, fresh);
        if (memcmp(page->words, fresh, sizeof fresh) != 0) return true;
    }
    return false;
}

// Looks in the pages that `visited`, which is one of the two, has stored to.
static void find_in_pages(const Follower *reference, const Follower *other, const Follower *visited,
                          const char *name, Difference *first) {
    uint32_t room[2][PAGE_WORDS];
    for (size_t i = 0; i < visited->pages.count; i++) {
        const Page *page = &visited->pages.items[i];
        uint64_t start = page->number * PAGE_WORDS;
        if (!page->words || start > first->element.index ||
            strcmp(visited->program->workload.buffers[page->buffer].name, name) != 0)
            continue;
        const uint32_t *wanted = final_words(reference, name, page->number, room[0]);
        if (visited == other && wanted != room[0]) continue;
        const uint32_t *found = final_words(other, name, page->number, room[1]);
        if (memcmp(wanted, found, sizeof room[0]) == 0) continue;
        uint64_t at = 0;
        while (wanted[at] == found[at]) at++;
        uint32_t fresh = first_word(key_of_name(name), start + at, 0);
        *first = (Difference){{name, start + at}, wanted[at] != fresh, found[at] != fresh};
    }
}

bool follower_find_difference(const Follower *reference, const Follower *other, Difference *first) {
    const Workload *workload = &reference->program->workload;
    *first = (Difference){.element.index = UINT64_MAX};
    for (uint32_t i = 0; i < workload->buffer_count && !first->element.buffer; i++) {
        find_in_pages(reference, other, reference, workload->buffers[i].name, first);
        find_in_pages(reference, other, other, workload->buffers[i].name, first);
    }
    return first->element.buffer != NULL;
}
