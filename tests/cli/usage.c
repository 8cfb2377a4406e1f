#include "cli/command.h"
#include "support/files.h"
#include "support/run.h"
#include "view/layout.h"

#include <criterion/criterion.h>
#include <string.h>

Test(usage, the_version_is_one_line) {
    Outcome outcome = SMSIM("--version");
    cr_assert_eq(outcome.status, 0);
    cr_assert_str_eq(outcome.out, "smsim 0.2.0\n");
}

Test(usage, each_commands_help_lists_exactly_its_options_within_the_page) {
    for (const Command *command = commands; command < commands + command_count; command++) {
        Outcome help = command->name[0] ? SMSIM(command->name, "--help") : SMSIM("-h");
        cr_assert_eq(help.status, 0);
        for (const Option *option = options; option < options + option_count; option++) {
            Text usage = {0};
            text_add(&usage, "\n  ");
            option_usage(option, &usage);
            bool listed = strstr(help.out, formatted("%s ", usage.data));
            cr_assert_eq(listed, command_takes(command, option), "%s in %s", usage.data,
                         command->name);
            text_free(&usage);
        }
        for (const char *line = help.out; *line; line = strchr(line, '\n') + 1)
            cr_assert_leq(utf8_count(line, strcspn(line, "\n")), PAGE_WIDTH, "%.200s", line);
    }
    cr_assert_str_eq(SMSIM("help", "show").out, SMSIM("show", "-h").out);
}

Test(usage, no_arguments_show_the_help_and_fail) {
    Outcome outcome = run_shell("\"$SMSIM\"");
    expect_failure(outcome, 2, "no workload");
    expect_contains(outcome.out, "Usage:");
}

Test(usage, slips_get_the_nearest_name) {
    expect_failure(SMSIM("--blocks", "32", "copy"), 2,
                   "did you mean '--block' for the threads in a block, or '--grid'");
    expect_failure(SMSIM("--grids", "32", "copy"), 2,
                   "unknown option '--grids'; did you mean '--grid'?");
    expect_failure(SMSIM("--conf=toy", "copy"), 2, "did you mean '--config'?");
    expect_failure(SMSIM("-json", "copy"), 2, "did you mean '--json'?");
    expect_failure(SMSIM("-help"), 2, "did you mean '--help'?");
    expect_failure(SMSIM("ocupancy", "--block", "32"), 2, "did you mean 'occupancy'?");
    expect_failure(SMSIM("\xe2\x80\x93json", "copy"), 2, "typographic dash");
    expect_failure(SMSIM("cpoy.trace"), 1, "did you mean 'copy'?");
    expect_failure(SMSIM("--config", "h101", "copy"), 1, "did you mean 'h100'?");
    expect_failure(SMSIM("--set", "dram.latncy=1", "copy"), 1, "did you mean 'dram.latency'?");
}

Test(usage, malformed_options_are_bad_usage) {
    expect_failure(SMSIM("copy", "--config"), 2, "--config needs a value");
    expect_failure(SMSIM("--config", "--json", "copy"), 2, "--config needs a value");
    expect_failure(SMSIM("--config=", "copy"), 2, "--config needs a value");
    expect_failure(SMSIM("--json=1", "copy"), 2, "takes no value");
    expect_failure(SMSIM("--block", "big", "copy"), 2, "--block takes X[,Y[,Z]]");
    expect_failure(SMSIM("--block", "1,024", "copy"), 2, "--block has a comma");
    expect_failure(SMSIM("--set", "dram.latency", "copy"), 2, "takes KEY=VALUE");
    expect_failure(SMSIM("-D", "=4", "copy"), 2, "takes NAME=VALUE");
    expect_failure(SMSIM("--arg", "four", "copy"), 2, "takes [KIND:]VALUE");
    expect_failure(SMSIM("--budget", "0", "copy"), 2, "above 0");
    expect_failure(SMSIM("--json", "--csv", "copy"), 2, "not both");
    expect_failure(SMSIM("--lines", "--csv", "copy"), 2, "not with --csv");
    expect_failure(SMSIM("--json"), 2, "needs WORKLOAD");
    expect_failure(SMSIM("occupancy", "--lines"), 2, "--lines does not apply to occupancy");
    expect_failure(SMSIM("occupancy", "copy", "chase"), 2, "does not take 'chase'");
    expect_failure(SMSIM("occupancy", "-D", "a=1"), 2, "need a workload");
    expect_failure(SMSIM("list", "gpus"), 2, "there are configs, traces");
}

Test(usage, options_stand_anywhere_and_two_dashes_end_them) {
    cr_assert_eq(outcome_number(SMSIM("--config", "toy", "occupancy", "--block=64", "--json"),
                                "blocks_per_sm"),
                 8);
    expect_failure(SMSIM("--", "list"), 1, "there is no file 'list'");
}

Test(usage, list_names_every_builtin_key_and_result) {
    const Shelf shelves[] = {CONFIG_SHELF, TRACE_SHELF};
    const char *list = SMSIM("list").out;
    for (size_t i = 0; i < COUNT_OF(shelves); i++)
        for (const Source *file = builtin_next(shelves[i], NULL); file;
             file = builtin_next(shelves[i], file))
            expect_contains(list, formatted("\n  %s ", builtin_name(shelves[i], file).text));
    const char *keys = SMSIM("list", "keys").out;
    for (size_t i = 0; i < hardware_key_count; i++) expect_contains(keys, hardware_keys[i].name);
    const char *results = SMSIM("list", "results").out;
    for (size_t i = 0; i < result_field_count; i++) expect_contains(results, result_fields[i].name);
}

Test(usage, show_prints_a_file_a_resolved_config_or_a_key) {
    cr_assert_str_eq(SMSIM("show", "copy").out, read_file("traces/copy.trace"));
    cr_assert_str_eq(SMSIM("show", "l40.yaml").out, read_file("configs/l40.yaml"));
    expect_contains(SMSIM("show", "l40", "--resolved").out, "sm.max_blocks: 24 ");
    expect_contains(SMSIM("show", "--config", "toy", "--set", "sm.max_blocks = 3").out,
                    "sm.max_blocks: 3 ");
    expect_contains(SMSIM("show", "sm.max_blocks").out, "  h100      32\n");
    expect_failure(SMSIM("show", "coppy"), 1, "did you mean 'copy'?");
    expect_failure(SMSIM("show", "sm.max_block"), 1, "did you mean 'sm.max_blocks'?");
    expect_failure(SMSIM("show", "zzzzzz"), 1, "smsim list");
    expect_failure(SMSIM("show", scratch_file("mine.yaml", "extends: toy")), 1, "add --resolved");
}
