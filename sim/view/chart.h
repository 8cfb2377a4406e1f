// A chart as plain data, and its two renderings. Numbers along x give lines; names give bars.
#pragma once
#include "base/number.h"

enum { MAX_CHART_SERIES = 12, MAX_CHART_VALUES = 20000 }; // a heat map may have more series

typedef struct Chart {
    const char *title, *subtitle; // may be ""
    const char *x_label, *y_label, *series_label;

    size_t x_count, series_count;
    const char *const *x_names; // may be NULL if there are numbers
    const double *x_numbers;    // ascending; or NULL
    const char *const *series_names;
    const double *values; // series after series; NAN where there is none

    bool heatmap;         // a row of coloured cells for each series
    bool ends_in_summary; // the last x sums up the others, and is set apart
    bool stepped;         // a value holds from the x before it up to its own
    double x_tick;        // the distance between ticks along x, or 0 to have one chosen
    double ceiling;       // the scale reaches at least this
    double reference;     // a level to rule a line at, or 0
    bool marked;          // one point is the user's own
    double mark_x, mark_y;
} Chart;

static inline double chart_value(const Chart *chart, size_t series, size_t x) {
    return chart->values[series * chart->x_count + x];
}

// One SVG document, with the charts one above another.
void chart_svg(const Chart *charts, size_t count, Text *out);

// For a terminal, without the title. Adds nothing if the chart would not fit or says nothing.
void chart_text(const Chart *chart, Text *out);
