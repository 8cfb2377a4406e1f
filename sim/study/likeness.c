#include "study/likeness.h"

#include "sass/sass.h"
#include "sass/saved.h"

// Every block is followed, for each of several trials, while the user waits.
enum { MOST_FOLLOWED_INSTRUCTIONS = 1 << 19 };

static bool always(void *context) {
    (void)context;
    return true;
}

static bool is_short(const Results *results) {
    return results->warp_instructions <= MOST_FOLLOWED_INSTRUCTIONS;
}

void likeness_follow_base(const Job *job, const Run *base, Reference *reference) {
    Error unfollowed;
    *reference = (Reference){0};
    if (!is_short(&base->results) || saved_is_launch(job->source) || sass_is_listing(job->source))
        return;
    if (reference_open_as_launched(job->source, &base->hardware, &job->launch, 0, reference,
                                   &unfollowed))
        reference_finish(reference, always, NULL, &unfollowed);
}

// Other buffers mean another problem, or another layout such as one partial sum for each block.
static bool has_same_buffers(const Workload *a, const Workload *b) {
    bool same = a->buffer_count == b->buffer_count;
    for (uint32_t i = 0; same && i < a->buffer_count; i++)
        same = a->buffers[i].bytes == b->buffers[i].bytes;
    return same;
}

void likeness_judge(Trial *trial, const Job *job, const Run *base, const Reference *reference) {
    if (!reference->finished || trial->freedom == FREE_NOTHING || !is_short(&trial->results) ||
        trial->results.time_ns >= base->results.time_ns)
        return;
    JobDraft draft = trial_job(trial, job);
    Run run;
    Error error;
    if (job_load(&draft.job, &run, &error) && has_same_buffers(base->workload, run.workload)) {
        WorkCheck check;
        work_check_begin(&check, reference, job->source, &run.hardware, &draft.job.launch, 0);
        work_check_finish(&check, always, NULL);
        trial->likeness = check.likeness;
    }
    run_close(&run);
    draft_free(&draft);
}
