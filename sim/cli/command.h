// The commands. Each has a file of its own, and a row in the table in command.c.
#pragma once
#include "cli/console.h"
#include "cli/options.h"

typedef struct Command {
    const char *name;     // "" for the one that simulates
    const char *operands; // as in the usage line
    size_t fewest_operands, most_operands;
    unsigned groups; // the OptionGroups that it takes
    Status (*run)(const Arguments *arguments);
    const char *summary;
    const char *examples; // lines that end in a newline
    const char *also;     // options of other groups that it takes, each between spaces
} Command;

extern const Command commands[];
extern const size_t command_count;

bool command_takes(const Command *command, const Option *option);

Status command_line_run(int argc, char **argv);

// Prints the message with a pointer to the command's help, and returns STATUS_BAD_USAGE.
Status command_usage_error(const char *command, const char *format, ...) PRINTF_LIKE(2);

void command_help(const Command *command, Text *out);
void command_usage(const Command *command, Text *out); // "smsim show [options] [NAME]"
void option_usage(const Option *option, Text *out);    // "-D, --define NAME=VALUE"

Status command_simulate(const Arguments *arguments);
Status command_run(const Arguments *arguments);
Status command_occupancy(const Arguments *arguments);
Status command_explain(const Arguments *arguments);
Status command_sweep(const Arguments *arguments);
Status command_merge(const Arguments *arguments);
Status command_lesson(const Arguments *arguments);
Status command_grade(const Arguments *arguments);
Status command_list(const Arguments *arguments);
Status command_show(const Arguments *arguments);

// What one command lends to another.
// The last two stand in place of --config and --same-as. The reference is finished, or NULL.
Status simulate_on(const Arguments *arguments, const Hardware *hardware,
                   const Reference *reference);
bool list_lessons(Text *out, Error *error);
