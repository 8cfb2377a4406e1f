// Where a chart's values fall, and where its axes have ticks. Both renderings use this.
#pragma once
#include "view/chart.h"

typedef struct Scale {
    double low, high;
    double step; // between ticks, on a linear scale
    bool logarithmic;
} Scale;

Scale scale_of_x(const Chart *chart);      // logarithmic where that spaces the numbers more evenly
Scale scale_of_y(const Chart *chart);      // from 0 to a round number
Scale scale_of_colour(const Chart *chart); // from the lowest value to the highest

double scale_share(Scale scale, double value); // 0 at `low`, 1 at `high`

typedef struct Tick {
    double share;
    Figure label;
} Tick;

enum { MAX_TICKS = 64 };

// Both return the count. Labels along x keep apart on an axis that is `characters` wide.
size_t ticks_of_x(const Chart *chart, double characters, Tick *ticks);
size_t ticks_of_y(Scale scale, Tick *ticks);
