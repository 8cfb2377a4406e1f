// --html, which gathers one run or two into a page, and --versus, which describes the second.
#pragma once
#include "cli/options.h"
#include "gpu/recording.h"
#include "job/setting.h"

// Empty when zeroed.
typedef struct HtmlFile {
    Text runs;
    size_t count;
    Text members; // of the page's data, each after a comma
} HtmlFile;

// Fails where the options do not go together, which is bad usage.
bool html_file_check_usage(const Arguments *arguments, size_t workload_count, Error *error);

// Loads the config that --versus names, if it names one.
bool versus_load_config(const Arguments *arguments, Hardware *hardware, Error *error);

// The job on that hardware, with the other changes, which have passed the check of usage.
JobDraft versus_draft(const Arguments *arguments, const Job *job, const Hardware *hardware);

// `name` is the workload's, as the user gave it.
void html_file_add(HtmlFile *file, const Arguments *arguments, const char *name, const Run *run,
                   const Recording *recording);

// Writes the page if `complete`, and frees what was gathered.
bool html_file_finish(HtmlFile *file, const Arguments *arguments, bool complete, Error *error);
