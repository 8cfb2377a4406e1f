// `smsim explain`: which change would make a workload faster, by trying each.
#include "study/explain.h"

#include "cli/command.h"
#include "cli/html_file.h"
#include "cli/pictures.h"

static bool show_first_run(void *context, const Run *run) {
    (void)context;
    if (console_progress_due())
        console_progress("%s as given: %s", run->workload->name,
                         number_of(gpu_counters(run->gpu).cycles, "cycle").text);
    return !console_stopping();
}

static bool show_progress(int64_t finished, int64_t total) {
    if (console_progress_due())
        console_progress("%s of %s tried", number_grouped(finished).text,
                         number_of(total, "change").text);
    return !console_stopping();
}

static bool write_page(const Arguments *arguments, const Inquiry *inquiry, const Recorder *recorder,
                       const Explanation *explanation, Error *error) {
    HtmlFile file = {0};
    html_file_add(&file, arguments, inquiry->request.workload, inquiry->base,
                  recorder_recording(recorder));
    explanation_fixes_json(explanation,
                           &(Json){.out = &file.members, .depth = 1, .has_member = true});
    return html_file_finish(&file, arguments, true, error);
}

// The recorder is NULL without --html.
static bool print_explanation(const Arguments *arguments, const Inquiry *inquiry,
                              const Recorder *recorder, Error *error) {
    Explanation explanation;
    Text out = {0};
    bool explained = explain(inquiry, &explanation, error) &&
                     (!recorder || write_page(arguments, inquiry, recorder, &explanation, error));
    if (explained && arguments->json)
        explanation_json(&explanation, &out);
    else if (explained)
        (arguments->csv ? explanation_csv : explanation_text)(&explanation, &out);
    console_print(&out);
    explanation_free(&explanation);
    return explained;
}

Status command_explain(const Arguments *arguments) {
    Hardware hardware;
    Input input = {0};
    Run base = {0};
    Recorder *recorder = NULL;
    Error error;
    Inquiry inquiry = {{arguments->operands.items[0], arguments_job(arguments)},
                       &base,
                       arguments_threads(arguments),
                       show_progress,
                       arguments->fixes};
    Job *job = &inquiry.request.job;
    job->hardware = &hardware;
    job->source = &input.source;
    job->options.patience = EXPLAIN_PATIENCE;
    bool done = config_load(job->config, job->settings, job->setting_count, &hardware, &error) &&
                job_read_workload(inquiry.request.workload, NULL,
                                  &(Wanted){job->launch.kernel, &hardware}, &input, &error) &&
                pictures_check_files(arguments, &error) && job_open(job, &base, &error) &&
                pictures_run(arguments, &base, &(Watcher){show_first_run, NULL}, &recorder, &error);
    if (done) {
        console_warn(input.source.name, base.warnings.data);
        done = print_explanation(arguments, &inquiry, recorder, &error);
    }
    recorder_destroy(recorder);
    run_close(&base);
    input_free(&input);
    return done ? STATUS_DONE : console_fail(&error);
}
