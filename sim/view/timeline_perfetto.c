// The timeline in Chrome's JSON trace format: an SMSP is a process, and a warp slot is a thread.
#include "view/palette.h"
#include "view/tracks.h"

enum { COUNTERS_PROCESS = 1, FIRST_SMSP_PROCESS = 2 };

static void begin_event(Json *json, const char *name, const char *phase, int process) {
    json_begin_object(json, NULL);
    json_put_string(json, "name", name);
    json_put_string(json, "ph", phase);
    json_put_integer(json, "pid", process);
}

static void end_event(Json *json) {
    json_end_object(json); // its args
    json_end_object(json);
}

// Thread numbers are unique across processes, and apart from theirs, as on a real system.
static int thread_of(const Track *track) {
    return 100 * (track->smsp + 1) + track->slot;
}

static void put_name(Json *json, int process, const Track *track, const char *name) {
    begin_event(json, track ? "thread_name" : "process_name", "M", process);
    if (track) json_put_integer(json, "tid", thread_of(track));
    json_begin_object(json, "args");
    json_put_string(json, "name", name);
    end_event(json);
}

static void put_instruction(Json *json, const char *key, const char *line_key,
                            const Workload *workload, const Instruction *instruction) {
    if (!instruction) return;
    Text text = {0};
    instruction_text(workload, instruction, &text);
    json_put_string(json, key, text_string(&text));
    json_put_integer(json, line_key, instruction->line);
    text_free(&text);
}

static void put_span(Json *json, const Workload *workload, const Track *track,
                     const WarpSpan *span) {
    bool issue = span->stall == STALL_SELECTED;
    begin_event(json, issue ? span->instruction->mnemonic : stall_look(span->stall).label, "X",
                FIRST_SMSP_PROCESS + track->smsp);
    json_put_integer(json, "tid", thread_of(track));
    json_put_string(json, "cat", stall_name(span->stall));
    json_put_integer(json, "ts", span->start);
    json_put_integer(json, "dur", span->end - span->start);
    json_begin_object(json, "args");
    json_put_integer(json, "block", span->block);
    json_put_integer(json, "warp", span->warp);
    put_instruction(json, "instruction", "line", workload, span->instruction);
    put_instruction(json, "awaited", "awaited_line", workload, span->awaited);
    end_event(json);
}

static void put_group(Json *json, const Timeline *timeline, Group group) {
    int process = FIRST_SMSP_PROCESS + group.first->smsp;
    Text name = {0};
    text_printf(&name, "SMSP %d", group.first->smsp);
    put_name(json, process, NULL, name.data);
    for (const Track *track = group.first; track < group.end; track++) {
        name.length = 0;
        text_printf(&name, "warp slot %02d", track->slot);
        put_name(json, process, track, name.data);
        for (size_t i = 0; i < track->spans.count; i++)
            put_span(json, timeline->workload, track, &track->spans.items[i]);
    }
    text_free(&name);
}

static void put_counters(Json *json, Cycle cycle, const Bin *bin) {
    const struct {
        const char *name, *unit;
        double value;
    } counters[] = {
        {"resident", "warps", bin->resident_warps},   {"eligible", "warps", bin->eligible_warps},
        {"issued", "per cycle", bin->issued},         {"DRAM", "GB/s", bin->dram_gbs},
        {"in flight", "bytes", bin->bytes_in_flight},
    };
    for (size_t i = 0; i < COUNT_OF(counters); i++) {
        begin_event(json, counters[i].name, "C", COUNTERS_PROCESS);
        json_put_integer(json, "ts", cycle);
        json_begin_object(json, "args");
        json_put_real(json, counters[i].unit, counters[i].value);
        end_event(json);
    }
}

void timeline_perfetto(const Timeline *timeline, Text *out) {
    const Recording *recording = timeline->recording;
    Json json = {.out = out, .indented_levels = 2};
    json_begin_object(&json, NULL);
    json_begin_array(&json, "traceEvents");
    Text name = {0};
    text_printf(&name, "%s (1 us is 1 cycle)", timeline->title);
    put_name(&json, COUNTERS_PROCESS, NULL, name.data);
    text_free(&name);
    for (size_t i = 0; i < recording->bin_count; i++)
        put_counters(&json, recording->bins[i].start, &recording->bins[i]);
    put_counters(&json, recording->cycles, &(Bin){0});
    for (Group group = {0}; group_next(recording, &group);) put_group(&json, timeline, group);
    json_end_array(&json);
    json_end_object(&json);
    text_add(out, "\n");
}
