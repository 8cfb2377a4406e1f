#include "study/explain.h"

#include "base/arithmetic.h"
#include "study/batch.h"
#include "study/fixes.h"
#include "study/likeness.h"
#include "study/more_occupancy.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A trial that runs this much longer than the workload itself cannot be a gain worth the wait.
enum { BUDGET_FACTOR = 4, LEAST_BUDGET = 1 << 16 };

typedef struct Explainer {
    const Inquiry *inquiry;
    Work work;
    Trials trials;
    size_t done; // of the trials
    Reference reference;
} Explainer;

int64_t explain_budget(const Run *base) {
    return max64(BUDGET_FACTOR * gpu_counters(base->gpu).most_instructions, LEAST_BUDGET);
}

static void work(void *context, int64_t task, const Watcher *watcher, void *product) {
    (void)product;
    Explainer *explainer = context;
    const Inquiry *inquiry = explainer->inquiry;
    Job job = inquiry->request.job;
    job.options.sms = gpu_choice(inquiry->base->gpu);
    Trial *trial = &explainer->trials.items[explainer->done + (size_t)task];
    trial_run(trial, &job, explain_budget(inquiry->base), watcher);
    if (trial->finished) likeness_judge(trial, &job, inquiry->base, &explainer->reference);
}

static bool progress(void *context, int64_t finished) {
    const Explainer *explainer = context;
    return explainer->inquiry->progress((int64_t)explainer->done + finished,
                                        (int64_t)explainer->trials.count);
}

static bool run_new_trials(Explainer *explainer, Error *error) {
    Batch batch = {.count = (int64_t)(explainer->trials.count - explainer->done),
                   .threads = explainer->inquiry->threads,
                   .product_size = 1,
                   .context = explainer,
                   .work = work,
                   .progress = progress};
    bool finished = batch_run(&batch, error);
    explainer->done = explainer->trials.count;
    return finished;
}

// Why a finished trial cannot be ranked; empty if it can.
static Text caveat_of(const Explainer *explainer, const Trial *trial) {
    Text caveat = {0};
    if (trial->caveat)
        text_add(&caveat, trial->caveat);
    else if (trial->likeness != LIKENESS_SAME)
        work_compare(explainer->work, trial->work, trial->freedom, &caveat);
    if (caveat.length == 0 && trial->likeness == LIKENESS_DIFFERENT)
        text_add(&caveat, "it stores other results, as --same-as would show");
    return caveat;
}

static bool is_comparable(const Explainer *explainer, const Trial *trial) {
    if (!trial->finished) return false;
    Text caveat = caveat_of(explainer, trial);
    bool comparable = caveat.length == 0;
    text_free(&caveat);
    return comparable;
}

// Most params size the work. Larger values of those would only take long, unless it is a switch.
static void follow_up_param(Explainer *explainer, const Param *param) {
    for (size_t i = 0; i < explainer->done; i++) {
        const Trial *first = &explainer->trials.items[i];
        if (first->name != param->name) continue;
        bool promising = !first->finished || is_comparable(explainer, first);
        if (promising || param->value == 1) trials_for_param(param, promising, &explainer->trials);
        return;
    }
}

// Most kernels do more on more blocks. Only those that share out the same work get larger grids.
static void follow_up_grids(Explainer *explainer) {
    for (size_t i = 0; i < explainer->done; i++) {
        const Trial *first = &explainer->trials.items[i];
        if (freedom_adds_blocks(first->freedom) && is_comparable(explainer, first))
            trials_for_grid(explainer->inquiry->base, first->freedom == FREE_ROWS,
                            &explainer->trials);
    }
}

static bool same_thing(const Trial *a, const Trial *b) {
    return a->settings[0].kind == b->settings[0].kind && strcmp(a->name, b->name) == 0;
}

// The fastest comparable trial stands for a thing, and failing that the one that changes least.
static bool is_better(const Explainer *explainer, const Trial *trial, const Trial *best) {
    if (!best) return true;
    bool comparable = is_comparable(explainer, trial);
    if (comparable != is_comparable(explainer, best)) return comparable;
    double time = explainer->inquiry->base->results.time_ns;
    if (comparable) return trial->results.time_ns < best->results.time_ns;
    return fabs(trial->results.time_ns - time) < fabs(best->results.time_ns - time);
}

static void add_finding(const Explainer *explainer, const Trial *best, int tried,
                        Explanation *explanation) {
    Finding finding = {.audience = best->audience,
                       .name = best->name,
                       .caveat = caveat_of(explainer, best),
                       .time_ns = best->results.time_ns,
                       .speedup = explanation->time_ns / best->results.time_ns,
                       .tried = tried,
                       .adds_blocks = freedom_adds_blocks(best->freedom)};
    text_add(&finding.from, best->from.text);
    text_add(&finding.to, best->to.text);
    trial_spell(best, &explainer->inquiry->request, &finding.command);

    // The fastest first, and equals in the order of trying.
    LIST_PUSH(explanation->findings);
    Finding *findings = explanation->findings.items;
    size_t slot = explanation->findings.count - 1;
    for (; slot > 0 && findings[slot - 1].speedup < finding.speedup; slot--)
        findings[slot] = findings[slot - 1];
    findings[slot] = finding;
}

static void add_findings(const Explainer *explainer, size_t first, Explanation *explanation) {
    if (first == explainer->trials.count) return;
    const Trial *start = explainer->trials.items + first;
    const Trial *end = explainer->trials.items + explainer->trials.count;
    for (const Trial *leader = start; leader < end; leader++) {
        const Trial *best = NULL;
        int tried = 0;
        const Trial *trial = start;
        for (; trial < end; trial++) {
            if (!same_thing(trial, leader)) continue;
            if (trial < leader) break;
            tried += trial->finished;
            if (trial->finished && is_better(explainer, trial, best)) best = trial;
        }
        // That more blocks do more work is no finding.
        if (best && (!freedom_adds_blocks(best->freedom) || is_comparable(explainer, best)))
            add_finding(explainer, best, tried, explanation);
    }
}

// Every trial is simulated as the first run was. Where that was in doubt, its command says how.
static Inquiry with_choice(const Inquiry *given) {
    Inquiry inquiry = *given;
    const Gpu *gpu = given->base->gpu;
    if (gpu_why_all(gpu) || strstr(gpu_warnings(gpu), ONE_SM_DOUBT))
        inquiry.request.job.options.sms = gpu_choice(gpu);
    return inquiry;
}

bool explain(const Inquiry *given, Explanation *explanation, Error *error) {
    Inquiry chosen = with_choice(given);
    const Inquiry *inquiry = &chosen;
    const Run *base = inquiry->base;
    *explanation = (Explanation){.time_ns = base->results.time_ns,
                                 .bound = base->results.bound,
                                 .bottleneck = base->results.bottleneck,
                                 .warnings = base->warnings.data,
                                 .only_fixes = given->only_fixes};
    text_printf(&explanation->heading, "%s on %s", base->workload->name, base->hardware.gpu.name);
    request_spell(&inquiry->request, &explanation->command);

    Explainer explainer = {.inquiry = inquiry, .work = work_of(base)};
    likeness_follow_base(&inquiry->request.job, base, &explainer.reference);
    bool everything = !inquiry->only_fixes;
    if (everything) more_occupancy_trials(base, &explainer.trials);
    size_t occupancy_trials = explainer.trials.count;
    trials_for_doubled_grids(base, &explainer.trials);
    if (everything) trials_for_programmer(&inquiry->request.job, base, &explainer.trials);
    if (everything) trials_for_architect(base, &explainer.trials);
    bool finished = run_new_trials(&explainer, error);
    if (finished) {
        for (uint32_t i = 0; i < base->workload->param_count; i++)
            follow_up_param(&explainer, &base->workload->params[i]);
        follow_up_grids(&explainer);
        finished = run_new_trials(&explainer, error);
    }
    if (finished) {
        add_findings(&explainer, occupancy_trials, explanation);
        if (everything)
            more_occupancy_answer(&inquiry->request, base, explainer.trials.items, occupancy_trials,
                                  explanation);
        finished = fixes_try(inquiry, explanation, error);
    }
    for (size_t i = 0; i < explainer.trials.count; i++)
        explanation->runs += explainer.trials.items[i].finished;
    free(explainer.trials.items);
    reference_close(&explainer.reference);
    return finished;
}
