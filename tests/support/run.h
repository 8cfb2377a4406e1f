// Runs the program as a user would. All that these return lives until the test ends.
#pragma once
#include <jansson.h>
#include <stdbool.h>

typedef struct Outcome {
    int status; // the exit status, or 128 plus the signal
    const char *out, *err;
    json_t *json; // standard output, parsed; NULL if it is not JSON
} Outcome;

// SMSIM("--config", "toy", "--json", "copy"); SMSIM_INPUT("fadd x, x", "--json", "-")
#define SMSIM(...) SMSIM_INPUT("", __VA_ARGS__)
#define SMSIM_INPUT(input, ...) run_smsim((input), (const char *const[]){__VA_ARGS__, NULL})
Outcome run_smsim(const char *input, const char *const *arguments);

const char *smsim_path(void);

json_t *keep_json(json_t *json); // releases it when the test ends

// Runs a line of sh, in which "$SMSIM" is the program: for pipes, redirections and folders.
Outcome run_shell(const char *command);

// Starts a line whose program may be killed or run out of disk, and so tear gcov's files.
#define NO_COVERAGE "export GCOV_PREFIX=/dev/null GCOV_ERROR_FILE=/dev/null; "

// A member of the JSON object of a run that succeeded. Anything else fails the test.
double outcome_number(Outcome outcome, const char *name);
const char *outcome_string(Outcome outcome, const char *name);
bool outcome_lists(Outcome outcome, const char *name, const char *item);

void expect_success(Outcome outcome);

// Fails the test unless the run ended with that status, and `words` are on its standard error.
void expect_failure(Outcome outcome, int status, const char *words);
