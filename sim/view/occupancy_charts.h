// The classic three: occupancy against block size, registers and shared memory, the rest held.
#pragma once
#include "view/occupancy_view.h"

void occupancy_charts_svg(const OccupancyCase *subject, Text *out);
void occupancy_charts_text(const OccupancyCase *subject, Text *out); // side by side, in seven lines
