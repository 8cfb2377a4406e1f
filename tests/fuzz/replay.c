// The fuzzers' seeds and past findings, through the same targets but without libFuzzer.
#include "base/alloc.h"
#include "support/files.h"
#include "targets.h"

#include <criterion/criterion.h>
#include <glob.h>
#include <stdio.h>
#include <string.h>

TestSuite(replay, .timeout = 300);

static const struct {
    const char *name;
    bool (*run)(const Source *source);
} targets[] = {{"trace", fuzz_trace},     {"config", fuzz_config}, {"study", fuzz_study},
               {"listing", fuzz_listing}, {"log", fuzz_log},       {"launch", fuzz_launch},
               {"cubin", fuzz_cubin},     {"tensor", fuzz_tensor}, {"channel", fuzz_channel}};

// Runs the files that match, and counts the runs that went all the way. Each is also run with
// newlines added, which picks other options.
static size_t replay(const char *target, const char *pattern) {
    size_t chosen = 0, finished = 0;
    while (chosen < COUNT_OF(targets) && strcmp(targets[chosen].name, target) != 0) chosen++;
    cr_assert_lt(chosen, COUNT_OF(targets), "%s has no target '%s'", pattern, target);
    glob_t files;
    cr_assert_eq(glob(pattern, 0, NULL, &files), 0, "nothing matches %s", pattern);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        Input input;
        Error error;
        cr_assert(
            input_open(TRACE_SHELF, files.gl_pathv[i], NULL, MAX_WORKLOAD_BYTES, &input, &error),
            "%s", error.message);
        Text text = {0};
        text_add_bytes(&text, input.source.text, input.source.length);
        for (int added = 0; added < 4; added++) {
            finished += targets[chosen].run(&(Source){"input", text.data, text.length});
            text_add(&text, "\n");
        }
        text_free(&text);
        input_free(&input);
    }
    globfree(&files);
    return finished;
}

Test(replay, each_group_of_seeds_reaches_the_end_of_its_target) {
    FILE *seeds = fopen("tests/fuzz/seeds.txt", "r");
    cr_assert_not_null(seeds);
    size_t groups = 0;
    for (char line[256]; fgets(line, sizeof line, seeds);) {
        char target[16], pattern[200];
        if (line[0] == '#' || sscanf(line, "%15s %199s", target, pattern) != 2) continue;
        cr_expect_gt(replay(target, pattern), 0, "nothing in %s reaches the end", pattern);
        groups++;
    }
    cr_assert_eq(fclose(seeds), 0);
    cr_assert_geq(groups, COUNT_OF(targets));
}

Test(replay, no_kept_input_is_a_fault_again) {
    static const char folder[] = "tests/fuzz/kept/";
    glob_t files;
    cr_assert_eq(glob(formatted("%s*", folder), 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        const char *name = files.gl_pathv[i] + strlen(folder);
        replay(formatted("%.*s", (int)strcspn(name, "-"), name), files.gl_pathv[i]);
    }
    globfree(&files);
}

Test(replay, no_input_opens_a_file) {
    const char *config = formatted("extends: %s", scratch_file("base.yaml", "extends: toy"));
    const char *study =
        formatted("workload: %s\nvary: {regs: [32, 64]}", scratch_file("a.trace", "nop"));
    cr_expect_not(fuzz_config(&(Source){"input", config, strlen(config)}));
    cr_expect_not(fuzz_study(&(Source){"input", study, strlen(study)}));
}
