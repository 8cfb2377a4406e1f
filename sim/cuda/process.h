// A child process that leaves no process behind.
#pragma once
#include "model/launch.h"

#include <sys/types.h>

enum { PROCESS_POLL_MS = 5 };

// What a process runs under.
typedef struct Guard {
    bool (*goes_on)(void *context); // asked many times a second
    void *context;
    int output;          // a file for both its streams, and then it reads nothing; or 0
    const char *sandbox; // the one folder that it may read, beside the system's; or NULL
    int64_t seconds;     // after which a sandbox is ended, whatever smsim is doing
} Guard;

typedef struct ProcessPlan {
    const char *const *command; // ends with NULL; the first word is looked for on PATH
    const Define *variables;    // of its environment
    size_t variable_count;
    Guard guard;
    const char *product; // a file that exists, and that it may write even in a sandbox; or NULL
} ProcessPlan;

typedef struct Process {
    pid_t id;   // 0 once it has ended
    int status; // its exit status, or 128 plus the signal
    int signal; // that ended it, or 0
} Process;

bool process_start(const ProcessPlan *plan, Process *process); // fails with errno
void process_wait(Process *process, Guard guard);              // and ends it
bool process_has_ended(Process *process);
void process_end(Process *process); // and all that it started
