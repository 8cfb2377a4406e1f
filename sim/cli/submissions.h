// The workloads that operands name. A folder stands for those within it, at any depth.
#pragma once
#include "cli/options.h"

typedef struct Submissions {
    LIST(char *) names; // a folder's are sorted by their bytes
    bool from_folder, takes_all;
    Text warnings; // a line for each file that was passed over
} Submissions;

// Warns of files that it passes over. Fails on a folder that has no workload.
// Whatever it returns, call submissions_free afterwards.
bool submissions_find(const Words *operands, Submissions *found, Error *error);
// For marking: every file that was handed in, whatever its name, and links and the like too.
void submissions_find_all(const char *const *operands, size_t count, Submissions *found);
void submissions_free(Submissions *found);
