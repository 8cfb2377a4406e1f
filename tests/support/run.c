#include "support/run.h"

#include "base/alloc.h"
#include "support/files.h"

#include <criterion/criterion.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

extern char **environ;

static void release_json(void *json) {
    json_decref(json);
}

json_t *keep_json(json_t *json) {
    return keep_until_end(json, release_json);
}

static pid_t spawn(const char *const *command, const char *in, const char *out, const char *err) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, 0, in, O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, 1, out, O_WRONLY | O_CREAT | O_TRUNC, 0600);
    posix_spawn_file_actions_addopen(&files, 2, err, O_WRONLY | O_CREAT | O_TRUNC, 0600);

    // Whatever started the tests may ignore signals that a user's shell does not.
    posix_spawnattr_t attributes;
    sigset_t signals;
    sigfillset(&signals);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    pid_t child = 0;
    int failure =
        posix_spawn(&child, command[0], &files, &attributes, (char *const *)command, environ);
    posix_spawn_file_actions_destroy(&files);
    posix_spawnattr_destroy(&attributes);
    cr_assert_eq(failure, 0, "cannot run %s: %s", command[0], strerror(failure));
    return child;
}

static Outcome run(const char *input, const char *const *command) {
    const char *out = scratch_path(".stdout");
    const char *err = scratch_path(".stderr");
    pid_t child = spawn(command, scratch_file(".stdin", input), out, err);
    int status = 0;
    cr_assert_eq(waitpid(child, &status, 0), child);
    Outcome outcome = {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                       read_file(out), read_file(err), NULL};
    outcome.json = keep_json(json_loads(outcome.out, JSON_REJECT_DUPLICATES, NULL));
    // A sanitizer exits with 1, as a refusal does.
    cr_assert(!strstr(outcome.err, "Sanitizer") && !strstr(outcome.err, "runtime error:"),
              "%.4000s", outcome.err);
    return outcome;
}

const char *smsim_path(void) {
    setenv("SMSIM", "./smsim", 0);
    return getenv("SMSIM");
}

Outcome run_smsim(const char *input, const char *const *arguments) {
    size_t count = 0;
    while (arguments[count]) count++;
    const char **command = keep_until_end(NEW(const char *, count + 2), free);
    command[0] = smsim_path();
    memcpy(command + 1, arguments, count * sizeof *arguments);
    return run(input, command);
}

Outcome run_shell(const char *command) {
    smsim_path();
    return run("", (const char *const[]){"/bin/sh", "-c", command, NULL});
}

void expect_success(Outcome outcome) {
    cr_assert_eq(outcome.status, 0, "status %d: %.2000s", outcome.status, outcome.err);
}

static json_t *member(Outcome outcome, const char *name) {
    expect_success(outcome);
    json_t *value = json_object_get(outcome.json, name);
    cr_assert_not_null(value, "no \"%s\" in:\n%.4000s", name, outcome.out);
    return value;
}

double outcome_number(Outcome outcome, const char *name) {
    cr_assert(json_is_number(member(outcome, name)), "\"%s\" is not a number", name);
    return json_number_value(member(outcome, name));
}

const char *outcome_string(Outcome outcome, const char *name) {
    cr_assert(json_is_string(member(outcome, name)), "\"%s\" is not a string", name);
    return json_string_value(member(outcome, name));
}

bool outcome_lists(Outcome outcome, const char *name, const char *item) {
    json_t *list = member(outcome, name);
    cr_assert(json_is_array(list), "\"%s\" is not a list", name);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const char *text = json_string_value(json_array_get(list, i));
        if (text && strcmp(text, item) == 0) return true;
    }
    return false;
}

void expect_failure(Outcome outcome, int status, const char *words) {
    cr_assert_eq(outcome.status, status, "status %d, not %d: %.4000s", outcome.status, status,
                 outcome.err);
    expect_contains(outcome.err, words);
}
