// Branches, convergence barriers and block barriers.
#include "sass/decode/decoder.h"

// Takes the number that the op has as its last source.
static bool take_number(Op *op, uint64_t *number) {
    if (!op->source_count || value_is_register(&op->sources[op->source_count - 1])) return false;
    *number = op->sources[--op->source_count].number;
    return true;
}

// Its address has 64 bits, which name a function of the module and a place in it.
static bool decode_absolute_target(Decoder *decoder) {
    Op *op = decoder->op;
    uint64_t address = 0;
    if (!decoder->program->function_starts)
        return decode_refusal(decoder,
                              "calls a function outside the listing, such as printf, malloc "
                              "or a failed assert; `smsim run` runs the whole program");
    if (take_number(op, &address) && !op->source_count)
        return op->action == ACTION_CALL &&
               program_find_code(decoder->program, address, &op->target);
    if (op->action == ACTION_CALL) op->action = ACTION_INDIRECT;
    op->sources[0].words = 2;
    return op->source_count == 1 && !address && op->sources[0].first % 2 == 0;
}

static bool decode_target(Decoder *decoder) {
    Op *op = decoder->op;
    uint64_t address = 0;
    if (op_has(op, FLAG_ABS)) return decode_absolute_target(decoder);
    if (!take_number(op, &address)) return op->action == ACTION_INDIRECT && op->source_count == 1;
    address += op->action == ACTION_INDIRECT ? (uint64_t)(decoder->index + 1) * INSTRUCTION_BYTES
                                             : decoder->function_start;
    if (op->action == ACTION_CALL && op->source_count) op->action = ACTION_INDIRECT;
    if (op->action == ACTION_INDIRECT || op->action == ACTION_RETURN) {
        op->target = (uint32_t)address;
        return op->source_count == 1;
    }
    if (address % INSTRUCTION_BYTES ||
        address / INSTRUCTION_BYTES >= decoder->program->workload.instruction_count)
        return decode_refusal(
            decoder, "jumps to an address where the listing has no instruction; is it cut short?");
    op->target = (uint32_t)(address / INSTRUCTION_BYTES);
    return true;
}

static bool decode_terms(Decoder *decoder, bool *names_barrier) {
    const Statement *statement = decoder->statement;
    Op *op = decoder->op;
    for (int i = 0; i < statement->term_count; i++) {
        const Term *term = &statement->terms[i];
        bool valid = true;
        if (term->kind == TERM_CONVERGENCE) {
            if (op->action == ACTION_SAVE && i == 0) op->action = ACTION_RESTORE;
            op->selector = (uint8_t)term->number;
            *names_barrier = true;
        } else if (term->kind == TERM_PREDICATE) {
            valid = decode_condition(decoder, term);
        } else {
            valid = (op->action == ACTION_SAVE ? decode_result : decode_source)(decoder, term, 1);
        }
        if (!valid) return false;
    }
    return !op->excuse && op->condition_count <= 1;
}

bool decode_control(Decoder *decoder) {
    Op *op = decoder->op;
    bool names_barrier = false;
    if (op->excuse) return decode_refusal(decoder, "is not modelled with these modifiers");
    // This sleep ends with the phase of an mbarrier, for which the try_wait around it waits too.
    if (statement_has(decoder->statement, "SYNCS")) op->action = ACTION_YIELD;
    if (op->action == ACTION_YIELD) return true;
    if (!decode_terms(decoder, &names_barrier)) return false;
    switch (op->action) {
    case ACTION_BRANCH:
    case ACTION_CALL:
    case ACTION_RETURN:
    case ACTION_INDIRECT: return decode_target(decoder);
    case ACTION_BARRIER: return op->source_count > 0;
    case ACTION_EXIT:
    case ACTION_SLEEP:
    case ACTION_WARPSYNC: return true;
    default: return names_barrier;
    }
}
