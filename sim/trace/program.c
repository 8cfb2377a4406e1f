#include "trace/program.h"
#include "trace/limits.h"
#include <stdlib.h>

#define MOST_REPEATS 1e100 // keeps nested loops finite

const char *program_keep(Program *program, const char *text, size_t length) {
    char *copy = alloc_string(text, length);
    *LIST_PUSH(program->strings) = copy;
    return copy;
}

void program_link(Program *program) {
    Step *steps = program->steps.items;
    uint32_t open[TRACE_MAX_NESTING] = {0};
    uint8_t depth = 0;
    for (uint32_t i = 0; i < program->steps.count; i++) {
        StepKind kind = steps[i].kind;
        if (depth && (kind == STEP_ELSE || kind == STEP_END_IF || kind == STEP_NEXT)) {
            Step *opener = &steps[open[--depth]];
            steps[i].partner = opener->kind == STEP_ELSE ? opener->partner : open[depth];
            opener->partner = i;
        }
        steps[i].depth = depth;
        if (kind == STEP_IF || kind == STEP_ELSE || kind == STEP_LOOP) open[depth++] = i;
        if (depth > program->depth) program->depth = depth;
    }
}

// Counts what lies outside branches, in loops of known trips, up to the statement with an exit.
void program_foresee_work(Program *program) {
    Workload *workload = &program->workload;
    double repeats[TRACE_MAX_NESTING + 1] = {1};
    double counted = 0;
    double most = 0;
    Span busiest = {0};
    for (const Step *step = program->steps.items;; step++) {
        if (step->depth == 0) {
            workload->least_instructions = counted;
            workload->busiest = busiest;
        }
        if (step->kind == STEP_END || step->kind == STEP_EXIT) return;
        double times = repeats[step->depth];
        if (step->kind == STEP_IF) repeats[step->depth + 1] = 0;
        if (step->kind == STEP_LOOP) {
            double inside = times * (double)step->known_trips;
            repeats[step->depth + 1] = inside < MOST_REPEATS ? inside : MOST_REPEATS;
        }
        if (!step_issues(step)) continue;
        counted += times;
        if (times <= most) continue;
        most = times;
        busiest = step->span;
    }
}

void program_destroy(Workload *workload) {
    Program *program = (Program *)workload;
    for (size_t i = 0; i < program->strings.count; i++) free(program->strings.items[i]);
    free((void *)program->strings.items);
    free(program->steps.items);
    free(program->terms.items);
    free(program->accesses.items);
    free(program->instructions);
    free(program->slots);
    free(program->meanings.items);
    free(program->buffers.items);
    free(program->params.items);
    text_free(&program->warnings);
    free(program);
}
