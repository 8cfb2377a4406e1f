// Bubblewrap around a stranger's code: no network, no files but the system's programs and one
// folder, and limits on time, memory and processes.
#pragma once
#include "base/error.h"
#include "cuda/process.h"

enum { SANDBOX_MEMORY_GB = 4, SANDBOX_PROCESSES = 64 };

typedef LIST(char *) Strings;
void strings_free(Strings *strings);

// The command that runs the plan's within a sandbox. It ends with NULL.
void sandbox_wrap(const ProcessPlan *plan, Strings *command);
void sandbox_limit_self(bool compiles); // in the child, before it becomes that command

// The limit that smsim's children have passed together, as "memory", or NULL. The system's own
// limits hold for one process each, and that on processes does not hold for root.
const char *sandbox_passed_limit(void);
