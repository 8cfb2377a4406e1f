// From a kernel's statements to its ops and instruction records.
#include "sass/decode/decoder.h"
#include "sass/execute/compute.h"
#include "sass/read/code.h"

#include <fenv.h>
#include <stdlib.h>

static bool is_zero(const Value *value) {
    return !value_is_register(value) && !value->number && !value->inverted;
}

// Compilers move numbers with multiply-adds of zero, to spread the work over the pipes.
static bool simplify_move(Op *op) {
    bool multiplies = op->compute == COMPUTE_HALF_FUSED ||
                      (op->compute == COMPUTE_MULTIPLY_ADD && op->sources[2].words == 1);
    if (multiplies && op->source_count == 3 && !op->flags && !op->condition_count &&
        is_zero(&op->sources[0]) && is_zero(&op->sources[1])) {
        op->compute = COMPUTE_MOVE;
        op->sources[0] = op->sources[2];
        op->source_count = 1;
        return true;
    }
    return false;
}

static void drop_zero_addends(Op *op) {
    if (op->compute != COMPUTE_ADD) return;
    while (op->source_count > 1 && is_zero(&op->sources[op->source_count - 1]) &&
           !op->sources[op->source_count - 1].negated)
        op->source_count--;
}

static Op blank_op(Predicate guard) {
    const Value none = {.first = ZERO_REGISTER};
    const Address nowhere = {.base = none, .uniform = none};
    Op op = {.guard = guard,
             .lanes = ALL_LANES,
             .result = none,
             .upper = none,
             .address = nowhere,
             .destination = nowhere};
    for (int i = 0; i < MAX_SOURCES; i++) op.sources[i] = none;
    op.conditions[0].index = TRUE_PREDICATE;
    return op;
}

static void refuse(Op *op, const char *excuse) {
    *op = blank_op(op->guard);
    op->action = ACTION_UNSUPPORTED;
    op->excuse = excuse;
}

static bool decode_form(Decoder *decoder) {
    decoder->op->action = decoder->opcode->action;
    decoder->op->compute = decoder->opcode->compute;
    if (decoder->opcode->form == FORM_IGNORED) return true;
    if (!decoder->statement->understood) return false;
    decode_modifiers(decoder);
    if (action_is_delegated(decoder->op->action) && decoder->op->excuse)
        return decode_refusal(decoder, "is not modelled with these modifiers");
    switch (decoder->opcode->form) {
    case FORM_MEMORY: return decode_memory(decoder);
    case FORM_TENSOR: return decode_tensor(decoder);
    case FORM_CONTROL: return decode_control(decoder);
    case FORM_MBARRIER: return decode_mbarrier(decoder);
    case FORM_BULK: return decode_bulk(decoder);
    case FORM_WARPGROUP: return decode_warpgroup(decoder);
    case FORM_TEXTURE: return decode_texture(decoder);
    default: return decode_arithmetic(decoder);
    }
}

// Its result is not computed either, but that shows only if the result is needed.
static void warn_of_modifier(CodeBuilder *builder, const Decoder *decoder) {
    Cursor modifier = decoder->unknown_modifier, mnemonic = decoder->statement->mnemonic;
    if (builder->warned || cursor_empty(modifier) || decoder->op->action == ACTION_UNSUPPORTED)
        return;
    builder->warned = true;
    text_printf(&builder->program->warnings,
                "%.*s on line %u is timed without its .%.*s, which is not modelled\n",
                (int)min64((int64_t)cursor_length(mnemonic), 60), mnemonic.at,
                decoder->statement->line, (int)min64((int64_t)cursor_length(modifier), 60),
                modifier.at);
}

static bool needs_missing_rounding_mode(const Op *op) {
#ifdef FE_UPWARD
    (void)op;
    return false;
#else
    bool converts = op->compute == COMPUTE_CONVERT && op->type == TYPE_F32;
    return op->rounding != ROUND_NEAREST && (op->type == TYPE_F32 || op->type == TYPE_F64) &&
           !converts && op->compute != COMPUTE_ROUND;
#endif
}

static Decoder decode_statement(Program *program, const Hardware *hardware,
                                const Statement *statement, uint32_t index,
                                uint64_t function_start) {
    Op *op = &program->ops[index];
    *op = blank_op((Predicate){(uint8_t)statement->guard.number, statement->guard.inverted});
    Decoder decoder = {.hardware = hardware,
                       .program = program,
                       .statement = statement,
                       .index = index,
                       .function_start = function_start,
                       .op = op};
    decoder.opcode = opcode_find(statement->opcode, &op->uniform);
    if (!decoder.opcode)
        refuse(op, opcode_excuse(statement->opcode));
    else if (!decode_form(&decoder))
        refuse(op, "is not modelled with these operands");
    else if (op->action == ACTION_UNSUPPORTED || (action_is_delegated(op->action) && op->excuse))
        refuse(op, op->action == ACTION_UNSUPPORTED ? op->excuse
                                                    : "is not modelled with these operands");
    if (statement->payload_lost && !op->excuse)
        op->excuse = "only the encoding has the bits of its NaN; " HOW_TO_LIST;
    if (needs_missing_rounding_mode(op) && !op->excuse)
        op->excuse = "WebAssembly rounds only to the nearest; the command line computes this";
    program->instructions[index] = timing_record(&decoder);
    if (simplify_move(op)) program->instructions[index].flops = 0;
    drop_zero_addends(op);
    return decoder;
}

void code_add(CodeBuilder *builder, const Statement *statement) {
    Program *program = builder->program;
    Decoder decoder = decode_statement(program, builder->hardware, statement, builder->count,
                                       builder->function_start);
    warn_of_modifier(builder, &decoder);
    builder->mnemonic_offsets[builder->count++] = program->mnemonics.length;
    text_add_bytes(&program->mnemonics, statement->mnemonic.at, cursor_length(statement->mnemonic));
    text_add_bytes(&program->mnemonics, "", 1);
}

void code_bind(Program *program, const Hardware *hardware, const Statement *statement,
               uint32_t index, uint64_t function_start) {
    Instruction before = program->instructions[index], *record = &program->instructions[index];
    decode_statement(program, hardware, statement, index, function_start);
    record->mnemonic = before.mnemonic;
    record->origin = before.origin;
    record->tally = before.tally;
}

// No warp may run past the last instruction.
static void close_program(Program *program, uint32_t last) {
    Op *op = &program->ops[last];
    bool leaves = op->action == ACTION_EXIT || op->action == ACTION_BRANCH ||
                  op->action == ACTION_RETURN || op->action == ACTION_UNSUPPORTED;
    if (leaves && !op_may_fall_through(op)) return;
    op->guard = (Predicate){TRUE_PREDICATE, false};
    refuse(op, "is the last in the listing, but the kernel goes on; the listing is cut short");
}

CodeBuilder code_start(Program *program, const Hardware *hardware) {
    return (CodeBuilder){.hardware = hardware,
                         .program = program,
                         .mnemonic_offsets = NEW(size_t, program->workload.instruction_count)};
}

void code_finish(CodeBuilder *builder) {
    Program *program = builder->program;
    for (uint32_t i = 0; i < builder->count; i++)
        program->instructions[i].mnemonic = program->mnemonics.data + builder->mnemonic_offsets[i];
    if (builder->count) close_program(program, builder->count - 1);
    timing_join_tallies(program->instructions, builder->count);
    free(builder->mnemonic_offsets);
}

static void add_statement(const Statement *statement, void *builder) {
    code_add(builder, statement);
}

bool program_decode(Program *program, const Kernel *kernel, const Hardware *hardware,
                    Error *error) {
    CodeBuilder builder = code_start(program, hardware);
    bool read = code_read(program->workload.source, kernel, add_statement, &builder, error);
    code_finish(&builder);
    return read;
}
