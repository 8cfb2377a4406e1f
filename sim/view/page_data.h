// The JSON that the HTML report and the playground draw from. web/types.js describes its shape.
#pragma once
#include "gpu/recording.h"
#include "view/report.h"

// Two runs, and the page around them, stay under 5 MB.
enum {
    PAGE_MAX_TIMELINE_BYTES = 1400 << 10,
    PAGE_MAX_SOURCE_BYTES = 512 << 10,
    PAGE_MAX_SOURCE_LINES = 3000,
    PAGE_MAX_LINE_CHARACTERS = 200,
    PAGE_MAX_PARAMS = 100,
};

typedef struct PageRun {
    Report report;
    const Recording *recording;
    const char *label;            // tells it from the run beside it; may be ""
    bool listing;                 // its source is shown by instruction, not line for line
    const LaunchOptions *options; // for a listing's arguments; may be NULL
} PageRun;

// Each adds one object.
void page_run_json(const PageRun *run, const char *key, Json *json);
void page_glossary_json(Json *json); // "glossary": the stalls, and the meaning of each result

// Parts of a run.
void page_source_json(const PageRun *run, Json *json);
void page_blocks_json(const PageRun *run, Json *json);
void page_timeline_json(const PageRun *run, Json *json);

// Adds a user's text, cut short with "..." if it has more than PAGE_MAX_LINE_CHARACTERS.
void page_put_clipped(Json *json, const char *key, const char *bytes, size_t length);

void page_config_json(const Hardware *hardware, const char *key, Json *json); // every config key
