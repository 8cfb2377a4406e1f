// Global memory that the runners of all SMs share. It changes only in a commit, which merges their
// journals.
#include "sass/execute/journal.h"

#include <stdlib.h>

typedef struct SharedPages {
    DeviceMemory memory;
    Pages pages;
    size_t page_total;
    LIST(Journal *) journals; // in the order of their SMs

    // Room for the merge.
    LIST(size_t) places; // for each cycle, where its next entry goes
    LIST(const Deferred *) merged;
} SharedPages;

static void join(DeviceMemory *memory, Runner *runner) {
    SharedPages *shared = (SharedPages *)memory;
    Machine *machine = (Machine *)runner;
    machine->global = &shared->pages;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the list does hold pointers
    machine->journal = *LIST_PUSH(shared->journals) = NEW(Journal, 1);
    machine->journal->machine = machine;
}

// NOLINTBEGIN(bugprone-macro-parentheses): `entry` is being declared
#define FOR_ENTRIES(entry, shared)                                                                 \
    for (size_t sm = 0; sm < (shared)->journals.count; sm++)                                       \
        for (const Deferred *entry = (shared)->journals.items[sm]->entries.items,                  \
                            *end = entry ? entry + (shared)->journals.items[sm]->entries.count     \
                                         : NULL;                                                   \
             entry != end; entry++)
// NOLINTEND(bugprone-macro-parentheses)

// A counting sort by cycle, since a window has few. It keeps the order of SM and sequence.
static void merge(SharedPages *shared) {
    Cycle first = INT64_MAX, last = 0;
    size_t count = 0;
    FOR_ENTRIES(entry, shared) {
        first = min64(first, entry->cycle);
        last = max64(last, entry->cycle);
        count++;
    }
    shared->merged.count = count;
    if (!count) return;
    size_t cycles = (size_t)(last - first) + 1;
    size_t *places = shared->places.items =
        alloc_reserve(shared->places.items, &shared->places.capacity, cycles + 1, sizeof *places);
    shared->merged.items = alloc_reserve(shared->merged.items, &shared->merged.capacity, count,
                                         sizeof(const Deferred *));
    memset(places, 0, (cycles + 1) * sizeof *places);
    FOR_ENTRIES(entry, shared) places[entry->cycle - first + 1]++;
    for (size_t cycle = 1; cycle < cycles; cycle++) places[cycle] += places[cycle - 1];
    FOR_ENTRIES(entry, shared) shared->merged.items[places[entry->cycle - first]++] = entry;
}

static bool commit(DeviceMemory *memory, Error *error) {
    SharedPages *shared = (SharedPages *)memory;
    for (size_t i = 0; i < shared->journals.count; i++)
        if (!journal_commit_spans(shared->journals.items[i]))
            return error_set(
                error,
                "the kernel goes over the limit of 1 GiB of memory written; try a smaller launch");
    merge(shared);
    if (!shared->merged.count) return true;
    for (size_t i = 0; i < shared->merged.count; i++)
        if (!journal_commit(shared->merged.items[i], error)) return false;
    for (size_t i = 0; i < shared->journals.count; i++) journal_clear(shared->journals.items[i]);
    return true;
}

static void close_memory(DeviceMemory *memory) {
    SharedPages *shared = (SharedPages *)memory;
    for (size_t i = 0; i < shared->journals.count; i++) {
        journal_release(shared->journals.items[i]);
        free(shared->journals.items[i]);
    }
    pages_clear(&shared->pages);
    free(shared->journals.items);
    free(shared->places.items);
    free(shared->merged.items);
    free(shared);
}

static bool writes_global_values(const Op *op) {
    if ((op->action == ACTION_BULK && bulk_writes_global(op->selector)) || op_stores_texels(op))
        return op->moves_values;
    return op->moves_values && (op->action == ACTION_STORE || op->action == ACTION_ATOMIC) &&
           (op->space == SPACE_GLOBAL || op->space == SPACE_GENERIC);
}

DeviceMemory *program_open_memory(const Workload *workload) {
    const Program *program = (const Program *)workload;
    bool written = false;
    for (uint32_t i = 0; i < workload->instruction_count; i++)
        written |= writes_global_values(&program->ops[i]);
    if (!written) return NULL;
    SharedPages *shared = NEW(SharedPages, 1);
    shared->memory = (DeviceMemory){.join = join, .commit = commit, .close = close_memory};
    shared->pages = (Pages){.image = &program->image, .total = &shared->page_total};
    return &shared->memory;
}
