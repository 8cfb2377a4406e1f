// Marks for a terminal, a spreadsheet, a program and Gradescope.
#pragma once
#include "teach/marks.h"

void marks_text(const Exercise *exercise, const char *submission, const Marks *marks, Text *out);
void marks_csv_header(const Exercise *exercise, Csv *csv);
void marks_csv(const Exercise *exercise, const char *submission, const Marks *marks, Csv *csv);

// One object, with the names of Gradescope's results.json. `submission` may be NULL.
void marks_json(const Exercise *exercise, const char *submission, const Marks *marks, Json *json);
