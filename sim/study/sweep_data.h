// A sweep's CSV and JSON, which are added to the output's text.
#pragma once
#include "study/sweep_output.h"

void sweep_csv_begin(SweepOutput *output);
void sweep_csv_row(SweepOutput *output, const SweepRow *row);

void sweep_json_begin(SweepOutput *output);
void sweep_json_row(SweepOutput *output, const SweepRow *row);
void sweep_json_end(SweepOutput *output);
