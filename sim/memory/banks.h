// Shared memory's banks: how many passes (wavefronts) a warp's access takes.
#pragma once
#include "model/instruction.h"

enum { BANK_BYTES = 4, MAX_SHARED_BANKS = 64 };

typedef struct Wavefronts {
    int total, conflicts;
} Wavefronts;

// Lanes that read one word share it; with `serial`, as for atomics, each takes its own turn.
Wavefronts banks_access(int banks, const Addresses *addresses, uint32_t mask, int bytes,
                        bool serial);
