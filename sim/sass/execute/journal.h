// One SM's accesses to device memory that wait for the next commit: its stores, its atomics, and
// the reads that depend on one of those atomics.
#pragma once
#include "sass/execute/spans.h"
#include "sass/execute/transfer.h"

// A Transfer, with copies of what it points to.
typedef struct Deferred {
    Cycle cycle;
    Journal *journal;
    WarpValues *warp;
    uint32_t turn; // of the warp's block
    uint32_t pc, buffer, mask, written;
    Doubt doubt;
    bool affine;
    uint64_t base;
    int64_t stride;
    size_t first_row; // its data, and after that its addresses unless they are affine
    int data_count;
} Deferred;

struct Journal {
    Machine *machine;
    LIST(Deferred) entries; // in the order of their issue
    LIST(Lanes) rows;
    LIST(SpanWrite) spans; // of bulk copies and surfaces, which not even their own SM sees sooner
    Text span_bytes;

    // Most kernels do not read what they have just written, so the overlay is made on demand.
    uint64_t buffers; // a bit for each that was written, by its number modulo 64
    size_t overlaid;  // so many entries
    Overlay overlay;
    bool has_atomics;
};

// Takes the transfer over if it must wait. If not, gives it the overlay where it needs that.
bool journal_defers(Journal *journal, Transfer *transfer, Cycle now);

bool journal_owes_result(const Journal *journal, const WarpValues *warp);

// Carries it out on device memory, and gives its warp the results.
bool journal_commit(const Deferred *entry, Error *error);

// Writes global memory now or, if the machine has a journal, with the next commit. Both fail at the
// limit of memory.
bool journal_write_span(Machine *machine, const SpanWrite *write, const void *value);
bool journal_commit_spans(Journal *journal);

void journal_clear(Journal *journal); // keeps its room
void journal_release(Journal *journal);
