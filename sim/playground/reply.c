// A session's progress or outcome, as the Reply of web/types.js.
#include "model/launch_text.h"
#include "playground/state.h"
#include "teach/wording.h"
#include "view/page_data.h"

#include <string.h>

// What the sliders start from.
static void add_inputs(const Workload *workload, Json *json) {
    const Launch *launch = &workload->launch;
    json_begin_object(json, "inputs");
    json_begin_object(json, "launch");
    json_put_string(json, "block", dim3_figure(launch->block).text);
    json_put_string(json, "grid", dim3_figure(launch->grid).text);
    json_put_string(json, "regs", number_suffixed(launch->regs).text);
    json_put_string(json, "smem", number_suffixed(launch->dynamic_smem).text);
    json_end_object(json);
    json_begin_array(json, "params");
    for (uint32_t i = 0; i < workload->param_count && i < PAGE_MAX_PARAMS; i++) {
        const Param *param = &workload->params[i];
        json_begin_object(json, NULL);
        json_put_string(json, "name", param->name);
        json_put_string(json, "value", number_suffixed(param->value).text);
        page_put_clipped(json, "help", param->help, strlen(param->help));
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static void add_error(const Error *error, Json *json) {
    json_begin_object(json, "error");
    json_put_string(json, "message", error->message);
    json_put_integer(json, "line", error->line);
    json_put_integer(json, "column", error->column);
    json_put_integer(json, "width", error->width);
    json_end_object(json);
}

static void add_progress(const Gpu *gpu, Json *json) {
    Counters counters = gpu_counters(gpu);
    json_begin_object(json, "progress");
    json_put_integer(json, "cycles", counters.cycles);
    json_put_integer(json, "blocks_done", counters.blocks_finished);
    json_put_integer(json, "blocks", gpu_simulated_blocks(gpu));
    json_end_object(json);
}

static void add_work(const WorkCheck *work, Json *json) {
    static const char *const likenesses[] = {"pending", "same", "different", "unknown"};
    json_begin_object(json, "work");
    json_put_string(json, "likeness", likenesses[work->likeness]);
    json_put_string(json, "why", work->likeness > LIKENESS_SAME ? work->why.message : "");
    json_end_object(json);
}

static void add_outcome(const Session *session, Json *json) {
    const Results *results = &session->run.results;
    PageRun run = {.report = run_report(&session->run),
                   .recording = recorder_recording(session->recorder),
                   .label = "",
                   .listing = session->listing,
                   .options = &session->launch};
    page_run_json(&run, "run", json);
    json_begin_array(json, "checks");
    for (size_t i = 0; i < session->expectations.count; i++) {
        const Expectation *expectation = &session->expectations.items[i];
        Text sentence = {0};
        wording_outcome(expectation, results, &sentence);
        json_begin_object(json, NULL);
        json_put_bool(json, "holds", expectation_holds(expectation, results));
        json_put_string(json, "sentence", sentence.data);
        json_end_object(json);
        text_free(&sentence);
    }
    json_end_array(json);
    if (session->same_as) add_work(&session->work, json);
}

const char *session_reply(Session *session) {
    text_free(&session->reply);
    Json json = {.out = &session->reply};
    json_begin_object(&json, NULL);
    json_put_bool(&json, "listing", session->listing);
    if (session->run.workload) add_inputs(session->run.workload, &json);
    if (session->failed)
        add_error(&session->error, &json);
    else if (session->finished)
        add_outcome(session, &json);
    else if (session->recorder)
        add_progress(session->run.gpu, &json);
    json_end_object(&json);
    return session->reply.data;
}
