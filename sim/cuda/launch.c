// One launch: it is timed on memory as it finds it, and then executed, which changes that memory.
#include "cuda/state.h"

#include <stdlib.h>
#include <string.h>

typedef struct Launching {
    Device *device;
    KernelCall call;
    KnownKernel *known;
    Run run; // without a workload unless it is to be timed
    uint64_t key;
    int64_t timing; // an earlier launch's, or NOT_TIMED
    bool simulated, cancelled;
    Execution execution;
} Launching;

static void prepare_driver_memory(const Launching *launching, uint64_t textures) {
    const KernelCall *call = &launching->call;
    uint8_t *memory = address_space_holding(call->space, call->driver_base, DRIVER_BYTES)->data;
    memset(memory, 0, DRIVER_ARGUMENTS);
    memcpy(memory + DRIVER_TEXTURES, &textures, sizeof textures);
    memcpy(memory + DRIVER_ARGUMENTS, call->arguments, call->kernel->argument_bytes);
}

static void simulate(Launching *launching) {
    Device *device = launching->device;
    const Observer *observer = &device->options.observer;
    Run *run = &launching->run;
    Error error;
    launching->simulated = run_launch_on(run, device_gpu(device), &error) &&
                           observer->simulate(observer->context, run, &error);
    if (launching->simulated) return;
    text_printf(&run->warnings, "it was not timed: %.*s\n", (int)strcspn(error.message, "\n"),
                error.message);
    device->log->lacks_timings = true;
    observer->simulated(observer->context, NULL, &error);
    gpu_destroy(device->gpu);
    device->gpu = NULL;
}

static bool time_launch(Launching *launching, Error *error) {
    Device *device = launching->device;
    const Observer *observer = &device->options.observer;
    Run *run = &launching->run;
    run->hardware = *device->hardware;
    if (!observer->starts(observer->context, &launching->call, error) ||
        !run_adopt(run, module_workload(&launching->call, error)))
        return false;
    run->workload->ran_before = launching->known->has_run && !device->options.cold;
    Text cache_state = {0};
    gpu_add_cache_state(device_gpu(device), &cache_state);
    launching->key = repeats_timing_key(&launching->call, run->workload, &cache_state);
    text_free(&cache_state);
    const Remembered *earlier =
        repeats_find_timing(&device->repeats, launching->key, &device->space);
    if (earlier)
        launching->timing = earlier->timing;
    else
        simulate(launching);
    return true;
}

static bool show_progress(void *context, int64_t blocks_done) {
    Launching *launching = context;
    const Observer *observer = &launching->device->options.observer;
    launching->cancelled = !observer->executing(observer->context, &launching->call, blocks_done);
    return !launching->cancelled;
}

static bool execute(Launching *launching, Error *error) {
    Device *device = launching->device;
    Execution *execution = &launching->execution;
    // A launch that was simulated must find out which memory steered it.
    const Execution *idle =
        launching->simulated ? NULL : repeats_find_idle(&device->repeats, &launching->call);
    for (size_t i = 0; idle && i < idle->uses.count; i++)
        *LIST_PUSH(execution->uses) = idle->uses.items[i];
    if (idle) return true;
    ExecutionOptions options = {device->workers,         device->options.threads, &device->heap,
                                launching->run.workload, show_progress,           launching};
    bool done = execution_run(&launching->call, options, execution, error);
    for (size_t i = 0; i < execution->uses.count; i++)
        if (execution->uses.items[i].changed)
            address_space_nearest(&device->space, execution->uses.items[i].first)->version++;
    if (done) repeats_keep_if_idle(&device->repeats, &launching->call, execution);
    return done;
}

static void warn_of_what_time_lacks(Launching *launching) {
    const Device *device = launching->device;
    const Execution *execution = &launching->execution;
    bool pinned = false, managed = false;
    for (size_t i = 0; i < execution->uses.count; i++) {
        const Allocation *allocation =
            address_space_nearest(&device->space, execution->uses.items[i].first);
        pinned |= device_ownership(device, allocation)->kind == MEMORY_PINNED;
        managed |= device_ownership(device, allocation)->kind == MEMORY_MANAGED;
    }
    Text *warnings = &launching->run.warnings;
    if (execution->called_driver)
        text_add(warnings, "the time leaves out the driver's work for printf, malloc and free\n");
    if (pinned)
        text_add(warnings, "it uses pinned memory of the host, which is timed as device memory and "
                           "so far too fast\n");
    if (managed)
        text_add(warnings,
                 "managed memory is timed as if it were on the GPU already, without page faults\n");
}

static bool log_launch(Launching *launching, const Error *fault, Error *error) {
    Device *device = launching->device;
    ProgramLog *log = device->log;
    const Observer *observer = &device->options.observer;
    Run *run = &launching->run;
    if (launching->simulated && !fault) {
        warn_of_what_time_lacks(launching);
        launching->timing = (int64_t)log->timings.count;
        *LIST_PUSH(log->timings) = (LoggedTiming){log->launches.count, run->results};
        repeats_keep_timing(&device->repeats, launching->key, launching->timing, &device->space,
                            &launching->execution);
    }
    // The fault says more than that the timing failed on it.
    if (fault) text_free(&run->warnings);
    text_add(&run->warnings, text_string(&launching->execution.warnings));
    for (const char *line = run->warnings.data; *line; line += strcspn(line, "\n") + 1)
        device_warn(device, "%.200s: %.*s", launching->call.kernel->name, (int)strcspn(line, "\n"),
                    line);

    LoggedLaunch *logged = program_log_add(log, launching->call.kernel->name, false);
    logged->grid = launching->call.launch.grid;
    logged->block = launching->call.launch.block;
    logged->timing = fault ? NOT_TIMED : launching->timing;
    const Results *results = program_log_results(log, logged);
    if (results) {
        device->clock.ns += results->time_ns;
        log->kernel_ns += results->time_ns;
    } else {
        device->clock.untimed++;
        logged->warnings = alloc_string(run->warnings.data, run->warnings.length);
    }
    if (fault && !launching->cancelled) {
        Text summary = {0};
        error_summarize(fault, &summary);
        logged->error = summary.data;
    }
    return !launching->simulated ||
           observer->simulated(observer->context, fault ? NULL : run, error);
}

static void leave_in_caches(const Launching *launching) {
    Device *device = launching->device;
    const Execution *execution = &launching->execution;
    Extent *touched = NEW(Extent, execution->uses.count + 1);
    for (size_t i = 0; i < execution->uses.count; i++) {
        const AllocationUse *use = &execution->uses.items[i];
        touched[i] = (Extent){use->first, use->end, use->written};
    }
    if (device->options.cold)
        gpu_flush(device_gpu(device));
    else
        gpu_note_touched(device_gpu(device), touched, execution->uses.count);
    free(touched);
}

static CudaStatus report_fault(const Launching *launching, const Error *error) {
    static const CudaStatus statuses[] = {[ENDING_ILLEGAL_ADDRESS] = CUDA_ILLEGAL_ADDRESS,
                                          [ENDING_MISALIGNED_ADDRESS] = CUDA_MISALIGNED_ADDRESS,
                                          [ENDING_ILLEGAL_JUMP] = CUDA_INVALID_PC,
                                          [ENDING_ASSERTION] = CUDA_ASSERTION,
                                          [ENDING_TRAP] = CUDA_LAUNCH_FAILED,
                                          [ENDING_STOPPED] = STATUS_STOP};
    CudaStatus status = statuses[launching->execution.ending];
    if (status == STATUS_STOP) return device_fail(launching->device, error);
    const Observer *observer = &launching->device->options.observer;
    Text text = {0};
    text_add(&text, text_string(&launching->execution.diagnostics));
    error_render(error, &text);
    observer->tell(observer->context, text.data);
    text_free(&text);
    return status;
}

CudaStatus device_launch(Device *device, const LaunchFacts *facts, const char *arguments,
                         CudaStatus *fault, Text *output) {
    Launching launching = {
        .device = device, .known = &device->kernels.items[facts->kernel], .timing = NOT_TIMED};
    CudaStatus status = device_admit(device, facts, &launching.call);
    if (status != CUDA_OK) return status;
    launching.call.arguments = (const uint8_t *)arguments;
    prepare_driver_memory(&launching, facts->textures);

    const Observer *observer = &device->options.observer;
    Error error, cause;
    bool sound = !observer->wants(observer->context, launching.call.kernel) ||
                 time_launch(&launching, &error);
    if (sound) {
        bool done = execute(&launching, &cause);
        if (!done) *fault = report_fault(&launching, &cause);
        sound = log_launch(&launching, done ? NULL : &cause, &error);
        leave_in_caches(&launching);
        text_add_bytes(output, text_string(&launching.execution.output),
                       launching.execution.output.length);
    }
    launching.known->has_run = true;
    launching.run.gpu = NULL;
    run_close(&launching.run);
    execution_release(&launching.execution);
    if (!sound) device_fail(device, &error);
    return device->failed ? STATUS_STOP : CUDA_OK;
}
