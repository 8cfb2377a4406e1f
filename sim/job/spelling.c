#include "job/spelling.h"

#include "model/hardware_text.h"
#include "view/shell.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LEAST_SUFFIXED = 1 << 14 }; // 16K, but 1024

static void add_defines(Choices *choices, SettingKind kind, const Define *defines, size_t count) {
    Settings last = {0};
    for (size_t i = 0; i < count; i++) {
        Error unknown;
        const HardwareKey *key =
            kind == SETTING_KEY ? hardware_find_key(defines[i].name, &unknown) : NULL;
        settings_put(&last,
                     (Setting){kind, key ? key->name : defines[i].name, defines[i].value, 0});
    }
    for (size_t i = 0; i < last.count; i++)
        *LIST_PUSH(*choices) = (Choice){kind, last.items[i].name, setting_cell(&last.items[i])};
    free(last.items);
}

static void add_launch(Choices *choices, const char *name, bool given, Cell value) {
    if (given)
        *LIST_PUSH(*choices) = (Choice){SETTING_LAUNCH, name, value};
    else
        cell_free(&value);
}

static int compare_choices(const void *first, const void *second) {
    const Choice *a = first;
    const Choice *b = second;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : strcmp(a->name, b->name);
}

Choices job_choices(const Job *job) {
    const LaunchOptions *launch = &job->launch;
    Choices choices = {0};
    add_defines(&choices, SETTING_KEY, job->settings, job->setting_count);
    add_defines(&choices, SETTING_PARAM, launch->defines, launch->define_count);
    add_launch(&choices, "grid", launch->grid.x, cell_of_size(launch->grid));
    add_launch(&choices, "block", launch->block.x, cell_of_size(launch->block));
    add_launch(&choices, "cluster-dims", launch->cluster.x, cell_of_size(launch->cluster));
    add_launch(&choices, "regs", launch->regs != NOT_GIVEN, cell_integer(launch->regs));
    add_launch(&choices, "smem", launch->dynamic_smem, cell_integer(launch->dynamic_smem));
    add_launch(&choices, "barriers", launch->barriers != NOT_GIVEN, cell_integer(launch->barriers));
    add_launch(&choices, "carveout", launch->carveout != NOT_GIVEN, cell_integer(launch->carveout));
    if (launch->kernel)
        *LIST_PUSH(choices) = (Choice){SETTING_KERNEL, "kernel", cell_text(launch->kernel)};
    if (choices.count) qsort(choices.items, choices.count, sizeof(Choice), compare_choices);
    return choices;
}

void choices_free(Choices *choices) {
    for (size_t i = 0; i < choices->count; i++) cell_free(&choices->items[i].value);
    free(choices->items);
    *choices = (Choices){0};
}

static void add_option(Text *out, const char *option, const char *value) {
    shell_add_word(out, option);
    shell_add_word(out, value);
}

static void add_choice(const Choice *choice, Text *out) {
    Text option = {0};
    Text value = {0};
    if (choice->kind == SETTING_KEY || choice->kind == SETTING_PARAM) {
        text_add(&option, choice->kind == SETTING_KEY ? "--set" : "-D");
        text_printf(&value, "%s=", choice->name);
    } else {
        text_printf(&option, "--%s", choice->name);
    }
    if (choice->value.type == CELL_INTEGER && choice->value.integer >= LEAST_SUFFIXED)
        text_add(&value, number_suffixed(choice->value.integer).text);
    else
        cell_format(choice->value, &value);
    add_option(out, option.data, text_string(&value));
    text_free(&option);
    text_free(&value);
}

void job_spell_options(const Job *job, Text *out) {
    Choices choices = job_choices(job);
    for (size_t i = 0; i < choices.count; i++) add_choice(&choices.items[i], out);
    choices_free(&choices);
    for (size_t i = 0; i < job->launch.argument_count; i++)
        add_option(out, "--arg", job->launch.arguments[i].text);
    for (size_t i = 0; i < job->launch.symbol_count; i++) {
        Text pair = {0};
        text_printf(&pair, "%s=%s", job->launch.symbols[i].variable, job->launch.symbols[i].text);
        add_option(out, "--symbol", pair.data);
        text_free(&pair);
    }
    if (job->launch.no_places) shell_add_word(out, "--no-places");
    if (job->options.sms != SMS_AUTO) add_option(out, "--sms", sm_choice_names[job->options.sms]);
    if (job->options.estimate) shell_add_word(out, "--estimate");
    if (job->options.work_budget) {
        shell_add_word(out, "--budget");
        text_printf(out, " %" PRId64, job->options.work_budget);
    }
}

void request_spell(const Request *request, Text *out) {
    const char *name = request->workload;
    shell_add_word(out, "smsim");
    if (request->job.config) add_option(out, "--config", request->job.config);
    job_spell_options(&request->job, out);
    // A file's name could pass for an option or for a command; a built-in trace's cannot.
    bool bare_file = !strpbrk(name, "./") && strcmp(name, request->job.source->name) == 0;
    if (bare_file || (name[0] == '-' && name[1])) shell_add_word(out, "--");
    shell_add_word(out, name);
}
