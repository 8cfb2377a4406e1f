// A page's source: every line of a trace if they fit, and else the busiest lines with instructions.
#include "base/number.h"
#include "view/line_profile.h"
#include "view/page_data.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *line_start(const Source *source, const char *at) {
    while (at > source->text && at[-1] != '\n') at--;
    return at;
}

// What a branch calls the instruction at this span: its address, or the label on the line above.
static void put_target(const Source *source, Span span, Json *json) {
    const char *line = line_start(source, source->text + span.offset);
    char head[64], address[20], label[48], colon = 0;
    // sscanf measures all of its input, so it gets only the start of a line.
    snprintf(head, sizeof head, "%.60s", line);
    if (sscanf(head, " /*%16[0-9a-f]", address) == 1)
        json_put_string(json, "address", figure_printf("0x%s", address).text);
    if (line == source->text) return;
    snprintf(head, sizeof head, "%.60s", line_start(source, line - 1));
    if (sscanf(head, " %47[.$_A-Za-z0-9]%c", label, &colon) == 2 && colon == ':')
        json_put_string(json, "label", label);
}

static void add_sass(const Report *report, const LineProfile *line, Json *json) {
    enum { MOST_SHOWN = 100 };
    const Workload *workload = report->workload;
    json_put_string(json, "position", line_position(report, line).text);
    json_begin_array(json, "sass");
    for (uint32_t i = 0, shown = 0; i < workload->instruction_count && shown < MOST_SHOWN; i++) {
        const Instruction *instruction = &workload->instructions[i];
        if (!position_same(instruction, &workload->instructions[line->worst[STALL_SELECTED]]))
            continue;
        int64_t cycles = 0;
        for (Stall stall = 0; stall < STALL_COUNT; stall++)
            cycles += report->profile[i].stall_cycles[stall];
        if (cycles == 0) continue;
        json_begin_object(json, NULL);
        page_put_clipped(json, "text", workload->source->text + instruction->span.offset,
                         instruction->span.length);
        put_target(workload->source, instruction->span, json);
        json_put_integer(json, "cycles", cycles);
        json_end_object(json);
        shown++;
    }
    json_end_array(json);
}

// `profile` is NULL for a line without instructions.
static void add_line(const PageRun *run, uint32_t number, Source text, const LineProfile *profile,
                     Json *json) {
    const Report *report = &run->report;
    json_begin_object(json, NULL);
    json_put_integer(json, "line", number);
    page_put_clipped(json, "text", text.text, text.length);
    if (profile && profile->origin.file)
        add_sass(report, profile, json);
    else if (profile && run->listing)
        put_target(report->workload->source, profile->span, json);
    if (profile) {
        json_begin_array(json, "stalls");
        for (Stall stall = 0; stall < STALL_COUNT; stall++)
            json_put_integer(json, NULL, profile->stall_cycles[stall]);
        json_end_array(json);
        Text cause = {0};
        Stall top = line_top_stall(profile);
        if (top != STALL_SELECTED) line_describe_stall(report, profile, top, &cause);
        json_put_string(json, "cause", text_string(&cause));
        text_free(&cause);
        line_describe_accesses(profile, &cause);
        if (cause.length) json_put_string(json, "waste", cause.data);
        text_free(&cause);
    }
    json_end_object(json);
}

// Returns false, part of the way through, if there are too many.
static bool add_every_line(const PageRun *run, const LineProfiles *profiles, Json *json) {
    const Source *source = run->report.workload->source;
    size_t next = 0;
    uint32_t number = 1;
    for (size_t at = source_bom_length(source); at < source->length; number++) {
        if (number > PAGE_MAX_SOURCE_LINES) return false;
        size_t length = strcspn(source->text + at, "\r\n");
        bool profiled = next < profiles->count && profiles->items[next].line == number;
        add_line(run, number, (Source){.text = source->text + at, .length = length},
                 profiled ? &profiles->items[next++] : NULL, json);
        at += length + (strncmp(source->text + at + length, "\r\n", 2) == 0 ? 2 : 1);
    }
    return true;
}

static int by_line(const void *left, const void *right) {
    const LineProfile *a = left, *b = right;
    if (a->origin.file != b->origin.file) return a->origin.file > b->origin.file ? 1 : -1;
    uint32_t first = a->origin.file ? a->origin.line : a->line;
    uint32_t second = b->origin.file ? b->origin.line : b->line;
    return (first > second) - (first < second);
}

static int busiest_first(const void *left, const void *right) {
    const LineProfile *a = left, *b = right;
    return a->cycles != b->cycles ? (a->cycles < b->cycles) - (a->cycles > b->cycles)
                                  : by_line(a, b);
}

// Reorders the profiles.
static void add_busiest_lines(const PageRun *run, const LineProfiles *profiles, size_t count,
                              Json *json) {
    if (count == 0) return;
    qsort(profiles->items, profiles->count, sizeof *profiles->items, busiest_first);
    qsort(profiles->items, count, sizeof *profiles->items, by_line);
    for (const LineProfile *line = profiles->items; line < profiles->items + count; line++)
        add_line(run, line->line, line_text(&run->report, line), line, json);
}

void page_source_json(const PageRun *run, Json *json) {
    LineProfiles profiles = line_profiles(&run->report);
    json_begin_object(json, "source");
    json_begin_array(json, "lines");
    JsonMark start = json_mark(json);
    size_t shown = profiles.count;
    bool fits = !run->listing && add_every_line(run, &profiles, json) &&
                json_bytes_since(json, start) <= PAGE_MAX_SOURCE_BYTES;
    for (size_t most = PAGE_MAX_SOURCE_LINES; !fits; most = shown * 3 / 4) {
        json_rewind(json, start);
        if (shown > most) shown = most;
        add_busiest_lines(run, &profiles, shown, json);
        fits = json_bytes_since(json, start) <= PAGE_MAX_SOURCE_BYTES;
    }
    json_end_array(json);
    json_put_integer(json, "cycles", profiles.cycles);
    json_put_integer(json, "omitted", (int64_t)(profiles.count - shown));
    json_end_object(json);
    free(profiles.items);
}
