// Builds and runs the submissions for a CUDA assignment, and has the teacher's main() judge what
// their kernels computed. cuda/custody.h says how.
#pragma once
#include "config/input.h"
#include "gpu/gpu.h"
#include "model/program_log.h"

// It borrows every pointer.
typedef struct Examination {
    const Source *main, *reference;
    const Input *headers;
    size_t header_count;
    const Hardware *hardware;
    GpuOptions simulation;
    int threads;
    int64_t launches; // the most that a submission may make; 0 for as many as the reference
    int64_t seconds;  // for each submission
    bool sandboxed;
    bool (*stopping)(void);
} Examination;

typedef struct Examiner Examiner;

// Fails if the sandbox does not work, or the reference does not pass. Returns NULL with an error.
Examiner *examiner_create(Examination examination, Error *error);
void examiner_destroy(Examiner *examiner);

// Returns whether its results are right, and else says why in a student's words. It fills in the
// log either way.
bool examiner_try(const Examiner *examiner, const Source *submission, ProgramLog *log, Error *why);
