#include "study/fixes.h"

#include "advice/mend.h"
#include "model/position.h"
#include "study/batch.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Flaws hide each other if together they gain this much more than their own gains multiplied.
#define HIDDEN_GAIN 1.05
// Where values steer a kernel, another timing changes its bytes a little.
#define BYTES_TOLERANCE 0.05
enum { MOST_PAIRED_KINDS = 3, MOST_TOGETHER = 8 };

typedef struct Attempt {
    const Flaw *flaws[MOST_TOGETHER];
    size_t count;
    double apart;   // what its parts gained, multiplied; 0 for one flaw
    double speedup; // 0 if the run failed, or did other work
} Attempt;

typedef struct Fixer {
    const Inquiry *inquiry;
    Habit *habits;
    Flaws flaws;
    LIST(Attempt) attempts;
    size_t done;
} Fixer;

static void work(void *context, int64_t task, const Watcher *watcher, void *product) {
    (void)product;
    Fixer *fixer = context;
    const Run *base = fixer->inquiry->base;
    Attempt *attempt = &fixer->attempts.items[fixer->done + (size_t)task];
    Job job = fixer->inquiry->request.job;
    job.options.sms = gpu_choice(base->gpu);
    job.options.work_budget = explain_budget(base);
    Run run;
    Error error;
    if (job_load(&job, &run, &error)) {
        run.workload = mend_workload(run.workload, fixer->habits, attempt->flaws, attempt->count);
        double bytes = (double)base->results.global_bytes;
        // Without its barrier, a kernel may compute other values, and so do other work.
        if (run_launch(&run, job.options, &error) && run_finish(&run, watcher, &error) &&
            fabs((double)run.results.global_bytes - bytes) <= BYTES_TOLERANCE * bytes)
            attempt->speedup = base->results.time_ns / run.results.time_ns;
    }
    run_close(&run);
}

static bool progress(void *context, int64_t finished) {
    const Fixer *fixer = context;
    return fixer->inquiry->progress((int64_t)fixer->done + finished,
                                    (int64_t)fixer->attempts.count);
}

static bool run_new_attempts(Fixer *fixer, Error *error) {
    Batch batch = {.count = (int64_t)(fixer->attempts.count - fixer->done),
                   .threads = fixer->inquiry->threads,
                   .product_size = 1,
                   .context = fixer,
                   .work = work,
                   .progress = progress};
    bool finished = batch_run(&batch, error);
    fixer->done = fixer->attempts.count;
    return finished;
}

static Attempt joined(Attempt whole, const Attempt *part) {
    for (size_t i = 0; i < part->count && whole.count < MOST_TOGETHER; i++)
        whole.flaws[whole.count++] = part->flaws[i];
    whole.apart = fmax(whole.apart, 1) * fmax(part->speedup, 1);
    whole.speedup = 0;
    return whole;
}

static void plan_whole_kinds(Fixer *fixer) {
    for (FixKind kind = 0; kind < FIX_KIND_COUNT; kind++) {
        Attempt whole = {0};
        for (size_t i = 0; i < fixer->flaws.count; i++)
            if (fixer->flaws.items[i].kind == kind)
                whole = joined(whole, &fixer->attempts.items[i]);
        if (whole.count > 1) *LIST_PUSH(fixer->attempts) = whole;
    }
}

static int fastest_first(const void *left, const void *right) {
    const Attempt *a = left, *b = right;
    if (a->speedup != b->speedup) return a->speedup < b->speedup ? 1 : -1;
    return a->count != b->count ? (int)a->count - (int)b->count
                                : (a->flaws[0] > b->flaws[0]) - (a->flaws[0] < b->flaws[0]);
}

// Only where no fix gains much by itself.
static void plan_pairs_of_kinds(Fixer *fixer) {
    Attempt best[MOST_PAIRED_KINDS];
    size_t count = 0;
    unsigned seen = 0;
    for (size_t i = 0; i < fixer->done && count < MOST_PAIRED_KINDS; i++) {
        const Attempt *attempt = &fixer->attempts.items[i];
        if (attempt->speedup >= HIDDEN_GAIN * HIDDEN_GAIN) return;
        if (!(seen >> attempt->flaws[0]->kind & 1) && attempt->speedup > 0)
            best[count++] = *attempt;
        seen |= 1U << attempt->flaws[0]->kind;
    }
    for (size_t i = 0; i < count; i++)
        for (size_t j = i + 1; j < count; j++)
            *LIST_PUSH(fixer->attempts) = joined(joined((Attempt){0}, &best[i]), &best[j]);
}

static Fix *add_fix(Explanation *explanation, FixKind kind, double speedup) {
    LIST_PUSH(explanation->fixes);
    Fix *fix = &explanation->fixes.items[explanation->fixes.count - 1];
    for (; fix > explanation->fixes.items && fix[-1].speedup < speedup; fix--) *fix = fix[-1];
    *fix = (Fix){.kind = kind, .speedup = speedup};
    return fix;
}

static void place_fix(const Workload *workload, const Instruction *instruction, Fix *fix) {
    Span span = instruction->span;
    bool in_cuda = instruction->origin.file && position_span(workload, instruction->origin, &span);
    const char *text =
        in_cuda ? workload->files[instruction->origin.file - 1].text.data : workload->source->text;
    if (!in_cuda) span = instruction->span;
    fix->line = instruction->origin.file ? instruction->origin.line : instruction->line;
    text_add(&fix->position, position_of(workload, instruction).text);
    text_add_bytes(&fix->source, text + span.offset, span.length);
}

static void add_attempt(const Workload *workload, const Attempt *attempt,
                        Explanation *explanation) {
    const Flaw *first = attempt->flaws[0];
    Fix *fix = add_fix(explanation, first->kind, attempt->speedup);
    place_fix(workload, &workload->instructions[first->worst], fix);
    text_printf(&fix->advice, "%s %s", first->figures.data, fix_remedy(first->kind));
    for (size_t i = 1; i < attempt->count; i++) {
        const Flaw *flaw = attempt->flaws[i];
        text_printf(&fix->advice, " The gain also needs the fix '%s' at %s.", fix_name(flaw->kind),
                    position_of(workload, &workload->instructions[flaw->worst]).text);
        if (flaw->kind != attempt->flaws[i - 1]->kind)
            text_printf(&fix->advice, " %s %s", flaw->figures.data, fix_remedy(flaw->kind));
    }
}

static void add_launch_fixes(const Run *base, Explanation *explanation) {
    const Results *results = &base->results;
    for (size_t i = 0; i < explanation->findings.count; i++) {
        const Finding *grid = &explanation->findings.items[i];
        if (!grid->adds_blocks || grid->caveat.length || grid->speedup < LEAST_GAIN) continue;
        text_printf(&add_fix(explanation, FIX_GRID, grid->speedup)->advice,
                    "The grid of %s fills %.2g of a wave. %s The gain is for %s.", grid->from.data,
                    results->waves, fix_remedy(FIX_GRID), grid->to.data);
    }
    if (strcmp(results->imbalance, "uneven_blocks") != 0) return;
    double working = (double)(results->cycles - results->launch_cycles);
    double speedup = (double)results->cycles /
                     ((double)results->launch_cycles + working * results->sm_balance_pct / 100);
    if (speedup >= LEAST_GAIN)
        text_printf(&add_fix(explanation, FIX_BALANCE, speedup)->advice,
                    "The average SM is active for %.0f%% as long as the busiest. %s This gain is "
                    "worked out from that figure, and was not run.",
                    results->sm_balance_pct, fix_remedy(FIX_BALANCE));
}

static bool run_and_sort(Fixer *fixer, Error *error) {
    bool finished = run_new_attempts(fixer, error);
    if (fixer->done)
        qsort(fixer->attempts.items, fixer->done, sizeof *fixer->attempts.items, fastest_first);
    return finished;
}

bool fixes_try(const Inquiry *inquiry, Explanation *explanation, Error *error) {
    const Run *base = inquiry->base;
    Fixer fixer = {.inquiry = inquiry, .habits = survey_habits(base->workload)};
    fixer.flaws = flaws_find(base->workload, fixer.habits, gpu_profile(base->gpu));
    for (size_t i = 0; i < fixer.flaws.count; i++)
        *LIST_PUSH(fixer.attempts) = (Attempt){.flaws = {&fixer.flaws.items[i]}, .count = 1};
    bool finished = run_new_attempts(&fixer, error);
    if (finished) plan_whole_kinds(&fixer);
    finished = finished && run_and_sort(&fixer, error);
    if (finished) plan_pairs_of_kinds(&fixer);
    finished = finished && run_and_sort(&fixer, error);
    for (size_t i = 0; finished && i < fixer.done; i++) {
        const Attempt *attempt = &fixer.attempts.items[i];
        explanation->runs += attempt->speedup > 0;
        if (attempt->speedup >= fmax(LEAST_GAIN, HIDDEN_GAIN * attempt->apart))
            add_attempt(base->workload, attempt, explanation);
    }
    add_launch_fixes(base, explanation);
    flaws_free(&fixer.flaws);
    free(fixer.habits);
    free(fixer.attempts.items);
    return finished;
}
