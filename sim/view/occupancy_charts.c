#include "view/occupancy_charts.h"

#include "base/alloc.h"
#include "base/arithmetic.h"
#include "view/chart.h"
#include "view/layout.h"
#include "view/phrases.h"

#include <stdlib.h>
#include <string.h>

typedef enum Knob { KNOB_BLOCK, KNOB_REGISTERS, KNOB_SHARED, KNOB_COUNT } Knob;

// One chart's x, from `first` to `last`.
typedef struct Range {
    const char *title, *label;
    int64_t first, last, step, own;
    int64_t unit; // of the label
} Range;

static Range range_of(const OccupancyCase *subject, Knob knob) {
    enum { KB = 1024, MOST_STEPS = 2048 };
    const Hardware *hardware = subject->hardware;
    const Launch *launch = &subject->launch;
    if (knob == KNOB_BLOCK)
        return (Range){"Occupancy by block size",
                       "threads per block",
                       WARP_SIZE,
                       hardware->sm.max_threads_per_block,
                       WARP_SIZE,
                       dim3_count(launch->block),
                       1};
    if (knob == KNOB_REGISTERS)
        return (Range){"Occupancy by registers",
                       "registers per thread",
                       0,
                       hardware->registers.max_per_thread,
                       1,
                       launch->regs,
                       1};
    int64_t most = max64(hardware->sm.shared_bytes - hardware->shared.reserved_bytes, 0);
    return (Range){"Occupancy by shared memory",
                   "shared memory per block (KB)",
                   0,
                   most,
                   round_up(max64(most / MOST_STEPS, 1), 128),
                   launch_shared_bytes(launch),
                   KB};
}

static double occupancy_at(const OccupancyCase *subject, Knob knob, int64_t value) {
    Launch launch = subject->launch;
    if (knob == KNOB_BLOCK) launch.block = (Dim3){value, 1, 1};
    if (knob == KNOB_REGISTERS) launch.regs = value;
    if (knob == KNOB_SHARED) {
        launch.static_smem = 0;
        launch.dynamic_smem = value;
    }
    Occupancy occupancy = occupancy_compute(subject->hardware, &launch);
    return occupancy_pct(&occupancy);
}

// The caller frees its numbers and values.
static Chart chart_of(const OccupancyCase *subject, Knob knob) {
    Range range = range_of(subject, knob);
    size_t count = (size_t)divide_up(range.last - range.first, range.step) + 1;
    double *numbers = NEW(double, count);
    double *values = NEW(double, count);
    for (size_t i = 0; i < count; i++) {
        int64_t value = min64(range.first + (int64_t)i * range.step, range.last);
        numbers[i] = (double)value / (double)range.unit;
        values[i] = occupancy_at(subject, knob, value);
    }
    int64_t tick = 1;
    while (tick * 8 < range.last / range.unit) tick *= 2;
    return (Chart){.title = range.title,
                   .subtitle = "",
                   .x_label = range.label,
                   .y_label = "theoretical occupancy (%)",
                   .x_count = count,
                   .series_count = 1,
                   .x_numbers = numbers,
                   .values = values,
                   .stepped = true,
                   .x_tick = (double)tick,
                   .ceiling = 100,
                   .marked = range.own >= range.first && range.own <= range.last,
                   .mark_x = (double)range.own / (double)range.unit,
                   .mark_y = occupancy_at(subject, knob, range.own)};
}

void occupancy_charts_svg(const OccupancyCase *subject, Text *out) {
    enum { LONGEST_KERNEL_NAME = 32 };
    Text subtitle = {0};
    text_add(&subtitle, "The dot is ");
    layout_clip(&subtitle, subject->kernel, strlen(subject->kernel), LONGEST_KERNEL_NAME);
    text_printf(&subtitle, "%s on %s: ", subject->kernel[0] ? "" : "this launch",
                subject->hardware->gpu.name);
    phrase_block(&subject->launch, &subtitle);
    Chart charts[KNOB_COUNT];
    for (Knob knob = 0; knob < KNOB_COUNT; knob++) charts[knob] = chart_of(subject, knob);
    charts[0].subtitle = subtitle.data;
    chart_svg(charts, KNOB_COUNT, out);
    for (Knob knob = 0; knob < KNOB_COUNT; knob++) {
        free((double *)charts[knob].x_numbers);
        free((double *)charts[knob].values);
    }
    text_free(&subtitle);
}

enum { COLUMNS = 32, ROWS = 4, PITCH = COLUMNS + 2 };

// A column stands for the values above the one before it, up to its own.
static int64_t column_value(Range range, int column) {
    return max64(divide_up(range.last * (column + 1), COLUMNS), range.first);
}

static void move_to(Text *out, int column) {
    text_repeat(out, " ", column - layout_column(out));
}

static void add_bar_row(const OccupancyCase *subject, int row, Text *out) {
    static const char *const eighths[] = {"", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    for (Knob knob = 0; knob < KNOB_COUNT; knob++) {
        Range range = range_of(subject, knob);
        for (int column = 0; column < COLUMNS; column++) {
            double share = occupancy_at(subject, knob, column_value(range, column)) / 100;
            int64_t height = min64((int64_t)(share * ROWS * 8 + 0.5) - row * 8, 8);
            if (height <= 0) continue;
            move_to(out, (int)knob * PITCH + column);
            text_add(out, eighths[height]);
        }
    }
    text_add(out, "\n");
}

// The ends of the range, and a pointer to the launch's own value, which displaces an end.
static void add_scale(Range range, int left, Text *out) {
    int own = 0;
    while (own < COLUMNS - 1 && column_value(range, own) < range.own) own++;
    Figure first = number_grouped(range.first / range.unit);
    Figure last = number_grouped(range.last / range.unit);
    int last_column = COLUMNS - (int)strlen(last.text);
    move_to(out, left);
    if (own >= (int)strlen(first.text)) text_add(out, first.text);
    move_to(out, left + own);
    text_add(out, "^");
    if (own >= last_column) return;
    move_to(out, left + last_column);
    text_add(out, last.text);
}

void occupancy_charts_text(const OccupancyCase *subject, Text *out) {
    text_add(out, "\nOccupancy, from 0 to 100%, as one thing changes; ^ is this launch:\n");
    for (int row = ROWS - 1; row >= 0; row--) add_bar_row(subject, row, out);
    for (Knob knob = 0; knob < KNOB_COUNT; knob++)
        add_scale(range_of(subject, knob), (int)knob * PITCH, out);
    text_add(out, "\n");
    for (Knob knob = 0; knob < KNOB_COUNT; knob++) {
        move_to(out, (int)knob * PITCH);
        text_add(out, range_of(subject, knob).label);
    }
    text_add(out, "\n");
}
