// The choice of what a sweep shows, by the names of its results.
#pragma once
#include "study/plan.h"

const char *display_column_name(int column); // of a row, or COLUMN_SPEEDUP

// Each fails with the nearest name.
bool display_add_columns(Display *display, const char *names, Error *error); // NAME,NAME...
bool display_set_y(Display *display, const char *name, Error *error);

// NAME, min:NAME or max:NAME. Alone, a rate or a share is best when highest, all else when lowest.
bool display_set_best(Display *display, const char *goal, Error *error);

// Fills in what was not chosen.
bool display_finish(Plan *plan, Error *error);
