// Charts as SVG: plain shapes and text, with no scripts, styles or fonts to fetch.
#include "base/alloc.h"
#include "view/cell.h"
#include "view/chart_scale.h"
#include "view/layout.h"
#include "view/markup.h"

#include <math.h>
#include <string.h>

enum {
    WIDTH = 840,
    ALONE_HEIGHT = 480,
    STACKED_HEIGHT = 300,
    CHARACTER = 7, // the width of one, at the usual size
    LONGEST_NAME = 28,
};

#define INK "#222"
#define FAINT "#666"
#define RULE "#e2e2e2"

// The plotting area of one chart.
typedef struct Panel {
    const Chart *chart;
    Text *out;
    double left, top, right, bottom;
} Panel;

// Okabe and Ito's colours, which colour-blind readers can tell apart. Markers differ too.
static const char *series_colour(size_t series) {
    static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                          "#e69f00", "#56b4e9", "#000000"};
    return colours[series % COUNT_OF(colours)];
}

static void add_marker(Text *out, size_t series, double x, double y) {
    static const char *const shapes[] = {"m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m-3.5-3.5h7v7h-7z",
                                         "m0-5l4.5 8h-9z", "m0-5l5 5l-5 5l-5-5z", "m0 5l4.5-8h-9z"};
    text_printf(out, "<path d=\"M%.1f %.1f%s\" fill=\"%s\"/>\n", x, y,
                shapes[series % COUNT_OF(shapes)], series_colour(series));
}

static void add_words(Text *out, const char *words, int room) {
    Text clipped = {0};
    layout_clip(&clipped, words, strlen(words), room);
    markup_add(out, text_string(&clipped));
    text_add(out, "</text>\n");
    text_free(&clipped);
}

static void add_text(Text *out, double x, double y, const char *attributes, const char *words,
                     int room) {
    text_printf(out, "<text x=\"%.1f\" y=\"%.1f\"%s%s>", x, y, attributes[0] ? " " : "",
                attributes);
    add_words(out, words, room);
}

static void add_turned_text(Text *out, double x, double y, int degrees, const char *anchor,
                            const char *words, int room) {
    text_printf(out, "<text transform=\"translate(%.1f %.1f) rotate(%d)\" text-anchor=\"%s\">", x,
                y, degrees, anchor);
    add_words(out, words, room);
}

#define MIDDLE "text-anchor=\"middle\""
#define END "text-anchor=\"end\""

static void add_rule(Text *out, double x, double y, double width, double height,
                     const char *colour) {
    text_printf(out, "<path d=\"M%.1f %.1fl%.1f %.1f\" stroke=\"%s\"/>\n", x, y, width, height,
                colour);
}

static void add_box(Text *out, double x, double y, double width, double height,
                    const char *colour) {
    text_printf(out, "<rect x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\" fill=\"%s\"/>\n",
                x, y, width, height, colour);
}

static double across(const Panel *panel, double share) {
    return panel->left + share * (panel->right - panel->left);
}

static double up(const Panel *panel, double share) {
    return panel->bottom - share * (panel->bottom - panel->top);
}

// In pixels, of the longest.
static double names_width(const char *const *names, size_t count) {
    size_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        size_t length = utf8_count(names[i], strlen(names[i]));
        if (length > longest) longest = length;
    }
    return CHARACTER * fmin((double)longest, LONGEST_NAME);
}

static bool has_slots(const Chart *chart) {
    return chart->heatmap || !chart->x_numbers;
}

static double slot_width(const Panel *panel) {
    return (panel->right - panel->left) / (double)panel->chart->x_count;
}

static bool names_are_turned(const Panel *panel) {
    const Chart *chart = panel->chart;
    return !chart->x_numbers &&
           names_width(chart->x_names, chart->x_count) + CHARACTER > slot_width(panel);
}

// In degrees. Names that stand close must be steep, so as not to overlap.
static int slant(const Panel *panel) {
    return slot_width(panel) < 24 ? -60 : -30;
}

// A name under each bar or column of cells, or under as many as have room.
static void add_slot_names(const Panel *panel) {
    const Chart *chart = panel->chart;
    bool turned = names_are_turned(panel);
    double slot = slot_width(panel);
    double room = turned ? 13 : names_width(chart->x_names, chart->x_count) + CHARACTER;
    for (size_t x = 0; x < chart->x_count; x += (size_t)ceil(room / slot)) {
        double middle = panel->left + ((double)x + 0.5) * slot;
        if (turned)
            add_turned_text(panel->out, middle, panel->bottom + 14, slant(panel), "end",
                            chart->x_names[x], LONGEST_NAME);
        else
            add_text(panel->out, middle, panel->bottom + 18, MIDDLE, chart->x_names[x],
                     LONGEST_NAME);
    }
}

static void add_y_axis(const Panel *panel, Scale scale) {
    Tick ticks[MAX_TICKS];
    size_t count = ticks_of_y(scale, ticks);
    double width = panel->right - panel->left;
    for (size_t i = 0; i < count; i++) {
        double y = up(panel, ticks[i].share);
        add_rule(panel->out, panel->left, y, width, 0, i == 0 ? FAINT : RULE);
        add_text(panel->out, panel->left - 10, y + 4, END, ticks[i].label.text, LONGEST_NAME);
    }
    if (panel->chart->reference > 0)
        text_printf(panel->out,
                    "<path d=\"M%.1f %.1fh%.1f\" stroke=\"" FAINT "\" stroke-dasharray=\"4 4\"/>\n",
                    panel->left, up(panel, scale_share(scale, panel->chart->reference)), width);
}

static void add_line(const Panel *panel, size_t series, Scale x_scale, Scale y_scale) {
    enum { MOST_MARKERS = 40 };
    const Chart *chart = panel->chart;
    Text markers = {0};
    text_printf(panel->out, "<path fill=\"none\" stroke=\"%s\" stroke-width=\"2\" d=\"",
                series_colour(series));
    bool joined = false;
    for (size_t i = 0; i < chart->x_count; i++) {
        double value = chart_value(chart, series, i);
        if (isnan(value)) {
            joined = false;
            continue;
        }
        double x = across(panel, scale_share(x_scale, chart->x_numbers[i]));
        double y = up(panel, scale_share(y_scale, value));
        if (joined && chart->stepped) text_printf(panel->out, "V%.1f", y);
        text_printf(panel->out, "%c%.1f %.1f", joined ? 'L' : 'M', x, y);
        bool alone =
            !joined && (i + 1 == chart->x_count || isnan(chart_value(chart, series, i + 1)));
        if (alone || (!chart->stepped && chart->x_count <= MOST_MARKERS))
            add_marker(&markers, series, x, y);
        joined = true;
    }
    text_printf(panel->out, "\"/>\n%s", text_string(&markers));
    text_free(&markers);
}

static void add_lines(const Panel *panel, Scale y_scale) {
    const Chart *chart = panel->chart;
    Scale x_scale = scale_of_x(chart);
    Tick ticks[MAX_TICKS];
    size_t count = ticks_of_x(chart, (panel->right - panel->left) / CHARACTER, ticks);
    for (size_t i = 0; i < count; i++) {
        double x = across(panel, ticks[i].share);
        add_rule(panel->out, x, panel->bottom, 0, 5, FAINT);
        add_text(panel->out, x, panel->bottom + 18, MIDDLE, ticks[i].label.text, LONGEST_NAME);
    }
    for (size_t series = 0; series < chart->series_count; series++)
        add_line(panel, series, x_scale, y_scale);
    if (chart->marked)
        text_printf(panel->out, "<circle cx=\"%.1f\" cy=\"%.1f\" r=\"5.5\" fill=\"%s\"/>\n",
                    across(panel, scale_share(x_scale, chart->mark_x)),
                    up(panel, scale_share(y_scale, chart->mark_y)), series_colour(1));
}

static void add_bars(const Panel *panel, Scale scale) {
    const Chart *chart = panel->chart;
    double slot = slot_width(panel);
    double width = fmin(0.8 * slot / (double)chart->series_count, 64);
    if (chart->ends_in_summary)
        add_rule(panel->out, panel->right - slot, panel->top, 0, panel->bottom - panel->top, FAINT);
    for (size_t i = 0; i < chart->x_count * chart->series_count; i++) {
        size_t series = i / chart->x_count;
        if (isnan(chart->values[i])) continue;
        double x = panel->left + ((double)(i % chart->x_count) + 0.5) * slot +
                   ((double)series - (double)chart->series_count / 2) * width;
        double y = up(panel, scale_share(scale, chart->values[i]));
        add_box(panel->out, x, y, width * 0.94, panel->bottom - y, series_colour(series));
        Figure label = figure_rounded(chart->values[i]);
        if ((double)strlen(label.text) * 6 <= width)
            add_text(panel->out, x + width * 0.47, y - 4, MIDDLE " font-size=\"10\"", label.text,
                     LONGEST_NAME);
    }
}

static void add_legend(const Panel *panel) {
    const Chart *chart = panel->chart;
    double x = panel->right + 20;
    add_text(panel->out, x, panel->top + 4, "font-weight=\"bold\"", chart->series_label,
             LONGEST_NAME);
    for (size_t series = 0; series < chart->series_count; series++) {
        double y = panel->top + 22 + 20 * (double)series;
        if (chart->x_numbers) {
            add_box(panel->out, x, y - 1, 22, 2, series_colour(series));
            add_marker(panel->out, series, x + 11, y);
        } else {
            add_box(panel->out, x + 5, y - 6, 12, 12, series_colour(series));
        }
        add_text(panel->out, x + 28, y + 4, "", chart->series_names[series], LONGEST_NAME);
    }
}

// From pale to dark, so that it also reads in grey.
static void add_heat_box(Text *out, double x, double y, double width, double height, double share) {
    static const double stops[][3] = {
        {252, 246, 200}, {150, 210, 180}, {50, 150, 190}, {20, 40, 110}};
    size_t last = COUNT_OF(stops) - 1;
    double position = fmin(share, 0.9999) * (double)last;
    const double *from = stops[(int)position];
    const double *to = stops[(int)position + 1];
    Text colour = {0};
    text_add(&colour, "#");
    for (int c = 0; c < 3; c++)
        text_printf(&colour, "%02x", (unsigned)(from[c] + (to[c] - from[c]) * fmod(position, 1)));
    add_box(out, x, y, width, height, colour.data);
    text_free(&colour);
}

static void add_colour_key(const Panel *panel, Scale scale) {
    enum { SHADES = 32, LABELS = 5 };
    double x = panel->right + 16;
    double height = (panel->bottom - panel->top) / SHADES;
    for (int i = 0; i < SHADES; i++)
        add_heat_box(panel->out, x, up(panel, (i + 1.0) / SHADES), 14, height, (i + 0.5) / SHADES);
    for (int i = 0; i < LABELS; i++) {
        double share = (double)i / (LABELS - 1);
        add_text(panel->out, x + 20, up(panel, share) + 4, "",
                 figure_rounded(scale.low + share * (scale.high - scale.low)).text, LONGEST_NAME);
    }
    add_turned_text(panel->out, WIDTH - 14, up(panel, 0.5), -90, "middle", panel->chart->y_label,
                    52);
}

static void add_heat_map(const Panel *panel) {
    const Chart *chart = panel->chart;
    Scale scale = scale_of_colour(chart);
    double width = slot_width(panel);
    double height = (panel->bottom - panel->top) / (double)chart->series_count;
    text_add(panel->out, "<g shape-rendering=\"crispEdges\">\n");
    for (size_t i = 0; i < chart->x_count * chart->series_count; i++) {
        size_t series = i / chart->x_count;
        double x = panel->left + (double)(i % chart->x_count) * width;
        double y = panel->bottom - (double)(series + 1) * height;
        if (i % chart->x_count == 0 && series % (size_t)ceil(14 / height) == 0)
            add_text(panel->out, x - 8, y + height / 2 + 4, END, chart->series_names[series],
                     LONGEST_NAME);
        if (isnan(chart->values[i])) continue;
        double share = scale_share(scale, chart->values[i]);
        add_heat_box(panel->out, x, y, width, height, share);
        Figure label = figure_rounded(chart->values[i]);
        if (height >= 14 && (double)(strlen(label.text) + 1) * CHARACTER <= width)
            add_text(panel->out, x + width / 2, y + height / 2 + 4,
                     share > 0.6 ? MIDDLE " fill=\"white\"" : MIDDLE, label.text, LONGEST_NAME);
    }
    add_colour_key(panel, scale);
    text_add(panel->out, "</g>\n");
}

static Panel lay_out(const Chart *chart, double top, double height, Text *out) {
    Panel panel = {
        chart, out, 110, top + (chart->subtitle[0] ? 72 : 52), WIDTH - 36, top + height - 56};
    double names = chart->series_names ? names_width(chart->series_names, chart->series_count) : 0;
    if (chart->heatmap) {
        panel.left = 50 + names;
        panel.right = WIDTH - 140;
    } else if (chart->series_count > 1) {
        panel.right = WIDTH - 40 - fmax(names + 28, 1.1 * names_width(&chart->series_label, 1));
    }
    if (names_are_turned(&panel))
        panel.bottom -=
            names_width(chart->x_names, chart->x_count) * (slant(&panel) < -30 ? 0.8 : 0.5);
    return panel;
}

static void add_chart(const Chart *chart, double top, double height, Text *out) {
    Panel panel = lay_out(chart, top, height, out);
    add_text(out, 16, top + 28, "font-size=\"15\" font-weight=\"bold\"", chart->title, 92);
    if (chart->subtitle[0]) add_text(out, 16, top + 48, "fill=\"" FAINT "\"", chart->subtitle, 124);
    add_turned_text(out, 26, up(&panel, 0.5), -90, "middle",
                    chart->heatmap ? chart->series_label : chart->y_label, (int)(height / 8));
    Text x_label = {0};
    bool ratios = !has_slots(chart) && scale_of_x(chart).logarithmic;
    text_printf(&x_label, "%s%s", chart->x_label, ratios ? ", log scale" : "");
    add_text(out, across(&panel, 0.5), top + height - 16, MIDDLE, text_string(&x_label), 90);
    text_free(&x_label);
    if (has_slots(chart)) add_slot_names(&panel);
    if (chart->heatmap) {
        add_heat_map(&panel);
        return;
    }
    Scale scale = scale_of_y(chart);
    add_y_axis(&panel, scale);
    (chart->x_numbers ? add_lines : add_bars)(&panel, scale);
    if (chart->series_count > 1) add_legend(&panel);
}

void chart_svg(const Chart *charts, size_t count, Text *out) {
    double each = count > 1 ? STACKED_HEIGHT : ALONE_HEIGHT;
    double height = each * (double)count;
    text_printf(
        out,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%.0f\" viewBox=\"0 0 "
        "%d %.0f\" role=\"img\" font-family=\"sans-serif\" font-size=\"12\" fill=\"" INK
        "\">\n<title>",
        WIDTH, height, WIDTH, height);
    markup_add(out, charts[0].title);
    text_add(out, "</title>\n");
    add_box(out, 0, 0, WIDTH, height, "white");
    for (size_t i = 0; i < count; i++) add_chart(&charts[i], each * (double)i, each, out);
    text_add(out, "</svg>\n");
}
