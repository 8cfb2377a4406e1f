// The check behind --same-as: whether a trace leaves its buffers as a reference does. It uses only
// the C library, so the playground has it too.
#pragma once
#include "trace/follow.h"

// A finished one is only read, so checks on several threads may share it.
typedef struct Reference {
    Follower *follower;
    bool finished;
} Reference;

// It runs with its own launch, and with those of the defines that it has params for. The source
// must outlive it. Whatever this returns, call reference_close.
bool reference_open(const Source *source, const Hardware *hardware, const Define *defines,
                    size_t define_count, int64_t budget, Reference *reference, Error *error);
bool reference_open_as_launched(const Source *source, const Hardware *hardware,
                                const LaunchOptions *options, int64_t budget, Reference *reference,
                                Error *error);
bool reference_step(Reference *reference, Error *error); // a few milliseconds, until it is finished
void reference_close(Reference *reference);

typedef enum Likeness {
    LIKENESS_PENDING,
    LIKENESS_SAME,
    LIKENESS_DIFFERENT,
    LIKENESS_UNKNOWN, // the trace could not be followed
} Likeness;

typedef struct WorkCheck {
    Likeness likeness;
    Error why; // unless it is the same

    const Reference *reference;
    Follower *follower;
    bool blames; // it runs again, to see which line stored the difference
    Difference difference;
} WorkCheck;

// The reference is finished. `budget` is as --budget, or 0. Step it while it is pending, and then
// call work_check_end, which leaves the outcome.
void work_check_begin(WorkCheck *check, const Reference *reference, const Source *source,
                      const Hardware *hardware, const LaunchOptions *options, int64_t budget);
void work_check_step(WorkCheck *check);
void work_check_end(WorkCheck *check);

// Both step to the end, unless `goes_on` returns false first; that is an error.
typedef bool GoesOn(void *context);
bool reference_finish(Reference *reference, GoesOn *goes_on, void *context, Error *error);
void work_check_finish(WorkCheck *check, GoesOn *goes_on, void *context); // and ends it
