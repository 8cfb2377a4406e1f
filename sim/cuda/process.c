#include "cuda/process.h"
#include "cuda/sandbox.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

static _Noreturn void become(const ProcessPlan *plan, const char *const *command, int failure) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    signal(SIGPIPE, SIG_DFL);
    signal(SIGXFSZ, SIG_DFL);
    if (plan->guard.output) {
        dup2(open("/dev/null", O_RDONLY), STDIN_FILENO);
        dup2(plan->guard.output, STDOUT_FILENO);
        dup2(plan->guard.output, STDERR_FILENO);
    }
    if (plan->guard.sandbox) sandbox_limit_self(plan->product != NULL);
    for (size_t i = 0; !plan->guard.sandbox && i < plan->variable_count; i++)
        setenv(plan->variables[i].name, plan->variables[i].value, 1);
    execvp(command[0], (char *const *)command);
    int cause = errno;
    _exit(write(failure, &cause, sizeof cause) > 0 ? 127 : 126);
}

bool process_start(const ProcessPlan *plan, Process *process) {
    // Orphans then become smsim's children, where process_end finds them.
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    int failure[2], cause = 0;
    if (pipe2(failure, O_CLOEXEC) != 0) return false;
    Strings wrapped = {0};
    if (plan->guard.sandbox) sandbox_wrap(plan, &wrapped);
    *process = (Process){.id = fork()};
    if (process->id == 0)
        become(plan, wrapped.count ? (const char *const *)wrapped.items : plan->command,
               failure[1]);
    if (process->id < 0) cause = errno;
    strings_free(&wrapped);
    close(failure[1]);
    if (!cause && read(failure[0], &cause, sizeof cause) > 0) process_end(process);
    close(failure[0]);
    errno = cause;
    return cause == 0;
}

static void reap(Process *process, int options) {
    int status = 0;
    pid_t ended = 0;
    do ended = waitpid(process->id, &status, options);
    while (ended < 0 && errno == EINTR);
    if (ended == 0) return;
    int number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    *process = (Process){.status = number ? 128 + number : WEXITSTATUS(status), .signal = number};
}

bool process_has_ended(Process *process) {
    if (process->id) reap(process, WNOHANG);
    return !process->id;
}

static void stop(Process *process) {
    kill(process->id, SIGKILL);
    reap(process, 0);
}

static pid_t any_child(void) {
    char list[32] = "";
    int file = open("/proc/thread-self/children", O_RDONLY | O_CLOEXEC);
    bool listed = file >= 0 && read(file, list, sizeof list - 1) > 0;
    if (file >= 0) close(file);
    return listed ? (pid_t)strtol(list, NULL, 10) : 0;
}

void process_end(Process *process) {
    if (process->id) stop(process);
    for (pid_t orphan = any_child(); orphan > 0; orphan = any_child())
        stop(&(Process){.id = orphan});
}

void process_wait(Process *process, Guard guard) {
    while (!process_has_ended(process) && guard.goes_on(guard.context))
        usleep(PROCESS_POLL_MS * 1000);
    process_end(process);
}
