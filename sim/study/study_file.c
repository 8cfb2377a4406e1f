#include "study/study_file.h"

#include "config/document.h"
#include "job/suite.h"
#include "study/display.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

typedef struct Reader {
    const Input *file;
    const Document *document;
    Plan *plan;
    Error *error;
    Settings given; // before the study, which therefore leaves them alone
} Reader;

// Points an error at the node, unless it already points into a file that the node names.
static bool blame(const Reader *reader, const Node *node) {
    return !reader->error->file[0] && error_place(reader->error, &reader->file->source, node->span);
}

static bool expect(const Reader *reader, const Node *node, NodeKind kind, const char *what) {
    return node_expect(reader->document, node, kind, what, reader->error);
}

static bool is_blank(const Node *node) {
    return node->kind == NODE_SCALAR && !node->text[0];
}

// A map whose lines are all commented out has no value, and no entries.
static bool expect_map(const Reader *reader, const Node *node, const char *what) {
    return is_blank(node) || expect(reader, node, NODE_MAP, what);
}

static bool is_given(const Reader *reader, const char *name) {
    for (size_t i = 0; i < reader->given.count; i++)
        if (strcmp(reader->given.items[i].name, name) == 0) return true;
    return false;
}

// A scalar, or a list of them with commas between, which is how the command line gives one.
static bool join(const Reader *reader, const Node *node, const char *what, Text *out) {
    text_add(out, node->text);
    if (node->kind != NODE_LIST) return expect(reader, node, NODE_SCALAR, what);
    for (size_t i = 0; i < node->entries.count; i++) {
        const Node *item = node->entries.items[i].value;
        if (!expect(reader, item, NODE_SCALAR, what)) return false;
        text_printf(out, "%s%s", i ? "," : "", item->text);
    }
    return true;
}

static bool read_arguments(Reader *reader, const Node *list, Changes *changes) {
    if (!expect(reader, list, NODE_LIST, "args")) return false;
    for (size_t i = 0; i < list->entries.count; i++) {
        const Node *item = list->entries.items[i].value;
        if (!expect(reader, item, NODE_SCALAR, "an argument, such as i32:1024,")) return false;
        if (!plan_add_argument(reader->plan, changes, NULL, item->text, reader->file,
                               reader->error))
            return blame(reader, item);
    }
    return true;
}

static bool has_symbol(const Changes *changes, const char *name) {
    for (size_t i = 0; i < changes->symbols.count; i++)
        if (strcmp(changes->symbols.items[i].variable, name) == 0) return true;
    return false;
}

// Those that the command line gave are there already, and stay.
static bool read_symbols(Reader *reader, const Node *map, Changes *changes) {
    bool valid = true;
    for (size_t i = 0; valid && i < map->entries.count; i++) {
        Entry entry = map->entries.items[i];
        if (has_symbol(changes, entry.key->text)) continue;
        Text value = {0};
        valid = join(reader, entry.value, "a variable's value", &value) &&
                (plan_add_argument(reader->plan, changes, entry.key->text, text_string(&value),
                                   reader->file, reader->error) ||
                 blame(reader, entry.value));
        text_free(&value);
    }
    return valid;
}

static bool read_setting(Reader *reader, const char *name, Entry entry, Changes *changes) {
    Plan *plan = reader->plan;
    Setting setting;
    if (!setting_named(name, &setting, reader->error)) return blame(reader, entry.key);
    bool fixed = changes == &plan->fixed;
    if (fixed && is_given(reader, setting.name)) return true;
    if (fixed ? plan_has(plan, &setting) : settings_find(&changes->settings, &setting) != NULL)
        return error_at(reader->error, &reader->file->source, entry.key->span,
                        "%.100s is given twice", setting.name);
    Text value = {0};
    bool valid = join(reader, entry.value, name, &value);
    setting.value = text_string(&value);
    valid = valid && (plan_set(plan, changes, setting, reader->file, reader->error) ||
                      blame(reader, entry.value));
    text_free(&value);
    return valid;
}

// Config keys may be nested, as in a config; `section` is then the dotted name of the map.
static bool read_changes(Reader *reader, const char *section, const Node *map, Changes *changes) {
    bool valid = true;
    for (size_t i = 0; valid && i < map->entries.count; i++) {
        Entry entry = map->entries.items[i];
        Text name = {0};
        text_printf(&name, "%s%s%s", section, section[0] ? "." : "", entry.key->text);
        if (strcmp(text_string(&name), "args") == 0 && entry.value->kind == NODE_LIST)
            valid = changes->arguments.count > 0 || read_arguments(reader, entry.value, changes);
        else if (strcmp(text_string(&name), "symbols") == 0 && entry.value->kind == NODE_MAP)
            valid = read_symbols(reader, entry.value, changes);
        else if (entry.value->kind == NODE_MAP)
            valid = read_changes(reader, text_string(&name), entry.value, changes);
        else
            valid = read_setting(reader, text_string(&name), entry, changes);
        text_free(&name);
    }
    return valid;
}

static bool read_design(Reader *reader, Axis *axis, Entry entry) {
    Setting label = {.value = plan_keep(reader->plan, entry.key->text)};
    Stretch *stretch = axis_add_value(axis, &label, reader->error);
    if (!stretch) return blame(reader, entry.key);
    if (entry.value->kind != NODE_MAP && !is_blank(entry.value))
        return error_at(reader->error, &reader->file->source, entry.value->span,
                        "a design is a map of settings, such as {sm.max_blocks: 48}; to vary a "
                        "config key, write its name with dots");
    return read_changes(reader, "", entry.value, &stretch->design);
}

static bool read_item(Reader *reader, Axis *axis, const Node *item) {
    Text text = {0};
    bool valid =
        join(reader, item, "a value", &text) &&
        (plan_add_item(reader->plan, axis, text_string(&text), reader->file, reader->error) ||
         blame(reader, item));
    text_free(&text);
    return valid;
}

static bool opens_bracket(const char *name) {
    return (strchr(name, '<') && !strchr(name, '>')) || (strchr(name, '(') && !strchr(name, ')'));
}

// values = "1,2,4:8" | [1, 2, "4:8"] | {design: {settings}, ...}
static bool read_axis(Reader *reader, const char *name, const Node *place, const Node *values) {
    Setting named = {.kind = SETTING_DESIGN, .name = name};
    if (values->kind != NODE_MAP && !setting_named(name, &named, reader->error))
        return blame(reader, place);
    if (is_given(reader, named.name)) return true;
    Axis *axis = plan_add_axis(reader->plan, named, reader->error);
    if (!axis) return blame(reader, place);
    if (values->kind == NODE_SCALAR)
        return plan_add_list(reader->plan, axis, values->text, reader->file, reader->error) ||
               blame(reader, values);
    for (size_t i = 0; i < values->entries.count; i++) {
        Entry entry = values->entries.items[i];
        if (named.kind == SETTING_KERNEL && opens_bracket(entry.value->text))
            return error_at(reader->error, &reader->file->source, entry.value->span,
                            "in a list a comma ends the value; put this kernel's name in quotes");
        if (!(entry.key ? read_design(reader, axis, entry) : read_item(reader, axis, entry.value)))
            return false;
    }
    return axis->count > 0 || error_at(reader->error, &reader->file->source, values->span,
                                       "%.100s has no values", name);
}

// `workload` or `config`: a name is fixed, and a list is an axis.
static bool read_files(Reader *reader, const char *name, const Node *node) {
    bool suite = strcmp(name, "workload") == 0 && suite_is_named(node->text, reader->file);
    if (node->kind == NODE_LIST || suite) return read_axis(reader, name, node, node);
    return read_setting(reader, name, (Entry){node, node}, &reader->plan->fixed);
}

static bool read_set(Reader *reader, const char *name, const Node *map) {
    return expect_map(reader, map, name) && read_changes(reader, "", map, &reader->plan->fixed);
}

static bool read_vary(Reader *reader, const char *name, const Node *map) {
    if (!expect_map(reader, map, name)) return false;
    for (size_t i = 0; i < map->entries.count; i++) {
        Entry entry = map->entries.items[i];
        if (!read_axis(reader, entry.key->text, entry.key, entry.value)) return false;
    }
    return true;
}

static bool read_baseline(Reader *reader, const char *name, const Node *map) {
    if (!expect_map(reader, map, name)) return false;
    for (size_t i = 0; i < map->entries.count; i++) {
        Entry entry = map->entries.items[i];
        if (!expect(reader, entry.value, NODE_SCALAR, "the baseline's value")) return false;
        // Other values may have taken the axis's place, and then they bring their own baseline.
        if (!plan_set_baseline(reader->plan, entry.key->text, entry.value->text, reader->error) &&
            !is_given(reader, entry.key->text))
            return blame(reader, entry.key);
    }
    return true;
}

static bool read_plot_axis(Reader *reader, const Node *node, const Axis **axis) {
    if (!node) return true;
    *axis = plan_find_axis(reader->plan, node->text, reader->error);
    return *axis || is_given(reader, node->text) || blame(reader, node);
}

static bool read_plot(Reader *reader, const char *name, const Node *map) {
    static const char *const keys[] = {"x", "y", "series", "kind", NULL};
    Display *display = &reader->plan->display;
    if (!expect(reader, map, NODE_MAP, name) ||
        !node_check_keys(reader->document, map, keys, reader->error))
        return false;
    for (size_t i = 0; i < map->entries.count; i++)
        if (!expect(reader, map->entries.items[i].value, NODE_SCALAR,
                    map->entries.items[i].key->text))
            return false;
    const Node *kind = node_find(map, "kind");
    display->heatmap = kind && strcasecmp(kind->text, "heatmap") == 0;
    if (kind && !display->heatmap && strcasecmp(kind->text, "lines") != 0)
        return error_at(reader->error, &reader->file->source, kind->span,
                        "a plot's kind is lines or heatmap");
    const Node *y = node_find(map, "y");
    if (y && !display_set_y(display, y->text, reader->error)) return blame(reader, y);
    return read_plot_axis(reader, node_find(map, "x"), &display->x) &&
           read_plot_axis(reader, node_find(map, "series"), &display->series);
}

static bool read_prose(Reader *reader, const char *name, const Node *node) {
    Display *display = &reader->plan->display;
    *(strcmp(name, "title") == 0 ? &display->title : &display->answer) =
        plan_keep(reader->plan, node->text);
    return expect(reader, node, NODE_SCALAR, name);
}

static bool read_best(Reader *reader, const char *name, const Node *node) {
    return expect(reader, node, NODE_SCALAR, name) &&
           (display_set_best(&reader->plan->display, node->text, reader->error) ||
            blame(reader, node));
}

static bool read_columns(Reader *reader, const char *name, const Node *node) {
    Text names = {0};
    bool valid = join(reader, node, name, &names) &&
                 (display_add_columns(&reader->plan->display, text_string(&names), reader->error) ||
                  blame(reader, node));
    text_free(&names);
    return valid;
}

static bool read_budget(Reader *reader, const char *name, const Node *node) {
    int64_t budget = 0;
    if (!number_parse(node->text, 1, &budget) || budget <= 0)
        return error_at(reader->error, &reader->file->source, node->span,
                        "%s takes a whole number above 0%s", name, number_hint(node->text));
    if (!reader->plan->job.options.work_budget) reader->plan->job.options.work_budget = budget;
    return true;
}

static bool read_sms(Reader *reader, const char *name, const Node *node) {
    GpuOptions *options = &reader->plan->job.options;
    for (SmChoice choice = 0; choice < SM_CHOICE_COUNT; choice++) {
        if (strcasecmp(node->text, sm_choice_names[choice]) != 0) continue;
        if (options->sms == SMS_AUTO) options->sms = choice;
        return true;
    }
    return error_at(reader->error, &reader->file->source, node->span,
                    "%s takes one, all or auto; gpu.sm_count, under `set`, changes how many the "
                    "GPU has",
                    name);
}

static bool read_estimate(Reader *reader, const char *name, const Node *node) {
    bool yes = strcasecmp(node->text, "true") == 0 || strcasecmp(node->text, "yes") == 0;
    reader->plan->job.options.estimate |= yes;
    return yes || strcasecmp(node->text, "false") == 0 || strcasecmp(node->text, "no") == 0 ||
           error_at(reader->error, &reader->file->source, node->span, "%s takes true or false",
                    name);
}

// In the order in which they are read: the axes must be known before what refers to them.
static const struct {
    const char *name;
    bool (*read)(Reader *reader, const char *name, const Node *node);
} sections[] = {{"title", read_prose},       {"answer", read_prose}, {"workload", read_files},
                {"config", read_files},      {"set", read_set},      {"vary", read_vary},
                {"baseline", read_baseline}, {"best", read_best},    {"columns", read_columns},
                {"budget", read_budget},     {"sms", read_sms},      {"estimate", read_estimate},
                {"plot", read_plot}};

static bool read_sections(Reader *reader) {
    const Node *root = reader->document->root;
    const char *names[COUNT_OF(sections) + 1] = {NULL};
    for (size_t i = 0; i < COUNT_OF(sections); i++) names[i] = sections[i].name;
    if (!expect(reader, root, NODE_MAP, "a study") ||
        !node_check_keys(reader->document, root, names, reader->error))
        return false;
    for (size_t i = 0; i < COUNT_OF(sections); i++) {
        const Node *node = node_find(root, sections[i].name);
        if (node && !sections[i].read(reader, sections[i].name, node)) return false;
    }
    return true;
}

bool study_read(const Input *file, Plan *plan, Error *error) {
    Document document;
    if (!document_parse(&file->source, &document, error)) return false;
    Reader reader = {file, &document, plan, error, {0}};
    for (size_t i = 0; i < plan->fixed.settings.count; i++)
        *LIST_PUSH(reader.given) = plan->fixed.settings.items[i];
    for (size_t i = 0; i < plan->axis_count; i++) *LIST_PUSH(reader.given) = plan->axes[i].setting;
    bool valid = read_sections(&reader);
    free(reader.given.items);
    document_free(&document);
    return valid;
}
