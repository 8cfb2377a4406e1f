// `smsim WORKLOAD...`: runs each workload and prints its report. One that fails stops no other.
#include "base/number.h"
#include "cli/command.h"
#include "cli/html_file.h"
#include "cli/pictures.h"
#include "cli/submissions.h"
#include "store/store.h"
#include "view/report.h"
#include "view/warnings.h"

#include <string.h>
#include <time.h>

enum { GRADING_SECONDS = 5 };

// The output so far. It is printed after each workload.
typedef struct Session {
    const Arguments *arguments;
    Job job;
    Store *store;               // or NULL
    const Reference *reference; // or NULL
    WorkCheck work;             // of the present workload
    Text out;
    Json json;
    Csv csv;
    HtmlFile html;
    Hardware versus_hardware;
    size_t reports;
    bool several;
    int64_t time_limit; // for each workload, in seconds; 0 for none
    clock_t started;    // the present workload
} Session;

static bool out_of_time(const Session *session) {
    return session->time_limit &&
           (clock() - session->started) / CLOCKS_PER_SEC >= session->time_limit;
}

static bool show_progress(void *context, const Run *run) {
    if (console_progress_due()) {
        Counters counters = gpu_counters(run->gpu);
        console_progress("%s: %s of %s done, %s", run->workload->name,
                         number_grouped(counters.blocks_finished).text,
                         number_of(gpu_simulated_blocks(run->gpu), "block").text,
                         number_of(counters.cycles, "cycle").text);
    }
    return !console_stopping() && !out_of_time(context);
}

static bool check_goes_on(void *context) {
    if (console_progress_due()) console_progress("checking the work");
    return !console_stopping() && !out_of_time(context);
}

static Grade grade_of(const Session *session, const Results *results) {
    return (Grade){&session->arguments->expectations, results,
                   session->reference ? &session->work : NULL};
}

static void begin_output(Session *session) {
    if (session->arguments->csv) {
        csv_put_text(&session->csv, "workload");
        grade_csv_header(grade_of(session, NULL), &session->csv);
        report_csv_header(&session->csv);
        csv_put_text(&session->csv, "warnings");
        csv_put_text(&session->csv, "error");
        csv_end_row(&session->csv);
    } else if (session->arguments->json && session->several) {
        session->json.indented_levels += 2;
        json_begin_object(&session->json, NULL);
        json_begin_array(&session->json, "runs");
    }
}

static void end_output(Session *session, const Submissions *workloads) {
    if (session->arguments->json && session->several) {
        json_end_array(&session->json);
        warnings_json(workloads->warnings.data, &session->json);
        json_end_object(&session->json);
    }
    if (session->json.has_member) text_add(&session->out, "\n");
    console_print(&session->out);
}

static void add_row(Session *session, const char *name, const Report *report, const char *warnings,
                    const char *failure) {
    csv_put_text(&session->csv, name);
    grade_csv(grade_of(session, report ? report->results : NULL), &session->csv);
    report_csv(report, &session->csv);
    warnings_csv(warnings, &session->csv);
    csv_put_text(&session->csv, failure);
    csv_end_row(&session->csv);
}

static void add_report(Session *session, const char *name, const Run *run) {
    const Arguments *arguments = session->arguments;
    Report report = run_report(run);
    if (arguments->csv) {
        add_row(session, name, &report, report.warnings, "");
    } else if (arguments->json) {
        json_begin_object(&session->json, NULL);
        json_put_string(&session->json, "workload", name);
        grade_json(grade_of(session, &run->results), &session->json);
        report_json(&report, &session->json);
        if (arguments->lines) {
            session->json.indented_levels++;
            report_lines_json(&report, &session->json);
            session->json.indented_levels--;
        }
        json_end_object(&session->json);
    } else {
        if (session->reports++ > 0) text_add(&session->out, "\n");
        report_text(&report, &session->out);
        grade_text(grade_of(session, &run->results), &session->out);
        if (arguments->lines) {
            text_add(&session->out, "\n");
            report_lines(&report, arguments->sass, &session->out);
        }
    }
}

static void add_failure(Session *session, const char *name, const char *warnings,
                        const Error *error) {
    Text failure = {0};
    error_summarize(error, &failure);
    if (session->arguments->csv) {
        add_row(session, name, NULL, warnings, failure.data);
    } else if (session->arguments->json && session->several) {
        json_begin_object(&session->json, NULL);
        json_put_string(&session->json, "workload", name);
        grade_json(grade_of(session, NULL), &session->json);
        warnings_json(warnings, &session->json);
        json_put_string(&session->json, "error", failure.data);
        json_end_object(&session->json);
    }
    text_free(&failure);
}

static bool finish(Session *session, Run *run, Recorder **recorder, Error *error) {
    if (pictures_run(session->arguments, run, &(Watcher){show_progress, session}, recorder, error))
        return true;
    if (!out_of_time(session)) return false;
    error_set(error,
              "stopped at the time limit of %s; does a loop never end? If not, raise --time-limit",
              number_of(session->time_limit, "second").text);
    return run_blame(run, error);
}

static Status present(Session *session, const char *name, const Run *run,
                      const Recorder *recorder) {
    const Arguments *arguments = session->arguments;
    const char *file = run->workload->source->name;
    add_report(session, name, run);
    if (arguments->html)
        html_file_add(&session->html, arguments, name, run, recorder_recording(recorder));
    Error error;
    bool drawn = !recorder ||
                 pictures_draw(arguments, run, recorder_recording(recorder), &session->out, &error);
    console_print(&session->out);
    Text failures = {0};
    grade_failures(grade_of(session, &run->results), file, &failures);
    Status status = failures.length ? STATUS_EXPECTATION_FAILED : STATUS_DONE;
    if (session->work.likeness == LIKENESS_UNKNOWN) status = STATUS_BAD_INPUT;
    console_tell(&failures);
    return drawn ? status : console_fail(&error);
}

// A run that was cancelled is no run to keep.
static bool keep_run(Session *session, const Request *request, const Run *run,
                     const Error *failure) {
    Error error;
    bool cancelled = failure && (console_stopping() || out_of_time(session));
    if (!session->store || cancelled || store_keep(session->store, request, run, failure, &error))
        return true;
    console_fail(&error);
    return false;
}

static Status fail(Session *session, const char *name, const char *warnings, const Error *error) {
    Status status = console_fail(error);
    if (!console_stopping()) add_failure(session, name, warnings, error);
    console_print(&session->out);
    return status;
}

static Status worse(Status first, Status second) {
    return first == STATUS_BAD_INPUT || second == STATUS_DONE ? first : second;
}

// The check has the time limit to itself.
static void check_work(Session *session, const Job *job, const Run *run) {
    session->started = clock();
    work_check_begin(&session->work, session->reference, job->source, &run->hardware, &job->launch,
                     job->options.work_budget);
    work_check_finish(&session->work, check_goes_on, session);
}

static Status simulate_job(Session *session, const char *name, const Job *job) {
    Run run = {0};
    Recorder *recorder = NULL;
    Error error;
    session->started = clock();
    session->work = (WorkCheck){0};
    bool ran = job_open(job, &run, &error);
    // Those known by now are given at once, since the run may be long.
    console_warn(job->source->name, run.warnings.data);
    size_t given = run.warnings.length;
    ran = ran && finish(session, &run, &recorder, &error);
    if (ran && recorder)
        pictures_warn(session->arguments, recorder_recording(recorder), &run.warnings);
    console_warn(job->source->name, text_string(&run.warnings) + given);

    if (ran && session->reference) check_work(session, job, &run);
    Status status = ran ? present(session, name, &run, recorder)
                        : fail(session, name, run.warnings.data, &error);
    if (!keep_run(session, &(Request){name, *job}, &run, ran ? NULL : &error))
        status = STATUS_BAD_INPUT;
    recorder_destroy(recorder);
    run_close(&run);
    return status;
}

static Status simulate(Session *session, const char *name) {
    Input input;
    Error error;
    Job job = session->job;
    job.source = &input.source;
    session->work = (WorkCheck){0};
    Wanted wanted = {job.launch.kernel, session->arguments->versus.count ? NULL : job.hardware};
    bool read = job_read_workload(name, NULL, &wanted, &input, &error);
    Status status = read ? simulate_job(session, name, &job) : fail(session, name, NULL, &error);
    if (status != STATUS_BAD_INPUT && session->arguments->versus.count > 0) {
        JobDraft changed = versus_draft(session->arguments, &job, &session->versus_hardware);
        Figure size;
        draft_keep_size(&changed, job_sm_count(&job), &size);
        status = worse(status, simulate_job(session, name, &changed.job));
        draft_free(&changed);
    }
    input_free(&input);
    return status;
}

static Status simulate_each(const Arguments *arguments, const Hardware *hardware,
                            const Reference *reference, const Submissions *workloads) {
    Session session = {.arguments = arguments,
                       .reference = reference,
                       .job = arguments_job(arguments),
                       .time_limit = arguments->time_limit};
    session.job.hardware = hardware;
    session.job.options.sms = pictures_sms(arguments);
    session.job.threads = arguments_threads(arguments);
    session.versus_hardware = *hardware;
    session.json = (Json){.out = &session.out, .indented_levels = 1};
    session.csv = (Csv){.out = &session.out};
    session.several = workloads->from_folder || workloads->names.count > 1;
    bool grading = workloads->from_folder ||
                   (session.several && (arguments->expectations.count > 0 || reference));
    if (grading && !arguments->time_limit && !arguments->simulation.work_budget)
        session.time_limit = GRADING_SECONDS;
    // Taking all SMs must not be what fails a workload. 0 stays the default.
    if (session.time_limit <= 4 * DEFAULT_PATIENCE_SECONDS)
        session.job.options.patience = session.time_limit * WORK_PER_SECOND / 4;
    expectations_demand(&arguments->expectations, &session.job.options);

    session.several |= arguments->versus.count > 0;

    Error error;
    if (arguments->csv && arguments->lines)
        return command_usage_error("",
                                   "--lines goes with the text report or --json, not with --csv");
    if (!html_file_check_usage(arguments, workloads->names.count, &error) ||
        !pictures_check_usage(arguments, session.several, &error))
        return command_usage_error("", "%s", error.message);
    if (!versus_load_config(arguments, &session.versus_hardware, &error))
        return console_fail(&error);
    if (arguments->database) {
        session.store = store_open(arguments->database, console_stopping, &error);
        if (!session.store) return console_fail(&error);
    }
    if (!pictures_check_files(arguments, &error)) {
        store_close(session.store);
        return console_fail(&error);
    }

    begin_output(&session);
    Status worst = STATUS_DONE;
    for (size_t i = 0; i < workloads->names.count && !console_stopping(); i++)
        worst = worse(worst, simulate(&session, workloads->names.items[i]));
    end_output(&session, workloads);
    store_close(session.store);
    bool complete = worst != STATUS_BAD_INPUT && !console_stopping();
    return html_file_finish(&session.html, arguments, complete, &error) ? worst
                                                                        : console_fail(&error);
}

Status simulate_on(const Arguments *arguments, const Hardware *hardware,
                   const Reference *reference) {
    Submissions workloads;
    Error error;
    Status status = submissions_find(&arguments->operands, &workloads, &error)
                        ? simulate_each(arguments, hardware, reference, &workloads)
                        : console_fail(&error);
    submissions_free(&workloads);
    return status;
}

static bool names_input(const char *name, const Input *input) {
    if (!input->builtin) return input_same_file(name, input->source.name);
    const Source *builtin = builtin_find(TRACE_SHELF, name);
    if (!builtin) builtin = builtin_find(LESSON_TRACE_SHELF, name);
    return builtin && strcmp(builtin->text, input->source.text) == 0;
}

// A trace that is compared with itself is asked whether the options keep its work, so there the
// reference runs as it is written.
static bool open_reference(const Arguments *arguments, const Hardware *hardware, Input *input,
                           Reference *reference, Error *error) {
    if (!job_read_workload(arguments->same_as, NULL, NULL, input, error)) return false;
    bool itself =
        arguments->operands.count == 1 && names_input(arguments->operands.items[0], input);
    return reference_open(&input->source, hardware, arguments->defines.items,
                          itself ? 0 : arguments->defines.count, arguments->simulation.work_budget,
                          reference, error) &&
           reference_finish(reference, console_goes_on, NULL, error);
}

Status command_simulate(const Arguments *arguments) {
    Hardware hardware;
    Input input = {0};
    Reference reference = {0};
    Error error;
    const Defines *settings = &arguments->settings;
    bool ready =
        config_load(arguments->config, settings->items, settings->count, &hardware, &error) &&
        (!arguments->same_as || open_reference(arguments, &hardware, &input, &reference, &error));
    Status status = ready
                        ? simulate_on(arguments, &hardware, arguments->same_as ? &reference : NULL)
                        : console_fail(&error);
    reference_close(&reference);
    input_free(&input);
    return status;
}
