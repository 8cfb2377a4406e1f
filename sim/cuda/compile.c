#include "base/arithmetic.h"
#include "base/number.h"
#include "cuda/process.h"
#include "cuda/toolkit.h"
#include "job/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wordexp.h>

enum { HOPPER = 90 }; // only its target sm_90a has wgmma

Figure toolkit_target(int architecture) {
    enum { OLDEST_TARGET = 75 };
    return figure_printf("-arch=sm_%d%s", (int)max64(architecture, OLDEST_TARGET),
                         architecture == HOPPER ? "a" : "");
}

typedef LIST(const char *) Command;

// `prefixes` ends with NULL.
static bool has_flag(const wordexp_t *flags, const char *const *prefixes) {
    for (; *prefixes; prefixes++)
        for (size_t i = 0; i < flags->we_wordc; i++)
            if (text_starts_with(flags->we_wordv[i], *prefixes)) return true;
    return false;
}

#define HAS_FLAG(flags, ...) has_flag(flags, (const char *[]){__VA_ARGS__, NULL})

static bool run_nvcc(const Command *command, const Compilation *compilation, const char *program,
                     Error *error) {
    Guard guard = compilation->guard;
    if (!guard.output) guard.output = STDERR_FILENO;
    Define temporary = {"TMPDIR", guard.sandbox ? "/tmp" : compilation->scratch};
    if (guard.sandbox) close(creat(program, S_IRWXU));
    Process nvcc;
    if (!process_start(&(ProcessPlan){command->items, &temporary, 1, guard, program}, &nvcc))
        return errno == ENOENT
                   ? error_set(
                         error,
                         "smsim compiles .cu files with nvcc, and that is not on PATH; add "
                         "the CUDA toolkit's bin folder to PATH, or run `conda install -c "
                         "conda-forge cuda-nvcc cuda-cuobjdump cuda-nvdisasm`; no GPU is needed")
                   : error_set(error, "cannot run nvcc: %s", strerror(errno));
    process_wait(&nvcc, guard);
    return nvcc.status == 0 ||
           error_set(error, "nvcc could not build '%.400s'", compilation->sources[0]);
}

bool toolkit_compile(const Compilation *compilation, const Hardware *hardware, Text *program,
                     Error *error) {
    wordexp_t flags = {0};
    if (compilation->flags && wordexp(compilation->flags, &flags, WRDE_NOCMD) != 0)
        return error_set(
            error, "--nvcc: cannot split '%.200s' into words; put quotes around any of |&;<>(){}",
            compilation->flags);
    // With -arch, nvcc would compile for plain sm_90 too, and refuse wgmma there.
    int architecture = hardware_architecture(hardware);
    Figure target = architecture == HOPPER ? figure_printf("-gencode=arch=compute_90a,code=sm_90a")
                                           : toolkit_target(architecture);
    Command command = {0};
    *LIST_PUSH(command) = "nvcc";
    if (!HAS_FLAG(&flags, "-O", "--optimize")) *LIST_PUSH(command) = "-O3";
    if (!HAS_FLAG(&flags, "-G", "--device-debug")) *LIST_PUSH(command) = "-lineinfo";
    if (!HAS_FLAG(&flags, "-cudart", "--cudart")) *LIST_PUSH(command) = "-cudart=shared";
    if (!HAS_FLAG(&flags, "-arch", "--gpu-architecture", "-gencode", "--generate-code"))
        *LIST_PUSH(command) = target.text;
    for (size_t i = 0; i < compilation->source_count; i++)
        *LIST_PUSH(command) = compilation->sources[i];
    for (size_t i = 0; i < flags.we_wordc; i++) *LIST_PUSH(command) = flags.we_wordv[i];
    // The stand-in is the driver's library and cuBLAS too, so neither need be installed or named.
    const char *rest[] = {"-L",
                          compilation->scratch,
                          "-lcuda",
                          "-o",
                          scratch_join(compilation->scratch, "program", program),
                          NULL};
    for (size_t i = 0; i < COUNT_OF(rest); i++) *LIST_PUSH(command) = rest[i];
    bool built = run_nvcc(&command, compilation, program->data, error);
    free((void *)command.items);
    if (compilation->flags) wordfree(&flags);
    return built;
}
