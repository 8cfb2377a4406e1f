// What earlier launches and copies have left in L2. A launch on all SMs leaves real lines. For the
// rest there are only the stretches of memory that they touched.
#pragma once
#include "gpu/gpu.h"
#include "memory/backend.h"

typedef LIST(Extent) Extents; // oldest first, and no more than L2 could hold

// Empty when zeroed.
typedef struct Warmth {
    Backend *lines; // as the last launch on all SMs left them, or NULL
    Extents unseen; // touched since then
    Extents recent; // touched at any time
} Warmth;

void warmth_release(Warmth *warmth);

// The stretches were touched side by side. `seen` says that the lines have them already.
void warmth_note(Warmth *warmth, const Hardware *hardware, const Extent *stretches, size_t count,
                 bool seen);

// Takes over a backend whose launch has finished.
void warmth_keep_lines(Warmth *warmth, Backend *backend);

// Passes what is unseen through the lines.
void warmth_catch_up(Warmth *warmth, const Hardware *hardware);

// For one SM: the bytes of a buffer that L2 holds, and of them those that were last written.
int64_t warmth_held_bytes(const Warmth *warmth, const Buffer *buffer, bool written);

int64_t warmth_written_bytes(const Warmth *warmth); // of all buffers

// The bytes that L2 holds of data that many SMs use, since each partition keeps copies.
int64_t warmth_capacity(const Hardware *hardware);
