// `smsim list`: what is built in.
#include "base/number.h"
#include "cli/command.h"
#include "config/document.h"
#include "job/suite.h"
#include "model/hardware_text.h"
#include "view/layout.h"

#include <stdlib.h>
#include <string.h>

enum { DESCRIPTION_COLUMN = 20, KEY_HELP_COLUMN = 32 };

static bool list_configs(Text *out, Error *error) {
    static const char row[] = "  %-17s %-10s %5s %5s %6s %9s %10s %10s\n";
    text_printf(out, "Configs, for --config:\n");
    text_printf(out, row, "name", "GPU", "cc", "SMs", "MHz", "warps/SM", "L2", "DRAM GB/s");
    for (const Source *file = builtin_next(CONFIG_SHELF, NULL); file;
         file = builtin_next(CONFIG_SHELF, file)) {
        Hardware gpu;
        if (!config_load_input(&(Input){*file, .builtin = true}, NULL, 0, &gpu, error))
            return false;
        text_printf(out, row, builtin_name(CONFIG_SHELF, file).text, gpu.gpu.name,
                    gpu.gpu.compute_capability, number_grouped(gpu.gpu.sm_count).text,
                    number_grouped(gpu.gpu.clock_mhz).text, number_grouped(gpu.sm.max_warps).text,
                    gpu.l2.bytes ? number_bytes((double)gpu.l2.bytes).text : "none",
                    number_thousandths(gpu.dram.bandwidth_gbs).text);
    }
    return true;
}

// The first sentence of the comment that opens a file.
static void add_first_sentence(const Source *file, Text *out) {
    enum { SHORTEST_SENTENCE = 30 };
    Text words = {0};
    for (const char *line = file->text; *line == '#';) {
        line += strspn(line, "# ");
        size_t length = strcspn(line, "\n");
        text_printf(&words, "%.*s ", (int)length, line);
        line += length + (line[length] == '\n');
    }
    char *stop =
        words.length > SHORTEST_SENTENCE ? strstr(words.data + SHORTEST_SENTENCE, ". ") : NULL;
    if (stop) stop[1] = '\0';
    layout_wrap(out, text_string(&words), DESCRIPTION_COLUMN);
    text_free(&words);
}

static bool list_traces(Text *out, Error *error) {
    (void)error;
    text_add(out, "Traces, to run by name or to read with `smsim show NAME`:\n");
    for (const Source *file = builtin_next(TRACE_SHELF, NULL); file;
         file = builtin_next(TRACE_SHELF, file)) {
        text_printf(out, "  %s", builtin_name(TRACE_SHELF, file).text);
        layout_tab(out, DESCRIPTION_COLUMN);
        add_first_sentence(file, out);
    }
    return true;
}

static bool list_suite(Text *out, Error *error) {
    enum { COLUMN = 24 };
    (void)error;
    text_add(out, "The suite, to run as `suite` or one by one, and what limits each on an H100:\n");
    SuiteName *members = suite_members();
    for (const SuiteName *member = members; member->text[0]; member++) {
        const Source *source = suite_source(member->text);
        const char *summary = source->text + strlen("// ");
        Text limit = {0}, words = {0};
        suite_field(source, "limit", &limit);
        text_printf(&words, "%.*s Limit: %s.", (int)strcspn(summary, "\n"), summary, limit.data);
        text_printf(out, "  %s", member->text);
        layout_tab(out, COLUMN);
        layout_wrap(out, words.data, COLUMN);
        text_free(&words);
        text_free(&limit);
    }
    free(members);
    return true;
}

static bool list_studies(Text *out, Error *error) {
    text_add(out, "Studies, for `smsim sweep NAME`:\n");
    for (const Source *file = builtin_next(STUDY_SHELF, NULL); file;
         file = builtin_next(STUDY_SHELF, file)) {
        Document study;
        if (!document_parse(file, &study, error)) return false;
        const Node *title = node_find(study.root, "title");
        text_printf(out, "  %s", builtin_name(STUDY_SHELF, file).text);
        layout_tab(out, DESCRIPTION_COLUMN);
        layout_wrap(out, title ? title->text : "", DESCRIPTION_COLUMN);
        document_free(&study);
    }
    return true;
}

static bool list_keys(Text *out, Error *error) {
    (void)error;
    text_add(
        out,
        "Config keys, for YAML files and --set; `smsim show KEY` gives one's range and values:\n");
    for (const HardwareKey *key = hardware_keys; key < hardware_keys + hardware_key_count; key++) {
        Text words = {0};
        hardware_format_help(key, &words);
        text_printf(out, "  %s", key->name);
        layout_tab(out, KEY_HELP_COLUMN);
        layout_wrap(out, words.data, KEY_HELP_COLUMN);
        text_free(&words);
    }
    return true;
}

static bool list_results(Text *out, Error *error) {
    (void)error;
    text_add(out, "Results, as --json and --csv name them:\n");
    for (size_t i = 0; i < result_field_count; i++) {
        text_printf(out, "  %s", result_fields[i].name);
        layout_tab(out, KEY_HELP_COLUMN);
        layout_wrap(out, result_fields[i].meaning, KEY_HELP_COLUMN);
    }
    return true;
}

static const struct {
    const char *name;
    bool (*list)(Text *out, Error *error);
    bool by_default;
} topics[] = {
    {"configs", list_configs, true},  {"traces", list_traces, true},
    {"studies", list_studies, true},  {"lessons", list_lessons, true},
    {"suite", list_suite, false},     {"keys", list_keys, false},
    {"results", list_results, false},
};

static Status unknown_topic(const char *topic) {
    Error error;
    error_set(&error, "there is no list of '%.60s'", topic);
    for (size_t i = 0; i < COUNT_OF(topics); i++)
        error_append(&error, "%s%s", i == 0 ? "; there are " : ", ", topics[i].name);
    return command_usage_error("list", "%s", error.message);
}

Status command_list(const Arguments *arguments) {
    const char *topic = arguments->operands.count > 0 ? arguments->operands.items[0] : NULL;
    Text out = {0};
    Error error;
    for (size_t i = 0; i < COUNT_OF(topics); i++) {
        if (topic ? !text_is_word(topic, strlen(topic), topics[i].name) : !topics[i].by_default)
            continue;
        if (out.length > 0) text_add(&out, "\n");
        if (topics[i].list(&out, &error)) continue;
        text_free(&out);
        return console_fail(&error);
    }
    if (topic && out.length == 0) return unknown_topic(topic);
    if (!topic)
        text_add(
            &out,
            "\n`smsim list suite` shows the compiled kernels that are built in.\n"
            "`smsim list keys` and `smsim list results` name what goes in and what comes out.\n");
    console_print(&out);
    return STATUS_DONE;
}
