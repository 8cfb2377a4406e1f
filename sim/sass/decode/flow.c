#include "sass/decode/flow.h"

#include "sass/decode/flow_memory.h"
#include "sass/decode/range_checks.h"

#include <stdlib.h>

// Each sweep carries facts once around every loop. A join takes 6 KB.
enum { MAX_SWEEPS = 32, MAX_JOINS = 1 << 13 };

typedef struct State {
    Facts at[LOCATION_COUNT];
    bool reached;
} State;

typedef struct Callee {
    State returned;
    bool writes[LOCATION_COUNT];
} Callee;

// Where jumps arrive.
typedef struct Join {
    State *state;
    Callee *callee; // if it is called
} Join;

// After a write under a guard, a location holds one thing where the predicate is true and another
// where it is false. The compiler counts on that to reuse registers.
typedef struct Split {
    uint64_t version; // of the predicate; 0 for none
    Facts when[2];    // by the guard's `inverted`
} Split;

typedef struct Follower {
    const FlowQuestion *question;
    FlowAnswer *answer;
    Join *joins;        // for each op
    bool *range_checks; // likewise
    State now, after_indirect;
    Split splits[LOCATION_COUNT];
    uint64_t versions[PREDICATE_COUNT], last_version;
    Facts polled; // the predicates that the latest barrier counted
    FlowMemory memory;
    bool changed;
} Follower;

// Returns whether it grew.
static bool state_merge(State *state, const State *other) {
    if (!other->reached) return false;
    Origins grown = !state->reached;
    state->reached = true;
    for (int i = 0; i < LOCATION_COUNT; i++) {
        Facts old = state->at[i], new = facts_join(old, other->at[i]);
        grown |= (new.points ^ old.points) | (new.data ^ old.data) | (new.reals ^ old.reals) |
                 (new.perhaps ^ old.perhaps);
        state->at[i] = new;
    }
    return grown;
}

static void forget_splits(Follower *follower) {
    for (int i = 0; i < PREDICATE_COUNT; i++) follower->versions[i] = ++follower->last_version;
}

static Facts read_location(const Follower *follower, const Op *op, int location) {
    const Split *split = &follower->splits[location];
    return split->version == follower->versions[op->guard.index] ? split->when[op->guard.inverted]
                                                                 : follower->now.at[location];
}

static Facts read_locations(const Follower *follower, const Op *op, const Locations *locations) {
    Facts facts = {0};
    for (int i = 0; i < locations->count; i++)
        facts = facts_join(facts, read_location(follower, op, locations->items[i]));
    return facts;
}

static Facts read_word(const Follower *follower, const Op *op, const Value *value, int word) {
    return value_is_register(value) && word < value->words
               ? read_location(follower, op, value->first + word)
               : (Facts){0};
}

static Facts read_address(const Follower *follower, const Op *op, const Address *address) {
    Facts facts = {0};
    for (int word = 0; word < 2; word++)
        facts = facts_join(facts, facts_join(read_word(follower, op, &address->base, word),
                                             read_word(follower, op, &address->uniform, word)));
    return facts;
}

static void write_location(Follower *follower, const Op *op, int location, Facts facts) {
    Split *split = &follower->splits[location];
    Facts *now = &follower->now.at[location];
    uint64_t version = follower->versions[op->guard.index];
    if (op_is_guarded(op)) {
        if (split->version != version) *split = (Split){version, {*now, *now}};
        split->when[op->guard.inverted] = facts;
        *now = facts_join(split->when[0], split->when[1]);
    } else {
        split->version = 0;
        *now = facts;
    }
    if (location >= FIRST_PREDICATE)
        follower->versions[location - FIRST_PREDICATE] = ++follower->last_version;
}

static void note(Facts facts, uint32_t index, Origins *noted, uint32_t *firsts) {
    FOR_LANES_IN(origin, (facts.data | facts.reals) & ~*noted) firsts[origin] = index;
    *noted |= facts.data | facts.reals;
}

static Facts contents_of(const FlowQuestion *question, Origins origins) {
    Facts facts = {.data = origins & ~question->reals, .reals = origins & question->reals};
    FOR_LANES_IN(origin, origins) facts.points |= question->leads_to[origin];
    return facts;
}

static void visit_access(Follower *follower, uint32_t index) {
    const FlowQuestion *question = follower->question;
    const Op *op = &question->ops[index];
    FlowAnswer *answer = follower->answer;
    Facts address = read_address(follower, op, &op->address);
    note(facts_join(address, read_address(follower, op, &op->destination)), index,
         &answer->addresses, answer->first_address);
    Origins origins = op->address.wide ? address.points : 0;
    bool writes = op->action == ACTION_STORE || op->action == ACTION_ATOMIC;
    if (writes) answer->written |= origins;
    Facts contents = contents_of(
        question, op->action == ACTION_ATOMIC ? origins & ~question->counters : origins);
    if (op->action == ACTION_COPY) flow_memory_store(&follower->memory, op, 0, contents);
    for (int i = 0; writes && !origins && i < op->source_count; i++)
        for (int word = 0; word < op->sources[i].words; word++)
            flow_memory_store(&follower->memory, op, word,
                              read_word(follower, op, &op->sources[i], word));
    Locations outputs;
    op_outputs(op, &outputs);
    for (int i = 0; i < outputs.count; i++)
        write_location(follower, op, outputs.items[i],
                       origins ? contents : flow_memory_load(&follower->memory, op, i));
}

static void visit_computation(Follower *follower, uint32_t index) {
    const Op *op = &follower->question->ops[index];
    const Seed *seed = &follower->question->seeds[index];
    Locations locations;
    op_inputs(op, &locations);
    Facts inputs = read_locations(follower, op, &locations);
    if (op->compute == COMPUTE_BARRIER_RESULT) inputs = facts_join(inputs, follower->polled);
    op_outputs(op, &locations);
    for (int i = 0; i < locations.count; i++) {
        bool predicate = locations.items[i] >= FIRST_PREDICATE;
        Facts facts = facts_join(
            inputs, seed->words[op->compute == COMPUTE_CONSTANT ? i % MAX_CONSTANT_WORDS : 0]);
        if (predicate) facts.points = 0;
        if (type_is_float(op->source_type) &&
            (predicate || (op->compute == COMPUTE_CONVERT && !type_is_float(op->type))))
            facts = (Facts){.data = facts.data | facts.reals | facts.perhaps};
        write_location(follower, op, locations.items[i], facts);
    }
}

static void visit_delegated(Follower *follower, uint32_t index) {
    const Op *op = &follower->question->ops[index];
    FlowAnswer *answer = follower->answer;
    Locations locations;
    op_steering(op, &locations);
    Facts address = read_locations(follower, op, &locations), result = {0};
    note(address, index, &answer->addresses, answer->first_address);
    if (op->action == ACTION_BULK && op->selector == BULK_LOAD)
        flow_memory_store(&follower->memory, op, 0,
                          contents_of(follower->question, address.points));
    if (op->action == ACTION_BULK && bulk_writes_global(op->selector))
        answer->written |= address.points;
    if (op->action == ACTION_PRODUCT) {
        op_inputs(op, &locations);
        result = facts_join(read_locations(follower, op, &locations), follower->memory.shared.all);
    }
    op_outputs(op, &locations);
    for (int i = 0; i < locations.count; i++)
        write_location(follower, op, locations.items[i], result);
}

// What the function leaves alone keeps this caller's facts, and not those of all its callers.
static void visit_call(Follower *follower, const Op *op) {
    const Callee *callee = follower->joins[op->target].callee;
    for (int i = 0; callee && i < LOCATION_COUNT; i++)
        if (callee->writes[i]) write_location(follower, op, i, callee->returned.at[i]);
}

static void visit_control(Follower *follower, uint32_t index, Callee *within) {
    const Op *op = &follower->question->ops[index];
    Locations steering;
    op_steering(op, &steering);
    Facts facts = read_locations(follower, op, &steering);
    Origins excused = follower->range_checks[index] ? follower->question->ordinary : 0;
    note((Facts){.data = (facts.data | facts.reals) & ~excused}, index, &follower->answer->branches,
         follower->answer->first_branch);
    if (op->action == ACTION_BARRIER) {
        op_inputs(op, &steering);
        follower->polled = read_locations(follower, op, &steering);
    }
    State *now = &follower->now;
    if (op->action == ACTION_BRANCH || op->action == ACTION_CALL)
        follower->changed |=
            state_merge(follower->joins[op->target].state, now) && op->target <= index;
    if (op->action == ACTION_CALL) visit_call(follower, op);
    if (op->action == ACTION_RETURN && within)
        follower->changed |= state_merge(&within->returned, now);
    if (op->action == ACTION_INDIRECT)
        follower->changed |= state_merge(&follower->after_indirect, now);
    bool leaves = op->action == ACTION_BRANCH || op->action == ACTION_RETURN ||
                  op->action == ACTION_INDIRECT || op->action == ACTION_EXIT ||
                  op->action == ACTION_UNSUPPORTED;
    if (leaves && !op_may_fall_through(op)) now->reached = false;
}

static void arrive(Follower *follower, const Join *join) {
    if (join->state) state_merge(join->state, &follower->now);
    // Code that nothing else leads to is the target of a jump through a register.
    bool jumped_to = join->state && join->state->reached;
    follower->now = jumped_to ? *join->state : follower->after_indirect;
    forget_splits(follower);
}

static void sweep(Follower *follower) {
    const FlowQuestion *question = follower->question;
    FlowAnswer *answer = follower->answer;
    Callee *within = NULL;
    follower->now = (State){.reached = true};
    forget_splits(follower);
    for (uint32_t i = 0; i < question->count; i++) {
        const Op *op = &question->ops[i];
        const Join *join = &follower->joins[i];
        if (join->callee) within = join->callee;
        if (join->state || (!follower->now.reached && follower->after_indirect.reached))
            arrive(follower, join);
        if (!follower->now.reached) continue;
        if (action_is_access(op->action)) {
            note(follower->now.at[FIRST_PREDICATE + op->guard.index], i, &answer->branches,
                 answer->first_branch);
            visit_access(follower, i);
        } else if (action_is_delegated(op->action)) {
            visit_delegated(follower, i);
        } else if (op->action == ACTION_COMPUTE || op->action == ACTION_SAVE) {
            visit_computation(follower, i);
        } else {
            visit_control(follower, i, within);
        }
    }
}

// A function's code runs from where it is called to where the next one is.
static bool prepare(Follower *follower) {
    const FlowQuestion *question = follower->question;
    size_t joins = 0;
    for (const Op *op = question->ops; op < question->ops + question->count; op++) {
        if (op->action != ACTION_BRANCH && op->action != ACTION_CALL) continue;
        Join *join = &follower->joins[op->target];
        if (!join->state && ++joins > MAX_JOINS) return false;
        if (!join->state) join->state = NEW(State, 1);
        if (!join->callee && op->action == ACTION_CALL) join->callee = NEW(Callee, 1);
    }
    Callee *within = NULL;
    for (uint32_t i = 0; i < question->count; i++) {
        if (follower->joins[i].callee) within = follower->joins[i].callee;
        Locations outputs;
        op_outputs(&question->ops[i], &outputs);
        for (int k = 0; within && k < outputs.count; k++) within->writes[outputs.items[k]] = true;
    }
    return true;
}

bool flow_follow(const FlowQuestion *question, FlowAnswer *answer) {
    *answer = (FlowAnswer){0};
    Follower *follower = NEW(Follower, 1);
    follower->question = question;
    follower->answer = answer;
    follower->joins = NEW(Join, question->count);
    follower->range_checks = range_checks_find(question->ops, question->count);
    flow_memory_start(&follower->memory, question->ops, question->count);
    bool prepared = prepare(follower), settled = false;
    for (int sweeps = 0; prepared && !settled && sweeps < MAX_SWEEPS; sweeps++) {
        follower->changed = follower->memory.changed = false;
        sweep(follower);
        settled = !follower->changed && !follower->memory.changed;
    }
    for (uint32_t i = 0; i < question->count; i++) {
        free(follower->joins[i].state);
        free(follower->joins[i].callee);
    }
    free(follower->memory.first_cells);
    free(follower->range_checks);
    free(follower->joins);
    free(follower);
    return settled;
}
