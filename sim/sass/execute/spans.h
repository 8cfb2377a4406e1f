// Runs of bytes of any length, as bulk copies and surfaces move them. They have been found in
// bounds.
#pragma once
#include "sass/decode/op.h"
#include "sass/execute/pages.h"

// How written elements combine with those in memory, as an atomic's type and flags say.
typedef struct Reduction {
    Type type; // TYPE_NONE replaces them
    uint64_t flags;
} Reduction;

typedef struct SpanWrite {
    uint64_t address;
    uint32_t bytes;
    Blame blame;
    Reduction reduction;
} SpanWrite;

Blame span_read(Pages *pages, uint64_t address, void *value, size_t bytes);
bool span_write(Pages *pages, const SpanWrite *write, const void *value); // fails at the limit
