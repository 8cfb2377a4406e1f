#include "study/rehearsal.h"

#include "model/hardware_text.h"
#include "model/launch_text.h"
#include "study/point.h"

#include <stdlib.h>
#include <string.h>

// The params of all the workloads, sorted by name, with their comments as values.
typedef struct Known {
    LIST(Define) params;
    size_t loaded, failed; // workloads
    Error first_failure;
} Known;

static int compare_names(const void *a, const void *b) {
    return strcmp(((const Define *)a)->name, ((const Define *)b)->name);
}

static const Define *known_param(const Known *known, const char *name) {
    if (known->params.count == 0) return NULL;
    return bsearch(&(Define){name, NULL}, known->params.items, known->params.count, sizeof(Define),
                   compare_names);
}

static void learn_params(Plan *plan, const Setting *workload, Known *known) {
    if (workload->kind != SETTING_WORKLOAD) return;
    Job job = JOB_DEFAULT;
    job.hardware = &plan->configs.items[0].hardware;
    job.source = &plan->inputs.items[workload->file].source;
    Run run;
    Error later_failure;
    bool loaded = job_load(&job, &run, known->failed ? &later_failure : &known->first_failure);
    ++*(loaded ? &known->loaded : &known->failed);
    for (uint32_t i = 0; loaded && i < run.workload->param_count; i++) {
        const Param *param = &run.workload->params[i];
        Define kept = {plan_keep(plan, param->name), plan_keep(plan, param->help)};
        *LIST_PUSH(known->params) = kept;
    }
    run_close(&run);
}

// Every setting that the plan mentions; of an axis, one for each stretch.
static Settings all_settings(const Plan *plan) {
    Settings all = {0};
    for (size_t i = 0; i < plan->fixed.settings.count; i++)
        *LIST_PUSH(all) = plan->fixed.settings.items[i];
    for (const Axis *axis = plan->axes; axis < plan->axes + plan->axis_count; axis++) {
        for (size_t i = 0; i < axis->stretches.count; i++) {
            const Stretch *stretch = &axis->stretches.items[i];
            *LIST_PUSH(all) = (Setting){axis->setting.kind, axis->setting.name, "", stretch->file};
            for (size_t j = 0; j < stretch->design.settings.count; j++)
                *LIST_PUSH(all) = stretch->design.settings.items[j];
        }
    }
    return all;
}

static bool check_name(const Known *known, const Setting *setting, Error *error) {
    const char *name = setting->name;
    if (setting->kind == SETTING_DESIGN &&
        (known_param(known, name) || column_is_reserved(name) || hardware_find_key(name, error)))
        return error_set(
            error, "'%.100s' already names a column; call these designs something else", name);
    if (setting->kind != SETTING_PARAM || known->failed || known_param(known, name)) return true;
    Nearest nearest = nearest_start(name, strlen(name));
    for (size_t i = 0; i < known->params.count; i++)
        nearest_offer(&nearest, known->params.items[i].name);
    for (const char *const *option = launch_option_names; *option; option++)
        nearest_offer(&nearest, *option);
    error_set(error, "'%.100s' is not a param of the workload, a launch option or a config key",
              name);
    for (size_t i = 0; !nearest.best && i < hardware_key_count; i++)
        if (text_is_word(name, strlen(name), strrchr(hardware_keys[i].name, '.') + 1))
            nearest.best = hardware_keys[i].name;
    return error_suggest(error, &nearest);
}

static bool fails_to_load(const Plan *plan, int64_t index, Error *error) {
    Point point;
    Run run;
    point_open(plan, index, &point);
    bool loaded = job_load(&point.request.job, &run, error);
    run_close(&run);
    point_close(&point);
    return !loaded;
}

// If it fails alike with no settings, with the first and with the last, they are not the cause.
static bool check_loads(const Plan *plan, const Known *known, Error *error) {
    const char *message = known->first_failure.message;
    return known->loaded > 0 || known->failed > 1 ||
           !fails_to_load(plan, plan->point_count - 1, error) ||
           strcmp(error->message, message) != 0 || !fails_to_load(plan, 0, error) ||
           strcmp(error->message, message) != 0;
}

static const char *unit_of(const Setting *setting, const Known *known) {
    static const Define launch_units[] = {{"grid", "blocks"},        {"block", "threads per block"},
                                          {"regs", "per thread"},    {"smem", "bytes per block"},
                                          {"barriers", "per block"}, {"carveout", "bytes per SM"},
                                          {"cluster-dims", "blocks"}};
    Error known_before;
    if (setting->kind == SETTING_KEY) return hardware_find_key(setting->name, &known_before)->unit;
    for (size_t i = 0; setting->kind == SETTING_LAUNCH && i < COUNT_OF(launch_units); i++)
        if (strcmp(setting->name, launch_units[i].name) == 0) return launch_units[i].value;
    const Define *param = setting->kind == SETTING_PARAM ? known_param(known, setting->name) : NULL;
    return param ? param->value : "";
}

bool plan_rehearse(Plan *plan, Error *error) {
    Known known = {0};
    Settings all = all_settings(plan);
    for (size_t i = 0; i < all.count; i++) learn_params(plan, &all.items[i], &known);
    if (known.params.count)
        qsort(known.params.items, known.params.count, sizeof(Define), compare_names);
    bool valid = check_loads(plan, &known, error);
    for (size_t i = 0; valid && i < all.count; i++)
        valid = check_name(&known, &all.items[i], error);
    for (size_t i = 0; i < plan->axis_count; i++)
        plan->axes[i].unit = unit_of(&plan->axes[i].setting, &known);
    free(all.items);
    free(known.params.items);
    return valid;
}
