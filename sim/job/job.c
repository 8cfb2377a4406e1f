#include "job/job.h"

#include "job/crew.h"
#include "model/hardware_text.h"

#include <string.h>

bool job_hardware(const Job *job, Hardware *hardware, Error *error) {
    if (!job->hardware)
        return config_load(job->config, job->settings, job->setting_count, hardware, error);
    *hardware = *job->hardware;
    return config_change(hardware, job->settings, job->setting_count, error);
}

int64_t job_sm_count(const Job *job) {
    Hardware hardware = {0};
    Error reported_later;
    job_hardware(job, &hardware, &reported_later);
    return hardware.gpu.sm_count;
}

bool job_load(const Job *job, Run *run, Error *error) {
    *run = (Run){0};
    if (!job_hardware(job, &run->hardware, error)) return false;
    return run_adopt(run, workload_load(job->source, &run->hardware, &job->launch, error));
}

static const char *changed_detail(const Job *job) {
    for (size_t i = 0; i < job->setting_count; i++) {
        Error checked_before;
        const HardwareKey *key = hardware_find_key(job->settings[i].name, &checked_before);
        if (strstr(key->help, ONLY_ALL_SMS_WORDS)) return key->name;
    }
    return NULL;
}

bool job_open(const Job *job, Run *run, Error *error) {
    if (!job_load(job, run, error)) return false;
    GpuOptions options = job->options;
    options.changed_detail = changed_detail(job);
    options.workers = crew_create(job->threads);
    return run_launch(run, options, error);
}

bool job_run(const Job *job, const Watcher *watcher, Run *run, Error *error) {
    return job_open(job, run, error) && run_finish(run, watcher, error);
}
