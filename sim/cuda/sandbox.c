#include "cuda/sandbox.h"

#include "base/number.h"

#include <glob.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#define MEMORY_BYTES ((int64_t)SANDBOX_MEMORY_GB << 30)
#define TEMPORARY_BYTES "536870912"

#define ADD(command, ...) add_words(command, (const char *[]){__VA_ARGS__, NULL})

static void add_words(Strings *command, const char *const *words) {
    for (; *words; words++) *LIST_PUSH(*command) = alloc_string(*words, strlen(*words));
}

void strings_free(Strings *strings) {
    for (size_t i = 0; i < strings->count; i++) free(strings->items[i]);
    free((void *)strings->items);
}

// Shows the whole installation that the first nvcc on PATH belongs to, and adds its programs.
static void show_toolkit(Strings *command, Text *search) {
    Text candidate = {0};
    char *nvcc = NULL;
    for (const char *at = getenv("PATH"); at && *at && !nvcc;
         at += strcspn(at, ":"), at += *at == ':') {
        text_free(&candidate);
        text_printf(&candidate, "%.*s/nvcc", (int)strcspn(at, ":"), at);
        if (access(candidate.data, X_OK) == 0) nvcc = realpath(candidate.data, NULL);
    }
    text_free(&candidate);
    if (!nvcc) return;
    char *programs = dirname(nvcc);
    text_printf(search, "%s:", programs);
    const char *root = dirname(programs);
    if (strcmp(root, "/") != 0) ADD(command, "--ro-bind", root, root);
    free(nvcc);
}

void sandbox_wrap(const ProcessPlan *plan, Strings *command) {
    static const char *const system_files[] = {
        "/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache"};
    ADD(command, "timeout", "--foreground", "--signal=KILL", number_plain(plan->guard.seconds).text,
        "bwrap", "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL",
        "--clearenv", "--proc", "/proc", "--dev", "/dev", "--size", TEMPORARY_BYTES, "--tmpfs",
        "/tmp", "--chdir", "/tmp");
    for (size_t i = 0; i < COUNT_OF(system_files); i++)
        ADD(command, "--ro-bind-try", system_files[i], system_files[i]);
    Text search = {0};
    show_toolkit(command, &search);
    text_add(&search, "/usr/bin:/bin");
    ADD(command, "--setenv", "PATH", search.data, "--ro-bind", plan->guard.sandbox,
        plan->guard.sandbox);
    text_free(&search);
    if (plan->product) ADD(command, "--bind", plan->product, plan->product);
    for (size_t i = 0; i < plan->variable_count; i++)
        ADD(command, "--setenv", plan->variables[i].name, plan->variables[i].value);
    ADD(command, "--remount-ro", "/dev", "--remount-ro", "/", "--");
    add_words(command, plan->command);
    *LIST_PUSH(*command) = NULL;
}

static void limit(int resource, int64_t most) {
    (void)setrlimit(resource, &(struct rlimit){(rlim_t)most, (rlim_t)most});
}

void sandbox_limit_self(bool compiles) {
    enum { MOST_OPEN_FILES = 128, COMPILED_FILE_BYTES = 256 << 20, WRITTEN_FILE_BYTES = 8 << 20 };
    limit(RLIMIT_DATA, MEMORY_BYTES);
    limit(RLIMIT_FSIZE, compiles ? COMPILED_FILE_BYTES : WRITTEN_FILE_BYTES);
    limit(RLIMIT_NOFILE, MOST_OPEN_FILES);
    limit(RLIMIT_CORE, 0);
}

typedef struct Usage {
    int64_t threads, bytes;
} Usage;

static int64_t resident_bytes(long process) {
    char line[128] = "";
    FILE *file = fopen(figure_printf("/proc/%ld/statm", process).text, "re");
    if (!file) return 0;
    const char *second = fgets(line, sizeof line, file) ? strchr(line, ' ') : NULL;
    (void)fclose(file);
    return second ? strtoll(second, NULL, 10) * sysconf(_SC_PAGESIZE) : 0;
}

static void add_process(long process, Usage *usage);

static void add_children(const char *list, Usage *usage) {
    FILE *file = fopen(list, "re");
    char *word = NULL;
    size_t room = 0;
    while (file && usage->threads <= SANDBOX_PROCESSES && getdelim(&word, &room, ' ', file) > 0)
        add_process(strtol(word, NULL, 10), usage);
    free(word);
    if (file) (void)fclose(file);
}

static void add_process(long process, Usage *usage) {
    glob_t threads = {0};
    if (glob(figure_printf("/proc/%ld/task/*/children", process).text, GLOB_NOSORT, NULL,
             &threads) != 0)
        return;
    usage->threads += (int64_t)threads.gl_pathc;
    usage->bytes += resident_bytes(process);
    for (size_t i = 0; i < threads.gl_pathc; i++) add_children(threads.gl_pathv[i], usage);
    globfree(&threads);
}

const char *sandbox_passed_limit(void) {
    Usage usage = {0};
    add_children("/proc/thread-self/children", &usage);
    return usage.threads > SANDBOX_PROCESSES ? "processes and threads"
           : usage.bytes > MEMORY_BYTES      ? "memory"
                                             : NULL;
}
