// What a sweep over several workloads adds to its text, CSV and JSON.
#pragma once
#include "study/designs.h"
#include "view/csv.h"
#include "view/json.h"

#define NOISE_MARK " (noise)"

void designs_text(const Designs *designs, Text *out); // a table, and the best design

void designs_csv_header(Csv *csv);
void designs_csv(const Designs *designs, int64_t point, Csv *csv); // empty if not finished

void designs_json(const Designs *designs, Json *json); // the member `designs`
void designs_json_members(const Designs *designs, int64_t number, Json *json); // of one
