// How the program ends when the world around it fails.
#include "support/files.h"
#include "support/run.h"

#include <criterion/criterion.h>
#include <pty.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

// Starts the program with standard output and error on one descriptor.
static pid_t start(int output, const char *const *command) {
    const char *program = smsim_path();
    pid_t child = fork();
    cr_assert_geq(child, 0);
    if (child > 0) return child;
    signal(SIGINT, SIG_DFL);
    dup2(output, STDOUT_FILENO);
    dup2(output, STDERR_FILENO);
    execv(program, (char *const *)command);
    _exit(127);
}

static int ending_signal(pid_t child) {
    int status = 0;
    cr_assert_eq(waitpid(child, &status, 0), child);
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

Test(process, a_full_disk_is_an_error) {
    expect_failure(run_shell("\"$SMSIM\" --config toy chain >/dev/full"), 1,
                   "No space left on device");
}

Test(process, a_closed_pipe_ends_it_by_sigpipe) {
    int ends[2];
    cr_assert_eq(pipe(ends), 0);
    close(ends[0]);
    cr_assert_eq(ending_signal(start(ends[1], (const char *[]){"smsim", "list", NULL})), SIGPIPE);
}

// Reads until `words` have come, or the other end has closed.
static void read_until(int terminal, const char *words, Text *seen) {
    char chunk[256];
    while (!strstr(text_string(seen), words)) {
        ssize_t length = read(terminal, chunk, sizeof chunk);
        if (length <= 0) return;
        text_add_bytes(seen, chunk, (size_t)length);
    }
}

Test(process, a_long_run_shows_progress_on_a_terminal_and_ctrl_c_erases_it) {
    int terminal = 0, other_end = 0;
    cr_assert_eq(openpty(&terminal, &other_end, NULL, NULL, NULL), 0);
    const char *trace = scratch_file("long.trace", "repeat 1e15 + tid { fadd x, x }\n");
    pid_t child = start(other_end, (const char *[]){"smsim", "--budget", "2e9", trace, NULL});
    close(other_end);
    Text seen = {0};
    read_until(terminal, "cycles", &seen);
    kill(child, SIGINT);
    read_until(terminal, "\r\033[K", &seen);
    cr_assert_eq(ending_signal(child), SIGINT);
    expect_contains(seen.data, "\rlong: 0 of 1 block done, ");
    expect_contains(seen.data, "\r\033[K");
    text_free(&seen);
}
