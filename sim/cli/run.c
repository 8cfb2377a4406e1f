// `smsim run`: builds and runs a whole CUDA program, and reports on its launches.
#include "cli/command.h"
#include "cli/output_file.h"
#include "cli/pictures.h"
#include "cli/program_observer.h"
#include "cli/register_caps.h"
#include "cuda/host.h"
#include "cuda/toolkit.h"
#include "job/scratch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct ProgramRun {
    const Arguments *arguments;
    size_t file_count; // of the operands; the rest are the program's arguments
    bool compiles;
    ProgramReport report;
    ProgramObserver observer;
    Text scratch;
} ProgramRun;

static bool is_source(const char *name) {
    static const char *const extensions[] = {".cu", ".cpp", ".cc", ".cxx", ".c"};
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (text_has_extension(name, extensions[i])) return true;
    return false;
}

static bool check_usage(ProgramRun *run, Error *error) {
    const Arguments *arguments = run->arguments;
    const char *const *operands = arguments->operands.items;
    run->file_count = arguments->plain_operands ? arguments->plain_operands : 1;
    run->compiles = is_source(operands[0]);
    for (size_t i = 1; i < run->file_count; i++)
        if (!run->compiles || access(operands[i], F_OK) != 0)
            return error_set(
                error, "'%.200s' is not a file to compile; the program's own arguments go after --",
                operands[i]);
    if (arguments->nvcc.length && !run->compiles)
        return error_set(error, "--nvcc goes with a .cu file");
    if (arguments->try_caps && (!run->compiles || arguments->csv))
        return error_set(error,
                         "--try-caps goes with a .cu file, and with the text report or --json");
    if (arguments->csv && arguments->lines)
        return error_set(error, "--lines goes with the text report or --json, not with --csv");
    if (output_file_same(arguments->output, arguments->html))
        return error_set(error, "--output and --html need different files");
    return pictures_check_usage(arguments, false, error);
}

static bool check_files(const ProgramRun *run, Error *error) {
    const Arguments *arguments = run->arguments;
    const char *first = arguments->operands.items[0];
    if (run->compiles && access(first, R_OK) != 0)
        return error_set(error, "cannot read '%.400s': %s", first, strerror(errno));
    static const char *const workloads[] = {".trace", ".sass", ".cubin", ".launch"};
    for (size_t i = 0; i < COUNT_OF(workloads); i++)
        if (text_has_extension(first, workloads[i]))
            return error_set(error, "'%.400s' is one kernel and not a program, so leave out `run`",
                             first);
    if (arguments->output &&
        (!output_file_check(arguments->output, arguments->operands.items, run->file_count, error) ||
         !output_file_check(arguments->output, &arguments->database, 1, error)))
        return false;
    if (!pictures_check_files(arguments, error)) return false;
    return !arguments->save || mkdir(arguments->save, ACCESSPERMS) == 0 || errno == EEXIST ||
           error_set(error, "cannot make the folder '%.400s': %s", arguments->save,
                     strerror(errno));
}

static bool find_program(const ProgramRun *run, Text *path, Error *error) {
    const Arguments *arguments = run->arguments;
    const char *first = arguments->operands.items[0];
    if (run->compiles) {
        Compilation compilation = {arguments->operands.items,
                                   run->file_count,
                                   arguments->nvcc.data,
                                   run->scratch.data,
                                   {.goes_on = console_goes_on}};
        return toolkit_compile(&compilation, run->report.hardware, path, error);
    }
    text_printf(path, "%s%s", !strchr(first, '/') && access(first, F_OK) == 0 ? "./" : "", first);
    return true;
}

static void warn_at_end(ProgramRun *run, const Process *process, bool stopped) {
    const Arguments *arguments = run->arguments;
    ProgramLog *log = &run->report.log;
    Text warnings = {0};
    if (process->signal && !stopped)
        text_printf(&warnings, "the program was ended by a signal: %s\n",
                    strsignal(process->signal));
    if (console_stopping())
        text_add(&warnings,
                 "the run was interrupted, so the report has only the launches so far\n");
    if (!stopped && arguments->launch.kernel && run->observer.named_launches == 0)
        text_printf(&warnings, "--kernel '%.200s' names none of the kernels that were launched\n",
                    arguments->launch.kernel);
    else if (!stopped && arguments->launches.end &&
             run->observer.named_launches <= arguments->launches.first)
        text_printf(
            &warnings,
            "--launches starts past the last of the %lld to choose from, which count from 0\n",
            (long long)run->observer.named_launches);
    console_warn(run->report.program, warnings.data);
    text_add(&log->warnings, text_string(&warnings));
    text_free(&warnings);
}

// Returns false if the program did not start.
static bool run_on_device(ProgramRun *run, const char *path, Error *error) {
    const Arguments *arguments = run->arguments;
    DeviceOptions wanted = {run->report.program,   run->scratch.data,
                            arguments->simulation, arguments_threads(arguments),
                            arguments->cold,       program_observer(&run->observer),
                            .custody = NULL};
    wanted.simulation.sms = pictures_sms(arguments);
    expectations_demand(&arguments->expectations, &wanted.simulation);
    Device *device = device_create(run->report.hardware, wanted, &run->report.log, error);
    Words command = {0};
    *LIST_PUSH(command) = path;
    for (size_t i = run->file_count; i < arguments->operands.count; i++)
        *LIST_PUSH(command) = arguments->operands.items[i];
    *LIST_PUSH(command) = NULL;
    Process process;
    bool ran = device && host_run(command.items, run->scratch.data, device,
                                  (Guard){.goes_on = console_goes_on}, &process, error);
    if (ran) {
        const Error *failure = device_failure(device);
        run->report.exit_status = failure ? (int)console_fail(failure) : process.status;
        warn_at_end(run, &process, failure || console_stopping());
    }
    device_destroy(device);
    Error untried;
    if (ran && arguments->try_caps && run->report.exit_status == 0 &&
        !register_caps_try(&run->report, run->file_count, command.items, &untried)) {
        run->report.exit_status = (int)console_fail(&untried);
        run->report.caps.count = 0;
    }
    free((void *)command.items);
    return ran;
}

// A condition must not pass for want of a launch that it could be checked on.
static void check_that_launches_were_graded(ProgramReport *report) {
    if (!report->arguments->expectations.count) return;
    bool all = report->log.timings.count > 0;
    for (size_t i = 0; i < report->log.launches.count; i++)
        all &= !report->log.launches.items[i].error;
    if (!all || report->log.lacks_timings)
        text_printf(&report->failures,
                    "%s: --expect fails, since no launch was timed or one could not be\n",
                    report->program);
}

static Status present(ProgramRun *run) {
    const Arguments *arguments = run->arguments;
    ProgramReport *report = &run->report;
    Status status = (Status)report->exit_status;
    Error error;
    Text out = {0}, page = {0};
    if (!arguments->output && !arguments->json && !arguments->csv) text_add(&out, "\n");
    program_report_write(report, &out);
    if (!arguments->output)
        console_tell(&out);
    else if (!output_file_write(arguments->output, &out, &error))
        status = console_fail(&error);
    if (arguments->html && !program_report_page(report, &page))
        console_warn(report->program, "no launch was timed, so --html wrote no page");
    else if (arguments->html && !output_file_write(arguments->html, &page, &error))
        status = console_fail(&error);
    text_free(&out);
    text_free(&page);
    check_that_launches_were_graded(report);
    if (status == STATUS_DONE && report->failures.length) status = STATUS_EXPECTATION_FAILED;
    console_tell(&report->failures);
    return status;
}

static bool build_and_run(ProgramRun *run, Error *error) {
    if (!scratch_create(&run->scratch, error)) return false;
    Text path = {0};
    bool ran = host_install_libraries(run->scratch.data, error) &&
               find_program(run, &path, error) && run_on_device(run, path.data, error);
    scratch_remove(run->scratch.data);
    text_free(&path);
    return ran;
}

Status command_run(const Arguments *arguments) {
    Hardware hardware;
    Error error;
    ProgramRun run = {.arguments = arguments,
                      .report = {.arguments = arguments,
                                 .hardware = &hardware,
                                 .program = arguments->operands.items[0]}};
    run.observer.report = &run.report;
    if (!check_usage(&run, &error)) return command_usage_error("run", "%s", error.message);
    const Defines *settings = &arguments->settings;
    if (!config_load(arguments->config, settings->items, settings->count, &hardware, &error) ||
        !check_files(&run, &error))
        return console_fail(&error);
    if (arguments->database) {
        run.observer.store = store_open(arguments->database, console_stopping, &error);
        if (!run.observer.store) return console_fail(&error);
    }
    Status status = build_and_run(&run, &error) ? present(&run) : console_fail(&error);
    store_close(run.observer.store);
    free(run.observer.choices.items);
    program_report_free(&run.report);
    text_free(&run.scratch);
    return status;
}
