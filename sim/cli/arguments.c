// From argv to Arguments, by the table in options.c.
#include "cli/options.h"
#include "study/batch.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { OPERAND = 1, FIRST_LONG_OPTION = 256 };

// `word` is as typed: "--blocks=4" or "-x".
static bool unknown_option(const char *word, Error *error) {
    size_t dashes = strspn(word, "-");
    const char *name = word + dashes;
    size_t length = strcspn(name, "=");
    Nearest nearest = nearest_start(name, length);
    const char *completed = NULL;
    for (size_t i = 0; i < option_count; i++) {
        nearest_offer(&nearest, options[i].name);
        if (!completed && length > 0 && strncmp(options[i].name, name, length) == 0)
            completed = options[i].name;
    }
    error_set(error, "unknown option '%.*s'", (int)(dashes + (length < 60 ? length : 60)), word);
    const char *best = nearest.best ? nearest.best : completed;
    return best && error_append(error, "; did you mean '--%s'?", best);
}

// The option that a word names in full. getopt also takes prefixes, which a new option could break.
static const Option *named_option(const char *word) {
    size_t length = strcspn(word, "=");
    for (const Option *option = options; option < options + option_count; option++) {
        bool is_long = word[1] == '-' && strlen(option->name) == length - 2 &&
                       strncmp(option->name, word + 2, length - 2) == 0;
        if (is_long || (word[1] == option->letter && (option->value || !word[2]))) return option;
    }
    return NULL;
}

// `code` is what getopt returned for `word`.
static bool take_word(Arguments *arguments, int code, const char *word, Error *error) {
    if (code == OPERAND) {
        // Word processors turn `--` into a dash.
        if (strncmp(word, "\xe2\x80\x93", 3) == 0 || strncmp(word, "\xe2\x80\x94", 3) == 0)
            return error_set(error, "'%.60s' starts with a typographic dash; type two hyphens",
                             word);
        *LIST_PUSH(arguments->operands) = word;
        return true;
    }
    const Option *option = named_option(word);
    if (!option) return unknown_option(word, error);
    if (code == '?') return error_set(error, "--%s takes no value", option->name);
    if (code == ':' ||
        (option->value && optarg[0] == '-' && optarg[1] == '-' && named_option(optarg)))
        return error_set(error, "%s needs a value: %s", word, option->value);
    arguments->given |= UINT64_C(1) << (option - options);
    return option->take(arguments, option, optarg, error);
}

bool arguments_parse(int argc, char **argv, Arguments *arguments, Error *error) {
    *arguments = (Arguments){.launch = LAUNCH_OPTIONS_NONE};
    struct option *table = NEW(struct option, option_count + 1);
    Text letters = {0};
    text_add(&letters, "-:"); // operands come in order, and getopt prints nothing
    for (size_t i = 0; i < option_count; i++) {
        const Option *option = &options[i];
        table[i] = (struct option){option->name, option->value ? required_argument : no_argument,
                                   NULL, FIRST_LONG_OPTION + (int)i};
        if (option->letter) text_printf(&letters, "%c%s", option->letter, option->value ? ":" : "");
    }

    bool valid = true;
    while (valid && optind < argc) {
        const char *word = argv[optind];
        int code = getopt_long(argc, argv, letters.data, table, NULL);
        if (code == -1) break;
        valid = take_word(arguments, code, word, error);
    }
    arguments->plain_operands = arguments->operands.count;
    for (int i = optind; valid && i < argc; i++) *LIST_PUSH(arguments->operands) = argv[i];
    free(table);
    text_free(&letters);

    LaunchOptions *launch = &arguments->launch;
    launch->defines = arguments->defines.items;
    launch->define_count = arguments->defines.count;
    launch->arguments = arguments->kernel_arguments.items;
    launch->argument_count = arguments->kernel_arguments.count;
    return valid;
}

bool arguments_read_files(Arguments *arguments, Error *error) {
    static const char kind[] = "file:";
    for (size_t i = 0; i < arguments->kernel_arguments.count; i++) {
        Argument *argument = &arguments->kernel_arguments.items[i];
        if (!text_starts_with(argument->text, kind)) continue;
        Input *file = LIST_PUSH(arguments->files);
        if (!input_read(argument->text + strlen(kind), MAX_ARGUMENT_BYTES, file, error))
            return false;
        argument->file_bytes = (const uint8_t *)file->source.text;
        argument->file_length = file->source.length;
    }
    return true;
}

Job arguments_job(const Arguments *arguments) {
    return (Job){.config = arguments->config,
                 .settings = arguments->settings.items,
                 .setting_count = arguments->settings.count,
                 .launch = arguments->launch,
                 .budget = arguments->budget};
}

int arguments_threads(const Arguments *arguments) {
    return arguments->threads ? (int)arguments->threads : batch_default_threads();
}

void arguments_free(Arguments *arguments) {
    for (size_t i = 0; i < arguments->files.count; i++) input_free(&arguments->files.items[i]);
    for (size_t i = 0; i < arguments->owned.count; i++) free(arguments->owned.items[i]);
    free(arguments->files.items);
    free(arguments->owned.items);
    free(arguments->operands.items);
    free(arguments->settings.items);
    free(arguments->expectations.items);
    free(arguments->defines.items);
    free(arguments->axes.items);
    free(arguments->baselines.items);
    free(arguments->versus.items);
    free(arguments->kernel_arguments.items);
}
