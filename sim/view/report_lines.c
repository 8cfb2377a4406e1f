// The per-line view. As in Nsight Compute, a stall counts for the line that could not yet issue.
#include "base/arithmetic.h"
#include "view/layout.h"
#include "view/line_profile.h"
#include "view/phrases.h"

#include <stdlib.h>
#include <string.h>

enum { BAR_WIDTH = 8, NUMBER_WIDTH = 5, FIGURES_WIDTH = 31, STALL_COLUMN = 81 };

// A line of CUDA is labelled with its file, and gets the more room.
enum { CUDA_SOURCE_WIDTH = 56 };

typedef struct Sheet {
    const Report *report;
    int label_width, source_column, stall_column;
    int64_t all_cycles;
    Text *out;
} Sheet;

// Of the warp-cycles; a line with more gets a sentence on its cause.
#define NOTABLE_SHARE 0.05

// The line's instructions, with each run of blanks as one space.
static void add_source(Source line, int width, Text *out) {
    Text words = {0};
    const char *text = line.text;
    for (size_t i = 0; i < line.length && words.length <= (size_t)width * 4; i++) {
        bool blank = strchr(" \t\r\n", text[i]);
        if (!blank || (words.length > 0 && words.data[words.length - 1] != ' '))
            text_add_bytes(&words, blank ? " " : text + i, 1);
    }
    layout_clip(out, text_string(&words), words.length, width);
    text_free(&words);
}

static void add_notes(const Sheet *sheet, const LineProfile *line, bool notable) {
    const Report *report = sheet->report;
    Text notes = {0};
    Stall top = line_top_stall(line);
    if (notable && line_awaited(report, line, top)) line_describe_stall(report, line, top, &notes);
    line_describe_accesses(line, &notes);
    if (notes.length > 0) {
        text_printf(sheet->out, "%*s^ ", sheet->source_column + 2, "");
        layout_wrap(sheet->out, notes.data, sheet->source_column + 4);
    }
    text_free(&notes);
}

static void add_line(const Sheet *sheet, const LineProfile *line, bool is_part) {
    Text *out = sheet->out;
    double share = share_of(line->cycles, sheet->all_cycles);
    Stall top = line_top_stall(line);
    Position position = line_position(sheet->report, line);
    text_printf(out, "%*s %11s  ", sheet->label_width,
                is_part             ? ""
                : line->origin.file ? position.text
                                    : number_plain(line->line).text,
                number_grouped(line->stall_cycles[STALL_SELECTED]).text);
    layout_bar(out, 100 * share, BAR_WIDTH);
    text_printf(out, " %5.1f%%  %s", 100 * share, is_part ? "  " : "");
    add_source(line_text(sheet->report, line), sheet->stall_column - layout_column(out) - 1, out);
    if (top != STALL_SELECTED) {
        layout_tab(out, sheet->stall_column);
        text_add(out, phrase_name(stall_name(top)).text);
    }
    text_add(out, "\n");
    if (!is_part) add_notes(sheet, line, share >= NOTABLE_SHARE);
}

static Sheet start_sheet(const Report *report, const LineProfiles *lines, Text *out) {
    Sheet sheet = {report, NUMBER_WIDTH, .all_cycles = lines->cycles, .out = out};
    for (const LineProfile *line = lines->items; line < lines->items + lines->count; line++)
        if (line->origin.file && line->cycles > 0)
            sheet.label_width =
                (int)max64(sheet.label_width, (int64_t)strlen(line_position(report, line).text));
    sheet.source_column = sheet.label_width + FIGURES_WIDTH;
    sheet.stall_column =
        report->workload->file_count ? sheet.source_column + CUDA_SOURCE_WIDTH : STALL_COLUMN;
    text_printf(out, "%*s %11s  %-*s  Source", sheet.label_width, "Line", "Issued", BAR_WIDTH + 7,
                "Warp-cycles");
    layout_tab(out, sheet.stall_column);
    text_add(out, "Top stall\n");
    return sheet;
}

static void add_missing_files(const Workload *workload, Text *out) {
    for (const SourceFile *file = workload->files; file < workload->files + workload->file_count;
         file++) {
        if (file->text.length) continue;
        text_add_printable(out, file->path, strlen(file->path));
        text_add(out, " is missing or has changed, so each of its lines shows an instruction.\n");
    }
}

void report_lines(const Report *report, bool with_sass, Text *out) {
    LineProfiles lines = line_profiles(report);
    LineProfiles parts = with_sass ? listing_line_profiles(report) : (LineProfiles){0};
    Sheet sheet = start_sheet(report, &lines, out);
    int64_t unreached = 0;
    for (const LineProfile *line = lines.items; line < lines.items + lines.count; line++) {
        unreached += line->cycles == 0;
        if (line->cycles > 0) add_line(&sheet, line, false);
        for (size_t i = 0; i < parts.count; i++)
            if (parts.items[i].cycles > 0 && line_is_part(report, &parts.items[i], line))
                add_line(&sheet, &parts.items[i], true);
    }
    if (unreached > 0)
        text_printf(out, "Not shown: %s that no simulated warp reached.\n",
                    number_of(unreached, "line").text);
    if (report->workload->file_count) add_missing_files(report->workload, out);
    if (report->workload->file_count && !with_sass)
        text_add(out, "--sass shows the instructions of each line.\n");
    free(lines.items);
    free(parts.items);
}

static void add_line_json(const Report *report, const LineProfile *line, Json *json) {
    Stall top = line_top_stall(line);
    const Instruction *awaited = line_awaited(report, line, top);
    json_begin_object(json, NULL);
    json_put_integer(json, "line", line->origin.file ? line->origin.line : line->line);
    CodeOrigin origin = report->workload->instructions[line->worst[STALL_SELECTED]].origin;
    if (origin.file)
        json_put_string(json, "position", position_of_origin(report->workload, origin).text);
    if (line->origin.file)
        json_put_string(json, "file", report->workload->files[origin.file - 1].path);
    Source text = line_text(report, line);
    json_put_bytes(json, "source", text.text, text.length);
    json_put_integer(json, "issued", line->stall_cycles[STALL_SELECTED]);
    json_put_integer(json, "warp_cycles", line->cycles);
    json_begin_object(json, "stall_cycles");
    for (Stall stall = 0; stall < STALL_COUNT; stall++)
        if (line->stall_cycles[stall] > 0)
            json_put_integer(json, stall_name(stall), line->stall_cycles[stall]);
    json_end_object(json);
    if (awaited)
        json_put_integer(json, "awaited_line",
                         line->origin.file ? awaited->origin.line : awaited->line);
    else
        json_put_null(json, "awaited_line");
    json_put_integer(json, "sectors", line->sectors);
    json_put_integer(json, "shared_wavefronts", line->wavefronts);
    json_put_integer(json, "bank_conflicts", line->bank_conflicts);
    json_end_object(json);
}

// Frees the lines.
static void add_lines_json(const Report *report, const char *key, LineProfiles lines, Json *json) {
    json_begin_array(json, key);
    for (size_t i = 0; i < lines.count; i++) add_line_json(report, &lines.items[i], json);
    json_end_array(json);
    free(lines.items);
}

void report_lines_json(const Report *report, Json *json) {
    add_lines_json(report, "lines", listing_line_profiles(report), json);
    if (report->workload->file_count)
        add_lines_json(report, "source_lines", line_profiles(report), json);
}
