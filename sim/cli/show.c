// `smsim show NAME`: a built-in file as it is, a config resolved, or one config key.
#include "cli/command.h"
#include "job/suite.h"
#include "model/hardware_text.h"
#include "view/layout.h"

#include <string.h>
#include <unistd.h>

static bool show_resolved(const Arguments *arguments, const char *name, Text *out, Error *error) {
    Hardware hardware;
    if (!config_load(name, arguments->settings.items, arguments->settings.count, &hardware, error))
        return false;
    config_format(&hardware, true, out);
    return true;
}

static bool show_key(const HardwareKey *key, Text *out, Error *error) {
    enum { VALUE_COLUMN = 12 };
    text_printf(out, "%s%s%s: ", key->name, key->unit[0] ? ", " : "", key->unit);
    layout_wrap(out, key->help, 2);
    text_add(out, "Values: ");
    hardware_format_range(key, out);
    if (key->fallback) text_printf(out, "; %s where no config gives one", key->fallback);
    text_add(out, "\n\n");
    for (const Source *file = builtin_next(CONFIG_SHELF, NULL); file;
         file = builtin_next(CONFIG_SHELF, file)) {
        Hardware hardware;
        if (!config_load_input(&(Input){*file, .builtin = true}, NULL, 0, &hardware, error))
            return false;
        text_printf(out, "  %s", builtin_name(CONFIG_SHELF, file).text);
        layout_tab(out, VALUE_COLUMN);
        hardware_format(&hardware, key, out);
        text_add(out, "\n");
    }
    return true;
}

static bool show(const Arguments *arguments, const char *name, Text *out, Error *error) {
    const Shelf shelves[] = {CONFIG_SHELF, TRACE_SHELF,       LESSON_TRACE_SHELF,
                             LESSON_SHELF, LESSON_CUDA_SHELF, STUDY_SHELF};
    if (arguments->resolved || arguments->settings.count > 0)
        return show_resolved(arguments, name, out, error);
    const Source *file = suite_names_member(name, NULL) ? suite_source(name) : NULL;
    for (size_t i = 0; !file && i < COUNT_OF(shelves); i++) file = builtin_find(shelves[i], name);
    if (file) {
        text_add_bytes(out, file->text, file->length);
        return true;
    }
    Error key_error;
    const HardwareKey *key = hardware_find_key(name, &key_error);
    if (key) return show_key(key, out, error);

    error_set(error, "nothing built in is called '%.200s'", name);
    if (access(name, F_OK) == 0)
        return error_append(error, "; for a config of your own, add --resolved");
    for (size_t i = 0; i < COUNT_OF(shelves); i++)
        if (builtin_suggest(shelves[i], name, error)) return false;
    if (strpbrk(name, "._") && !strstr(name, ".trace") && !strstr(name, ".yaml"))
        *error = key_error;
    else
        error_append(error, "; `smsim list` shows what is");
    return false;
}

Status command_show(const Arguments *arguments) {
    const Words *operands = &arguments->operands;
    if (arguments->config && operands->count > 0)
        return command_usage_error("show", "give NAME or --config, not both");
    Text out = {0};
    Error error;
    bool shown = operands->count > 0 ? show(arguments, operands->items[0], &out, &error)
                                     : show_resolved(arguments, arguments->config, &out, &error);
    if (!shown) text_free(&out);
    console_print(&out);
    return shown ? STATUS_DONE : console_fail(&error);
}
