// What the targets share: a short run, its views, and the rules that any output must keep.
#include "gpu/recorder.h"
#include "sass/sass.h"
#include "targets.h"
#include "view/page_data.h"
#include "view/timeline.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WORK_BUDGET = 400, MOST_SPANS = 100 };

void fuzz_fail(const char *condition, const char *file, int line) {
    (void)fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
    abort();
}

const Hardware *fuzz_choose_gpu(size_t *choices) {
    static const char *const names[] = {"toy", "ada", "h100", "t4", "gtx280"};
    static Hardware gpus[COUNT_OF(names)];
    size_t choice = fuzz_choose(choices, COUNT_OF(names));
    Error error;
    if (!gpus[choice].gpu.sm_count) {
        Input input;
        REQUIRE(input_open(CONFIG_SHELF, names[choice],
                           &(Input){.source.name = "", .builtin = true}, MAX_YAML_BYTES, &input,
                           &error));
        REQUIRE(config_load_input(&input, NULL, 0, &gpus[choice], &error));
        input_free(&input);
    }
    return &gpus[choice];
}

const Hardware *fuzz_small_hopper(void) {
    static const Define smaller[] = {{"gpu.sm_count", "2"},  {"gpu.gpcs", "2"},
                                     {"l2.bytes", "64K"},    {"l2.slices", "4"},
                                     {"dram.channels", "4"}, {"dram.bytes", "64M"}};
    static Hardware gpu;
    Error error;
    if (!gpu.gpu.sm_count)
        REQUIRE(config_load("configs/h100.yaml", smaller, COUNT_OF(smaller), &gpu, &error));
    return &gpu;
}

void fuzz_check_text(Text *out) {
    REQUIRE(strlen(text_string(out)) == out->length);
    text_free(out);
}

bool fuzz_refused(const Error *error) {
    REQUIRE(error->message[0]);
    Text out = {0};
    error_render(error, &out);
    error_summarize(error, &out);
    fuzz_check_text(&out);
    return false;
}

static void check_results(const Results *results) {
    for (const ResultField *field = result_fields; field < result_fields + result_field_count;
         field++) {
        const void *value = (const char *)results + field->offset;
        if (field->type == RESULT_COUNT) REQUIRE(*(const int64_t *)value >= 0);
        if (field->type == RESULT_REAL)
            REQUIRE(isfinite(*(const double *)value) && *(const double *)value >= 0);
    }
}

static void draw_report(const Run *run, size_t choices) {
    check_results(&run->results);
    Report report = run_report(run);
    Text out = {0};
    Json json = {.out = &out};
    report_text(&report, &out);
    if (fuzz_choose(&choices, 2)) {
        report_lines(&report, true, &out);
        report_csv(&report, &(Csv){.out = &out});
    } else {
        json_begin_object(&json, NULL);
        report_json(&report, &json);
        report_lines_json(&report, &json);
        json_end_object(&json);
    }
    fuzz_check_text(&out);
}

static void draw_timeline(const Run *run, const Recording *recording, size_t choices) {
    Timeline timeline = {run->workload->name, &run->hardware, run->workload, recording};
    TimelineStyle style = {.width = 80, .excerpt = true, .overview = true};
    PageRun page = {run_report(run), recording, "", sass_is_listing(run->workload->source), NULL};
    Legend legend = {0};
    Text out = {0};
    switch (fuzz_choose(&choices, 4)) {
    case 0:
        timeline_text(&timeline, style, &legend, &out);
        timeline_legend(&legend, style, &out);
        break;
    case 1: timeline_svg(&timeline, 1, &out); break;
    case 2: timeline_perfetto(&timeline, &out); break;
    default: page_run_json(&page, NULL, &(Json){.out = &out});
    }
    fuzz_check_text(&out);
}

static bool run_with_timeline(Run *run, size_t choices, Error *error) {
    RecorderOptions options = {.max_spans = MOST_SPANS};
    Recorder *recorder = recorder_create(run->gpu, &run->hardware, run->workload, options);
    bool ran = true;
    while (ran && !recorder_finished(recorder)) ran = recorder_step(recorder, error);
    if (ran) {
        run->results = gpu_results(run->gpu);
        draw_timeline(run, recorder_recording(recorder), choices);
    }
    recorder_destroy(recorder);
    return ran;
}

// A run that would be refused as too long is a fine test of the core, so half of them start anyway.
static bool open_run(const Job *job, Run *run, bool foresees, Error *error) {
    if (!job_load(job, run, error)) return false;
    if (!foresees) run->workload->least_instructions = 0;
    return run_launch(run, (GpuOptions){.work_budget = WORK_BUDGET}, error);
}

static void check_foresight(const Run *run) {
    int64_t warps = launch_rounds(&run->workload->launch, run->hardware.gpu.sm_count) *
                    gpu_occupancy(run->gpu)->warps_per_block;
    REQUIRE((double)warps * run->workload->least_instructions <=
            (double)run->results.simulated_instructions);
}

bool fuzz_run(Job job, size_t choices) {
    Run run;
    Error error = {0};
    bool recorded = fuzz_choose(&choices, 7) == 0;
    bool finished =
        open_run(&job, &run, choices % 2, &error) &&
        (recorded ? run_with_timeline(&run, choices, &error) : run_finish(&run, NULL, &error));
    if (finished) check_foresight(&run);
    if (finished) draw_report(&run, choices);
    run_close(&run);
    return finished || fuzz_refused(&error);
}
