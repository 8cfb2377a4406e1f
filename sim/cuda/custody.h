// Keeps a stranger's host code away from the results that are judged.
//
// That program maps a decoy in place of device memory, so bytes get in and out only by the copies
// that it announces, which are recorded. Then the teacher's own program runs without any kernel. It
// must make each of the uploads, and is given the recorded downloads to judge.
#pragma once
#include "base/alloc.h"
#include "base/error.h"
#include "cuda/protocol.h"

typedef struct Upload {
    uint64_t bytes, hash; // the hash is 0 for a copy within the device
    bool matched;
} Upload;

typedef struct Download {
    uint64_t address;
    Text bytes;
    bool given;
} Download;

// Zeroed, it records. Set `replays` for the second program.
typedef struct Custody {
    bool replays;
    LIST(Upload) uploads;
    LIST(Download) downloads;
    uint64_t downloaded_bytes;

    int decoy;
    Range arriving; // a program moves the bytes only after it has announced them
} Custody;

// After the replay: fails if the first program put anything else into device memory.
bool custody_check_uploads(const Custody *custody, Error *error);
void custody_release(Custody *custody);
