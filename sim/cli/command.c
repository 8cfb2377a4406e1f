#include "cli/command.h"

#include "base/number.h"
#include "base/version.h"
#include "cli/output_file.h"
#include "job/suite.h"

#include <string.h>
#include <unistd.h>

#define GROUPS_TO_SIMULATE                                                                         \
    (GROUP_GPU | GROUP_LAUNCH | GROUP_SIMULATION | GROUP_THREADS | GROUP_FORMAT)

const Command commands[] = {
    {"", "WORKLOAD...", 1, SIZE_MAX,
     GROUPS_TO_SIMULATE | GROUP_REPORT | GROUP_GRADING | GROUP_DATABASE, command_simulate,
     "simulate .trace or .sass files, or folders of them; - is standard input",
     "smsim --config ada.yaml copy.trace\n"
     "smsim --config h100 --block 32 --lines copy.trace\n"
     "smsim --set dram.latency=300 --json copy.trace\n"
     "smsim --config toy --block 64 --timeline chain.trace\n",
     ""},
    {"run", "FILE.cu... | PROGRAM [-- ARGUMENTS]", 1, SIZE_MAX,
     GROUP_GPU | GROUP_PROGRAM | GROUP_FORMAT | GROUP_DATABASE | GROUP_THREADS, command_run,
     "run a whole CUDA program with no GPU, and time its kernels",
     "smsim run --config ada saxpy.cu\n"
     "smsim run --lines --nvcc '-DTILE=32 -use_fast_math' transpose.cu\n"
     "smsim run --config h100 --cold --launches 0:3 ./my_program -- its arguments\n",
     " kernel sms estimate budget lines sass timeline blocks html window expect "},
    {"occupancy", "[WORKLOAD]", 0, 1, GROUP_GPU | GROUP_LAUNCH | GROUP_FORMAT | GROUP_PLOT,
     command_occupancy, "what fits on an SM, and what limits it; also reads a build log",
     "smsim occupancy --config a100 --block 256 --regs 38 --smem 16K\n"
     "smsim occupancy gemm_tiled.trace\n"
     "nvcc -c -Xptxas -v kernels.cu 2>&1 | smsim occupancy --block 256 -\n",
     ""},
    {"explain", "WORKLOAD", 1, 1, GROUPS_TO_SIMULATE | GROUP_EXPLAIN, command_explain,
     "which change would make it faster, by trying each",
     "smsim explain chain.trace\n"
     "smsim explain --fixes banks.trace\n"
     "smsim explain --config h100 -D bits=32 small_blocks.trace\n",
     " html "},
    {"sweep", "STUDY.yaml | --vary NAME=VALUES... WORKLOAD...", 1, SIZE_MAX,
     GROUPS_TO_SIMULATE | GROUP_SWEEP | GROUP_PLOT | GROUP_DATABASE, command_sweep,
     "run every combination of some settings",
     "smsim sweep --vary block=32:1024:x2 --vary ilp=1,2,4 --best gflops chain.trace\n"
     "smsim sweep --vary config=v100,a100,h100 --baseline config=v100 --csv stencil.trace\n"
     "smsim sweep --db results.db --plot blocks.svg block_limit.yaml\n",
     ""},
    {"merge", "--db OUT.db IN.db...", 1, SIZE_MAX, GROUP_DATABASE, command_merge,
     "join results databases", "smsim merge --db all.db shard-*.db\n", ""},
    {"lesson", "[N [SOLUTION...]]", 0, SIZE_MAX, GROUP_FORMAT | GROUP_REPORT, command_lesson,
     "list the lessons, run one, or check solutions to its exercise",
     "smsim lesson\n"
     "smsim lesson 2\n",
     ""},
    {"grade", "ASSIGNMENT [SUBMISSION...]", 1, SIZE_MAX, GROUP_FORMAT | GROUP_MARKS | GROUP_THREADS,
     command_grade, "give marks and feedback to the submissions for an assignment",
     "smsim grade --csv workloads/assignment/copy.yaml workloads/assignment/submissions\n"
     "smsim grade --gradescope results.json 4 workloads/lessons/solutions/lesson4.trace\n",
     " budget time-limit "},
    {"list", "[configs|traces|suite|studies|lessons|keys|results]", 0, 1, 0, command_list,
     "the built-in configs, traces, suite, studies and lessons",
     "smsim list\n"
     "smsim list keys\n",
     ""},
    {"show", "[NAME]", 0, 1, GROUP_GPU | GROUP_SHOW, command_show,
     "a built-in config, trace or lesson, or a config key",
     "smsim show copy.trace > mine.trace\n"
     "smsim show l40 --resolved\n"
     "smsim show dram.latency\n",
     ""},
};

const size_t command_count = COUNT_OF(commands);

bool command_takes(const Command *command, const Option *option) {
    return option->group & (command->groups | GROUP_GENERAL) ||
           strstr(command->also, figure_printf(" %s ", option->name).text);
}

Status command_usage_error(const char *command, const char *format, ...) {
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vprintf(&message, format, arguments);
    va_end(arguments);
    Error error;
    error_set(&error, "%s\nTry `smsim %s%s--help`.", text_string(&message), command,
              command[0] ? " " : "");
    text_free(&message);
    console_fail(&error);
    return STATUS_BAD_USAGE;
}

static void drop_first_operand(Arguments *arguments) {
    Words *operands = &arguments->operands;
    memmove(operands->items, operands->items + 1, --operands->count * sizeof *operands->items);
    arguments->plain_operands--;
}

// The first operand names the command, if it names any. `help X` is `X --help`.
static const Command *take_command(Arguments *arguments) {
    if (arguments->plain_operands > 0 && strcmp(arguments->operands.items[0], "help") == 0) {
        arguments->help = true;
        drop_first_operand(arguments);
    }
    for (size_t i = 1; arguments->plain_operands > 0 && i < command_count; i++) {
        if (strcmp(arguments->operands.items[0], commands[i].name) != 0) continue;
        drop_first_operand(arguments);
        return &commands[i];
    }
    return &commands[0];
}

// The command that a word is a slip for, unless the word is a workload. Else NULL.
static const char *misspelt_command(const char *word) {
    if (strpbrk(word, "./") || access(word, F_OK) == 0 || builtin_find(TRACE_SHELF, word) ||
        builtin_find(LESSON_TRACE_SHELF, word) || suite_is_named(word, NULL))
        return NULL;
    Nearest nearest = nearest_start(word, strlen(word));
    for (size_t i = 1; i < command_count; i++) nearest_offer(&nearest, commands[i].name);
    nearest_offer(&nearest, "help");
    return nearest.best;
}

static bool check_usage(const Command *command, const Arguments *arguments, Error *error) {
    const Words *operands = &arguments->operands;
    const char *name = command->name[0] ? command->name : "a simulation";
    const char *meant = command == commands && arguments->plain_operands > 0
                            ? misspelt_command(operands->items[0])
                            : NULL;
    if (meant)
        return error_set(error, "unknown command '%s'; did you mean '%s'?", operands->items[0],
                         meant);
    for (size_t i = 0; i < option_count; i++)
        if (arguments->given >> i & 1 && !command_takes(command, &options[i]))
            return error_set(error, "--%s does not apply to %s", options[i].name, name);
    if (arguments->json && arguments->csv)
        return error_set(error, "give --json or --csv, not both");
    if (operands->count < command->fewest_operands)
        return error_set(error, "%s needs %s", name, command->operands);
    if (operands->count > command->most_operands)
        return error_set(error, "%s does not take '%.200s' as well", name,
                         operands->items[command->most_operands]);
    return true;
}

static Status dispatch(const Command *command, Arguments *arguments, bool bare) {
    Error error;
    if (arguments->help || arguments->version || bare) {
        Text out = {0};
        if (arguments->version)
            text_add(&out, "smsim " SMSIM_VERSION "\n");
        else
            command_help(command, &out);
        console_print(&out);
        return bare ? command_usage_error("", "no workload given") : STATUS_DONE;
    }
    if (!check_usage(command, arguments, &error))
        return command_usage_error(command->name, "%s", error.message);
    if (arguments->database && !output_file_check_not_printed_to(arguments->database, &error))
        return console_fail(&error);
    return arguments_read_files(arguments, &error) ? command->run(arguments) : console_fail(&error);
}

Status command_line_run(int argc, char **argv) {
    Arguments arguments;
    Error error;
    bool parsed = arguments_parse(argc, argv, &arguments, &error);
    const Command *command = take_command(&arguments);
    arguments.whole_program = command->run == command_run;
    Status status = parsed ? dispatch(command, &arguments, argc < 2)
                           : command_usage_error(command->name, "%s", error.message);
    arguments_free(&arguments);
    return status;
}
