// Instructions to drafts: widths, registers, addresses and barriers.
#include "trace/lexer.h"
#include "trace/lower.h"
#include <inttypes.h>

enum { DEFAULT_BITS = 32, WORD_BYTES = 4, MAX_PENDING_GROUPS = 15 };

static uint8_t lower_width(Lowering *lowering, const InstructionSyntax *instruction) {
    if (!instruction->mnemonic->sized) return 0;
    if (!instruction->bits) return DEFAULT_BITS / 8;
    int64_t bits = fold_constant(lowering, instruction->bits, "a width");
    if (bits >= 8 && bits <= 128 && (bits & (bits - 1)) == 0) return (uint8_t)(bits / 8);
    lower_fail(lowering, lowering->syntax->terms.items[instruction->bits].span,
               "a width is 8, 16, 32, 64 or 128 bits, but this is %" PRId64, bits);
    return DEFAULT_BITS / 8;
}

static uint16_t find_register(Lowering *lowering, NameId name, int64_t index) {
    Drafts *drafts = lowering->drafts;
    uint32_t hash = (uint32_t)scramble(scramble(name) + (uint64_t)index);
    uint32_t probes = 0;
    for (uint32_t id; (id = table_next(&lowering->register_table, hash, &probes));)
        if (drafts->registers.items[id].name == name && drafts->registers.items[id].index == index)
            return (uint16_t)id;
    table_add(&lowering->register_table, hash, (uint32_t)drafts->registers.count);
    *LIST_PUSH(drafts->registers) = (Register){
        .name = name,
        .index = index,
        .predicate = !lowering->syntax->names.items[name].holds_data,
        .first_step = (uint32_t)lowering->program->steps.count,
    };
    return (uint16_t)(drafts->registers.count - 1);
}

static Use lower_register(Lowering *lowering, const RegisterSyntax *written, int words) {
    if (!written->name) return (Use){0};
    int64_t index = -1;
    if (written->index)
        index = fold_in_range(lowering, written->index, "a register's index", 0, INT64_MAX);
    uint16_t id = find_register(lowering, written->name, index);
    Register *reg = &lowering->drafts->registers.items[id];
    if (reg->predicate && written->word)
        lower_fail(lowering, written->span, "a predicate has no .y, .z or .w");
    if (reg->predicate || !words) words = 1;
    int end = written->word + words;
    if (end > MAX_REGISTER_WORDS)
        lower_fail(lowering, written->span, "%d words from here run past .w, a register's last",
                   words);
    if (end > reg->words) {
        lowering->word_count += end - reg->words;
        reg->words = (uint8_t)end;
    }
    if (lowering->word_count > TRACE_MAX_WORDS)
        lower_fail(lowering, written->span, "the trace names more than the limit of %d registers",
                   TRACE_MAX_WORDS);
    return (Use){.reg = id, .words = (uint8_t)(((1U << words) - 1) << written->word)};
}

static void lower_registers(Lowering *lowering, const InstructionSyntax *instruction,
                            Draft *draft) {
    const Mnemonic *mnemonic = instruction->mnemonic;
    int moved = (int)divide_up(draft->bytes, WORD_BYTES);
    bool has_data = mnemonic->form == FORM_STORE || mnemonic->form == FORM_ATOMIC;
    for (int i = 0; i < MAX_OPERANDS; i++)
        draft->uses[i] = lower_register(lowering, &instruction->sources[i],
                                        i == 0 && has_data ? moved : mnemonic->words[1 + i]);
    Use result = lower_register(lowering, &instruction->result, moved ? moved : mnemonic->words[0]);
    lowering->drafts->registers.items[result.reg].written |= result.words;
    draft->uses[USE_RESULT] = result;
}

// Its registers are filled in with the records, once their words are numbered.
static uint32_t lower_meaning(Lowering *lowering, const InstructionSyntax *instruction) {
    Meaning meaning = {.mnemonic = instruction->mnemonic, .modifiers = instruction->modifiers};
    for (int i = 0; i < MAX_OPERANDS; i++) {
        const RegisterSyntax *source = &instruction->sources[i];
        meaning.source_count += source->name || source->constant;
        meaning.sources[i] =
            (Quantity){.sign = source->sign, .constant = lower_term(lowering, source->constant)};
    }
    *LIST_PUSH(lowering->program->meanings) = meaning;
    return (uint32_t)lowering->program->meanings.count;
}

static void lower_address(Lowering *lowering, const AddressSyntax *address, int64_t bytes) {
    Program *program = lowering->program;
    const Launch *launch = &program->workload.launch;
    if (!address->index && lowering->options->no_places)
        lower_fail(lowering, address->span,
                   "'%.*s' is a place, which --no-places refuses; give an address, such as %s",
                   SPAN_TEXT(lowering->syntax->source, address->span),
                   address->place ? "BUFFER[gid]" : "shared[tid]");
    Access access = {.space = address->buffer || address->place ? SPACE_GLOBAL : SPACE_SHARED,
                     .index = lower_term(lowering, address->index),
                     .stride = bytes,
                     .elements = launch_shared_bytes(launch) / bytes,
                     .span = address->span};
    if (address->buffer) {
        access.buffer = (uint32_t)lowering->values[address->buffer].value;
        const Buffer *buffer = &program->buffers.items[access.buffer];
        access.base = buffer->base;
        access.elements = (int64_t)buffer->bytes / bytes;
    }
    *LIST_PUSH(program->accesses) = access;
}

static void lower_barrier(Lowering *lowering, const Statement *statement, Step *step) {
    Span span = statement->terms[0] ? lowering->syntax->terms.items[statement->terms[0]].span
                                    : statement->span;
    Folded id = fold(lowering, statement->terms[0]);
    if (id.term && !id.fault && lowering->program->workload.launch.barriers == NOT_GIVEN)
        lower_fail(lowering, span,
                   "this barrier's ID is computed, so declare how many there are: `barriers N`");
    if (!id.term && (id.value < 0 || id.value >= MAX_BARRIERS))
        lower_fail(lowering, span, "a barrier's ID is from 0 to %d, but this is %" PRId64,
                   MAX_BARRIERS - 1, id.value);
    else if (!id.term)
        lowering->barriers_used = max64(lowering->barriers_used, id.value + 1);
    step->kind = STEP_BARRIER;
    step->terms[0] = fold_to_term(lowering, id, span);
    step->terms[1] = lower_term(lowering, statement->terms[1]);
}

// A constant from `unit` to `most` that is a multiple of `unit`.
static int64_t fold_multiple(Lowering *lowering, TermId term, const char *what, int unit,
                             int most) {
    int64_t value = fold_in_range(lowering, term, what, unit, most);
    if (value % unit)
        lower_fail(lowering, lowering->syntax->terms.items[term].span,
                   "%s must be a multiple of %d, but this is %" PRId64, what, unit, value);
    return value;
}

static void lower_errand(Lowering *lowering, const Statement *statement,
                         const InstructionSyntax *instruction, Step *step) {
    lowering->program->has_errands = true;
    step->kind = STEP_ERRAND;
    step->errand = instruction->mnemonic->errand;
    step->terms[0] = lower_term(lowering, statement->terms[0]);
    if (instruction->mnemonic->form == FORM_MBARRIER) {
        step->terms[1] = lower_term(lowering, statement->terms[1]);
        return;
    }
    if (instruction->address.place == PLACE_L1)
        lower_fail(lowering, instruction->address.span,
                   "bulk copies pass L1 by; use l2, dram or a buffer");
    step->access = (uint32_t)lowering->program->accesses.count;
    lower_address(lowering, &instruction->address,
                  fold_multiple(lowering, statement->terms[1], "a bulk copy's size", 16,
                                TRACE_MAX_BULK_BYTES));
}

void lower_instruction(Lowering *lowering, const Statement *statement) {
    const InstructionSyntax *instruction =
        &lowering->syntax->instructions.items[statement->instruction];
    const Mnemonic *mnemonic = instruction->mnemonic;
    Draft draft = {.mnemonic = mnemonic,
                   .bytes = lower_width(lowering, instruction),
                   .place = instruction->address.place,
                   .bypass_l1 = instruction->bypass_l1,
                   .line = statement->line};
    Step step = {.kind = STEP_ISSUE,
                 .taken = mnemonic->operation == OP_BRANCH,
                 .span = statement->span,
                 .draft = (uint32_t)lowering->drafts->instructions.count};
    lower_registers(lowering, instruction, &draft);
    if (lowering->options->keeps_meanings) draft.meaning = lower_meaning(lowering, instruction);
    if (mnemonic->form == FORM_BARRIER) lower_barrier(lowering, statement, &step);
    if (mnemonic->form == FORM_MBARRIER || mnemonic->form == FORM_BULK)
        lower_errand(lowering, statement, instruction, &step);
    if (mnemonic->form == FORM_PRODUCT)
        draft.columns =
            (uint16_t)fold_multiple(lowering, statement->terms[0], "the number of columns", 8, 256);
    if (lowering->options->keeps_meanings && operation_is_asynchronous(mnemonic->operation))
        lower_fail(lowering, statement->span,
                   "the work cannot be checked, since %s has no values to follow", mnemonic->name);
    if (mnemonic->form == FORM_WAIT)
        draft.wait_pending = (uint8_t)fold_in_range(
            lowering, statement->terms[0], "the number of pending groups", 0, MAX_PENDING_GROUPS);
    if (draft.bytes && mnemonic->form != FORM_RESULT) {
        step.kind = STEP_ACCESS;
        step.access = (uint32_t)lowering->program->accesses.count;
        lower_address(lowering, &instruction->address, draft.bytes);
        if (mnemonic->form == FORM_COPY)
            lower_address(lowering, &instruction->destination, draft.bytes);
    }
    *LIST_PUSH(lowering->drafts->instructions) = draft;
    lower_add_step(lowering, step);
}

void lower_warn_of_unwritten(Lowering *lowering) {
    const Drafts *drafts = lowering->drafts;
    Program *program = lowering->program;
    for (size_t i = 1; i < drafts->registers.count; i++) {
        const Register *reg = &drafts->registers.items[i];
        if (reg->written || reg->index < 0) continue;
        const Draft *reader =
            &drafts->instructions.items[program->steps.items[reg->first_step].draft];
        text_printf(&program->warnings,
                    "line %u reads %s[%" PRId64 "], which nothing writes, so it is always ready\n",
                    reader->line, lowering->syntax->names.items[reg->name].text, reg->index);
        return;
    }
}
