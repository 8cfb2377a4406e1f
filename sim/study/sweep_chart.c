#include "study/sweep_chart.h"

#include "job/suite.h"
#include "study/designs.h"
#include "study/display.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

bool sweep_chart_check(const Plan *plan, Error *error) {
    const Axis *x = plan->display.x;
    if (!x) return error_set(error, "a plot needs something that varies");
    if (plan->point_count > MAX_CHART_VALUES)
        return error_set(error, "the sweep has %s, more than the limit of %s in a plot",
                         number_of(plan->point_count, "point").text,
                         number_grouped(MAX_CHART_VALUES).text);
    return plan->display.heatmap || plan->point_count / x->count <= MAX_CHART_SERIES ||
           error_set(
               error,
               "with %.100s along x the plot has %s series, more than the limit of %d; choose "
               "another --plot-x, or a --heatmap",
               x->setting.name, number_grouped(plan->point_count / x->count).text,
               MAX_CHART_SERIES);
}

// A chart, and all that it points to.
typedef struct Drawing {
    Chart chart;
    LIST(void *) owned;
} Drawing;

static void *keep(Drawing *drawing, void *memory) {
    *LIST_PUSH(drawing->owned) = memory;
    return memory;
}

static const char *keep_text(Drawing *drawing, Text text) {
    return text.data ? keep(drawing, text.data) : "";
}

static const char *result_unit(const char *name) {
    static const Define units[] = {{"speedup", "times the baseline"},
                                   {"stall_", "cycles per instruction"},
                                   {"_pct", "%"},
                                   {"_ns", "ns"},
                                   {"_gbs", "GB/s"},
                                   {"gflops", "GFLOP/s"},
                                   {"cycles", "SM cycles"},
                                   {"bytes", "bytes"},
                                   {"smem", "bytes"},
                                   {"issued_per", "instructions per cycle"},
                                   {"_per_scheduler", "warps"}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strstr(name, units[i].name)) return units[i].value;
    return "count";
}

static void add_label(Text *out, const char *name, const char *unit) {
    text_add(out, name);
    int length = (int)strcspn(unit, ";"); // a param's comment may go on
    if (length > 0) text_printf(out, " (%.*s)", length, unit);
}

typedef struct Position {
    double number;
    int64_t index;
} Position;

static int compare_positions(const void *first, const void *second) {
    const Position *a = first;
    const Position *b = second;
    if (a->number != b->number) return a->number < b->number ? -1 : 1;
    return (a->index > b->index) - (a->index < b->index);
}

// Returns the axis's values in the order in which they are drawn.
static const Position *lay_out_x(const Axis *axis, Drawing *drawing) {
    size_t count = (size_t)axis->count;
    Position *order = keep(drawing, NEW(Position, count));
    bool numeric = true;
    for (int64_t i = 0; i < axis->count; i++) {
        Figure room;
        Setting value = axis_value(axis, i, &room);
        Cell cell = setting_cell(&value);
        order[i] = (Position){cell_number(cell), i};
        numeric &= !isnan(order[i].number);
        cell_free(&cell);
    }
    if (numeric) qsort(order, count, sizeof *order, compare_positions);
    const char **names = keep(drawing, NEW(const char *, count));
    double *numbers = keep(drawing, NEW(double, count));
    for (size_t i = 0; i < count; i++) {
        Figure room;
        const char *name = axis_value(axis, order[i].index, &room).value;
        names[i] = keep(drawing, alloc_string(name, strlen(name)));
        numbers[i] = order[i].number;
    }
    drawing->chart.x_count = count;
    drawing->chart.x_names = names;
    drawing->chart.x_numbers = numeric ? numbers : NULL;
    return order;
}

// For a point, its values of the axes that tell series apart; for -1, those axes' names.
static Text describe_series(const Plan *plan, int64_t point) {
    Text words = {0};
    bool alone = plan->axis_count == 2 && plan->display.heatmap;
    for (const Axis *axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
        Figure room;
        if (axis == plan->display.x) continue;
        if (words.length) text_add(&words, ", ");
        if (point < 0)
            add_label(&words, axis->setting.name, alone ? axis->unit : "");
        else
            text_add(&words, point_value(axis, point, &room).value);
    }
    return words;
}

static void lay_out_series(const Plan *plan, const double *values, Drawing *drawing) {
    const Axis *x = plan->display.x;
    const Position *order = lay_out_x(x, drawing);
    int64_t count = plan->point_count / x->count;
    const char **names = keep(drawing, NEW(const char *, (size_t)count));
    double *arranged = keep(drawing, NEW(double, (size_t)plan->point_count));
    for (int64_t series = 0; series < count; series++) {
        int64_t first = series / x->stride * x->stride * x->count + series % x->stride;
        names[series] = keep_text(drawing, describe_series(plan, first));
        for (int64_t i = 0; i < x->count; i++)
            arranged[series * x->count + i] = values[first + order[i].index * x->stride];
    }
    drawing->chart.series_count = (size_t)count;
    drawing->chart.series_names = names;
    drawing->chart.values = arranged;
}

// After the workloads comes one more group, with each design's mean.
static void add_geomeans(Drawing *drawing) {
    Chart *chart = &drawing->chart;
    size_t count = chart->x_count;
    const char **names = keep(drawing, NEW(const char *, count + 1));
    double *values = keep(drawing, NEW(double, (count + 1) * chart->series_count));
    for (size_t i = 0; i < count; i++) {
        const char *name = chart->x_names[i];
        names[i] = text_starts_with(name, SUITE_NAME "/") ? name + strlen(SUITE_NAME "/") : name;
    }
    names[count] = "geomean";
    for (size_t series = 0; series < chart->series_count; series++) {
        double *own = memcpy(&values[series * (count + 1)], &chart->values[series * count],
                             count * sizeof *own);
        own[count] = geometric_mean(own, count);
    }
    chart->x_count++;
    chart->x_names = names;
    chart->x_numbers = NULL;
    chart->values = values;
    chart->ends_in_summary = true;
}

static void describe_fixed(const Plan *plan, Text *out) {
    const Settings *fixed = &plan->fixed.settings;
    for (size_t i = 0; i < fixed->count; i++)
        if (fixed->items[i].kind == SETTING_WORKLOAD) text_add(out, fixed->items[i].value);
    for (size_t i = 0; i < fixed->count; i++)
        if (fixed->items[i].kind == SETTING_CONFIG)
            text_printf(out, "%s %s", out->length ? " on" : "On",
                        plan->configs.items[fixed->items[i].file].hardware.gpu.name);
    for (const Setting *setting = fixed->items; setting && setting < fixed->items + fixed->count;
         setting++)
        if (setting->kind != SETTING_WORKLOAD && setting->kind != SETTING_CONFIG)
            text_printf(out, "%s%s=%s", out->length ? ", " : "", setting->name, setting->value);
    for (const Axis *axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
        Figure room;
        if (plan->display.y == COLUMN_SPEEDUP && axis->baseline != NO_BASELINE)
            text_printf(out, "%sbaseline %s=%s", out->length ? "; " : "", axis->setting.name,
                        axis_value(axis, axis->baseline, &room).value);
    }
}

static Drawing draw(const Plan *plan, const double *values) {
    const Display *display = &plan->display;
    const char *y = display_column_name(display->y);
    Text title = {0};
    Text subtitle = {0};
    Text x_label = {0};
    Text y_label = {0};
    text_printf(&title, "%s by %s", y, display->x->setting.name);
    describe_fixed(plan, &subtitle);
    add_label(&x_label, display->x->setting.name, display->x->unit);
    add_label(&y_label, y, result_unit(y));

    Drawing drawing = {.chart = {.heatmap = display->heatmap,
                                 .reference = display->y == COLUMN_SPEEDUP,
                                 .ceiling = strstr(y, "_pct") ? 100 : 0}};
    Chart *chart = &drawing.chart;
    chart->title = keep_text(&drawing, title);
    if (display->title) chart->title = display->title;
    chart->subtitle = keep_text(&drawing, subtitle);
    chart->x_label = keep_text(&drawing, x_label);
    chart->y_label = keep_text(&drawing, y_label);
    chart->series_label = keep_text(&drawing, describe_series(plan, -1));
    lay_out_series(plan, values, &drawing);
    if (display->x == plan->workload_axis) add_geomeans(&drawing);
    return drawing;
}

static void drawing_free(Drawing *drawing) {
    for (size_t i = 0; i < drawing->owned.count; i++) free(drawing->owned.items[i]);
    free(drawing->owned.items);
}

void sweep_chart_svg(const Plan *plan, const double *values, Text *out) {
    Drawing drawing = draw(plan, values);
    chart_svg(&drawing.chart, 1, out);
    drawing_free(&drawing);
}

void sweep_chart_text(const Plan *plan, const double *values, Text *out) {
    // The table of designs says more than so many bars.
    if (plan->display.x == plan->workload_axis && !plan->display.heatmap && plan->suite_size)
        return;
    Drawing drawing = draw(plan, values);
    chart_text(&drawing.chart, out);
    drawing_free(&drawing);
}
