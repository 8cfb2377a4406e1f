// A page's timeline. Spans are packed as six numbers each: the gap before it, its length, its
// stall, its occupant's index, and its instruction and the awaited one, counted from 1 or else 0.
#include "base/arithmetic.h"
#include "model/position.h"
#include "view/page_data.h"

#include <stdlib.h>

// The instructions that the spans so far name.
typedef struct Cast {
    const Workload *workload;
    uint32_t *numbers;    // by instruction; 0 until it is named
    LIST(size_t) members; // their indices
} Cast;

static uint32_t cast_number(Cast *cast, const Instruction *instruction) {
    if (!instruction) return 0;
    size_t index = (size_t)(instruction - cast->workload->instructions);
    uint32_t *number = &cast->numbers[index];
    if (*number == 0) {
        *LIST_PUSH(cast->members) = index;
        *number = (uint32_t)cast->members.count;
    }
    return *number;
}

static void add_cast(const Cast *cast, Json *json) {
    json_begin_array(json, "instructions");
    for (size_t i = 0; i < cast->members.count; i++) {
        const Instruction *instruction = &cast->workload->instructions[cast->members.items[i]];
        json_begin_object(json, NULL);
        json_put_integer(json, "line", instruction->line);
        if (instruction->origin.file)
            json_put_string(json, "position", position_of(cast->workload, instruction).text);
        json_put_string(json, "mnemonic", instruction->mnemonic);
        page_put_clipped(json, "text", cast->workload->source->text + instruction->span.offset,
                         instruction->span.length);
        if (instruction->spill) json_put_bool(json, "spill", true);
        if (instruction->tally) json_put_integer(json, "tally", instruction->tally);
        if (instruction->wait_tally) {
            json_put_integer(json, "wait_tally", instruction->wait_tally);
            json_put_integer(json, "wait_pending", instruction->wait_pending);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

static bool starts_occupant(const Track *track, const WarpSpan *span) {
    return span == track->spans.items || span[-1].block != span->block ||
           span[-1].warp != span->warp;
}

static void add_track(const Track *track, Window window, Cast *cast, Json *json) {
    const WarpSpan *first = track->spans.items, *last = first;
    while (last < first + track->spans.count && last->start < window.end) last++;
    json_begin_object(json, NULL);
    json_put_integer(json, "smsp", track->smsp);
    json_put_integer(json, "slot", track->slot);
    json_begin_array(json, "warps");
    for (const WarpSpan *span = first; span < last; span++) {
        if (!starts_occupant(track, span)) continue;
        json_begin_array(json, NULL);
        json_put_integer(json, NULL, span->block);
        json_put_integer(json, NULL, span->warp);
        json_end_array(json);
    }
    json_end_array(json);

    json_begin_array(json, "spans");
    int64_t occupant = -1;
    for (const WarpSpan *span = first; span < last; span++) {
        occupant += starts_occupant(track, span);
        json_put_integer(json, NULL, span->start - (span == first ? window.start : span[-1].end));
        json_put_integer(json, NULL, min64(span->end, window.end) - span->start);
        json_put_integer(json, NULL, span->stall);
        json_put_integer(json, NULL, occupant);
        json_put_integer(json, NULL, cast_number(cast, span->instruction));
        json_put_integer(json, NULL, cast_number(cast, span->awaited));
    }
    json_end_array(json);
    json_end_object(json);
}

static void add_window(const PageRun *run, Window window, Json *json) {
    const Recording *recording = run->recording;
    const Workload *workload = run->report.workload;
    Cast cast = {.workload = workload, .numbers = NEW(uint32_t, workload->instruction_count)};
    json_begin_object(json, "timeline");
    json_put_integer(json, "sm", recording->sm);
    json_put_integer(json, "start", window.start);
    json_put_integer(json, "end", window.end);
    json_put_integer(json, "cycles", recording->cycles);
    json_begin_array(json, "tracks");
    for (size_t i = 0; i < recording->tracks.count; i++)
        add_track(&recording->tracks.items[i], window, &cast, json);
    json_end_array(json);
    add_cast(&cast, json);
    json_end_object(json);
    free(cast.numbers);
    free(cast.members.items);
}

void page_timeline_json(const PageRun *run, Json *json) {
    Window window = run->recording->window;
    JsonMark start = json_mark(json);
    add_window(run, window, json);
    while (json_bytes_since(json, start) > PAGE_MAX_TIMELINE_BYTES) {
        json_rewind(json, start);
        window.end = window.start + (window.end - window.start) / 2;
        add_window(run, window, json);
    }
}
