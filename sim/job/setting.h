// One thing that a study can hold fixed or vary, and its place in a job.
#pragma once
#include "base/alloc.h"
#include "base/number.h"
#include "job/job.h"
#include "view/cell.h"

// In the order of a command line.
typedef enum SettingKind {
    SETTING_CONFIG,
    SETTING_KEY, // of the config
    SETTING_PARAM,
    SETTING_LAUNCH,
    SETTING_KERNEL,
    SETTING_WORKLOAD,
    SETTING_DESIGN, // only a label: the settings that it stands for are given beside it
} SettingKind;

// Borrows its strings.
typedef struct Setting {
    SettingKind kind;
    const char *name, *value;
    size_t file; // SETTING_CONFIG, SETTING_WORKLOAD: which of the plan's
} Setting;

typedef LIST(Setting) Settings;

// A name with a dot is a config key, and one that means nothing else is a param.
bool setting_named(const char *name, Setting *setting, Error *error);

// Fails for a value that no run could take.
bool setting_check(const Setting *setting, Error *error);

// The value, the same however it was spelt: 1K and 1024 are one number.
Cell setting_cell(const Setting *setting);

// Whether a table of runs has a column of its own by this name, in any letter case.
bool column_is_reserved(const char *name);

// Adds the name of its column: its own, or param_NAME where that is reserved.
void setting_column(const Setting *setting, Text *out);

const Setting *settings_find(const Settings *settings, const Setting *named);
void settings_put(Settings *settings, Setting setting); // in place of one of the same name

// A job with room for its own config keys and params. It borrows the strings.
typedef struct JobDraft {
    Job job;
    LIST(Define) keys, params;
} JobDraft;

JobDraft draft_start(const Job *job);

// Applies a checked key, param, launch option or kernel. Other kinds change nothing.
void draft_apply(JobDraft *draft, const Setting *setting);

// Has a kernel of the suite do the work for this many SMs, as a comparison of two GPUs needs. The
// draft then points into `room`.
void draft_keep_size(JobDraft *draft, int64_t sms, Figure *room);
void draft_free(JobDraft *draft);
