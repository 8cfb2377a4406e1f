#include "view/timeline_columns.h"

#include "base/arithmetic.h"

#include <stdio.h>
#include <stdlib.h>

enum { LABEL_SPACING = 10, SHORTEST_FOLD = 8, WIDEST_MARGIN = 32 };

// Whether some warp changes its state, for each cycle of the window and for its end.
static bool *find_changes(const Recording *recording) {
    Window window = recording->window;
    bool *changes = NEW(bool, (size_t)(window.end - window.start + 1));
    changes[window.end - window.start] = true;
    for (size_t t = 0; t < recording->tracks.count; t++) {
        const Track *track = &recording->tracks.items[t];
        for (size_t i = 0; i < track->spans.count; i++) {
            changes[track->spans.items[i].start - window.start] = true;
            changes[track->spans.items[i].end - window.start] = true;
        }
    }
    return changes;
}

// Keeps `margin` cycles on each side of a fold. Returns the width of all the columns.
static int64_t lay_out(Window window, const bool *changes, Cycle margin, Columns *columns) {
    int64_t width = 0;
    Cycle after_fold = -1;
    columns->count = 0;
    for (Cycle start = window.start, end = start + 1; start < window.end; start = end++) {
        while (!changes[end - window.start]) end++;
        Cycle hidden = end - start - 2 * margin;
        for (Cycle cycle = start; cycle < end;) {
            Column column = {
                {cycle, cycle + 1}, 1, cycle % LABEL_SPACING == 0 || cycle == after_fold};
            if (hidden >= SHORTEST_FOLD && cycle >= start + margin) column.labelled = false;
            if (hidden >= SHORTEST_FOLD && cycle == start + margin) {
                column.cycles.end = cycle + hidden;
                column.width = snprintf(NULL, 0, "(%lld)", (long long)hidden);
                after_fold = end;
            }
            *LIST_PUSH(*columns) = column;
            width += column.width;
            cycle = column.cycles.end;
        }
    }
    return width;
}

Columns columns_by_cycle(const Recording *recording, int width) {
    Columns columns = {0};
    Window window = recording->window;
    bool *changes = find_changes(recording);
    Cycle margin = window.end - window.start <= width ? width : WIDEST_MARGIN;
    while (lay_out(window, changes, margin, &columns) > width && margin > 1)
        margin = margin * 3 / 4;
    free(changes);
    return columns;
}

Columns columns_scaled(Window window, int width) {
    Columns columns = {0};
    Cycle scale = divide_up(window.end - window.start, width);
    for (Cycle start = window.start; start < window.end; start += scale) {
        Column column = {
            {start, min64(start + scale, window.end)}, 1, columns.count % LABEL_SPACING == 0};
        *LIST_PUSH(columns) = column;
    }
    return columns;
}
