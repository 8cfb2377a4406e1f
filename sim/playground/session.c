#include "base/arithmetic.h"
#include "model/hardware_text.h"
#include "model/launch_text.h"
#include "playground/state.h"
#include "sass/read/transcript.h"
#include "sass/sass.h"
#include "trace/trace.h"

#include <stdlib.h>
#include <string.h>

// Fewer than the HTML report records, since another window is only a rerun away.
enum { FEWEST_CYCLES = 512, MAX_SPANS = 20000 };

// A slider reruns the launch twice at every move, and a browser is slower than the command line.
#define PATIENCE (WORK_PER_SECOND / 2)

static const char *keep(Session *session, const char *text, size_t length) {
    char *copy = alloc_string(text, length);
    *LIST_PUSH(session->strings) = copy;
    return copy;
}

static const char *keep_string(Session *session, const char *string) {
    return keep(session, string, strlen(string));
}

static void notice_listing(Session *session) {
    Text text = {0};
    Source clean = session->source;
    if (transcript_clean(&session->source, &text))
        clean = (Source){clean.name, keep(session, text_string(&text), text.length), text.length};
    session->listing = sass_is_listing(&clean);
    if (session->listing) session->source = clean;
    text_free(&text);
}

Session *session_create(const char *name, const char *trace, size_t length) {
    Session *session = NEW(Session, 1);
    session->source = (Source){keep_string(session, name), keep(session, trace, length), length};
    notice_listing(session);
    session->launch = LAUNCH_OPTIONS_NONE;
    hardware_set_fallbacks(&session->run.hardware);
    return session;
}

void session_destroy(Session *session) {
    if (!session) return;
    work_check_end(&session->work);
    reference_close(&session->reference);
    recorder_destroy(session->recorder);
    run_close(&session->run);
    for (size_t i = 0; i < session->strings.count; i++) free(session->strings.items[i]);
    free(session->strings.items);
    free(session->defines.items);
    free(session->arguments.items);
    free(session->expectations.items);
    text_free(&session->reply);
    free(session);
}

void session_set_key(Session *session, const char *name, const char *value) {
    if (session->failed) return;
    const HardwareKey *key = hardware_find_key(name, &session->error);
    session->failed = !key || !hardware_set(&session->run.hardware, key, value, &session->error);
}

void session_set_launch(Session *session, const char *name, const char *value) {
    if (session->failed) return;
    if (strcmp(name, "sms") == 0)
        session->failed =
            !sm_choice_parse(value, &session->sms) &&
            !error_set(&session->error, "sms is one, all or auto, not '%.60s'", value);
    else if (strcmp(name, "kernel") == 0)
        session->launch.kernel = keep_string(session, value);
    else if (!launch_is_option(name))
        session->failed = !error_set(&session->error, "a launch has no option '%.60s'", name);
    else
        session->failed = !launch_options_set(&session->launch, name, value, &session->error);
}

void session_define(Session *session, const char *name, const char *value) {
    Define define = {keep_string(session, name), keep_string(session, value)};
    *LIST_PUSH(session->defines) = define;
    session->launch.defines = session->defines.items;
    session->launch.define_count = session->defines.count;
}

void session_argument(Session *session, const char *value) {
    Argument argument = {.text = keep_string(session, value)};
    *LIST_PUSH(session->arguments) = argument;
    session->launch.arguments = session->arguments.items;
    session->launch.argument_count = session->arguments.count;
}

void session_expect(Session *session, const char *condition, const char *subject,
                    const char *hint) {
    if (session->failed) return;
    Expectation *expectation = LIST_PUSH(session->expectations);
    session->failed =
        !expectation_parse(keep_string(session, condition), expectation, &session->error);
    expectation->subject = *subject ? keep_string(session, subject) : NULL;
    expectation->hint = *hint ? keep_string(session, hint) : NULL;
}

void session_same_as(Session *session, Session *reference) {
    session->same_as = reference;
}

void session_refuse_places(Session *session) {
    session->launch.no_places = true;
}

// Returns false if the window can stay as it is.
static bool move_back_into_run(Session *session) {
    Cycle cycles = recorder_recording(session->recorder)->cycles;
    Window *window = &session->window;
    if (window->start == 0 || window->start + (window->end - window->start) / 2 <= cycles)
        return false;
    Cycle length = window->end - window->start;
    window->start = max64(cycles - length / 2, 0);
    window->end = window->start + length;
    return true;
}

void session_seek(Session *session, double start, double end) {
    session->window = (Window){(Cycle)start, (Cycle)end};
    if (!session->finished) return;
    session->finished = false;
    move_back_into_run(session);
    recorder_move_window(session->recorder, session->window);
}

// Conditions are judged on the run that marks are given for.
static GpuOptions gpu_options(const Session *session) {
    GpuOptions options = {.sms = session->sms,
                          .patience = session->expectations.count ? INT64_MAX : PATIENCE};
    for (size_t i = 0; i < session->expectations.count; i++)
        expectation_demand(&session->expectations.items[i], &options);
    return options;
}

static bool open_run(Session *session) {
    Error *error = &session->error;
    Run *run = &session->run;
    if (!hardware_check(&run->hardware, error)) return false;
    Workload *workload = (session->listing ? sass_load : trace_load)(
        &session->source, &run->hardware, &session->launch, error);
    if (!run_adopt(run, workload) || !run_launch(run, gpu_options(session), error)) return false;
    RecorderOptions options = {
        .window = session->window, .fewest_cycles = FEWEST_CYCLES, .max_spans = MAX_SPANS};
    session->recorder = recorder_create(run->gpu, &run->hardware, run->workload, options);
    return true;
}

bool session_step(Session *session) {
    if (session->failed) return true;
    session->failed = (!session->recorder && !open_run(session)) ||
                      !recorder_step(session->recorder, &session->error);
    if (session->failed) return true;
    if (!recorder_finished(session->recorder)) return false;
    if (!gpu_is_counted(session->run.gpu)) {
        session->failed = !gpu_count_more(session->run.gpu, &session->error);
        return session->failed;
    }
    session->failed = !run_finish(&session->run, NULL, &session->error);
    if (session->failed) return true;
    session->finished = !move_back_into_run(session);
    if (!session->finished) recorder_move_window(session->recorder, session->window);
    return session->finished;
}

static void step_reference(Session *session) {
    Reference *reference = &session->reference;
    Error *error = &session->error;
    session->failed = reference->follower
                          ? !reference_step(reference, error)
                          : !reference_open_as_launched(&session->source, &session->run.hardware,
                                                        &session->launch, 0, reference, error);
}

bool session_check(Session *session) {
    Session *model = session->same_as;
    WorkCheck *work = &session->work;
    if (session->failed || !model || work->likeness != LIKENESS_PENDING) return true;
    if (session->listing || model->listing) {
        *work = (WorkCheck){.likeness = LIKENESS_UNKNOWN};
        error_set(&work->why, "only the work of traces can be compared, not that of a listing");
    } else if (model->failed) {
        *work = (WorkCheck){.likeness = LIKENESS_UNKNOWN, .why = model->error};
    } else if (!model->reference.finished) {
        step_reference(model);
    } else if (!work->follower) {
        work_check_begin(work, &model->reference, &session->source, &session->run.hardware,
                         &session->launch, 0);
    } else {
        work_check_step(work);
    }
    if (work->likeness != LIKENESS_PENDING) work_check_end(work);
    return work->likeness != LIKENESS_PENDING;
}
