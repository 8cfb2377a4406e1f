// A page's source: every line of a trace if they fit, and else the busiest lines with instructions.
#include "view/line_profile.h"
#include "view/page_data.h"

#include <stdlib.h>
#include <string.h>

// `profile` is NULL for a line without instructions.
static void add_line(const Report *report, uint32_t number, Span span, const LineProfile *profile,
                     Json *json) {
    json_begin_object(json, NULL);
    json_put_integer(json, "line", number);
    page_put_clipped(json, "text", report->workload->source->text + span.offset, span.length);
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
    }
    json_end_object(json);
}

// Returns false, part of the way through, if there are too many.
static bool add_every_line(const Report *report, const LineProfiles *profiles, Json *json) {
    const Source *source = report->workload->source;
    size_t next = 0;
    uint32_t number = 1;
    for (size_t at = source_bom_length(source); at < source->length; number++) {
        if (number > PAGE_MAX_SOURCE_LINES) return false;
        size_t length = strcspn(source->text + at, "\r\n");
        bool profiled = next < profiles->count && profiles->items[next].line == number;
        add_line(report, number, (Span){(uint32_t)at, (uint32_t)length},
                 profiled ? &profiles->items[next++] : NULL, json);
        at += length + (strncmp(source->text + at + length, "\r\n", 2) == 0 ? 2 : 1);
    }
    return true;
}

static int by_line(const void *left, const void *right) {
    const LineProfile *a = left, *b = right;
    return (a->line > b->line) - (a->line < b->line);
}

static int busiest_first(const void *left, const void *right) {
    const LineProfile *a = left, *b = right;
    return a->cycles != b->cycles ? (a->cycles < b->cycles) - (a->cycles > b->cycles)
                                  : by_line(a, b);
}

// Reorders the profiles.
static void add_busiest_lines(const Report *report, const LineProfiles *profiles, size_t count,
                              Json *json) {
    if (count == 0) return;
    qsort(profiles->items, profiles->count, sizeof *profiles->items, busiest_first);
    qsort(profiles->items, count, sizeof *profiles->items, by_line);
    for (const LineProfile *line = profiles->items; line < profiles->items + count; line++)
        add_line(report, line->line, line->span, line, json);
}

void page_source_json(const PageRun *run, Json *json) {
    LineProfiles profiles = line_profiles(&run->report);
    json_begin_object(json, "source");
    json_begin_array(json, "lines");
    JsonMark start = json_mark(json);
    size_t shown = profiles.count;
    bool fits = !run->listing && add_every_line(&run->report, &profiles, json) &&
                json_bytes_since(json, start) <= PAGE_MAX_SOURCE_BYTES;
    for (size_t most = PAGE_MAX_SOURCE_LINES; !fits; most = shown * 3 / 4) {
        json_rewind(json, start);
        if (shown > most) shown = most;
        add_busiest_lines(&run->report, &profiles, shown, json);
        fits = json_bytes_since(json, start) <= PAGE_MAX_SOURCE_BYTES;
    }
    json_end_array(json);
    json_put_integer(json, "omitted", (int64_t)(profiles.count - shown));
    json_end_object(json);
    free(profiles.items);
}
