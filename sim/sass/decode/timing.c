// The instruction record: control bits, pipe and register-file reads.
#include "model/rates.h"
#include "sass/decode/decoder.h"

static SlotList slot_list(const Program *program, unsigned mask) {
    return (SlotList){program->slot_lists[mask], (uint32_t)count_bits(mask)};
}

static unsigned scoreboard_bit(int scoreboard) {
    return scoreboard < SCOREBOARDS ? 1U << scoreboard : 0;
}

// "DEPBAR.LE SBn, PENDING, {SCOREBOARDS}". Returns the scoreboards that must be clear.
static unsigned read_dependency_barrier(const Statement *statement, Instruction *record) {
    unsigned waits = 0;
    for (int i = 0; i < statement->term_count; i++) {
        const Term *term = &statement->terms[i];
        if (term->kind == TERM_SCOREBOARD) record->wait_tally = (uint8_t)(term->number + 1);
        if (term->kind == TERM_INTEGER) record->wait_pending = term->integer & 63;
        if (term->kind == TERM_SCOREBOARD_SET) waits |= (unsigned)term->integer;
    }
    return waits;
}

static void read_operands(const Decoder *decoder, Instruction *record) {
    const Op *op = decoder->op;
    const char *slots = decoder->opcode->slots;
    for (int i = 0; i < op->source_count && slots[i]; i++) {
        const Value *source = &op->sources[i];
        if (slots[i] == '-' || source->first >= ZERO_REGISTER) continue;
        Operand operand = {source->first, source->words, decoder->sources[i]->reused};
        for (int k = 0; k < MAX_OPERANDS; k++)
            if (record->operands[k].first == operand.first &&
                record->operands[k].words >= operand.words)
                operand.words = 0;
        record->operands[slots[i] - 'A'] = operand;
    }
}

static ConstantSource constant_source(const Decoder *decoder) {
    const Statement *statement = decoder->statement;
    for (const Term *term = statement->terms; term < statement->terms + statement->term_count;
         term++) {
        if (term->kind != TERM_CONSTANT) continue;
        uint64_t address = (uint64_t)term->bank * CONSTANT_BANK_BYTES + term->integer;
        return (ConstantSource){.read = true,
                                .indexed = op_indexes_constants(decoder->op),
                                .address = (uint32_t)(address % CONSTANT_SPACE_BYTES)};
    }
    return decoder->constant;
}

static void describe_access(const Decoder *decoder, Instruction *record) {
    const Statement *statement = decoder->statement;
    const Op *op = decoder->op;
    record->bytes = op->bytes;
    bool coherent = statement_has(statement, "STRONG") && !statement_has(statement, "CTA") &&
                    !statement_has(statement, "SM");
    record->bypass_l1 =
        coherent || statement_has(statement, "BYPASS") || statement_has(statement, "MMIO");
    bool atomic = operation_is_atomic(record->operation);
    record->spins = op_has(op, FLAG_ARRIVE);
    record->counts = op_has(op, FLAG_POPC) || record->spins;
    record->signals = op_stores_and_signals(op);
    record->swaps = atomic && op_has(op, FLAG_CAS);
    record->adds_reals = atomic && type_is_float(op->type);
    record->flops = record->adds_reals;
    if (record->operation == OP_ATOMIC && !record->writes.count) record->operation = OP_REDUCE;
}

// The products that end a group join a tally of their own, which SASS calls gsb0.
enum { PRODUCT_TALLY = SCOREBOARDS + 1 };

static void describe_product(const Decoder *decoder, Instruction *record) {
    enum { ROWS = 64 };
    const Statement *statement = decoder->statement;
    const Op *op = decoder->op;
    const Tensor *tensor = &op->tensor;
    if (cursor_is(statement->terms[statement->term_count - 1].name, "gsb0"))
        record->tally = PRODUCT_TALLY;
    // A product into no register only closes a group.
    if (!value_is_register(&op->result)) return;
    int stored = tensor->depth >> tensor->sparse;
    int of_a = op->sources[0].first >= FIRST_UNIFORM ? ROWS * stored : 0;
    record->operand_bytes = (uint16_t)((of_a + tensor->columns * tensor->depth) * tensor->bits / 8);
    if (type_is_float(op->type)) record->flops = (uint16_t)(tensor->columns * stored);
    rate_warpgroup_product(decoder->hardware, tensor->columns, record);
}

static void describe_delegated(const Decoder *decoder, Instruction *record) {
    const Statement *statement = decoder->statement;
    const Op *op = decoder->op;
    record->signals = op->action == ACTION_MBARRIER || op->action == ACTION_BULK;
    if (op->action == ACTION_MBARRIER && op->selector == MBARRIER_TEST)
        record->operation = OP_AWAIT;
    if (op->action == ACTION_BULK) record->bulk = op->selector;
    if (op->action == ACTION_PRODUCT) describe_product(decoder, record);
    if (op->action == ACTION_TEXTURE) {
        record->bytes = op->bytes;
        record->texturing = op->shape.samples ? TEXTURING_SAMPLE : TEXTURING_FETCH;
    }
    if (record->operation == OP_WARPGROUP && statement_has(statement, "DEPBAR")) {
        read_dependency_barrier(statement, record);
        record->wait_tally = PRODUCT_TALLY;
    }
}

Instruction timing_record(const Decoder *decoder) {
    const Statement *statement = decoder->statement;
    const Program *program = decoder->program;
    Control control = statement->control;
    Instruction record = {
        .operation = OP_NOP,
        .pipe = PIPE_CONTROL,
        .stall = control.stall ? control.stall : 1,
        .yields = control.yields,
        .writes = slot_list(program, scoreboard_bit(control.write_scoreboard)),
        .holds = slot_list(program, scoreboard_bit(control.read_scoreboard)),
        .line = statement->line,
        .span = cursor_span(statement->text, program->workload.source),
    };
    if (cursor_is(statement->opcode, "DEPBAR"))
        control.wait_mask |= (uint8_t)read_dependency_barrier(statement, &record);
    record.waits = slot_list(program, control.wait_mask);
    if (decoder->op->action == ACTION_UNSUPPORTED) return record;

    record.operation = op_has(decoder->op, FLAG_ARV) && decoder->op->action == ACTION_BARRIER
                           ? OP_ARRIVE
                           : decoder->opcode->operation;
    record.pipe = decoder->opcode->pipe;
    // These two stand for other instructions than their names say.
    if (decoder->op->action == ACTION_YIELD ||
        (decoder->op->action == ACTION_NONE && record.pipe == PIPE_MIO)) {
        record.operation = OP_NOP;
        record.pipe = PIPE_CONTROL;
    }
    // The TMA reads a tensor map anew once the stores that made it have reached L2.
    if (cursor_is(statement->opcode, "UTMACCTL") && !statement_has(statement, "PF"))
        record.operation = OP_FENCE;
    record.scoreboarded = record.operation == OP_MATH && record.writes.count;
    record.bypass_l1 = record.operation == OP_FENCE &&
                       (statement_has(statement, "GPU") || statement_has(statement, "SYS"));
    record.empties_l1 = cursor_is(statement->opcode, "CCTL") && statement_has(statement, "IVALL");
    record.defers = record.operation == OP_BARRIER && statement_has(statement, "DEFER_BLOCKING");
    record.constant = constant_source(decoder);
    record.uniform = cursor_is(statement->opcode, "S2UR");
    if (record.operation == OP_MATH) {
        read_operands(decoder, &record);
        rate_statement(decoder, &record);
    }
    if (action_is_access(decoder->op->action)) describe_access(decoder, &record);
    if (action_is_delegated(decoder->op->action)) describe_delegated(decoder, &record);
    return record;
}

void timing_join_tallies(Instruction *instructions, uint32_t count) {
    bool counted[MAX_TALLIES + 1] = {0};
    for (uint32_t i = 0; i < count; i++) counted[instructions[i].wait_tally] = true;
    for (uint32_t i = 0; i < count; i++) {
        Instruction *record = &instructions[i];
        const SlotList *lists[] = {&record->holds, &record->writes};
        for (size_t k = 0; k < COUNT_OF(lists); k++)
            if (record->operation != OP_PRODUCT && lists[k]->count &&
                counted[lists[k]->slots[0] + 1])
                record->tally = (uint8_t)(lists[k]->slots[0] + 1);
    }
}
