#include "cli/html_file.h"

#include "cli/output_file.h"
#include "sass/sass.h"
#include "view/html.h"

#include <string.h>

static bool read_change(Define change, Setting *setting, Error *error) {
    if (!setting_named(change.name, setting, error)) return false;
    setting->value = change.value;
    if (setting->kind == SETTING_WORKLOAD)
        return error_set(error, "to compare two workloads, give both in place of --versus");
    return setting_check(setting, error);
}

bool html_file_check_usage(const Arguments *arguments, size_t workload_count, Error *error) {
    const Defines *changes = &arguments->versus;
    if (changes->count > 0 && !arguments->html) return error_set(error, "--versus needs --html");
    if (arguments->html && workload_count * (changes->count > 0 ? 2 : 1) > HTML_MAX_RUNS)
        return error_set(error, "--html shows one run or two: two workloads, or one and --versus");
    Setting setting;
    for (size_t i = 0; i < changes->count; i++)
        if (!read_change(changes->items[i], &setting, error)) return false;
    return true;
}

bool versus_load_config(const Arguments *arguments, Hardware *hardware, Error *error) {
    const Defines *changes = &arguments->versus, *settings = &arguments->settings;
    for (size_t i = 0; i < changes->count; i++)
        if (strcmp(changes->items[i].name, "config") == 0 &&
            !config_load(changes->items[i].value, settings->items, settings->count, hardware,
                         error))
            return false;
    return true;
}

JobDraft versus_draft(const Arguments *arguments, const Job *job, const Hardware *hardware) {
    JobDraft draft = draft_start(job);
    draft.job.hardware = hardware;
    for (size_t i = 0; i < arguments->versus.count; i++) {
        Setting setting;
        Error checked_before;
        read_change(arguments->versus.items[i], &setting, &checked_before);
        draft_apply(&draft, &setting);
        if (setting.kind == SETTING_CONFIG) draft.job.config = setting.value;
    }
    return draft;
}

void html_file_add(HtmlFile *file, const Arguments *arguments, const char *name, const Run *run,
                   const Recording *recording) {
    const Defines *changes = &arguments->versus;
    Text label = {0};
    for (size_t i = 0; file->count > 0 && i < changes->count; i++)
        text_printf(&label, "%s%s=%s", i ? ", " : "with ", changes->items[i].name,
                    changes->items[i].value);
    PageRun page_run = {.report = run_report(run),
                        .recording = recording,
                        .label = label.length > 0 ? label.data : name,
                        .listing = sass_is_listing(run->workload->source),
                        .options = &arguments->launch};
    page_run_json(&page_run, NULL, &(Json){.out = &file->runs, .has_member = file->count++ > 0});
    text_free(&label);
}

bool html_file_finish(HtmlFile *file, const Arguments *arguments, bool complete, Error *error) {
    Text page = {0};
    if (complete && arguments->html) html_report(&file->runs, text_string(&file->members), &page);
    bool written = page.length == 0 || output_file_write(arguments->html, &page, error);
    text_free(&page);
    text_free(&file->runs);
    text_free(&file->members);
    return written;
}
