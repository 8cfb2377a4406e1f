#include "base/arithmetic.h"
#include "base/number.h"
#include "teach/lesson_view.h"
#include "teach/wording.h"
#include "view/layout.h"
#include "view/report.h"
#include "view/shell.h"

#include <stdlib.h>
#include <string.h>

enum { PROSE_WIDTH = 88, GUTTER = 2 };

static void add_heading(const char *heading, TimelineStyle style, Text *out) {
    text_add(out, style.colour ? "\033[1m" : "");
    text_add_printable(out, heading, strlen(heading));
    text_add(out, style.colour ? "\033[0m\n" : "\n");
    text_repeat(out, "─", min64((int64_t)utf8_count(heading, strlen(heading)), style.width));
    text_add(out, "\n");
}

static void add_passage(const Passage *passage, TimelineStyle style, Text *out) {
    for (const char *at = text_string(&passage->text); *(at += strspn(at, "\n"));) {
        char *paragraph = alloc_string(at, strcspn(at, "\n"));
        layout_wrap_to(out, paragraph, 0, (int)min64(style.width, PROSE_WIDTH));
        text_add(out, "\n");
        at += strlen(paragraph);
        free(paragraph);
    }
}

static void add_listing(const char *name, const Source *source, Text *out) {
    text_add_printable(out, name, strlen(name));
    text_add(out, ":\n");
    for (const char *line = source->text + source_bom_length(source);
         line < source->text + source->length;) {
        size_t length = strcspn(line, "\r\n");
        text_add(out, length ? "    " : "");
        text_add_printable(out, line, length);
        text_add(out, "\n");
        line += length + (line[length] == '\r');
        line += *line == '\n';
    }
    text_add(out, "\n");
}

void lesson_question(const Lesson *lesson, TimelineStyle style, Text *out) {
    Text title = {0};
    if (lesson->number) text_printf(&title, "Lesson %d. ", lesson->number);
    text_add(&title, lesson->title);
    add_heading(title.data, style, out);
    text_free(&title);
    add_passage(&lesson->text, style, out);
    for (size_t i = 0; i < lesson->runs.count; i++) {
        const LessonRun *run = &lesson->runs.items[i], *first = lesson->runs.items;
        while (strcmp(first->setup.trace_name, run->setup.trace_name) != 0) first++;
        if (first == run) add_listing(run->setup.trace_name, &run->setup.trace.source, out);
    }
    Source kernel = lesson_kernel(lesson);
    if (kernel.text) add_listing("The same kernel in CUDA", &kernel, out);
    if (!lesson->runs.count) return;
    add_heading("Predict", style, out);
    add_passage(&lesson->prediction, style, out);
}

static void add_cell(const Results *results, const ResultField *field, Text *out) {
    if (field->type == RESULT_COUNT || field->type == RESULT_REAL) {
        double value = result_number(results, field);
        if (field->type == RESULT_COUNT || value >= 1000)
            text_add(out, number_grouped((int64_t)(value + 0.5)).text);
        else
            text_printf(out, "%.*f",
                        strstr(field->name, "_per_") || strstr(field->name, "waves") ? 2 : 1,
                        value);
    } else {
        result_format(results, field, out);
    }
}

// Row 0 is the heading, and column 0 the labels.
static void table_cell(const Lesson *lesson, size_t row, size_t column, Text *cell) {
    const LessonRun *run = row ? &lesson->runs.items[row - 1] : NULL;
    const ResultField *field = column ? lesson->columns.items[column - 1].field : NULL;
    if (run && field) add_cell(&run->run.results, field, cell);
    if (run && !field) text_add_printable(cell, run->label, strlen(run->label));
    if (!run && field) text_add(cell, field->name);
}

static void add_table(const Lesson *lesson, Text *out) {
    size_t rows = lesson->runs.count + 1, columns = lesson->columns.count + 1;
    Text cells[MAX_LESSON_RUNS + 1][MAX_LESSON_COLUMNS + 1] = {0};
    int64_t lengths[MAX_LESSON_RUNS + 1][MAX_LESSON_COLUMNS + 1];
    int64_t widths[MAX_LESSON_COLUMNS + 1] = {0};
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column < columns; column++) {
            Text *cell = &cells[row][column];
            table_cell(lesson, row, column, cell);
            lengths[row][column] = (int64_t)utf8_count(text_string(cell), cell->length);
            widths[column] = max64(widths[column], lengths[row][column]);
        }
    }
    for (size_t row = 0; row < rows; row++) {
        for (size_t column = 0; column < columns; column++) {
            int64_t padding = widths[column] - lengths[row][column];
            text_repeat(out, " ", GUTTER + (column ? padding : 0));
            text_add(out, text_string(&cells[row][column]));
            text_repeat(out, " ", column ? 0 : padding);
            text_free(&cells[row][column]);
        }
        text_add(out, "\n");
    }
}

size_t lesson_timelines(const Lesson *lesson, Timeline timelines[MAX_LESSON_RUNS]) {
    size_t count = 0;
    for (const LessonRun *run = lesson->runs.items; run < lesson->runs.items + lesson->runs.count;
         run++)
        if (run->window.end)
            timelines[count++] = (Timeline){run->label, &run->run.hardware, run->run.workload,
                                            recorder_recording(run->recorder)};
    return count;
}

static void add_timelines(const Lesson *lesson, TimelineStyle style, Text *out) {
    Timeline timelines[MAX_LESSON_RUNS];
    Legend legend = {0};
    style.excerpt = true;
    for (size_t i = 0, count = lesson_timelines(lesson, timelines); i < count; i++) {
        text_add(out, "\n");
        timeline_text(&timelines[i], style, &legend, out);
    }
    timeline_legend(&legend, style, out);
    for (const LessonRun *run = lesson->runs.items; run < lesson->runs.items + lesson->runs.count;
         run++) {
        if (!run->shows_blocks) continue;
        text_add(out, "\n");
        text_add_printable(out, run->label, strlen(run->label));
        text_add(out, ". ");
        blocks_text(&(Timeline){run->label, &run->run.hardware, run->run.workload,
                                recorder_recording(run->recorder)},
                    style, out);
    }
}

static void add_copy_command(const Input *file, const char *copy, Text *out) {
    text_add(out, file->builtin ? "    smsim show" : "    cat");
    shell_add_word(out, file->builtin ? strrchr(file->source.name, '/') + 1 : file->source.name);
    text_printf(out, " > %s\n", copy);
}

static void add_demand(Text *words, TimelineStyle style, Text *out) {
    text_add(out, "  - ");
    layout_wrap_to(out, words->data, 4, (int)min64(style.width, PROSE_WIDTH));
    text_free(words);
}

static void add_exercise(const Exercise *exercise, const char *name, TimelineStyle style,
                         Text *out) {
    add_heading("Exercise", style, out);
    add_passage(&exercise->task, style, out);
    text_add(out, "To solve it:\n");
    Text words = {0};
    if (exercise->reference.source.text || exercise->setup.options.no_places) {
        text_add(&words, exercise->reference.source.text
                             ? "the results must stay the same"
                             : "every access must have an address, and not a place");
        add_demand(&words, style, out);
    }
    for (size_t i = 0; i < exercise->expectations.count; i++) {
        wording_demand(&exercise->expectations.items[i], &words);
        text_printf(&words, " (%s)", exercise->expectations.items[i].text);
        add_demand(&words, style, out);
    }
    const char *copy = exercise_is_cuda(exercise) ? "mine.cu" : "mine.trace";
    text_add(out, "\nStart from a copy, edit it, and check it:\n");
    add_copy_command(&exercise->setup.trace, copy, out);
    text_add(out, exercise_is_cuda(exercise) ? "    smsim grade" : "    smsim lesson");
    shell_add_word(out, name);
    text_printf(out, " %s\n", copy);
}

static void add_outcome(const Lesson *lesson, TimelineStyle style, Text *out) {
    add_heading("What happens", style, out);
    add_table(lesson, out);
    add_timelines(lesson, style, out);
    text_add(out, "\n");
    add_passage(&lesson->explanation, style, out);
    text_add(out, "To repeat the runs, and change them:\n");
    for (size_t i = 0; i < lesson->runs.count; i++) {
        text_add(out, "    ");
        run_command(&lesson->runs.items[i], out);
        text_add(out, "\n");
    }
    if (lesson->cuda.source.text) {
        text_add(out, "\nTo run the CUDA program, which needs nvcc but no GPU:\n");
        add_copy_command(&lesson->cuda, "kernel.cu", out);
        text_add(out, "    smsim run --cold --config");
        shell_add_word(out, lesson->runs.items[0].setup.config);
        text_add(out, " kernel.cu\n");
    }
    text_add(out, "\n");
}

void lesson_answer(const Lesson *lesson, const char *name, TimelineStyle style, Text *out) {
    if (lesson->runs.count) add_outcome(lesson, style, out);
    add_exercise(&lesson->exercise, name, style, out);
}
