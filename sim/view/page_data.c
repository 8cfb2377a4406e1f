#include "view/page_data.h"

#include "base/arithmetic.h"
#include "model/hardware_text.h"
#include "model/launch_text.h"
#include "view/layout.h"
#include "view/palette.h"
#include "view/phrases.h"

#include <string.h>

enum { MAX_WARNING_BYTES = 8 << 10 };

// Frees the text.
static void put_text(Json *json, const char *key, Text *text) {
    json_put_string(json, key, text_string(text));
    text_free(text);
}

void page_put_clipped(Json *json, const char *key, const char *bytes, size_t length) {
    Text text = {0};
    layout_clip(&text, bytes, length, PAGE_MAX_LINE_CHARACTERS);
    put_text(json, key, &text);
}

void page_glossary_json(Json *json) {
    json_begin_object(json, "glossary");
    json_begin_array(json, "stalls");
    for (Stall stall = 0; stall < STALL_COUNT; stall++) {
        Text colour = {0};
        text_printf(&colour, "#%06x", stall_look(stall).colour);
        json_begin_object(json, NULL);
        json_put_string(json, "name", stall_name(stall));
        json_put_string(json, "label", stall_look(stall).label);
        json_put_string(json, "state", stall_state(stall));
        put_text(json, "colour", &colour);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_object(json, "results");
    for (size_t i = 0; i < result_field_count; i++)
        json_put_string(json, result_fields[i].name, result_fields[i].meaning);
    json_end_object(json);
    json_end_object(json);
}

static void add_words(const PageRun *run, Json *json) {
    const Workload *workload = run->report.workload;
    page_put_clipped(json, "label", run->label, strlen(run->label));
    page_put_clipped(json, "kernel", workload->name, strlen(workload->name));
    json_put_string(json, "gpu", run->report.hardware->gpu.name);

    Text text = {0};
    text_printf(&text, "%s of ", number_of(dim3_count(workload->launch.grid), "block").text);
    phrase_block(&workload->launch, &text);
    put_text(json, "launch", &text);
    phrase_simulated_sms(run->report.results->simulated_sms, run->report.hardware->gpu.sm_count,
                         &text);
    put_text(json, "sms", &text);
    report_verdict(&run->report, &text);
    put_text(json, "verdict", &text);
    if (run->report.warnings) text_printf(&text, "%.*s", MAX_WARNING_BYTES, run->report.warnings);
    put_text(json, "warnings", &text);
}

static void add_bottleneck_bar(const Report *report, Json *json) {
    if (!report_needs_bottleneck_bar(report)) return;
    json_begin_object(json, "bottleneck_bar");
    json_put_real(json, "pct", report->results->bottleneck_pct);
    json_put_bool(json, "busiest_sm", report->results->imbalance_bounds);
    json_end_object(json);
}

static void add_keys(const Hardware *hardware, Json *json) {
    for (const HardwareKey *key = hardware_keys; key < hardware_keys + hardware_key_count; key++) {
        Text text = {0};
        hardware_format(hardware, key, &text);
        put_text(json, key->name, &text);
    }
}

static void add_arguments(const char *key, const Argument *arguments, size_t count, Json *json) {
    Text text = {0};
    for (const Argument *argument = arguments; argument < arguments + count; argument++)
        text_printf(&text, "%s%s%s%s", text.length ? " " : "",
                    argument->variable ? argument->variable : "", argument->variable ? "=" : "",
                    argument->text);
    page_put_clipped(json, key, text.data, text.length);
    text_free(&text);
}

static void add_settings(const PageRun *run, Json *json) {
    const Report *report = &run->report;
    const LaunchOptions *options = run->listing ? run->options : NULL;
    const Workload *workload = report->workload;
    const Launch *launch = &workload->launch;
    json_begin_object(json, "settings");
    page_put_clipped(json, "kernel", workload->name, strlen(workload->name));
    if (options && options->argument_count)
        add_arguments("arguments", options->arguments, options->argument_count, json);
    if (options && options->symbol_count)
        add_arguments("symbols", options->symbols, options->symbol_count, json);
    json_put_string(json, "grid", dim3_figure(launch->grid).text);
    json_put_string(json, "block", dim3_figure(launch->block).text);
    json_put_string(json, "regs", number_grouped(launch->regs).text);
    json_put_string(json, "smem_per_block", number_suffixed(launch_shared_bytes(launch)).text);
    json_put_string(json, "barriers", number_grouped(launch->barriers).text);
    Text text = {0};
    text_printf(&text, "%s%s", number_suffixed(report->occupancy->carveout).text,
                launch->carveout == NOT_GIVEN ? " (the least that fits, not the driver's choice)"
                                              : "");
    json_put_string(json, "carveout", text.data);
    text_free(&text);
    for (uint32_t i = 0; i < workload->param_count && i < PAGE_MAX_PARAMS; i++) {
        text_printf(&text, "param %s", workload->params[i].name);
        json_put_string(json, text.data, number_suffixed(workload->params[i].value).text);
        text_free(&text);
    }
    add_keys(report->hardware, json);
    json_end_object(json);
}

// The pipes that can set a roof: a lane does a multiply-add a cycle, or two in FP16.
static void add_pipe_peaks(const Report *report, double smsp_ghz, Json *json) {
    static const struct {
        const char *name;
        int flops_per_lane;
    } roofs[PIPE_COUNT] = {[PIPE_FP32] = {"FP32", 2},
                           [PIPE_FP16] = {"FP16", 4},
                           [PIPE_FP64] = {"FP64", 2},
                           [PIPE_TENSOR] = {"tensor", 0}};
    // The tensor pipe's roof is that of the fastest type that the kernel uses.
    double flops_per_lane[PIPE_COUNT] = {0};
    for (uint32_t i = 0; i < report->workload->instruction_count; i++) {
        const Instruction *instruction = &report->workload->instructions[i];
        Pipe pipe = instruction->pipe;
        if (!instruction->flops || !report->profile[i].stall_cycles[STALL_SELECTED]) continue;
        double flops = pipe == PIPE_TENSOR
                           ? share_of((int64_t)instruction->flops * WARP_SIZE, instruction->work)
                           : roofs[pipe].flops_per_lane;
        if (flops > flops_per_lane[pipe]) flops_per_lane[pipe] = flops;
    }
    json_begin_array(json, "pipes");
    for (Pipe pipe = 0; pipe < MATH_PIPE_COUNT; pipe++) {
        if (flops_per_lane[pipe] == 0) continue;
        double lanes = (double)report->hardware->pipes[pipe].lanes / MILLI;
        json_begin_object(json, NULL);
        json_put_string(json, "name", roofs[pipe].name);
        json_put_real(json, "gflops", lanes * flops_per_lane[pipe] * smsp_ghz);
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_peaks(const Report *report, Json *json) {
    const Hardware *hardware = report->hardware;
    double smsp_ghz =
        (double)(hardware->gpu.sm_count * hardware->sm.smsps * hardware->gpu.clock_mhz) / 1000;
    json_begin_object(json, "peaks");
    json_put_integer(json, "sms", hardware->gpu.sm_count);
    json_put_integer(json, "smsps", hardware->sm.smsps);
    json_put_integer(json, "issue_width", hardware->scheduler.issue_width);
    json_put_integer(json, "warps", hardware->sm.max_warps);
    json_put_real(json, "dram_gbs", (double)hardware->dram.bandwidth_gbs / MILLI);
    json_put_real(json, "instructions", smsp_ghz * (double)hardware->scheduler.issue_width);
    add_pipe_peaks(report, smsp_ghz, json);
    json_end_object(json);
}

static void add_residency(const Report *report, Json *json) {
    const Occupancy *occupancy = report->occupancy;
    const Launch *launch = &report->workload->launch;
    int64_t dealt = divide_up(dim3_count(launch->grid), report->hardware->gpu.sm_count);
    Text limiters = {0};
    phrase_limiters(launch, occupancy, &limiters);
    json_begin_object(json, "residency");
    json_put_integer(json, "blocks", min64(dealt, occupancy->blocks_per_sm));
    put_text(json, "limiters", &limiters);
    json_begin_array(json, "resources");
    for (Resource r = 0; r < RESOURCE_COUNT; r++) {
        json_begin_object(json, NULL);
        json_put_string(json, "name", resource_name(r));
        json_put_integer(json, "capacity", occupancy->capacity[r]);
        json_put_integer(json, "per_block", occupancy->per_block[r]);
        if (occupancy->limit[r] == NO_LIMIT)
            json_put_null(json, "limit");
        else
            json_put_integer(json, "limit", occupancy->limit[r]);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

static void add_bins(const Recording *recording, Json *json) {
    static const struct {
        const char *name;
        size_t offset;
    } series[] = {{"resident_warps", offsetof(Bin, resident_warps)},
                  {"eligible_warps", offsetof(Bin, eligible_warps)},
                  {"bytes_in_flight", offsetof(Bin, bytes_in_flight)},
                  {"dram_gbs", offsetof(Bin, dram_gbs)}};
    const Bin *end = recording->bins + recording->bin_count;
    json_begin_object(json, "bins");
    json_begin_array(json, "end");
    for (const Bin *bin = recording->bins; bin < end; bin++) json_put_integer(json, NULL, bin->end);
    json_end_array(json);
    for (size_t i = 0; i < COUNT_OF(series); i++) {
        json_begin_array(json, series[i].name);
        for (const Bin *bin = recording->bins; bin < end; bin++)
            json_put_real(json, NULL, *(const double *)((const char *)bin + series[i].offset));
        json_end_array(json);
    }
    json_end_object(json);
}

void page_run_json(const PageRun *run, const char *key, Json *json) {
    json_begin_object(json, key);
    add_words(run, json);
    json_begin_object(json, "results");
    results_json(run->report.results, json);
    json_end_object(json);
    add_bottleneck_bar(&run->report, json);
    add_settings(run, json);
    add_peaks(&run->report, json);
    add_residency(&run->report, json);
    add_bins(run->recording, json);
    page_blocks_json(run, json);
    page_source_json(run, json);
    page_timeline_json(run, json);
    json_end_object(json);
}

void page_config_json(const Hardware *hardware, const char *key, Json *json) {
    json_begin_object(json, key);
    add_keys(hardware, json);
    json_end_object(json);
}
