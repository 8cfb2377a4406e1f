#include "job/setting.h"

#include "job/row.h"
#include "job/suite.h"
#include "model/hardware_text.h"
#include "model/launch_text.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

static SettingKind kind_of(const char *name) {
    if (strchr(name, '.')) return SETTING_KEY;
    if (launch_is_option(name)) return SETTING_LAUNCH;
    if (strcmp(name, "config") == 0) return SETTING_CONFIG;
    if (strcmp(name, "workload") == 0) return SETTING_WORKLOAD;
    return strcmp(name, "kernel") == 0 ? SETTING_KERNEL : SETTING_PARAM;
}

bool setting_named(const char *name, Setting *setting, Error *error) {
    *setting = (Setting){.kind = kind_of(name), .name = name};
    if (setting->kind != SETTING_KEY) return true;
    const HardwareKey *key = hardware_find_key(name, error);
    if (key) setting->name = key->name;
    return key != NULL;
}

bool setting_check(const Setting *setting, Error *error) {
    const char *value = setting->value;
    if (!value[0]) return error_set(error, "%.100s needs a value", setting->name);
    if (setting->kind == SETTING_KEY) {
        Hardware scratch;
        const HardwareKey *key = hardware_find_key(setting->name, error);
        return key && hardware_set(&scratch, key, value, error);
    }
    if (setting->kind == SETTING_LAUNCH)
        return launch_options_set(&LAUNCH_OPTIONS_NONE, setting->name, value, error);
    int64_t number = 0;
    return setting->kind != SETTING_PARAM || number_parse(value, 1, &number) ||
           error_set(error, "the param %.100s takes a whole number, not '%.60s'%s", setting->name,
                     value, number_hint(value));
}

static Cell key_cell(const Setting *setting) {
    Hardware scratch;
    Error error;
    const HardwareKey *key = hardware_find_key(setting->name, &error);
    if (!key || !hardware_set(&scratch, key, setting->value, &error))
        return cell_text(setting->value);
    if (key->type == KEY_INTEGER || key->type == KEY_BYTES || key->type == KEY_DECIMAL) {
        int64_t stored = *(const int64_t *)((const char *)&scratch + key->offset);
        int64_t scale = key->type == KEY_DECIMAL ? MILLI : 1;
        return stored % scale ? cell_real((double)stored / MILLI) : cell_integer(stored / scale);
    }
    Text text = {0};
    hardware_format(&scratch, key, &text);
    Cell cell = cell_text(text_string(&text));
    text_free(&text);
    return cell;
}

static Cell launch_cell(const Setting *setting) {
    LaunchOptions options = LAUNCH_OPTIONS_NONE;
    Error error;
    int64_t number = 0;
    launch_options_set(&options, setting->name, setting->value, &error);
    if (options.grid.x) return cell_of_size(options.grid);
    if (options.block.x) return cell_of_size(options.block);
    return number_parse(setting->value, 1, &number) ? cell_integer(number)
                                                    : cell_text(setting->value);
}

Cell setting_cell(const Setting *setting) {
    if (setting->kind == SETTING_KEY) return key_cell(setting);
    if (setting->kind == SETTING_LAUNCH) return launch_cell(setting);
    const char *value = setting->value;
    size_t length = strlen(value);
    // A design called 8 can go on a plot's scale, but one called 007 keeps its name.
    bool plain = strspn(value, "0123456789") == length && (value[0] != '0' || length == 1);
    bool numeric = setting->kind == SETTING_PARAM || (setting->kind == SETTING_DESIGN && plain);
    int64_t number = 0;
    return numeric && number_parse(value, 1, &number) ? cell_integer(number) : cell_text(value);
}

bool column_is_reserved(const char *name) {
    static const char *const others[] = {"speedup", "key",     "version",
                                         "model",   "options", "workload_hash"};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        if (strcasecmp(name, others[i]) == 0) return true;
    for (const char *const *option = launch_option_names; *option; option++)
        if (strcasecmp(name, *option) == 0) return true;
    return row_find_column(name) != NO_COLUMN;
}

void setting_column(const Setting *setting, Text *out) {
    if (setting->kind == SETTING_PARAM && column_is_reserved(setting->name))
        text_add(out, "param_");
    text_add(out, setting->name);
}

const Setting *settings_find(const Settings *settings, const Setting *named) {
    for (size_t i = 0; i < settings->count; i++)
        if (settings->items[i].kind == named->kind &&
            strcmp(settings->items[i].name, named->name) == 0)
            return &settings->items[i];
    return NULL;
}

void settings_put(Settings *settings, Setting setting) {
    Setting *slot = (Setting *)settings_find(settings, &setting);
    *(slot ? slot : LIST_PUSH(*settings)) = setting;
}

// Later definitions win, so a change is appended.
void draft_apply(JobDraft *draft, const Setting *setting) {
    Job *job = &draft->job;
    Define define = {setting->name, setting->value};
    Error checked_before;
    if (setting->kind == SETTING_KEY) *LIST_PUSH(draft->keys) = define;
    if (setting->kind == SETTING_PARAM) *LIST_PUSH(draft->params) = define;
    if (setting->kind == SETTING_KERNEL) job->launch.kernel = setting->value;
    if (setting->kind == SETTING_LAUNCH)
        launch_options_set(&job->launch, setting->name, setting->value, &checked_before);
    job->settings = draft->keys.items;
    job->setting_count = draft->keys.count;
    job->launch.defines = draft->params.items;
    job->launch.define_count = draft->params.count;
}

JobDraft draft_start(const Job *job) {
    JobDraft draft = {.job = *job};
    for (size_t i = 0; i < job->setting_count; i++)
        draft_apply(&draft,
                    &(Setting){SETTING_KEY, job->settings[i].name, job->settings[i].value, 0});
    const Define *params = job->launch.defines;
    for (size_t i = 0; i < job->launch.define_count; i++)
        draft_apply(&draft, &(Setting){SETTING_PARAM, params[i].name, params[i].value, 0});
    return draft;
}

void draft_keep_size(JobDraft *draft, int64_t sms, Figure *room) {
    if (!suite_is_member(draft->job.source) || job_sm_count(&draft->job) == sms) return;
    for (size_t i = 0; i < draft->params.count; i++)
        if (strcmp(draft->params.items[i].name, SUITE_SIZE) == 0) return;
    *room = number_plain(sms);
    draft_apply(draft, &(Setting){SETTING_PARAM, SUITE_SIZE, room->text, 0});
}

void draft_free(JobDraft *draft) {
    free(draft->keys.items);
    free(draft->params.items);
    *draft = (JobDraft){0};
}
