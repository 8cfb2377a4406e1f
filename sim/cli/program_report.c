#include "cli/program_report.h"

#include "cli/pictures.h"
#include "cli/register_caps.h"
#include "job/spelling.h"
#include "sass/saved.h"
#include "view/html.h"
#include "view/program.h"
#include "view/shell.h"
#include "view/warnings.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static Grade grade_of(const Arguments *arguments, const Run *run) {
    return (Grade){&arguments->expectations, run ? &run->results : NULL, NULL};
}

static bool becomes_slowest(ProgramReport *report, size_t timing) {
    const ProgramLog *log = &report->log;
    size_t kernel = log->launches.items[log->timings.items[timing].launch].kernel;
    while (report->slowest.count <= kernel) *LIST_PUSH(report->slowest) = NOT_TIMED;
    int64_t *slowest = &report->slowest.items[kernel];
    if (*slowest != NOT_TIMED) {
        if (log->timings.items[timing].results.time_ns <=
            log->timings.items[*slowest].results.time_ns)
            return false;
        text_free(&report->parts.items[*slowest].text);
        text_free(&report->parts.items[*slowest].page);
    }
    *slowest = (int64_t)timing;
    return true;
}

static void add_text(const Arguments *arguments, const Run *run, const Recorder *recorder,
                     Text *out) {
    Report view = run_report(run);
    report_text(&view, out);
    grade_text(grade_of(arguments, run), out);
    if (arguments->lines) {
        text_add(out, "\n");
        report_lines(&view, arguments->sass, out);
    }
    Error writes_no_file;
    if (recorder) pictures_draw(arguments, run, recorder_recording(recorder), out, &writes_no_file);
}

void program_report_add(ProgramReport *report, const Run *run, const Recorder *recorder) {
    const Arguments *arguments = report->arguments;
    size_t timing = report->parts.count;
    LaunchParts *parts = LIST_PUSH(report->parts);
    Report view = run_report(run);
    if (arguments->json) {
        Json json = {.out = &parts->members, .depth = 1, .has_member = true};
        grade_json(grade_of(arguments, run), &json);
        report_json(&view, &json);
        if (arguments->lines) report_lines_json(&view, &json);
    } else if (arguments->csv) {
        Csv csv = {.out = &parts->cells, .in_row = true};
        grade_csv(grade_of(arguments, run), &csv);
        report_csv(&view, &csv);
        warnings_csv(view.warnings, &csv);
    }
    Text place = {0};
    text_printf(&place, "%s: launch %zu of %.200s", report->program,
                report->log.timings.items[timing].launch, run->workload->name);
    grade_failures(grade_of(arguments, run), place.data, &report->failures);
    text_free(&place);

    if (!becomes_slowest(report, timing)) return;
    if (!arguments->json && !arguments->csv) add_text(arguments, run, recorder, &parts->text);
    if (!arguments->html) return;
    PageRun page_run = {.report = view,
                        .recording = recorder_recording(recorder),
                        .label = report->program,
                        .listing = true};
    page_run_json(&page_run, NULL, &(Json){.out = &parts->page});
}

static void add_launch_json(const ProgramReport *report, size_t index, Json *json) {
    const ProgramLog *log = &report->log;
    const LoggedLaunch *launch = &log->launches.items[index];
    const LoggedKernel *kernel = &log->kernels.items[launch->kernel];
    json_begin_object(json, NULL);
    json_put_string(json, "workload", report->program);
    json_put_integer(json, "launch", (int64_t)index);
    json_put_bool(json, "timed", launch->timing != NOT_TIMED);
    if (launch->timing != NOT_TIMED) {
        size_t simulated = log->timings.items[launch->timing].launch;
        if (simulated != index) json_put_integer(json, "repeat_of", (int64_t)simulated);
        text_add(json->out, report->parts.items[launch->timing].members.data);
    } else {
        json_put_string(json, "kernel", kernel->name);
        if (kernel->library) {
            json_put_bool(json, "on_host", true);
        } else {
            dim3_json(json, "grid", launch->grid);
            dim3_json(json, "block", launch->block);
        }
        warnings_json(launch->warnings, json);
        if (launch->error) json_put_string(json, "error", launch->error);
    }
    json_end_object(json);
}

static void write_json(const ProgramReport *report, Text *out) {
    const ProgramLog *log = &report->log;
    Json json = {.out = out, .indented_levels = 2};
    json_begin_object(&json, NULL);
    json_put_string(&json, "program", report->program);
    json_put_string(&json, "gpu", report->hardware->gpu.name);
    json_put_integer(&json, "exit_status", report->exit_status);
    json_put_real(&json, "time_ns", log->kernel_ns);
    json_put_real(&json, "copy_ns", log->copy_ns);
    json_begin_array(&json, "launches");
    for (size_t i = 0; i < log->launches.count; i++) add_launch_json(report, i, &json);
    json_end_array(&json);
    register_caps_json(report, &json);
    warnings_json(log->warnings.data, &json);
    json_end_object(&json);
    text_add(out, "\n");
}

static void write_csv(const ProgramReport *report, Text *out) {
    const ProgramLog *log = &report->log;
    Grade untimed = grade_of(report->arguments, NULL);
    Csv csv = {.out = out};
    csv_put_text(&csv, "workload");
    csv_put_text(&csv, "launch");
    grade_csv_header(untimed, &csv);
    report_csv_header(&csv);
    csv_put_text(&csv, "warnings");
    csv_put_text(&csv, "error");
    csv_end_row(&csv);
    for (size_t i = 0; i < log->launches.count; i++) {
        const LoggedLaunch *launch = &log->launches.items[i];
        csv_put_text(&csv, report->program);
        csv_put_integer(&csv, (int64_t)i);
        if (launch->timing != NOT_TIMED) {
            text_add(out, report->parts.items[launch->timing].cells.data);
        } else {
            grade_csv(untimed, &csv);
            report_csv_without_results(log->kernels.items[launch->kernel].name, report->hardware,
                                       launch->grid, launch->block, &csv);
            warnings_csv(launch->warnings, &csv);
        }
        csv_put_text(&csv, launch->error ? launch->error : "");
        csv_end_row(&csv);
    }
}

void program_report_launch_path(const char *folder, size_t launch, const char *kernel, Text *path) {
    enum { MOST_BYTES = 60 };
    const char *end = kernel + strcspn(kernel, "<(");
    const char *start = end;
    while (start > kernel && end - start < MOST_BYTES &&
           (isalnum((unsigned char)start[-1]) || start[-1] == '_'))
        start--;
    text_printf(path, "%s/%04zu-%.*s" SAVED_EXTENSION, folder, launch, (int)(end - start), start);
}

static void offer_explain(const ProgramReport *report, size_t launch, Text *out) {
    const Arguments *arguments = report->arguments;
    const ProgramLog *log = &report->log;
    Text path = {0};
    Job job = arguments_job(arguments);
    program_report_launch_path(arguments->save ? arguments->save : "launches", launch,
                               log->kernels.items[log->launches.items[launch].kernel].name, &path);
    text_printf(out, "\nTo see what a fix would gain, %s:\n  smsim explain --fixes",
                arguments->save ? "run" : "run the program again with --save launches, and then");
    if (job.config) shell_add_word(out, "--config"), shell_add_word(out, job.config);
    job_spell_options(&(Job){.settings = job.settings,
                             .setting_count = job.setting_count,
                             .launch = LAUNCH_OPTIONS_NONE},
                      out);
    shell_add_word(out, path.data);
    text_add(out, "\n");
    text_free(&path);
}

static void write_text(const ProgramReport *report, Text *out) {
    const ProgramLog *log = &report->log;
    program_text(log, report->program, report->hardware, out);
    int64_t slowest = program_slowest_timing(log);
    if (slowest == NOT_TIMED) return;
    text_add(out, "\n");
    if (log->launches.count > 1)
        text_printf(out, "The slowest kernel, in launch %zu:\n",
                    log->timings.items[slowest].launch);
    text_add(out, report->parts.items[slowest].text.data);
    register_caps_text(report, out);
    offer_explain(report, log->timings.items[slowest].launch, out);
}

void program_report_write(const ProgramReport *report, Text *out) {
    const Arguments *arguments = report->arguments;
    (arguments->json ? write_json : arguments->csv ? write_csv : write_text)(report, out);
}

bool program_report_page(const ProgramReport *report, Text *out) {
    int64_t slowest = program_slowest_timing(&report->log);
    if (slowest == NOT_TIMED) return false;
    Text program = {0};
    program_page_json(&report->log, report->program, report->hardware,
                      &(Json){.out = &program, .depth = 1, .has_member = true});
    html_report(&report->parts.items[slowest].page, program.data, out);
    text_free(&program);
    return true;
}

void program_report_free(ProgramReport *report) {
    for (size_t i = 0; i < report->parts.count; i++) {
        LaunchParts *parts = &report->parts.items[i];
        text_free(&parts->text);
        text_free(&parts->members);
        text_free(&parts->cells);
        text_free(&parts->page);
    }
    free(report->parts.items);
    free(report->slowest.items);
    free(report->caps.items);
    text_free(&report->failures);
    program_log_free(&report->log);
}
