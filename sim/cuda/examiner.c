#include "cuda/examiner.h"

#include "base/arithmetic.h"
#include "cuda/host.h"
#include "cuda/sandbox.h"
#include "cuda/toolkit.h"
#include "job/scratch.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

enum { READ_OUTPUT_BYTES = 1 << 16 };

struct Examiner {
    Examination examination;
    Hardware hardware;
    Text folder; // the teacher's, which no submission sees
    Input main_object;
    Text judge; // main() with the reference
};

// One submission, or one step of the teacher's.
typedef struct Attempt {
    const Examiner *examiner;
    time_t deadline;
    const char *passed_limit; // or NULL
    Guard guard;
    ProgramLog *log;
} Attempt;

static bool goes_on(void *context) {
    Attempt *attempt = context;
    if (!attempt->passed_limit && time(NULL) >= attempt->deadline) attempt->passed_limit = "time";
    if (!attempt->passed_limit && attempt->guard.sandbox)
        attempt->passed_limit = sandbox_passed_limit();
    return !attempt->passed_limit && !attempt->examiner->examination.stopping();
}

// `sandbox` is NULL for the teacher's code. Close the guard's output afterwards.
static void attempt_begin(Attempt *attempt, const Examiner *examiner, const char *sandbox) {
    int64_t seconds = examiner->examination.seconds;
    *attempt = (Attempt){examiner, time(NULL) + seconds + 1,
                         .guard = {goes_on, attempt, memfd_create("smsim output", MFD_CLOEXEC),
                                   examiner->examination.sandboxed ? sandbox : NULL, seconds + 2}};
}

// Adds the first line of the output that has the word, or else its last line.
static bool quote_output(const Attempt *attempt, const char *word, Error *error) {
    char *text = NEW(char, READ_OUTPUT_BYTES + 1);
    off_t end = lseek(attempt->guard.output, 0, SEEK_END);
    ssize_t length = pread(attempt->guard.output, text, READ_OUTPUT_BYTES,
                           word ? 0 : max64(end - READ_OUTPUT_BYTES, 0));
    while (length > 0 && text[length - 1] == '\n') text[--length] = '\0';
    const char *line = word ? strstr(text, word) : NULL;
    if (!line) line = text + strlen(text);
    while (line > text && line[-1] != '\n' && (!word || line[-1] != '/')) line--;
    if (*line) error_append(error, ": %.*s", (int)min64((int64_t)strcspn(line, "\n"), 400), line);
    free(text);
    return false;
}

static bool check_limits(Attempt *attempt, Error *error) {
    if (time(NULL) >= attempt->deadline) goes_on(attempt);
    return !attempt->passed_limit ||
           error_set(error,
                     "it was stopped at the limit on %s; the limits are %s, %d GB, and %d "
                     "processes and threads",
                     attempt->passed_limit,
                     number_of(attempt->examiner->examination.seconds, "second").text,
                     SANDBOX_MEMORY_GB, SANDBOX_PROCESSES);
}

static bool write_headers(const Examination *examination, const char *folder, Error *error) {
    Text path = {0};
    bool written = host_install_libraries(folder, error);
    for (size_t i = 0; written && i < examination->header_count; i++) {
        const Source *header = &examination->headers[i].source;
        written = scratch_write(folder, basename(header->name), header, &path, error);
    }
    text_free(&path);
    return written;
}

// With main(), unless that is what is being compiled.
static bool compile(Attempt *attempt, const char *folder, const char *name, const Source *source,
                    Text *program, Error *error) {
    const Source *main_object = &attempt->examiner->main_object.source;
    Text own = {0}, object = {0};
    bool built =
        scratch_write(folder, name, source, &own, error) &&
        (!main_object->text || scratch_write(folder, "main.o", main_object, &object, error));
    Compilation compilation = {(const char *[]){own.data, object.data}, object.data ? 2 : 1,
                               object.data ? NULL : "-c", folder, attempt->guard};
    if (built && !toolkit_compile(&compilation, &attempt->examiner->hardware, program, error)) {
        built = false;
        if (lseek(attempt->guard.output, 0, SEEK_END) > 0) {
            error_set(error, "it does not compile");
            quote_output(attempt, "rror", error);
        }
    }
    text_free(&own);
    text_free(&object);
    return check_limits(attempt, error) && built;
}

static bool wants_all(void *context, const ModuleKernel *kernel) {
    (void)context, (void)kernel;
    return true;
}

// Conditions hold for each launch, which many small ones would meet too easily.
static bool count_launch(void *context, const KernelCall *call, Error *error) {
    (void)call;
    const Attempt *attempt = context;
    int64_t most = attempt->examiner->examination.launches;
    return !most || (int64_t)attempt->log->launches.count < most ||
           error_set(error, "it launches kernels more often than the %s that the assignment allows",
                     number_of(most, "time").text);
}

static bool timing_goes_on(void *context, const Run *run) {
    (void)run;
    return goes_on(context);
}

static bool time_launch(void *context, Run *run, Error *error) {
    return run_finish(run, &(Watcher){timing_goes_on, context}, error);
}

static bool keep_nothing(void *context, const Run *run, Error *error) {
    (void)context, (void)run, (void)error;
    return true;
}

static bool execution_goes_on(void *context, const KernelCall *call, int64_t blocks_done) {
    (void)call, (void)blocks_done;
    return goes_on(context);
}

static void tell_nobody(void *context, const char *text) {
    (void)context, (void)text;
}

static bool run_program(Attempt *attempt, const char *folder, const char *program, Custody *custody,
                        Process *process, Error *error) {
    const Examination *examination = &attempt->examiner->examination;
    DeviceOptions options = {"the program",
                             folder,
                             examination->simulation,
                             examination->threads,
                             .cold = true,
                             {wants_all, count_launch, time_launch, keep_nothing, execution_goes_on,
                              tell_nobody, attempt},
                             custody};
    Device *device = device_create(&attempt->examiner->hardware, options, attempt->log, error);
    bool ran = device && host_run((const char *[]){program, NULL}, folder, device, attempt->guard,
                                  process, error);
    if (ran && device_failure(device))
        ran = error_set(error, "%s", device_failure(device)->message);
    device_destroy(device);
    Text socket = {0};
    (void)unlink(scratch_join(folder, SOCKET_NAME, &socket));
    text_free(&socket);
    return check_limits(attempt, error) && ran;
}

static bool check_launches(const ProgramLog *log, const Process *process, Error *error) {
    for (size_t i = 0; i < log->launches.count; i++) {
        const LoggedLaunch *launch = &log->launches.items[i];
        if (launch->error) return error_set(error, "a kernel has a fault: %s", launch->error);
        if (launch->timing == NOT_TIMED)
            return error_set(error, "%.*s", (int)strcspn(launch->warnings, "\n"), launch->warnings);
    }
    const char *race = strstr(text_string(&log->warnings), SHARED_RACE);
    if (race) return error_set(error, "there is %.*s", (int)strcspn(race, "\n"), race);
    if (process->status > 128)
        return error_set(error, "the program was ended by a signal: %s",
                         strsignal(process->status - 128));
    return log->launches.count ||
           error_set(error, "it launches no kernel%s%.*s", log->warnings.length ? ": " : "",
                     (int)strcspn(text_string(&log->warnings), "\n"), text_string(&log->warnings));
}

static bool judge(const Examiner *examiner, Custody *custody, Error *error) {
    ProgramLog unused = {0};
    Attempt attempt;
    attempt_begin(&attempt, examiner, NULL);
    attempt.log = &unused;
    custody->replays = true;
    Process process;
    bool right = run_program(&attempt, examiner->folder.data, examiner->judge.data, custody,
                             &process, error);
    if (right && process.status)
        right = error_set(error, "its output is wrong") || quote_output(&attempt, NULL, error);
    close(attempt.guard.output);
    program_log_free(&unused);
    return right && custody_check_uploads(custody, error);
}

bool examiner_try(const Examiner *examiner, const Source *submission, ProgramLog *log, Error *why) {
    Text folder = {0}, program = {0};
    if (!scratch_create(&folder, why)) {
        text_free(&folder);
        return false;
    }
    Attempt attempt;
    attempt_begin(&attempt, examiner, folder.data);
    attempt.log = log;
    Custody custody = {0};
    Process process;
    bool right = write_headers(&examiner->examination, folder.data, why) &&
                 compile(&attempt, folder.data, "submission.cu", submission, &program, why) &&
                 run_program(&attempt, folder.data, program.data, &custody, &process, why) &&
                 check_launches(log, &process, why) && judge(examiner, &custody, why);
    close(attempt.guard.output);
    custody_release(&custody);
    scratch_remove(folder.data);
    text_free(&folder);
    text_free(&program);
    return right;
}

static bool check_sandbox(const Examiner *examiner, Error *error) {
    Attempt attempt;
    attempt_begin(&attempt, examiner, examiner->folder.data);
    Process process = {.status = 1};
    if (process_start(&(ProcessPlan){(const char *[]){"true", NULL}, .guard = attempt.guard},
                      &process))
        process_wait(&process, attempt.guard);
    if (process.status) {
        error_set(error, "submissions are run in bubblewrap, which does not work here");
        quote_output(&attempt, NULL, error);
        error_append(error,
                     "\nInstall it, as with `apt install bubblewrap`. Or give --no-sandbox, if "
                     "this machine or container may be handed to the students' code.");
    }
    close(attempt.guard.output);
    return !process.status;
}

static bool blame(const Source *source, Error *error) {
    Error cause = *error;
    return error_set(error, "the assignment's '%.200s' fails: %.700s", source->name, cause.message);
}

static bool build_judge(Examiner *examiner, Error *error) {
    const Examination *examination = &examiner->examination;
    const char *folder = examiner->folder.data;
    Attempt attempt;
    attempt_begin(&attempt, examiner, NULL);
    Text object = {0};
    bool built = write_headers(examination, folder, error) &&
                 (compile(&attempt, folder, "main.cu", examination->main, &object, error) ||
                  blame(examination->main, error)) &&
                 input_read(object.data, MAX_WORKLOAD_BYTES, &examiner->main_object, error) &&
                 (compile(&attempt, folder, "reference.cu", examination->reference,
                          &examiner->judge, error) ||
                  blame(examination->reference, error));
    close(attempt.guard.output);
    text_free(&object);
    return built;
}

static bool try_reference(Examiner *examiner, Error *error) {
    Examination *examination = &examiner->examination;
    ProgramLog log = {0};
    bool passes = examiner_try(examiner, examination->reference, &log, error) ||
                  blame(examination->reference, error);
    if (!examination->launches) examination->launches = (int64_t)log.launches.count;
    program_log_free(&log);
    return passes;
}

Examiner *examiner_create(Examination examination, Error *error) {
    Examiner *examiner = NEW(Examiner, 1);
    *examiner = (Examiner){examination, .hardware = *examination.hardware};
    examiner->hardware.dram.bytes =
        min64(examiner->hardware.dram.bytes, (int64_t)SANDBOX_MEMORY_GB << 30);
    if (!scratch_create(&examiner->folder, error)) {
        text_free(&examiner->folder);
    } else if (check_sandbox(examiner, error) && build_judge(examiner, error) &&
               try_reference(examiner, error)) {
        return examiner;
    }
    examiner_destroy(examiner);
    return NULL;
}

void examiner_destroy(Examiner *examiner) {
    if (!examiner) return;
    if (examiner->folder.data) scratch_remove(examiner->folder.data);
    text_free(&examiner->folder);
    text_free(&examiner->judge);
    input_free(&examiner->main_object);
    free(examiner);
}
