#include "view/chart_scale.h"

#include <math.h>
#include <string.h>

enum { Y_INTERVALS = 5, X_INTERVALS = 8, MOST_NAMED_POINTS = 40 };

// The least of 1, 2, 2.5 and 5 times a power of ten that is not below `least`.
static double round_step(double least) {
    static const double multiples[] = {1, 2, 2.5, 5, 10};
    double power = pow(10, floor(log10(least)));
    size_t i = 0;
    while (multiples[i] < 10 && multiples[i] * power < least * (1 - 1e-9)) i++;
    return multiples[i] * power;
}

double scale_share(Scale scale, double value) {
    if (scale.high <= scale.low) return 0.5;
    if (scale.logarithmic) return log(value / scale.low) / log(scale.high / scale.low);
    return (value - scale.low) / (scale.high - scale.low);
}

static double widest_gap(const Chart *chart, Scale scale) {
    double widest = 0;
    for (size_t x = 1; x < chart->x_count; x++)
        widest = fmax(widest, scale_share(scale, chart->x_numbers[x]) -
                                  scale_share(scale, chart->x_numbers[x - 1]));
    return widest;
}

Scale scale_of_x(const Chart *chart) {
    Scale linear = {chart->x_numbers[0], chart->x_numbers[chart->x_count - 1], 1, false};
    if (linear.high > linear.low)
        linear.step = round_step((linear.high - linear.low) / X_INTERVALS);
    if (chart->x_tick > 0) return (Scale){linear.low, linear.high, chart->x_tick, false};
    Scale ratios = {linear.low, linear.high, 0, true};
    bool evener = linear.low > 0 && linear.high >= 8 * linear.low &&
                  1.5 * widest_gap(chart, ratios) < widest_gap(chart, linear);
    return evener ? ratios : linear;
}

Scale scale_of_colour(const Chart *chart) {
    Scale scale = {INFINITY, -INFINITY, 0, false};
    for (size_t i = 0; i < chart->x_count * chart->series_count; i++) {
        scale.low = fmin(scale.low, chart->values[i]);
        scale.high = fmax(scale.high, chart->values[i]);
    }
    return scale.low <= scale.high ? scale : (Scale){0};
}

Scale scale_of_y(const Chart *chart) {
    double highest = fmax(scale_of_colour(chart).high, fmax(chart->ceiling, chart->reference));
    if (highest <= 0) highest = 1;
    double step = round_step(highest / Y_INTERVALS);
    return (Scale){0, step * ceil(highest / step - 1e-9), step, false};
}

static Tick tick_at(Scale scale, double value) {
    Tick tick = {scale_share(scale, value), {{0}}};
    if (fabs(value) < 1e9 && value == floor(value))
        tick.label = number_grouped((int64_t)value);
    else
        tick.label = figure_printf("%.6g", value);
    return tick;
}

size_t ticks_of_y(Scale scale, Tick *ticks) {
    size_t count = 0;
    double first = ceil(scale.low / scale.step - 1e-9);
    for (; count < MAX_TICKS; count++) {
        double value = (first + (double)count) * scale.step;
        if (value > scale.high + scale.step * 1e-9) break;
        ticks[count] = tick_at(scale, value);
    }
    return count;
}

size_t ticks_of_x(const Chart *chart, double characters, Tick *ticks) {
    Scale scale = scale_of_x(chart);
    if (chart->x_tick > 0 || (!scale.logarithmic && chart->x_count > MOST_NAMED_POINTS))
        return ticks_of_y(scale, ticks);
    size_t count = 0;
    double free_from = -INFINITY;
    for (size_t x = 0; x < chart->x_count && count < MAX_TICKS; x++) {
        Tick tick = tick_at(scale, chart->x_numbers[x]);
        if (chart->x_names) tick.label = figure_printf("%s", chart->x_names[x]);
        double half = (double)strlen(tick.label.text) / 2;
        if (tick.share * characters - half < free_from) continue;
        free_from = tick.share * characters + half + 1.5;
        ticks[count++] = tick;
    }
    return count;
}
