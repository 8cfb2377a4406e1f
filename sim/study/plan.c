#include "study/plan.h"

#include "job/suite.h"
#include "model/hardware_text.h"
#include "study/comparison.h"
#include "study/display.h"
#include "study/rehearsal.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

void plan_start(Plan *plan) {
    *plan = (Plan){.job = JOB_DEFAULT, .display = {.best = NO_COLUMN, .y = NO_COLUMN}};
}

void plan_free(Plan *plan) {
    changes_free(&plan->fixed);
    for (size_t i = 0; i < plan->axis_count; i++) axis_free(&plan->axes[i]);
    for (size_t i = 0; i < plan->inputs.count; i++) input_free(&plan->inputs.items[i]);
    for (size_t i = 0; i < plan->strings.count; i++) free(plan->strings.items[i]);
    free(plan->display.columns.items);
    free(plan->inputs.items);
    free(plan->configs.items);
    free(plan->strings.items);
}

static const char *keep_bytes(Plan *plan, const char *bytes, size_t length) {
    char *copy = alloc_string(bytes, length);
    *LIST_PUSH(plan->strings) = copy;
    return copy;
}

const char *plan_keep(Plan *plan, const char *string) {
    return keep_bytes(plan, string, strlen(string));
}

static bool count_file(Plan *plan, const Input *input, Error *error) {
    plan->input_bytes += input->source.length;
    if (++plan->file_count > MAX_SWEEP_FILES)
        return error_set(error, "the sweep names more than the limit of %s",
                         number_of(MAX_SWEEP_FILES, "file").text);
    return plan->input_bytes <= MAX_SWEEP_BYTES ||
           error_set(error, "the sweep's files together are larger than the limit of %sB",
                     number_suffixed(MAX_SWEEP_BYTES).text);
}

// Every file is read once, before the first point, so that an edit cannot reach half a sweep.
static bool read_named_file(Plan *plan, Setting *setting, const Input *beside, Error *error) {
    if (setting->kind == SETTING_WORKLOAD) {
        setting->file = plan->inputs.count;
        Input *input = LIST_PUSH(plan->inputs);
        const Setting *kernel =
            settings_find(&plan->fixed.settings, &(Setting){SETTING_KERNEL, "kernel", NULL, 0});
        const Wanted *wanted = kernel ? &(Wanted){.kernel = kernel->value} : NULL;
        return job_read_workload(setting->value, beside, wanted, input, error) &&
               count_file(plan, input, error);
    }
    if (setting->kind != SETTING_CONFIG) return true;
    setting->file = plan->configs.count;
    PlanConfig *config = LIST_PUSH(plan->configs);
    Input input;
    bool read = config_open(setting->value, beside, &input, error) &&
                count_file(plan, &input, error) &&
                config_load_input(&input, NULL, 0, &config->hardware, error);
    if (read && !input.builtin) config->path = plan_keep(plan, input.source.name);
    input_free(&input);
    return read;
}

bool plan_set(Plan *plan, Changes *changes, Setting setting, const Input *beside, Error *error) {
    if (changes->settings.count == MAX_SETTINGS)
        return error_set(error, "there are more than the limit of %s in one place",
                         number_of(MAX_SETTINGS, "setting").text);
    const HardwareKey *key =
        setting.kind == SETTING_KEY ? hardware_find_key(setting.name, error) : NULL;
    setting.name = key ? key->name : plan_keep(plan, setting.name);
    setting.value = plan_keep(plan, setting.value);
    if (!setting_check(&setting, error) || !read_named_file(plan, &setting, beside, error))
        return false;
    settings_put(&changes->settings, setting);
    return true;
}

bool plan_add_argument(Plan *plan, Changes *changes, const char *variable, const char *text,
                       const Input *beside, Error *error) {
    static const char kind[] = "file:";
    if (variable && changes->symbols.count == MAX_SETTINGS)
        return error_set(error, "there are more than the limit of %s in one place",
                         number_of(MAX_SETTINGS, "symbol").text);
    ArgumentList *list = variable ? &changes->symbols : &changes->arguments;
    Argument *argument = LIST_PUSH(*list);
    argument->variable = variable ? plan_keep(plan, variable) : NULL;
    argument->text = plan_keep(plan, text);
    if (strncasecmp(text, kind, strlen(kind)) != 0) return true;
    Text path = {0};
    text_add(&path, kind);
    input_path(text + strlen(kind), beside, &path);
    argument->text = plan_keep(plan, path.data);
    Input *file = LIST_PUSH(plan->inputs);
    bool read = input_read(path.data + strlen(kind), MAX_ARGUMENT_BYTES, file, error) &&
                count_file(plan, file, error);
    argument->file_bytes = (const uint8_t *)file->source.text;
    argument->file_length = file->source.length;
    text_free(&path);
    return read;
}

static Axis *axis_named(const Plan *plan, const char *name) {
    for (const Axis *axis = plan->axes; axis < plan->axes + plan->axis_count; axis++)
        if ((axis->setting.kind == SETTING_KEY ? strcasecmp : strcmp)(axis->setting.name, name) ==
            0)
            return (Axis *)axis;
    return NULL;
}

bool plan_has(const Plan *plan, const Setting *named) {
    return axis_named(plan, named->name) || settings_find(&plan->fixed.settings, named);
}

Axis *plan_add_axis(Plan *plan, Setting named, Error *error) {
    if (plan_has(plan, &named)) {
        error_set(error, "%.100s is %s", named.name,
                  axis_named(plan, named.name) ? "varied twice" : "both fixed and varied");
        return NULL;
    }
    if (plan->axis_count == MAX_AXES) {
        error_set(error, "the sweep has more than the limit of %d axes", MAX_AXES);
        return NULL;
    }
    named.name = plan_keep(plan, named.name);
    Axis *axis = &plan->axes[plan->axis_count++];
    *axis = (Axis){.setting = named, .unit = "", .baseline = NO_BASELINE};
    return axis;
}

static bool add_suite(Plan *plan, Axis *axis, const Input *beside, Error *error) {
    SuiteName *members = suite_members();
    bool added = true;
    for (const SuiteName *member = members; added && member->text[0]; member++)
        added = plan_add_item(plan, axis, member->text, beside, error);
    free(members);
    return added;
}

static bool add_item(Plan *plan, Axis *axis, const char *item, size_t length, const Input *beside,
                     Error *error) {
    const char *end = item + length;
    text_trim(&item, &end);
    Setting setting = axis->setting;
    setting.value = item = keep_bytes(plan, item, (size_t)(end - item));
    if (setting.kind == SETTING_WORKLOAD && suite_is_named(item, beside))
        return add_suite(plan, axis, beside, error);
    if (axis_takes_ranges(axis) && strchr(item, ':')) return axis_add_range(axis, item, error);
    if (axis_takes_ranges(axis) && item[0] == '0' && strspn(item, "0123456789") == 3)
        return error_set(
            error,
            "'%.60s' looks like part of a longer number; commas separate the values of "
            "%.100s, so write numbers without them",
            item, setting.name);
    return setting_check(&setting, error) && read_named_file(plan, &setting, beside, error) &&
           axis_add_value(axis, &setting, error);
}

bool plan_add_item(Plan *plan, Axis *axis, const char *item, const Input *beside, Error *error) {
    return add_item(plan, axis, item, strlen(item), beside, error);
}

// As in "16,384, 32,768": each of several spaced items has commas, and three digits after each.
static bool may_group_thousands(const char *items) {
    int spaced = 0;
    bool grouped = false;
    for (const char *comma = strchr(items, ','); comma; comma = strchr(comma + 1, ',')) {
        if (comma[1] == ' ' ? !grouped : strspn(comma + 1, "0123456789") != 3) return false;
        grouped = comma[1] != ' ';
        spaced += !grouped;
    }
    return spaced > 0 && grouped;
}

// Up to the next comma, but a kernel's name has its own within <> and ().
static size_t item_length(const Axis *axis, const char *item) {
    if (axis->setting.kind != SETTING_KERNEL) return strcspn(item, ",");
    size_t length = 0;
    for (int64_t depth = 0; item[length] && (item[length] != ',' || depth > 0); length++)
        depth += (strchr("<(", item[length]) != NULL) - (strchr(">)", item[length]) != NULL);
    return length;
}

bool plan_add_list(Plan *plan, Axis *axis, const char *items, const Input *beside, Error *error) {
    if (axis_takes_ranges(axis) && may_group_thousands(items))
        return error_set(error,
                         "some commas in '%.60s' seem to separate thousands; commas separate the "
                         "values of %.100s, so write numbers without them",
                         items, axis->setting.name);
    for (const char *item = items;; item++) {
        size_t length = item_length(axis, item);
        if (!add_item(plan, axis, item, length, beside, error)) return false;
        item += length;
        if (!*item) return true;
    }
}

Axis *plan_find_axis(Plan *plan, const char *name, Error *error) {
    Axis *axis = axis_named(plan, name);
    if (axis) return axis;
    Nearest nearest = nearest_start(name, strlen(name));
    for (size_t i = 0; i < plan->axis_count; i++)
        nearest_offer(&nearest, plan->axes[i].setting.name);
    error_set(error, "the sweep does not vary '%.100s'", name);
    error_suggest(error, &nearest);
    return NULL;
}

bool plan_set_baseline(Plan *plan, const char *name, const char *value, Error *error) {
    Axis *axis = plan_find_axis(plan, name, error);
    if (!axis) return false;
    axis->baseline = axis_find(axis, value);
    return axis->baseline != NO_BASELINE ||
           error_set(error, "the baseline '%.100s' is not one of the values of %.100s", value,
                     name);
}

bool plan_has_baseline(const Plan *plan) {
    for (size_t i = 0; i < plan->axis_count; i++)
        if (plan->axes[i].baseline != NO_BASELINE) return true;
    return false;
}

bool plan_only_lists_suite(const Plan *plan) {
    return plan->suite_size && plan->axis_count == 1 &&
           plan->axes[0].setting.kind == SETTING_WORKLOAD && !plan_has_baseline(plan);
}

static bool count_points(Plan *plan, Error *error) {
    double points = 1;
    for (size_t i = 0; i < plan->axis_count; i++) points *= (double)plan->axes[i].count;
    if (points > MAX_SWEEP_POINTS)
        return error_set(error, "the sweep has %.10g points, more than the limit of %s", points,
                         number_grouped(MAX_SWEEP_POINTS).text);
    plan->point_count = 1;
    for (size_t i = plan->axis_count; i-- > 0;) {
        plan->axes[i].stride = plan->point_count;
        plan->point_count *= plan->axes[i].count;
    }
    return true;
}

// What the axis or any of its designs sets, each once.
static bool gather_names(const Axis *axis, Settings *names, Error *error) {
    settings_put(names, axis->setting);
    for (size_t i = 0; i < axis->stretches.count; i++) {
        const Changes *design = &axis->stretches.items[i].design;
        for (size_t j = 0; j < design->settings.count; j++)
            settings_put(names, design->settings.items[j]);
        if (design->arguments.count) settings_put(names, (Setting){SETTING_DESIGN, "args", "", 0});
        for (size_t j = 0; j < design->symbols.count; j++)
            settings_put(names,
                         (Setting){SETTING_DESIGN, design->symbols.items[j].variable, "", 0});
        if (names->count > MAX_SETTINGS)
            return error_set(error, "the designs of %.100s change more than the limit of %s",
                             axis->setting.name, number_of(MAX_SETTINGS, "setting").text);
    }
    return true;
}

// Two axes that set one thing would label rows with a value that they did not have.
static bool check_overlap(const Plan *plan, Error *error) {
    Settings names[MAX_AXES] = {{0}};
    bool valid = true;
    for (size_t a = 0; valid && a < plan->axis_count; a++) {
        valid = gather_names(&plan->axes[a], &names[a], error);
        for (size_t b = 0; b < a; b++)
            for (size_t i = 0; valid && i < names[a].count; i++)
                valid = !settings_find(&names[b], &names[a].items[i]) ||
                        error_set(error, "the axes %.100s and %.100s both set %.100s",
                                  plan->axes[b].setting.name, plan->axes[a].setting.name,
                                  names[a].items[i].name);
    }
    for (size_t a = 0; a < plan->axis_count; a++) free(names[a].items);
    return valid;
}

// Whether every point gets the setting: from the fixed ones, an axis, or each design of an axis.
static bool always_has(const Plan *plan, const Setting *named) {
    bool has = plan_has(plan, named);
    for (const Axis *axis = plan->axes; !has && axis < plan->axes + plan->axis_count; axis++) {
        has = true;
        for (size_t i = 0; has && i < axis->stretches.count; i++)
            has = settings_find(&axis->stretches.items[i].design.settings, named);
    }
    return has;
}

bool plan_finish(Plan *plan, Error *error) {
    Setting workload = {SETTING_WORKLOAD, "workload", NULL, 0};
    Setting config = {SETTING_CONFIG, "config", DEFAULT_CONFIG, 0};
    if (!always_has(plan, &workload)) return error_set(error, "the sweep names no workload");
    if (!count_points(plan, error) || !check_overlap(plan, error) ||
        (!always_has(plan, &config) && !plan_set(plan, &plan->fixed, config, NULL, error)))
        return false;
    plan_prepare_comparison(plan);
    return plan_rehearse(plan, error) && display_finish(plan, error);
}
