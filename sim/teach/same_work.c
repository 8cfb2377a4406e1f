#include "teach/same_work.h"

#include "base/arithmetic.h"
#include "gpu/gpu.h"
#include "trace/trace.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int64_t budget_of_all_sms(const Hardware *hardware, int64_t budget) {
    int64_t sms = hardware->gpu.sm_count;
    return min64(budget ? budget : DEFAULT_WORK_BUDGET, INT64_MAX / 2 / sms) * sms;
}

static bool blame_file(const Source *source, Error *error) {
    if (!error->file[0]) snprintf(error->file, sizeof error->file, "%s", source->name);
    return false;
}

static bool has_param(const Workload *workload, const char *name) {
    for (uint32_t i = 0; i < workload->param_count; i++)
        if (strcmp(workload->params[i].name, name) == 0) return true;
    return false;
}

bool reference_open_as_launched(const Source *source, const Hardware *hardware,
                                const LaunchOptions *options, int64_t budget, Reference *reference,
                                Error *error) {
    *reference = (Reference){
        follower_create(source, hardware, options, budget_of_all_sms(hardware, budget), error),
        false};
    return reference->follower || blame_file(source, error);
}

bool reference_open(const Source *source, const Hardware *hardware, const Define *defines,
                    size_t define_count, int64_t budget, Reference *reference, Error *error) {
    *reference = (Reference){0};
    LaunchOptions options = LAUNCH_OPTIONS_NONE;
    Workload *written = trace_load(source, hardware, &options, error);
    if (!written) return blame_file(source, error);
    Define *own = NEW(Define, define_count + 1);
    for (size_t i = 0; i < define_count; i++)
        if (has_param(written, defines[i].name)) own[options.define_count++] = defines[i];
    options.defines = own;
    bool opened = reference_open_as_launched(source, hardware, &options, budget, reference, error);
    written->destroy(written);
    free(own);
    return opened;
}

bool reference_step(Reference *reference, Error *error) {
    const Source *source = follower_workload(reference->follower)->source;
    Following following = follower_step(reference->follower, error);
    if (following == FOLLOWING_GOES_ON) return true;
    if (following != FOLLOWING_DONE) return blame_file(source, error);
    reference->finished = follower_changed_memory(reference->follower);
    if (reference->finished) return true;
    error_set(error, "this reference changes no buffer, so a trace that does nothing would match "
                     "it; let it store its results");
    return blame_file(source, error);
}

bool reference_finish(Reference *reference, GoesOn *goes_on, void *context, Error *error) {
    while (!reference->finished) {
        if (!goes_on(context)) return error_set(error, "the run was cancelled");
        if (!reference_step(reference, error)) return false;
    }
    return true;
}

void reference_close(Reference *reference) {
    follower_destroy(reference->follower);
    *reference = (Reference){0};
}

void work_check_begin(WorkCheck *check, const Reference *reference, const Source *source,
                      const Hardware *hardware, const LaunchOptions *options, int64_t budget) {
    *check = (WorkCheck){.reference = reference};
    check->follower = follower_create(source, hardware, options,
                                      budget_of_all_sms(hardware, budget), &check->why);
    if (check->follower) return;
    check->likeness = LIKENESS_UNKNOWN;
    blame_file(source, &check->why);
}

static bool has_buffer(const Workload *workload, const char *name) {
    for (uint32_t i = 0; i < workload->buffer_count; i++)
        if (strcmp(workload->buffers[i].name, name) == 0) return true;
    return false;
}

static void describe_difference(WorkCheck *check) {
    const Workload *workload = follower_workload(check->follower);
    Element element = check->difference.element;
    Storer storer = follower_last_storer(check->follower);
    Text words = {0};
    text_printf(&words, "%s[%llu], counted in 4-byte words, ", element.buffer,
                (unsigned long long)element.index);
    if (storer.instruction) {
        error_at(&check->why, workload->source, storer.instruction->span,
                 "%sends with the wrong value, which line %u stored (block %lld, thread %lld); %s",
                 words.data, (unsigned)storer.instruction->line, (long long)storer.block,
                 (long long)storer.thread,
                 check->difference.reference_changes
                     ? "it comes from the wrong element, or a step of its arithmetic is missing, "
                       "extra or done twice"
                     : "the reference leaves that element as it was");
    } else {
        error_set(&check->why, "%sis never stored, but the reference stores a result there",
                  words.data);
        if (!has_buffer(workload, element.buffer))
            error_append(&check->why, "; declare a buffer called %s, as the reference does",
                         element.buffer);
    }
    text_free(&words);
    check->likeness = LIKENESS_DIFFERENT;
}

static void compare(WorkCheck *check) {
    const Follower *reference = check->reference->follower;
    const char *kind = NULL;
    const Instruction *foreign = follower_foreign_arithmetic(reference, check->follower, &kind);
    if (follower_find_difference(reference, check->follower, &check->difference)) {
        check->blames = true;
        follower_rewind(check->follower, check->difference.element);
    } else if (foreign) {
        check->likeness = LIKENESS_DIFFERENT;
        error_at(
            &check->why, follower_workload(check->follower)->source, foreign->span,
            "what this stores was computed with %s arithmetic, which the reference does not use",
            kind);
    } else {
        check->likeness = LIKENESS_SAME;
    }
}

void work_check_step(WorkCheck *check) {
    switch (follower_step(check->follower, &check->why)) {
    case FOLLOWING_GOES_ON: return;
    case FOLLOWING_DONE: (check->blames ? describe_difference : compare)(check); break;
    case FOLLOWING_RACE: check->likeness = LIKENESS_DIFFERENT; break;
    case FOLLOWING_FAILED: check->likeness = LIKENESS_UNKNOWN; break;
    }
    if (check->likeness > LIKENESS_SAME)
        blame_file(follower_workload(check->follower)->source, &check->why);
}

void work_check_end(WorkCheck *check) {
    follower_destroy(check->follower);
    check->follower = NULL;
}

void work_check_finish(WorkCheck *check, GoesOn *goes_on, void *context) {
    while (check->likeness == LIKENESS_PENDING && goes_on(context)) work_check_step(check);
    if (check->likeness == LIKENESS_PENDING) {
        check->likeness = LIKENESS_UNKNOWN;
        error_set(&check->why,
                  "the check of the work was stopped before its end; does a loop never end?");
        blame_file(follower_workload(check->follower)->source, &check->why);
    }
    work_check_end(check);
}
