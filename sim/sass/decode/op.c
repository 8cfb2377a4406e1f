#include "sass/decode/op.h"

static void add_value(Locations *locations, const Value *value) {
    if (!value_is_register(value)) return;
    for (int word = 0; word < value->words; word++)
        locations->items[locations->count++] = (uint16_t)(value->first + word);
}

static void add_predicate(Locations *locations, int index) {
    if (index != TRUE_PREDICATE)
        locations->items[locations->count++] = (uint16_t)(FIRST_PREDICATE + index);
}

static void add_conditions(Locations *locations, const Op *op) {
    for (int i = 0; i < op->condition_count; i++) add_predicate(locations, op->conditions[i].index);
}

static void add_sources(Locations *locations, const Op *op) {
    for (int i = 0; i < op->source_count; i++) add_value(locations, &op->sources[i]);
}

void op_inputs(const Op *op, Locations *inputs) {
    inputs->count = 0;
    add_predicate(inputs, op->guard.index);
    if (op->excuse) return;
    add_sources(inputs, op);
    add_conditions(inputs, op);
}

void op_steering(const Op *op, Locations *steering) {
    steering->count = 0;
    if (op->action == ACTION_NONE || op->action == ACTION_COMPUTE) return;
    add_predicate(steering, op->guard.index);
    if (op->action == ACTION_UNSUPPORTED || op->action == ACTION_PRODUCT) return;
    // A barrier's condition is what it counts.
    if (op->action != ACTION_BARRIER) add_conditions(steering, op);
    int sources = action_is_access(op->action) ? 0 : op->source_count - op_stores_texels(op);
    for (int i = 0; i < sources; i++) add_value(steering, &op->sources[i]);
    add_value(steering, &op->address.base);
    add_value(steering, &op->address.uniform);
    add_value(steering, &op->destination.base);
    add_value(steering, &op->destination.uniform);
}

void op_outputs(const Op *op, Locations *outputs) {
    outputs->count = 0;
    add_value(outputs, &op->result);
    add_value(outputs, &op->upper);
    for (int i = 0; i < op->verdict_count; i++) add_predicate(outputs, op->verdicts[i]);
}
