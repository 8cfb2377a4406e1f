// A sweep's rows as a text table, CSV or JSON, written as they arrive.
#pragma once
#include "study/designs.h"
#include "view/table.h"

typedef enum OutputFormat { OUTPUT_TEXT, OUTPUT_CSV, OUTPUT_JSON } OutputFormat;

// The caller may print and free `text` at any time between calls. It must not be moved.
typedef struct SweepOutput {
    const Plan *plan;
    OutputFormat format;
    Text text;
    int64_t rows, failures;
    SweepRow best;   // without cells until a run has finished
    Designs designs; // without rows unless the plan has a `workload_axis`
    double *plotted; // for each point; NULL if there are too many to draw

    LIST(int) columns; // after the axes
    Table table;
    Json json;
} SweepOutput;

void sweep_output_begin(SweepOutput *output, const Plan *plan, OutputFormat format);
void sweep_output_add(SweepOutput *output, const SweepRow *row);
void sweep_output_end(SweepOutput *output);
void sweep_output_stop(SweepOutput *output); // in place of the end, for a sweep that was cut short
void sweep_output_free(SweepOutput *output);
