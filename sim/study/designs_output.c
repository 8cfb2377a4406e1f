#include "study/designs_output.h"

#include "base/arithmetic.h"
#include "study/display.h"
#include "view/layout.h"
#include "view/table.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum Field {
    FIELD_GEOMEAN,
    FIELD_NOISE,
    FIELD_WITHIN_NOISE,
    FIELD_WORKLOADS,
    FIELD_BEST,
    FIELD_BEST_SPEEDUP,
    FIELD_WORST,
    FIELD_WORST_SPEEDUP,
    FIELD_COUNT
} Field;

static const char *const field_names[FIELD_COUNT] = {
    "geomean",   "geomean_noise_pct", "geomean_within_noise", "geomean_workloads",
    "best_case", "best_case_speedup", "worst_case",           "worst_case_speedup"};

static Cell field_cell(const Designs *designs, int64_t number, Field field) {
    if (!designs->items || !designs->items[number].workloads) return (Cell){0};
    const Design *design = &designs->items[number];
    int64_t point = field < FIELD_WORST ? design->best_case : design->worst_case;
    Figure room;
    switch (field) {
    case FIELD_GEOMEAN: return cell_real(design->geomean);
    case FIELD_NOISE: return cell_real(design->noise_pct);
    case FIELD_WITHIN_NOISE:
        return cell_integer(is_within_noise(design->geomean, design->noise_pct));
    case FIELD_WORKLOADS: return cell_integer(design->workloads);
    case FIELD_BEST:
    case FIELD_WORST:
        return cell_text(point_value(designs->plan->workload_axis, point, &room).value);
    default: return cell_real(designs_speedup(designs, point));
    }
}

void designs_csv_header(Csv *csv) {
    for (Field field = 0; field < FIELD_COUNT; field++) csv_put_text(csv, field_names[field]);
}

void designs_csv(const Designs *designs, int64_t point, Csv *csv) {
    for (Field field = 0; field < FIELD_COUNT; field++) {
        Cell cell = field_cell(designs, point_design(designs->plan, point), field);
        cell_csv(cell, csv);
        cell_free(&cell);
    }
}

void designs_json_members(const Designs *designs, int64_t number, Json *json) {
    for (Field field = 0; field < FIELD_COUNT; field++) {
        Cell cell = field_cell(designs, number, field);
        if (cell.type != CELL_EMPTY) cell_json(cell, field_names[field], json);
        cell_free(&cell);
    }
}

void designs_json(const Designs *designs, Json *json) {
    const Plan *plan = designs->plan;
    json_begin_array(json, "designs");
    for (int64_t number = 0; number < designs->count; number++) {
        json_begin_object(json, NULL);
        for (const Axis *axis = plan->axes; axis < plan->axes + plan->axis_count; axis++)
            if (axis != plan->workload_axis)
                axis_json(axis, point_of_design(plan, number, 0), json);
        designs_json_members(designs, number, json);
        json_end_object(json);
    }
    json_end_array(json);
}

static void add_name(const Plan *plan, int64_t number, Text *out) {
    const char *separator = "";
    for (const Axis *axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
        if (axis == plan->workload_axis) continue;
        Figure room;
        text_printf(out, "%s%s=%s", separator, axis->setting.name,
                    point_value(axis, point_of_design(plan, number, 0), &room).value);
        separator = ", ";
    }
}

static void add_case(const Designs *designs, int64_t point, Text *out) {
    Figure room;
    double speedup = designs_speedup(designs, point);
    text_printf(out, "%.2fx", speedup);
    if (speedup != 1)
        text_printf(out, " %s%s", point_value(designs->plan->workload_axis, point, &room).value,
                    is_within_noise(speedup, designs->rows[point].noise_pct) ? NOISE_MARK : "");
}

enum { TEXT_COLUMNS = 4 };

static void describe(const Designs *designs, int64_t number, Text cells[TEXT_COLUMNS]) {
    const Design *design = &designs->items[number];
    int64_t all = designs->plan->workload_axis->count;
    add_name(designs->plan, number, &cells[0]);
    if (!design->workloads) {
        text_add(&cells[1], "-");
        return;
    }
    text_printf(&cells[1], "%.3fx%s", design->geomean,
                is_within_noise(design->geomean, design->noise_pct) ? NOISE_MARK : "");
    if (design->workloads < all)
        text_printf(&cells[1], " on %s of %s", number_grouped(design->workloads).text,
                    number_grouped(all).text);
    add_case(designs, design->best_case, &cells[2]);
    add_case(designs, design->worst_case, &cells[3]);
}

static void add_table(const Designs *designs, Text *out) {
    static const char *const headings[TEXT_COLUMNS] = {"design", "geomean", "best case",
                                                       "worst case"};
    size_t count = (size_t)designs->count * TEXT_COLUMNS;
    Text *cells = NEW(Text, count);
    for (int64_t number = 0; number < designs->count; number++)
        describe(designs, number, &cells[number * TEXT_COLUMNS]);
    Table table = {.out = out};
    for (size_t column = 0; column < TEXT_COLUMNS; column++) {
        int64_t width = 0;
        for (size_t i = column; i < count; i += TEXT_COLUMNS)
            width = max64(width, (int64_t)utf8_count(text_string(&cells[i]), cells[i].length));
        table_add_column(&table, headings[column], (int)width, false);
    }
    for (size_t i = 0; i < count; i++) {
        if (i % TEXT_COLUMNS == 0) table_end_row(&table);
        table_put(&table, text_string(&cells[i]));
        text_free(&cells[i]);
    }
    table_end_row(&table);
    table_free(&table);
    free(cells);
}

static bool has_noise_marks(const Designs *designs) {
    for (int64_t point = 0; point < designs->plan->point_count; point++) {
        const Design *design = &designs->items[point_design(designs->plan, point)];
        if (is_within_noise(designs_speedup(designs, point), designs->rows[point].noise_pct) ||
            is_within_noise(design->geomean, design->noise_pct))
            return true;
    }
    return false;
}

static void add_best(const Designs *designs, Text *words) {
    const Display *display = &designs->plan->display;
    const Design *best = &designs->items[designs->best];
    text_add(words, "Best: ");
    add_name(designs->plan, designs->best, words);
    text_printf(
        words, ", with the %s %s mean of %s, %s", display->best_is_highest ? "highest" : "lowest",
        designs->arithmetic_merit ? "arithmetic" : "geometric", display_column_name(display->best),
        display->best == COLUMN_SPEEDUP ? figure_printf("%.3fx", best->merit).text
                                        : figure_rounded(best->merit).text);
    if (display->best != COLUMN_SPEEDUP && best->workloads)
        text_printf(words, ", and a speed-up of %.3fx", best->geomean);
    if (is_within_noise(best->geomean, best->noise_pct))
        text_add(words, "; but its gain is within the noise");
}

void designs_text(const Designs *designs, Text *out) {
    text_printf(out, "Speed-up of each design over %s:\n",
                plan_has_baseline(designs->plan) ? "its baseline" : "the first");
    add_table(designs, out);
    if (has_noise_marks(designs))
        layout_wrap(out,
                    "(noise) marks a change that is no larger than other values of gpu.seed cause.",
                    0);
    if (designs->best < 0) return;
    Text words = {0};
    add_best(designs, &words);
    text_add(out, "\n");
    layout_wrap(out, words.data, 2);
    text_free(&words);
}
