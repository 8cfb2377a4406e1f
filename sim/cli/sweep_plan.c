#include "cli/sweep_plan.h"

#include "cli/command.h"
#include "job/spelling.h"
#include "job/suite.h"
#include "study/display.h"
#include "study/study_file.h"

#include <string.h>
#include <strings.h>
#include <sys/stat.h>

static bool names_a_study(const char *name) {
    static const char *const endings[] = {".yaml", ".yml", ".yaml.txt"}; // as Notepad saves it
    for (size_t i = 0, length = strlen(name); i < COUNT_OF(endings); i++)
        if (length >= strlen(endings[i]) &&
            strcasecmp(name + length - strlen(endings[i]), endings[i]) == 0)
            return true;
    struct stat file;
    return (stat(name, &file) != 0 || S_ISDIR(file.st_mode)) && builtin_find(STUDY_SHELF, name);
}

static bool fix(Plan *plan, SettingKind kind, const char *name, const char *value, Error *error) {
    return plan_set(plan, &plan->fixed, (Setting){kind, name, value, 0}, NULL, error);
}

static bool add_fixed(const Arguments *arguments, Plan *plan, Error *error) {
    Job job = arguments_job(arguments);
    plan->job.options = job.options;
    plan->job.launch.no_places = job.launch.no_places;
    for (size_t i = 0; i < job.launch.argument_count; i++)
        *LIST_PUSH(plan->fixed.arguments) = job.launch.arguments[i];
    for (size_t i = 0; i < job.launch.symbol_count; i++)
        *LIST_PUSH(plan->fixed.symbols) = job.launch.symbols[i];
    bool valid = !job.config || fix(plan, SETTING_CONFIG, "config", job.config, error);
    Choices choices = job_choices(&job);
    for (size_t i = 0; valid && i < choices.count; i++) {
        Text value = {0};
        cell_format(choices.items[i].value, &value);
        valid = fix(plan, choices.items[i].kind, choices.items[i].name, text_string(&value), error);
        text_free(&value);
    }
    choices_free(&choices);
    return valid;
}

static bool names_several_workloads(const Words *operands, const char *study) {
    for (size_t i = 0; i < operands->count; i++)
        if (suite_is_named(operands->items[i], NULL)) return true;
    return operands->count > (study ? 2 : 1);
}

// One is fixed, and several are an axis.
static bool add_workloads(const Words *operands, const char *study, Plan *plan, Error *error) {
    bool several = names_several_workloads(operands, study);
    Axis *axis = several
                     ? plan_add_axis(plan, (Setting){SETTING_WORKLOAD, "workload", NULL, 0}, error)
                     : NULL;
    bool valid = !several || axis;
    for (size_t i = 0; valid && i < operands->count; i++) {
        const char *name = operands->items[i];
        if (name == study) continue;
        valid = axis ? plan_add_item(plan, axis, name, NULL, error)
                     : fix(plan, SETTING_WORKLOAD, "workload", name, error);
    }
    return valid;
}

static bool add_axes(const Defines *axes, Plan *plan, Error *error) {
    for (size_t i = 0; i < axes->count; i++) {
        Setting named;
        Axis *axis = setting_named(axes->items[i].name, &named, error)
                         ? plan_add_axis(plan, named, error)
                         : NULL;
        if (!axis || !plan_add_list(plan, axis, axes->items[i].value, NULL, error)) return false;
    }
    return true;
}

static bool add_study(const char *name, Plan *plan, Error *error) {
    Input file;
    bool valid = input_open(STUDY_SHELF, name, NULL, MAX_YAML_BYTES, &file, error) &&
                 study_read(&file, plan, error);
    input_free(&file);
    return valid;
}

static bool choose_display(const Arguments *arguments, Plan *plan, Error *error) {
    Display *display = &plan->display;
    const Defines *baselines = &arguments->baselines;
    for (size_t i = 0; baselines->count > 0 && i < plan->axis_count; i++)
        plan->axes[i].baseline = NO_BASELINE;
    for (size_t i = 0; i < baselines->count; i++)
        if (!plan_set_baseline(plan, baselines->items[i].name, baselines->items[i].value, error))
            return false;
    if (arguments->plot_x) {
        display->x = plan_find_axis(plan, arguments->plot_x, error);
        if (!display->x) return false;
    }
    if (arguments->columns) display->columns.count = 0;
    display->heatmap |= arguments->heatmap;
    return (!arguments->columns || display_add_columns(display, arguments->columns, error)) &&
           (!arguments->best || display_set_best(display, arguments->best, error)) &&
           (!arguments->plot_y || display_set_y(display, arguments->plot_y, error));
}

Status sweep_plan(const Arguments *arguments, Plan *plan) {
    plan_start(plan);
    plan->sharded = arguments->shard.count > 1;
    const Words *operands = &arguments->operands;
    const char *study = NULL;
    for (size_t i = 0; i < operands->count; i++) {
        if (!names_a_study(operands->items[i])) continue;
        if (study) return command_usage_error("sweep", "give one study at a time");
        study = operands->items[i];
    }
    if (!study && arguments->axes.count == 0 && !names_several_workloads(operands, study))
        return command_usage_error("sweep", "give a study (`smsim list studies` shows the built-in "
                                            "ones), or --vary NAME=VALUES and a workload");
    Error error;
    bool valid =
        add_fixed(arguments, plan, &error) && add_workloads(operands, study, plan, &error) &&
        add_axes(&arguments->axes, plan, &error) && (!study || add_study(study, plan, &error)) &&
        choose_display(arguments, plan, &error) && plan_finish(plan, &error);
    return valid ? STATUS_DONE : console_fail(&error);
}
