#include "study/sweep_output.h"

#include "base/arithmetic.h"
#include "model/launch_text.h"
#include "study/designs_output.h"
#include "study/display.h"
#include "study/sweep_chart.h"
#include "study/sweep_data.h"
#include "view/layout.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// An axis such as `block` takes the place of the row's own column.
static void add_column(SweepOutput *output, int column) {
    const Plan *plan = output->plan;
    for (const Axis *axis = plan->axes; axis < plan->axes + plan->axis_count; axis++)
        if (axis->setting.kind != SETTING_PARAM &&
            strcmp(axis->setting.name, display_column_name(column)) == 0)
            return;
    *LIST_PUSH(output->columns) = column;
}

static void choose_columns(SweepOutput *output) {
    const Display *display = &output->plan->display;
    if (output->format == OUTPUT_TEXT) {
        for (size_t i = 0; i < display->columns.count; i++)
            add_column(output, display->columns.items[i]);
        return;
    }
    if (plan_has_baseline(output->plan)) add_column(output, COLUMN_SPEEDUP);
    for (int column = 0; column < ROW_COLUMN_COUNT; column++)
        if (column != COLUMN_WARNINGS && column != COLUMN_ERROR) add_column(output, column);
    add_column(output, COLUMN_WARNINGS);
    add_column(output, COLUMN_ERROR);
}

// The ends of each stretch stand for the rest.
static int axis_width(const Axis *axis) {
    enum { WIDEST = 40 };
    int64_t width = 0;
    for (size_t i = 0; i < 2 * axis->stretches.count; i++) {
        const Stretch *stretch = &axis->stretches.items[i / 2];
        Figure room;
        const char *text =
            axis_value(axis, stretch->index + (i % 2 ? stretch->count - 1 : 0), &room).value;
        width = max64(width, (int64_t)utf8_count(text, strlen(text)));
    }
    return (int)min64(width, WIDEST);
}

static void add_text_column(SweepOutput *output, int column) {
    const ResultField *field = row_column_result(column);
    const char *name = display_column_name(column);
    bool words = field ? field->type == RESULT_WORD || field->type == RESULT_LIMITERS
                       : column != COLUMN_SPEEDUP && column != COLUMN_SMEM_PER_BLOCK;
    bool narrow = column == COLUMN_SPEEDUP || strstr(name, "_pct");
    if (column == COLUMN_SPEEDUP && output->plan->workload_axis)
        table_add_column(&output->table, name, (int)strlen("1.00x" NOISE_MARK), false);
    else
        table_add_column(&output->table, name, narrow ? 0 : 10, !words);
}

// Wraps each line of a user's text.
static void add_paragraphs(const char *text, Text *out) {
    while (*text) {
        size_t length = strcspn(text, "\n");
        char *line = alloc_string(text, length);
        layout_wrap(out, line, 0);
        free(line);
        text += length + (text[length] == '\n');
    }
}

static void begin_text(SweepOutput *output) {
    const Plan *plan = output->plan;
    if (plan->display.title) {
        add_paragraphs(plan->display.title, &output->text);
        text_add(&output->text, "\n");
    }
    for (const Axis *axis = plan->axes; axis < plan->axes + plan->axis_count; axis++)
        table_add_column(&output->table, axis->setting.name, axis_width(axis),
                         axis_takes_ranges(axis));
    for (size_t i = 0; i < output->columns.count; i++)
        add_text_column(output, output->columns.items[i]);
    table_end_row(&output->table);
}

static void add_readable(const SweepRow *row, int column, Text *out) {
    Cell cell = sweep_cell(row, column);
    if (cell.type == CELL_EMPTY)
        text_add(out, "-");
    else if (column == COLUMN_SPEEDUP)
        text_printf(out, "%.2fx%s", cell.real,
                    is_within_noise(cell.real, row->noise_pct) ? NOISE_MARK : "");
    else if (cell.type == CELL_REAL && strstr(display_column_name(column), "_pct"))
        text_printf(out, "%.1f", cell.real);
    else if (cell.type == CELL_REAL)
        text_add(out, figure_rounded(cell.real).text);
    else
        text_add(out, cell.type == CELL_TEXT ? cell.text : number_grouped(cell.integer).text);
}

static void add_text_row(SweepOutput *output, const SweepRow *row) {
    const Plan *plan = output->plan;
    for (size_t i = 0; i < plan->axis_count; i++) {
        Figure room;
        table_put(&output->table, point_value(&plan->axes[i], row->point, &room).value);
    }
    const char *failure = row_error(&row->row);
    if (failure) {
        layout_tab(&output->text, plan->axis_count
                                      ? output->table.columns.items[plan->axis_count - 1].end + 2
                                      : 0);
        text_add_printable(&output->text, failure, strlen(failure));
    }
    for (size_t i = 0; !failure && i < output->columns.count; i++) {
        Text cell = {0};
        add_readable(row, output->columns.items[i], &cell);
        table_put(&output->table, text_string(&cell));
        text_free(&cell);
    }
    table_end_row(&output->table);
}

static void add_best(const SweepOutput *output, Text *out) {
    const Plan *plan = output->plan;
    const Display *display = &plan->display;
    Text words = {0};
    text_add(&words, "Best: ");
    for (size_t i = 0; i < plan->axis_count; i++) {
        Figure room;
        Setting value = point_value(&plan->axes[i], output->best.point, &room);
        text_printf(&words, "%s=%s, ", value.name, value.value);
    }
    text_printf(&words, "with the %s %s, ", display->best_is_highest ? "highest" : "lowest",
                display_column_name(display->best));
    add_readable(&output->best, display->best, &words);
    layout_wrap(out, words.data, 2);
    text_free(&words);

    Point point;
    point_open(plan, output->best.point, &point);
    point_spell(&point, &words);
    text_add(out, "  ");
    text_add_printable(out, words.data, words.length);
    text_add(out, "\n");
    text_free(&words);
    point_close(&point);
}

static void end_text(SweepOutput *output) {
    const Plan *plan = output->plan;
    Text *out = &output->text;
    if (output->plotted) sweep_chart_text(plan, output->plotted, out);
    text_add(out, "\n");
    if (output->failures)
        text_printf(out, "%s of %s could not run.\n", number_grouped(output->failures).text,
                    number_of(output->rows, "point").text);
    if (plan->workload_axis)
        designs_text(&output->designs, out);
    else if (output->best.row.cells && !plan_only_lists_suite(plan))
        add_best(output, out);
    if (!plan->display.answer) return;
    text_add(out, "\n");
    add_paragraphs(plan->display.answer, out);
}

void sweep_output_begin(SweepOutput *output, const Plan *plan, OutputFormat format) {
    *output = (SweepOutput){.plan = plan,
                            .format = format,
                            .table = {.out = &output->text},
                            .json = {.out = &output->text, .indented_levels = 2}};
    if (plan->display.x && plan->point_count <= MAX_CHART_VALUES) {
        output->plotted = NEW(double, (size_t)plan->point_count);
        for (int64_t i = 0; i < plan->point_count; i++) output->plotted[i] = NAN;
    }
    if (plan->workload_axis) designs_start(&output->designs, plan);
    choose_columns(output);
    switch (format) {
    case OUTPUT_TEXT: begin_text(output); break;
    case OUTPUT_CSV: sweep_csv_begin(output); break;
    case OUTPUT_JSON: sweep_json_begin(output); break;
    }
}

// Of equals, the first stays. A launch that CUDA would refuse is never the best.
static void note_best(SweepOutput *output, const SweepRow *row) {
    const Display *display = &output->plan->display;
    double value = cell_number(sweep_cell(row, display->best));
    if (isnan(value) || launch_warned_of_bound(row_warnings(&row->row))) return;
    if (output->best.row.cells) {
        double best = cell_number(sweep_cell(&output->best, display->best));
        if (display->best_is_highest ? value <= best : value >= best) return;
    }
    row_free(&output->best.row);
    output->best = (SweepRow){row->point, row_copy(&row->row), row->speedup, row->noise_pct};
}

void sweep_output_add(SweepOutput *output, const SweepRow *row) {
    output->rows++;
    if (output->plan->workload_axis) designs_add(&output->designs, row);
    if (row_error(&row->row)) {
        output->failures++;
    } else {
        note_best(output, row);
        if (output->plotted)
            output->plotted[row->point] = cell_number(sweep_cell(row, output->plan->display.y));
    }
    switch (output->format) {
    case OUTPUT_TEXT: add_text_row(output, row); break;
    case OUTPUT_CSV:
        if (!output->plan->workload_axis) sweep_csv_row(output, row);
        break;
    case OUTPUT_JSON: sweep_json_row(output, row); break;
    }
}

// Each has its design's means, so they wait until those are known.
static void add_held_csv_rows(SweepOutput *output) {
    if (output->format != OUTPUT_CSV || !output->plan->workload_axis) return;
    for (int64_t point = 0; point < output->rows; point++)
        sweep_csv_row(output, &output->designs.rows[point]);
}

void sweep_output_stop(SweepOutput *output) {
    add_held_csv_rows(output);
}

void sweep_output_end(SweepOutput *output) {
    if (output->plan->workload_axis) designs_finish(&output->designs);
    add_held_csv_rows(output);
    if (output->format == OUTPUT_TEXT) end_text(output);
    if (output->format == OUTPUT_JSON) sweep_json_end(output);
}

void sweep_output_free(SweepOutput *output) {
    text_free(&output->text);
    row_free(&output->best.row);
    designs_free(&output->designs);
    free(output->plotted);
    free(output->columns.items);
    table_free(&output->table);
}
