#include "study/sweep_data.h"

#include "study/designs_output.h"
#include "study/display.h"
#include "view/warnings.h"

#include <math.h>
#include <string.h>

void sweep_csv_begin(SweepOutput *output) {
    Csv csv = {.out = &output->text};
    for (size_t i = 0; i < output->plan->axis_count; i++) {
        Text name = axis_column(&output->plan->axes[i]);
        csv_put_text(&csv, name.data);
        text_free(&name);
    }
    for (size_t i = 0; i < output->columns.count; i++) {
        if (output->columns.items[i] == COLUMN_WARNINGS && output->plan->workload_axis) {
            csv_put_text(&csv, "noise_pct");
            designs_csv_header(&csv);
        }
        csv_put_text(&csv, display_column_name(output->columns.items[i]));
    }
    csv_end_row(&csv);
}

void sweep_csv_row(SweepOutput *output, const SweepRow *row) {
    Csv csv = {.out = &output->text};
    for (size_t i = 0; i < output->plan->axis_count; i++) {
        Cell cell = axis_cell(&output->plan->axes[i], row->point);
        cell_csv(cell, &csv);
        cell_free(&cell);
    }
    for (size_t i = 0; i < output->columns.count; i++) {
        int column = output->columns.items[i];
        if (column == COLUMN_WARNINGS && output->plan->workload_axis) {
            cell_csv(cell_real(row->noise_pct), &csv);
            designs_csv(&output->designs, row->point, &csv);
        }
        if (column == COLUMN_WARNINGS)
            warnings_csv(row_warnings(&row->row), &csv);
        else
            cell_csv(sweep_cell(row, column), &csv);
    }
    csv_end_row(&csv);
}

void sweep_json_begin(SweepOutput *output) {
    const Plan *plan = output->plan;
    Json *json = &output->json;
    json_begin_object(json, NULL);
    if (plan->display.title) json_put_string(json, "title", plan->display.title);
    json_begin_array(json, "axes");
    for (size_t i = 0; i < plan->axis_count; i++) {
        Text name = axis_column(&plan->axes[i]);
        json_put_string(json, NULL, name.data);
        text_free(&name);
    }
    json_end_array(json);
    json_begin_array(json, "runs");
}

static void add_json_words(const char *key, const char *words, Json *json) {
    json_begin_array(json, key);
    for (const char *word = words; *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " ");
        json_put_bytes(json, NULL, word, length);
        word += length;
    }
    json_end_array(json);
}

static void add_json_members(SweepOutput *output, const SweepRow *row) {
    Json *json = &output->json;
    for (size_t i = 0; i < output->plan->axis_count; i++)
        axis_json(&output->plan->axes[i], row->point, json);
    if (!isnan(row->noise_pct)) cell_json(cell_real(row->noise_pct), "noise_pct", json);
    for (size_t i = 0; i < output->columns.count; i++) {
        int column = output->columns.items[i];
        const ResultField *field = row_column_result(column);
        Cell cell = sweep_cell(row, column);
        if (column == COLUMN_WARNINGS)
            warnings_json(row_warnings(&row->row), json);
        else if (cell.type == CELL_TEXT && field && field->type == RESULT_LIMITERS)
            add_json_words(field->name, cell.text, json);
        else if (cell.type != CELL_EMPTY)
            cell_json(cell, display_column_name(column), json);
    }
}

void sweep_json_row(SweepOutput *output, const SweepRow *row) {
    json_begin_object(&output->json, NULL);
    add_json_members(output, row);
    json_end_object(&output->json);
}

// Among designs, the best is one of them, with the row of its best case.
static void add_json_best(SweepOutput *output) {
    const Designs *designs = &output->designs;
    bool compared = output->plan->workload_axis;
    if (compared ? designs->best < 0 : !output->best.row.cells) {
        json_put_null(&output->json, "best");
        return;
    }
    json_begin_object(&output->json, "best");
    add_json_members(output, compared ? &designs->rows[designs->items[designs->best].best_case]
                                      : &output->best);
    if (compared) designs_json_members(designs, designs->best, &output->json);
    json_end_object(&output->json);
}

void sweep_json_end(SweepOutput *output) {
    Json *json = &output->json;
    json_end_array(json);
    if (output->plan->workload_axis) designs_json(&output->designs, json);
    json->indented_levels = 1;
    add_json_best(output);
    json_end_object(json);
    text_add(&output->text, "\n");
}
