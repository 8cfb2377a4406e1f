#include "cli/register_caps.h"

#include "base/arithmetic.h"
#include "cli/command.h"
#include "cuda/host.h"
#include "cuda/toolkit.h"
#include "job/scratch.h"
#include "model/occupancy_advice.h"
#include "view/program.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

typedef struct Rerun {
    const ProgramReport *report;
    size_t file_count;
    const char **command;
    Guard silence;
    size_t launch; // the one that matters
    ProgramLog log;
} Rerun;

// The launches before it leave the caches as it finds them.
static bool wants(void *context, const ModuleKernel *kernel) {
    (void)kernel;
    const Rerun *rerun = context;
    return !rerun->report->arguments->cold || rerun->log.launches.count == rerun->launch;
}

static bool starts(void *context, const KernelCall *call, Error *error) {
    (void)context, (void)call, (void)error;
    return true;
}

static bool timing_goes_on(void *context, const Run *run) {
    (void)run;
    return console_goes_on(context);
}

static bool simulate(void *context, Run *run, Error *error) {
    return run_finish(run, &(Watcher){timing_goes_on, context}, error);
}

static bool simulated(void *context, const Run *run, Error *error) {
    (void)run;
    const Rerun *rerun = context;
    return rerun->log.launches.count <= rerun->launch || error_set(error, "the launch is past");
}

static bool executing(void *context, const KernelCall *call, int64_t blocks_done) {
    (void)call, (void)blocks_done;
    return console_goes_on(context);
}

static void tell(void *context, const char *text) {
    (void)context, (void)text;
}

// A cap of 0 is none.
static bool compile_and_run(Rerun *rerun, int64_t cap, const char *scratch, Error *error) {
    const ProgramReport *report = rerun->report;
    const Arguments *arguments = report->arguments;
    Text flags = {0}, path = {0};
    text_add(&flags, text_string(&arguments->nvcc));
    if (cap) text_printf(&flags, " -maxrregcount=%lld", (long long)cap);
    Compilation compilation = {arguments->operands.items, rerun->file_count, flags.data, scratch,
                               rerun->silence};
    DeviceOptions wanted = {
        report->program,       scratch,
        arguments->simulation, arguments_threads(arguments),
        arguments->cold,       {wants, starts, simulate, simulated, executing, tell, rerun},
        .custody = NULL};
    bool compiled = host_install_libraries(scratch, error) &&
                    toolkit_compile(&compilation, report->hardware, &path, error);
    Device *device = compiled ? device_create(report->hardware, wanted, &rerun->log, error) : NULL;
    Process process;
    rerun->command[0] = path.data;
    bool ran = device && host_run(rerun->command, scratch, device, rerun->silence, &process, error);
    device_destroy(device);
    text_free(&flags);
    text_free(&path);
    return ran;
}

static bool try_cap(Rerun *rerun, int64_t cap, RegisterCap *tried, Error *error) {
    Text scratch = {0};
    bool created = scratch_create(&scratch, error),
         ran = created && compile_and_run(rerun, cap, scratch.data, error);
    if (created) scratch_remove(scratch.data);
    text_free(&scratch);
    const ProgramLog *log = &rerun->log;
    const Results *results = ran && log->launches.count > rerun->launch
                                 ? program_log_results(log, &log->launches.items[rerun->launch])
                                 : NULL;
    if (results)
        *tried = (RegisterCap){cap, results->regs, results->blocks_per_sm, results->time_ns};
    else if (ran)
        error_set(error,
                  "--try-caps: launch %zu was not reached and timed again; the program must run "
                  "the same with no input",
                  rerun->launch);
    program_log_free(&rerun->log);
    rerun->log = (ProgramLog){0};
    return results != NULL;
}

bool register_caps_try(ProgramReport *report, size_t file_count, const char **command,
                       Error *error) {
    int64_t slowest = program_slowest_timing(&report->log);
    if (slowest == NOT_TIMED) return true;
    const LoggedTiming *timing = &report->log.timings.items[slowest];
    if (!(timing->results.limiters >> RESOURCE_REGISTERS & 1)) return true;
    Launch launch = {.block = report->log.launches.items[timing->launch].block,
                     .regs = timing->results.regs,
                     .carveout = NOT_GIVEN};
    Rerun rerun = {report,
                   file_count,
                   command,
                   {.goes_on = console_goes_on, .output = open("/dev/null", O_WRONLY | O_CLOEXEC)},
                   .launch = timing->launch};
    if (rerun.silence.output < 0)
        return error_set(error, "cannot open /dev/null: %s", strerror(errno));
    int64_t blocks = timing->results.blocks_per_sm, last = launch.regs;
    const int64_t wanted[] = {blocks + 1, blocks + divide_up(blocks, 2), 2 * blocks};
    bool tried = try_cap(&rerun, 0, LIST_PUSH(report->caps), error);
    for (size_t i = 0; tried && i < COUNT_OF(wanted); i++) {
        Launch trimmed;
        if (!occupancy_trim(report->hardware, &launch, wanted[i], &trimmed) || trimmed.regs == last)
            continue;
        last = trimmed.regs;
        tried = try_cap(&rerun, last, LIST_PUSH(report->caps), error);
    }
    close(rerun.silence.output);
    return tried;
}

void register_caps_text(const ProgramReport *report, Text *out) {
    const RegisterCap *own = report->caps.items;
    if (!report->arguments->try_caps || report->exit_status) return;
    text_add(
        out,
        report->caps.count > 1
            ? "\nThat launch, compiled again with a cap on registers:\n"
            : "\nNo cap on registers was tried, since none would let more of its blocks fit.\n");
    for (size_t i = 1; i < report->caps.count; i++)
        text_printf(out, "%6.2fx  with -maxrregcount=%lld: %s and %s per SM\n",
                    own->time_ns / own[i].time_ns, (long long)own[i].cap,
                    number_of(own[i].regs, "register").text,
                    number_of(own[i].blocks_per_sm, "block").text);
}

void register_caps_json(const ProgramReport *report, Json *json) {
    const RegisterCap *own = report->caps.items;
    if (!report->arguments->try_caps || report->exit_status) return;
    json_begin_array(json, "register_caps");
    for (size_t i = 1; i < report->caps.count; i++) {
        json_begin_object(json, NULL);
        json_put_integer(json, "cap", own[i].cap);
        json_put_integer(json, "regs", own[i].regs);
        json_put_integer(json, "blocks_per_sm", own[i].blocks_per_sm);
        json_put_real(json, "speedup", own->time_ns / own[i].time_ns);
        json_end_object(json);
    }
    json_end_array(json);
}
