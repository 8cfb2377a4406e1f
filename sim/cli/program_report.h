// The report of `smsim run`. A launch's part is written while its run is at hand, and the parts are
// joined at the end.
#pragma once
#include "cli/options.h"
#include "model/program_log.h"

// Of one simulated launch. Only the slowest of each kernel keeps its text and its page.
typedef struct LaunchParts {
    Text text, members, cells, page;
} LaunchParts;

typedef struct RegisterCap {
    int64_t cap, regs, blocks_per_sm;
    double time_ns;
} RegisterCap;

typedef struct ProgramReport {
    const Arguments *arguments;
    const Hardware *hardware;
    const char *program;
    ProgramLog log;
    LIST(LaunchParts) parts; // one for each of the log's timings
    LIST(int64_t) slowest;   // the timing, for each of the log's kernels
    Text failures;           // of --expect
    LIST(RegisterCap) caps;  // of --try-caps, the first with no cap
    int exit_status;
} ProgramReport;

// For the log's last timing. The recorder may be NULL.
void program_report_add(ProgramReport *report, const Run *run, const Recorder *recorder);

void program_report_write(const ProgramReport *report, Text *out); // as text, JSON or CSV
bool program_report_page(const ProgramReport *report, Text *out);  // false if nothing was timed
void program_report_free(ProgramReport *report);

// Where --save puts a launch. The name has none of the kernel's namespaces, templates or
// parameters.
void program_report_launch_path(const char *folder, size_t launch, const char *kernel, Text *path);
