// Finds the lines and loops of a kernel that have a known flaw, whatever it may cost.
#pragma once
#include "advice/survey.h"
#include "base/alloc.h"
#include "model/fix_kind.h"
#include "model/results.h"

typedef struct Flaw {
    FixKind kind;
    LIST(Pc) members; // in order; a loop's first is its head
    Pc worst;         // whose line stands for it
    double weight;    // orders the flaws of one kind
    Text figures;     // what is wrong, as a sentence
} Flaw;

typedef LIST(Flaw) Flaws;

// The heaviest few of each kind, and in that order. The profile is of a finished run.
Flaws flaws_find(const Workload *workload, const Habit *habits, const InstructionProfile *profile);
void flaws_free(Flaws *flaws);

bool instruction_is_fp64(const Instruction *instruction); // also a conversion to or from it
