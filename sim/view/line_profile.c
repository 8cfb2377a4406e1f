#include "view/line_profile.h"

#include "base/alloc.h"
#include "base/arithmetic.h"

#include <stdlib.h>

typedef struct Key {
    uint64_t line; // with the number of its file above it
    uint32_t instruction;
} Key;

static int compare_keys(const void *left, const void *right) {
    const Key *a = left, *b = right;
    if (a->line != b->line) return a->line > b->line ? 1 : -1;
    return (a->instruction > b->instruction) - (a->instruction < b->instruction);
}

static Span join_spans(Span a, Span b) {
    int64_t start = min64(a.offset, b.offset);
    int64_t end = max64((int64_t)a.offset + a.length, (int64_t)b.offset + b.length);
    return (Span){(uint32_t)start, (uint32_t)(end - start)};
}

static void add_instruction(const Report *report, uint32_t index, LineProfile *line) {
    const InstructionProfile *profile = &report->profile[index];
    line->span = join_spans(line->span, report->workload->instructions[index].span);
    for (Stall stall = 0; stall < STALL_COUNT; stall++) {
        int64_t cycles = profile->stall_cycles[stall];
        if (line->stall_cycles[stall] == 0 ||
            cycles > report->profile[line->worst[stall]].stall_cycles[stall])
            line->worst[stall] = index;
        line->stall_cycles[stall] += cycles;
        line->cycles += cycles;
    }
    line->sectors += profile->sectors;
    int64_t global_issues = profile->sectors ? profile->stall_cycles[STALL_SELECTED] : 0;
    line->global_issues += global_issues;
    const Instruction *instruction = &report->workload->instructions[index];
    line->coalesced_sectors += instruction->operation == OP_BULK_COPY
                                   ? profile->sectors
                                   : global_issues * instruction->bytes;
    line->wavefronts += profile->wavefronts;
    line->bank_conflicts += profile->bank_conflicts;
}

static LineProfiles gather(const Report *report, bool by_origin) {
    const Instruction *instructions = report->workload->instructions;
    uint32_t count = report->workload->instruction_count;
    Key *order = NEW(Key, count);
    for (uint32_t i = 0; i < count; i++) {
        CodeOrigin origin = instructions[i].origin;
        order[i] = (Key){by_origin && origin.file ? (uint64_t)origin.file << 32 | origin.line
                                                  : instructions[i].line,
                         i};
    }
    qsort(order, count, sizeof *order, compare_keys);

    LIST(LineProfile) lines = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Instruction *instruction = &instructions[order[i].instruction];
        if (lines.count == 0 || order[i].line != order[i - 1].line)
            *LIST_PUSH(lines) =
                (LineProfile){.origin = by_origin ? instruction->origin : (CodeOrigin){0},
                              .line = instruction->line,
                              .span = instruction->span};
        add_instruction(report, order[i].instruction, &lines.items[lines.count - 1]);
    }
    free(order);

    LineProfiles profiles = {lines.items, lines.count, 0};
    for (size_t i = 0; i < lines.count; i++) profiles.cycles += lines.items[i].cycles;
    return profiles;
}

LineProfiles line_profiles(const Report *report) {
    return gather(report, true);
}

LineProfiles listing_line_profiles(const Report *report) {
    return gather(report, false);
}

Position line_position(const Report *report, const LineProfile *line) {
    return position_of(report->workload,
                       &(Instruction){.line = line->line, .origin = line->origin});
}

bool line_is_part(const Report *report, const LineProfile *part, const LineProfile *whole) {
    CodeOrigin origin = report->workload->instructions[part->worst[STALL_SELECTED]].origin;
    return origin.file && origin.file == whole->origin.file && origin.line == whole->origin.line;
}

Source line_text(const Report *report, const LineProfile *line) {
    const Workload *workload = report->workload;
    const char *text = workload->source->text;
    Span span = line->span;
    if (line->origin.file && position_span(workload, line->origin, &span))
        text = workload->files[line->origin.file - 1].text.data;
    else if (line->origin.file)
        span = workload->instructions[line->worst[line_top_stall(line)]].span;
    return (Source){.text = text + span.offset, .length = span.length};
}

Stall line_top_stall(const LineProfile *line) {
    Stall top = STALL_SELECTED;
    int64_t most = 0;
    for (Stall stall = 0; stall < STALL_COUNT; stall++) {
        if (stall == STALL_SELECTED || line->stall_cycles[stall] <= most) continue;
        top = stall;
        most = line->stall_cycles[stall];
    }
    return top;
}

const Instruction *line_awaited(const Report *report, const LineProfile *line, Stall stall) {
    uint32_t number = profile_awaited(&report->profile[line->worst[stall]], stall);
    return number ? &report->workload->instructions[number - 1] : NULL;
}

static const char *stall_predicate(Stall stall) {
    switch (stall) {
    case STALL_NOT_SELECTED: return "is ready, but another warp issues";
    case STALL_WAIT: return "sits out a fixed latency";
    case STALL_LONG_SCOREBOARD: return "waits for global or local memory";
    case STALL_SHORT_SCOREBOARD: return "waits for an on-chip unit";
    case STALL_MATH_PIPE_THROTTLE: return "finds its pipe busy";
    case STALL_MIO_THROTTLE:
    case STALL_TEX_THROTTLE:
    case STALL_LG_THROTTLE: return "finds its queue full";
    case STALL_DISPATCH_STALL: return "finds the register ports busy";
    case STALL_BARRIER: return "waits at a barrier";
    case STALL_GMMA: return "waits for the rest of its warpgroup";
    case STALL_SLEEPING: return "waits for a sleep to end";
    case STALL_MEMBAR: return "waits at a fence";
    case STALL_BRANCH_RESOLVING: return "waits for a branch";
    case STALL_NO_INSTRUCTION: return "waits to be fetched";
    case STALL_IMC_MISS: return "waits for the constant operand above it";
    case STALL_DRAIN: return "ends the warp, which drains";
    default: return stall_state(stall);
    }
}

void line_describe_stall(const Report *report, const LineProfile *line, Stall stall, Text *out) {
    const Instruction *instruction = &report->workload->instructions[line->worst[stall]];
    const Instruction *awaited = line_awaited(report, line, stall);
    text_printf(out, "%s%s ", instruction->spill ? "a spill's " : "", instruction->mnemonic);
    if (!awaited) {
        text_add(out, stall_predicate(stall));
        return;
    }
    const char *whose = awaited->spill ? "a spill's" : "the";
    bool meets = stall == STALL_BARRIER && awaited->operation != OP_PRODUCT;
    if (position_same(awaited, instruction))
        text_printf(out, "waits for %s %s", awaited->spill ? whose : "an earlier",
                    awaited->mnemonic);
    else
        text_printf(out, "waits %s %s %s on %s", meets ? "at" : "for", whose, awaited->mnemonic,
                    position_of(report->workload, awaited).text);
}

void line_describe_accesses(const LineProfile *line, Text *out) {
    if (line->sectors > line->coalesced_sectors)
        text_printf(out, "%suncoalesced: %.3g sectors per instruction, not %.3g",
                    out->length ? "; " : "", share_of(line->sectors, line->global_issues),
                    share_of(line->coalesced_sectors, line->global_issues));
    if (line->bank_conflicts > 0)
        text_printf(out, "%s%.3g-way bank conflicts", out->length ? "; " : "",
                    share_of(line->wavefronts, line->wavefronts - line->bank_conflicts));
}
