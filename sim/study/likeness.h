// Whether a trial of a trace computes what the first run did, by the check behind --same-as.
#pragma once
#include "study/trial.h"

// Leaves the reference unfinished for a listing, a long launch, or a trace that cannot be followed.
void likeness_follow_base(const Job *job, const Run *base, Reference *reference);

// Sets the likeness of a finished trial, if it gained and the check can speak for it.
void likeness_judge(Trial *trial, const Job *job, const Run *base, const Reference *reference);
