// Charts in a terminal: a grid of marks, bars, or shaded cells.
#include "view/cell.h"
#include "view/chart_scale.h"
#include "view/layout.h"

#include <math.h>
#include <string.h>

enum { COLUMNS = 65, MOST_ROWS = 16, MOST_BARS = 40, BAR_WIDTH = 36, NAME_WIDTH = 22, MARGIN = 12 };

static const char *const marks[MAX_CHART_SERIES] = {"●", "○", "■", "□", "▲", "△",
                                                    "◆", "◇", "▼", "▽", "+", "x"};

static void add_name(Text *out, const char *name, int width) {
    layout_clip(out, name, strlen(name), width);
}

static void add_heading(const Chart *chart, Text *out) {
    Text words = {0};
    text_printf(&words, "%s by %s", chart->y_label, chart->x_label);
    if (chart->series_count > 1) text_printf(&words, " and %s", chart->series_label);
    layout_wrap(out, words.data, 2);
    text_free(&words);
}

typedef struct Grid {
    const char *cells[MOST_ROWS][COLUMNS]; // row 0 is the lowest
    int rows;
    Scale x, y;
} Grid;

static int column_of(const Chart *chart, const Grid *grid, size_t x) {
    return (int)lround(scale_share(grid->x, chart->x_numbers[x]) * (COLUMNS - 1));
}

static const char **cell_at(Grid *grid, int column, double value) {
    return &grid->cells[lround(fmax(scale_share(grid->y, value), 0) * (grid->rows - 1))][column];
}

// Dots join the marks, and never cover one.
static void draw_series(const Chart *chart, size_t series, Grid *grid) {
    for (size_t x = 0; x < chart->x_count; x++) {
        double value = chart_value(chart, series, x);
        if (isnan(value)) continue;
        int column = column_of(chart, grid, x);
        *cell_at(grid, column, value) = marks[series];
        double next = x + 1 < chart->x_count ? chart_value(chart, series, x + 1) : NAN;
        int span = isnan(next) ? 0 : column_of(chart, grid, x + 1) - column;
        for (int i = 1; i < span; i++) {
            const char **cell = cell_at(grid, column + i, value + (next - value) * i / span);
            if (!*cell) *cell = "·";
        }
    }
}

static void add_x_axis(const Chart *chart, Text *out) {
    Tick ticks[MAX_TICKS];
    size_t count = ticks_of_x(chart, COLUMNS - 1, ticks);
    text_printf(out, "%*s└", MARGIN, "");
    text_repeat(out, "─", COLUMNS);
    text_add(out, "\n");
    for (size_t i = 0; i < count; i++) {
        int column = MARGIN + 1 + (int)lround(ticks[i].share * (COLUMNS - 1));
        layout_tab(out, column - (int)strlen(ticks[i].label.text) / 2);
        add_name(out, ticks[i].label.text, NAME_WIDTH);
    }
    text_add(out, "\n");
}

static void add_lines(const Chart *chart, Text *out) {
    Grid grid = {.x = scale_of_x(chart), .y = scale_of_y(chart)};
    Tick ticks[MAX_TICKS];
    int intervals = (int)ticks_of_y(grid.y, ticks) - 1;
    int spacing = 12 / intervals;
    grid.rows = intervals * spacing + 1;
    for (size_t series = chart->series_count; series-- > 0;) draw_series(chart, series, &grid);
    for (int row = grid.rows - 1; row >= 0; row--) {
        bool ticked = row % spacing == 0;
        text_printf(out, "%*s %s", MARGIN - 1, ticked ? ticks[row / spacing].label.text : "",
                    ticked ? "┤" : "│");
        int end = COLUMNS;
        while (end > 0 && !grid.cells[row][end - 1]) end--;
        for (int column = 0; column < end; column++)
            text_add(out, grid.cells[row][column] ? grid.cells[row][column] : " ");
        size_t series = (size_t)(grid.rows - 1 - row);
        if (chart->series_count > 1 && series < chart->series_count) {
            text_printf(out, "%*s  %s ", COLUMNS - end, "", marks[series]);
            add_name(out, chart->series_names[series], PAGE_WIDTH - MARGIN - COLUMNS - 5);
        }
        text_add(out, "\n");
    }
    add_x_axis(chart, out);
}

static int names_width(const char *const *names, size_t count) {
    size_t longest = 0;
    for (size_t i = 0; i < count; i++)
        if (strlen(names[i]) > longest) longest = strlen(names[i]);
    return longest < NAME_WIDTH ? (int)longest : NAME_WIDTH;
}

static void add_bars(const Chart *chart, Text *out) {
    double highest = scale_of_colour(chart).high;
    int series_column = 4 + names_width(chart->x_names, chart->x_count);
    int bar_column = series_column;
    if (chart->series_count > 1)
        bar_column += 2 + names_width(chart->series_names, chart->series_count);
    for (size_t i = 0; i < chart->x_count * chart->series_count; i++) {
        size_t series = i % chart->series_count;
        double value = chart_value(chart, series, i / chart->series_count);
        text_add(out, "  ");
        if (series == 0) add_name(out, chart->x_names[i / chart->series_count], NAME_WIDTH);
        if (chart->series_count > 1) {
            layout_tab(out, series_column);
            add_name(out, chart->series_names[series], NAME_WIDTH);
        }
        layout_tab(out, bar_column);
        layout_bar(out, value > 0 ? 100 * value / highest : 0, BAR_WIDTH);
        text_printf(out, " %s\n", isnan(value) ? "-" : figure_rounded(value).text);
    }
}

static void add_heat_map(const Chart *chart, Text *out) {
    static const char *const shades[] = {"·", "░", "▒", "▓", "█"};
    Scale scale = scale_of_colour(chart);
    int margin = 3 + names_width(chart->series_names, chart->series_count);
    int width = COLUMNS / (int)chart->x_count < 8 ? COLUMNS / (int)chart->x_count : 8;
    for (size_t series = chart->series_count; series-- > 0;) {
        text_add(out, "  ");
        add_name(out, chart->series_names[series], NAME_WIDTH);
        layout_tab(out, margin);
        for (size_t x = 0; x < chart->x_count; x++) {
            double value = chart_value(chart, series, x);
            text_repeat(out, isnan(value) ? " " : shades[lround(scale_share(scale, value) * 4)],
                        width);
        }
        text_add(out, "\n");
    }
    for (size_t x = 0; x < chart->x_count; x++) {
        if (layout_column(out) >= margin + (int)x * width) continue;
        layout_tab(out, margin + (int)x * width);
        add_name(out, chart->x_names[x], MARGIN);
    }
    text_printf(out, "\n%*s%s %s  ░▒▓  %s %s\n", margin, "", shades[0],
                figure_rounded(scale.low).text, shades[4], figure_rounded(scale.high).text);
}

void chart_text(const Chart *chart, Text *out) {
    enum { MOST_LINES = 10 }; // the grid has a row for the name of each
    size_t values = chart->x_count * chart->series_count;
    bool lines = chart->x_numbers && chart->x_count > 2 && chart->series_count <= MOST_LINES;
    bool cells = chart->x_count <= COLUMNS && chart->series_count <= MOST_BARS;
    void (*add)(const Chart *, Text *) = NULL;
    if (!chart->heatmap && lines)
        add = add_lines;
    else if (!(chart->heatmap && chart->x_numbers) && values <= MOST_BARS)
        add = add_bars;
    else if (cells)
        add = add_heat_map;
    if (!add || values < 2 || scale_of_colour(chart).high <= 0) return;
    text_add(out, "\n");
    add_heading(chart, out);
    add(chart, out);
}
