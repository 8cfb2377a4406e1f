// One run, from its description to its results. It prints nothing and shares nothing, so jobs may
// run side by side on threads.
#pragma once
#include "config/config.h"
#include "job/run.h"
#include "job/workload_file.h"

// Plain data that borrows every pointer. Start from JOB_DEFAULT.
typedef struct Job {
    const char *config;       // a file or a built-in name; NULL for the default
    const Hardware *hardware; // if not NULL, used in place of `config`, so that no file is read
    const Define *settings;   // config keys, applied after either
    size_t setting_count;
    const Source *source; // a trace or a SASS listing; see job_read_workload
    LaunchOptions launch;
    GpuOptions options; // without workers
    int threads;        // for this one run; 0 is 1
} Job;

#define JOB_DEFAULT ((Job){.launch = LAUNCH_OPTIONS_NONE})

// Its GPU with its settings. Even if that fails, it has those that could be applied.
bool job_hardware(const Job *job, Hardware *hardware, Error *error);
int64_t job_sm_count(const Job *job);

// Whatever these three return, call run_close afterwards. Each does the work of the one before it.
bool job_load(const Job *job, Run *run, Error *error); // the hardware and the workload
bool job_open(const Job *job, Run *run, Error *error); // and the GPU, at cycle 0
bool job_run(const Job *job, const Watcher *watcher, Run *run, Error *error); // watcher may be NULL
