#include "trace/program.h"
#include "trace/limits.h"
#include <stdlib.h>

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

void program_destroy(Workload *workload) {
    Program *program = (Program *)workload;
    for (size_t i = 0; i < program->strings.count; i++) free(program->strings.items[i]);
    free((void *)program->strings.items);
    free(program->steps.items);
    free(program->terms.items);
    free(program->accesses.items);
    free(program->instructions);
    free(program->slots);
    free(program->buffers.items);
    free(program->params.items);
    text_free(&program->warnings);
    free(program);
}
