// Which register words will still be read, at each instruction of a program.
#pragma once
#include "trace/draft.h"

typedef struct Liveness Liveness;

// Registers take `before` words on the way into an instruction and `after` on the way out, where
// its result counts even if nothing reads it.
typedef void LivenessVisitor(Liveness *liveness, const Step *step, int before, int after);

struct Liveness {
    const Program *program;
    Drafts *drafts;
    LivenessVisitor *visit;
    void *context;
    uint8_t *sizes; // of each register; 0 for one that is left out of the count
    uint8_t *live;  // each register's live words at this point, as bits
    int taken;      // the sizes of the registers with a live word, summed
};

// Visits each instruction once, from the last to the first, and fills in its uses' live words.
// `sizes` belongs to the caller.
void liveness_walk(const Program *program, Drafts *drafts, uint8_t *sizes, LivenessVisitor *visit,
                   void *context);

// Stops counting a register, from within a visit.
void liveness_leave_out(Liveness *liveness, uint16_t reg);
