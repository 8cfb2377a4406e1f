#include "cli/program_observer.h"

#include "cli/console.h"
#include "cli/output_file.h"
#include "cli/pictures.h"
#include "sass/read/listing.h"
#include "sass/saved.h"

#include <stdlib.h>
#include <string.h>

// As --kernel chooses among the kernels of a listing.
static bool is_named(ProgramObserver *state, const ModuleKernel *kernel) {
    const char *name = state->report->arguments->launch.kernel;
    if (!name) return true;
    for (size_t i = 0; i < state->choices.count; i++)
        if (state->choices.items[i].kernel == kernel) return state->choices.items[i].named;
    Kernels kernels = {0};
    Error none;
    bool named = false;
    if (listing_find_kernels(module_listing(kernel->module), state->report->hardware, name,
                             &kernels, &none)) {
        for (size_t i = 0; i < kernels.count; i++)
            named |= !cursor_compare(kernels.items[i].symbol, cursor_of(kernel->symbol));
        free(kernels.items);
    }
    *LIST_PUSH(state->choices) = (KernelChoice){kernel, named};
    return named;
}

static bool wants(void *context, const ModuleKernel *kernel) {
    ProgramObserver *state = context;
    if (!is_named(state, kernel)) return false;
    LaunchRange range = state->report->arguments->launches;
    int64_t number = state->named_launches++;
    return !range.end || (number >= range.first && number < range.end);
}

static bool save(void *context, const KernelCall *call, Error *error) {
    const ProgramReport *report = ((ProgramObserver *)context)->report;
    if (!report->arguments->save) return true;
    Text path = {0}, contents = {0};
    program_report_launch_path(report->arguments->save, report->log.launches.count,
                               call->kernel->name, &path);
    Error cause;
    bool saved = saved_write(call, &contents, &cause)
                     ? output_file_write(path.data, &contents, error)
                     : error_set(error, "cannot save '%.400s': %s", path.data, cause.message);
    text_free(&path);
    text_free(&contents);
    return saved;
}

static bool show_progress(const ProgramObserver *state, const char *doing, const char *kernel,
                          int64_t done, int64_t blocks) {
    if (console_progress_due())
        console_progress("launch %zu, %s: %s of %s of %s", state->report->log.launches.count, doing,
                         number_grouped(done).text, number_of(blocks, "block").text, kernel);
    return !console_stopping();
}

static bool show_timing(void *context, const Run *run) {
    return show_progress(context, "timing", run->workload->name,
                         gpu_counters(run->gpu).blocks_finished, gpu_simulated_blocks(run->gpu));
}

static bool show_executing(void *context, const KernelCall *call, int64_t blocks_done) {
    return show_progress(context, "computing", call->kernel->name, blocks_done,
                         dim3_count(call->launch.grid));
}

static bool simulate(void *context, Run *run, Error *error) {
    ProgramObserver *state = context;
    return pictures_run(state->report->arguments, run, &(Watcher){show_timing, state},
                        &state->recorder, error);
}

// The database's copy of the workload says which launch it was. The results are part of that, since
// the program's inputs are not known.
static bool keep(const ProgramObserver *state, const Run *run, Error *error) {
    const ProgramReport *report = state->report;
    const Arguments *arguments = report->arguments;
    size_t launch = report->log.launches.count - 1;
    Text name = {0}, description = {0};
    text_printf(&name, "%s#%zu", report->program, launch);
    text_printf(&description, "# launch %zu of smsim run%s", launch,
                arguments->cold ? " --cold" : "");
    for (size_t i = 0; i < arguments->operands.count; i++)
        text_printf(&description, " %s", arguments->operands.items[i]);
    text_add(&description, "\n# ");
    Report view = run_report(run);
    report_csv(&view, &(Csv){.out = &description});
    Request request = {name.data, arguments_job(arguments)};
    request.job.hardware = report->hardware;
    request.job.source = &(Source){name.data, description.data, description.length};
    bool kept = store_keep(state->store, &request, run, NULL, error);
    text_free(&name);
    text_free(&description);
    return kept;
}

static bool simulated(void *context, const Run *run, Error *error) {
    ProgramObserver *state = context;
    if (run) program_report_add(state->report, run, state->recorder);
    recorder_destroy(state->recorder);
    state->recorder = NULL;
    return !run || !state->store || keep(state, run, error);
}

static void tell(void *context, const char *words) {
    (void)context;
    Text text = {0};
    text_add(&text, words);
    if (console_stopping()) text_free(&text);
    console_tell(&text);
}

Observer program_observer(ProgramObserver *state) {
    return (Observer){wants, save, simulate, simulated, show_executing, tell, state};
}
