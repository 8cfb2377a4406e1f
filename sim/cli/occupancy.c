// `smsim occupancy`: what fits on an SM, for options alone, a trace, a listing or a build log.
#include "cli/command.h"
#include "cli/output_file.h"
#include "job/suite.h"
#include "model/launch_text.h"
#include "model/occupancy_advice.h"
#include "sass/read/listing.h"
#include "sass/read/ptxas_log.h"
#include "sass/saved.h"
#include "view/occupancy_charts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// What the workload and the options leave open is filled in here.
static OccupancyCase make_case(const Hardware *hardware, const char *kernel, Launch launch,
                               const LaunchOptions *given) {
    int64_t launched_smem = launch.dynamic_smem;
    launch_apply_options(&launch, given);
    if (!launch.dynamic_smem) launch.dynamic_smem = launched_smem;
    if (!launch.block.x) launch.block = launch.required_block;
    if (launch.barriers == NOT_GIVEN) launch.barriers = 1;
    OccupancyCase subject = {hardware, kernel, launch, .block_assumed = launch.block.x == 0};
    if (subject.block_assumed) {
        int64_t threads = occupancy_suggest(hardware, &launch).block;
        subject.launch.block = (Dim3){threads > 0 ? threads : WARP_SIZE, 1, 1};
    }
    return subject;
}

static void add_json(const OccupancyCase *cases, size_t count, Text *out) {
    Json json = {.out = out, .indented_levels = count > 1 ? 3 : 1};
    if (count > 1) {
        json_begin_object(&json, NULL);
        json_begin_array(&json, "kernels");
    }
    for (size_t i = 0; i < count; i++) {
        json_begin_object(&json, NULL);
        occupancy_json(&cases[i], &json);
        json_end_object(&json);
    }
    if (count > 1) {
        json_end_array(&json);
        json_end_object(&json);
    }
    text_add(out, "\n");
}

static bool write_plot(const Arguments *arguments, const OccupancyCase *cases, size_t count,
                       Error *error) {
    if (count > 1) return error_set(error, "--plot draws one kernel; choose it with --kernel");
    Text svg = {0};
    occupancy_charts_svg(cases, &svg);
    bool written = output_file_check(arguments->plot, NULL, 0, error) &&
                   output_file_write(arguments->plot, &svg, error);
    text_free(&svg);
    return written;
}

static bool answer(const Arguments *arguments, const OccupancyCase *cases, size_t count,
                   Error *error) {
    if (arguments->plot && !write_plot(arguments, cases, count, error)) return false;
    Text out = {0};
    Csv csv = {.out = &out};
    if (arguments->json) {
        add_json(cases, count, &out);
    } else if (arguments->csv) {
        occupancy_csv_header(&csv);
        for (size_t i = 0; i < count; i++) occupancy_csv(&cases[i], &csv);
    } else {
        for (size_t i = 0; i < count; i++) {
            if (i > 0) text_add(&out, "\n");
            occupancy_text(&cases[i], &out);
        }
        if (count == 1) occupancy_charts_text(cases, &out);
    }
    console_print(&out);
    return true;
}

// Each source is a workload that has its own launch.
static bool answer_for_launches(const Arguments *arguments, const Input *inputs, size_t count,
                                const Hardware *hardware, Error *error) {
    Run *runs = NEW(Run, count);
    OccupancyCase *cases = NEW(OccupancyCase, count);
    bool loaded = true;
    for (size_t i = 0; loaded && i < count; i++) {
        Job job = arguments_job(arguments);
        job.hardware = hardware;
        job.source = &inputs[i].source;
        loaded = job_load(&job, &runs[i], error);
        if (!loaded) break;
        const Workload *workload = runs[i].workload;
        console_warn(job.source->name, workload->warnings);
        cases[i] =
            (OccupancyCase){hardware, workload->name, workload->launch,
                            .live_regs = workload->live_regs, .warnings = workload->warnings};
    }
    loaded = loaded && answer(arguments, cases, count, error);
    for (size_t i = 0; i < count; i++) run_close(&runs[i]);
    free(cases);
    free(runs);
    return loaded;
}

static bool answer_for_suite(const Arguments *arguments, const Hardware *hardware, Error *error) {
    SuiteName *members = suite_members();
    LIST(Input) inputs = {0};
    bool read = true;
    for (const SuiteName *member = members; read && member->text[0]; member++)
        read = suite_read(member->text, LIST_PUSH(inputs), error);
    bool answered =
        read && answer_for_launches(arguments, inputs.items, inputs.count, hardware, error);
    for (size_t i = 0; i < inputs.count; i++) input_free(&inputs.items[i]);
    free(inputs.items);
    free(members);
    return answered;
}

static void warn_of_other_architecture(const Hardware *hardware, const SassResources *kernel,
                                       Text *warnings) {
    char own[sizeof kernel->architecture];
    snprintf(own, sizeof own, "sm_%d", hardware_architecture(hardware));
    if (kernel->architecture[0] && strcmp(kernel->architecture, own) != 0)
        text_printf(
            warnings,
            "%s was built for %s, but the answer is for %s (%s); --config picks another GPU\n",
            kernel->name, kernel->architecture, hardware->gpu.name, own);
}

// Each case has its own, but on standard error one kernel speaks for the architecture of all.
static bool warn_and_answer(const Arguments *arguments, const Source *source,
                            const SassResources *kernels, OccupancyCase *cases, size_t count,
                            Error *error) {
    Text *warnings = NEW(Text, count);
    bool told_of_architecture = false;
    for (size_t i = 0; i < count; i++) {
        warn_of_other_architecture(cases[i].hardware, &kernels[i], &warnings[i]);
        size_t repeated = told_of_architecture ? warnings[i].length : 0;
        told_of_architecture |= warnings[i].length > 0;
        doubts_warn(kernels[i].doubts, cases[i].kernel, kernels[i].regs, &arguments->launch,
                    &warnings[i]);
        launch_warn_of_bound(&cases[i].launch, cases[i].kernel, &warnings[i]);
        cases[i].warnings = text_string(&warnings[i]);
        console_warn(source->name, cases[i].warnings + repeated);
    }
    bool answered = answer(arguments, cases, count, error);
    for (size_t i = 0; i < count; i++) text_free(&warnings[i]);
    free(warnings);
    return answered;
}

static bool answer_for_kernels(const Arguments *arguments, const Source *source,
                               const Hardware *hardware, const SassResources *kernels, size_t count,
                               Error *error) {
    OccupancyCase *cases = NEW(OccupancyCase, count);
    bool known = true;
    for (size_t i = 0; known && i < count; i++) {
        const SassResources *kernel = &kernels[i];
        Launch launch = {.block = {kernel->launched_threads, 1, 1},
                         .regs = kernel->regs,
                         .dynamic_smem = kernel->launched_smem,
                         .static_smem = kernel->static_smem,
                         .barriers = kernel->barriers,
                         .block_bound = kernel->block_bound,
                         .required_block = kernel->required_block,
                         .cluster = kernel->cluster};
        known =
            kernel->regs != NOT_GIVEN || arguments->launch.regs != NOT_GIVEN ||
            error_set(error,
                      "%.200s does not say how many registers %.200s has; list it with `cuobjdump "
                      "-sass -res-usage`, or give --regs",
                      source->name, kernel->name);
        cases[i] = make_case(hardware, kernel->name, launch, &arguments->launch);
    }
    known = known && warn_and_answer(arguments, source, kernels, cases, count, error);
    free(cases);
    return known;
}

static bool answer_for_input(const Arguments *arguments, const Input *input,
                             const Hardware *hardware, Error *error) {
    const Source *source = &input->source;
    bool listing = sass_is_listing(source);
    if (saved_is_launch(source) || suite_is_member(source) || (!listing && !ptxas_is_log(source)))
        return answer_for_launches(arguments, input, 1, hardware, error);
    if (arguments->defines.count > 0)
        return error_set(error, "-D sets a trace's param, and %.400s is not a trace", source->name);
    size_t count = 0;
    SassResources *kernels = (listing ? sass_resources : ptxas_resources)(
        source, hardware, arguments->launch.kernel, &count, error);
    if (!kernels) return false;
    bool answered = answer_for_kernels(arguments, source, hardware, kernels, count, error);
    for (size_t i = 0; i < count; i++) free(kernels[i].name);
    free(kernels);
    return answered;
}

Status command_occupancy(const Arguments *arguments) {
    const Defines *settings = &arguments->settings;
    bool has_workload = arguments->operands.count > 0;
    if (!has_workload && (arguments->defines.count > 0 || arguments->launch.kernel))
        return command_usage_error("occupancy", "-D and --kernel need a workload");
    Hardware hardware;
    Error error;
    if (!config_load(arguments->config, settings->items, settings->count, &hardware, &error))
        return console_fail(&error);
    if (!has_workload) {
        OccupancyCase subject =
            make_case(&hardware, "", (Launch){.barriers = NOT_GIVEN}, &arguments->launch);
        return answer(arguments, &subject, 1, &error) ? STATUS_DONE : console_fail(&error);
    }
    if (suite_is_named(arguments->operands.items[0], NULL))
        return answer_for_suite(arguments, &hardware, &error) ? STATUS_DONE : console_fail(&error);
    Input input;
    bool answered =
        job_read_workload(arguments->operands.items[0], NULL,
                          &(Wanted){arguments->launch.kernel, &hardware}, &input, &error) &&
        answer_for_input(arguments, &input, &hardware, &error);
    input_free(&input);
    return answered ? STATUS_DONE : console_fail(&error);
}
