// `smsim WORKLOAD...`: runs each workload and prints its report. One that fails stops no other.
#include "base/number.h"
#include "cli/command.h"
#include "view/report.h"

// The output so far. It is printed after each workload.
typedef struct Session {
    const Arguments *arguments;
    Job job;
    Text out;
    Json json;
    Csv csv;
    size_t reports;
} Session;

static bool show_progress(void *context, const Run *run) {
    (void)context;
    if (console_progress_due()) {
        Counters counters = sm_counters(run->sm);
        console_progress("%s: %s of %s done, %s", run->workload->name,
                         number_grouped(counters.blocks_finished).text,
                         number_of(sm_block_count(run->sm), "block").text,
                         number_of(counters.cycles, "cycle").text);
    }
    return !console_stopping();
}

static bool several(const Session *session) {
    return session->arguments->operands.count > 1;
}

static void begin_output(Session *session) {
    if (session->arguments->csv) {
        csv_put_text(&session->csv, "workload");
        report_csv_header(&session->csv);
        csv_put_text(&session->csv, "error");
        csv_end_row(&session->csv);
    } else if (session->arguments->json && several(session)) {
        session->json.indented_levels += 2;
        json_begin_object(&session->json, NULL);
        json_begin_array(&session->json, "runs");
    }
}

static void end_output(Session *session) {
    if (session->arguments->json && several(session)) {
        json_end_array(&session->json);
        json_end_object(&session->json);
    }
    if (session->json.has_member) text_add(&session->out, "\n");
    console_print(&session->out);
}

static void add_row(Session *session, const char *name, const Report *report, const char *failure) {
    csv_put_text(&session->csv, name);
    report_csv(report, &session->csv);
    csv_put_text(&session->csv, failure);
    csv_end_row(&session->csv);
}

static void add_report(Session *session, const char *name, const Run *run) {
    const Arguments *arguments = session->arguments;
    Report report = run_report(run);
    if (arguments->csv) {
        add_row(session, name, &report, "");
    } else if (arguments->json) {
        json_begin_object(&session->json, NULL);
        json_put_string(&session->json, "workload", name);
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
        if (arguments->lines) {
            text_add(&session->out, "\n");
            report_lines(&report, &session->out);
        }
    }
}

static void add_failure(Session *session, const char *name, const Error *error) {
    Text failure = {0};
    error_summarize(error, &failure);
    if (session->arguments->csv) {
        add_row(session, name, NULL, failure.data);
    } else if (session->arguments->json && several(session)) {
        json_begin_object(&session->json, NULL);
        json_put_string(&session->json, "workload", name);
        json_put_string(&session->json, "error", failure.data);
        json_end_object(&session->json);
    }
    text_free(&failure);
}

static Status simulate(Session *session, const char *name) {
    Input input;
    Run run = {0};
    Error error;
    Job job = session->job;
    job.source = &input.source;
    bool ran = job_read_workload(name, NULL, &input, &error) && job_open(&job, &run, &error);
    if (run.workload) console_warn(input.source.name, run.workload->warnings);
    ran = ran && run_finish(&run, &(Watcher){show_progress, NULL}, &error);

    Status status = STATUS_DONE;
    if (ran) {
        console_warn(input.source.name, sm_warnings(run.sm));
        add_report(session, name, &run);
    } else {
        status = console_fail(&error);
        if (!console_stopping()) add_failure(session, name, &error);
    }
    console_print(&session->out);
    run_close(&run);
    input_free(&input);
    return status;
}

Status command_simulate(const Arguments *arguments) {
    if (arguments->csv && arguments->lines)
        return command_usage_error("",
                                   "--lines goes with the text report or --json, not with --csv");
    Session session = {.arguments = arguments, .job = arguments_job(arguments)};
    session.json = (Json){.out = &session.out, .indented_levels = 1};
    session.csv = (Csv){.out = &session.out};

    Hardware hardware;
    Error error;
    Job *job = &session.job;
    if (!config_load(job->config, job->settings, job->setting_count, &hardware, &error))
        return console_fail(&error);
    job->hardware = &hardware;

    begin_output(&session);
    Status worst = STATUS_DONE;
    for (size_t i = 0; i < arguments->operands.count && !console_stopping(); i++) {
        Status status = simulate(&session, arguments->operands.items[i]);
        if (worst != STATUS_BAD_INPUT && status != STATUS_DONE) worst = status;
    }
    end_output(&session);
    return worst;
}
