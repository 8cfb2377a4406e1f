// One warp's turn.
#include "base/hints.h"
#include "sass/whole/quick_access.h"

#include <math.h>

// A turn ends after this many instructions or polls, so that a warp that waits lets others run.
enum { TURN_INSTRUCTIONS = 4096, SPINNING_TURN = 128, TURN_POLLS = 8 };

enum { FLOAT_INFINITY = 0x7f800000, FLOAT_NAN = 0x7fffffff };

// A step's source. `bases` has the warp's registers and the plan's numbers.
#define SOURCE(index) (bases[step->fixed[index]] + step->sources[index])

LANE_HELPER uint32_t with_sign(uint32_t word, uint32_t flip) {
    return (word ^ flip) - flip;
}

LANE_HELPER void fuse(const Step *step, uint32_t *const *bases, uint32_t mask) {
    const uint32_t *a = SOURCE(0), *b = SOURCE(1), *c = SOURCE(2);
    uint32_t flip_product = step->flips[0] ^ step->flips[1], flip_addend = step->flips[2];
    Lanes result;
    FOR_LANES(i) {
        float value =
            fmaf(as_float(a[i] ^ flip_product), as_float(b[i]), as_float(c[i] ^ flip_addend));
        uint32_t bits = float_bits(value);
        result[i] = (int32_t)(bits & FLOAT_NAN) > FLOAT_INFINITY ? FLOAT_NAN : bits;
    }
    lanes_put(bases[0] + step->result, result, mask);
}

LANE_HELPER void add(const Step *step, uint32_t *const *bases, uint32_t mask) {
    const uint32_t *a = SOURCE(0), *b = SOURCE(1), *c = SOURCE(2), *flips = step->flips;
    Lanes result;
    FOR_LANES(i)
    result[i] = with_sign(a[i], flips[0]) + with_sign(b[i], flips[1]) + with_sign(c[i], flips[2]);
    lanes_put(bases[0] + step->result, result, mask);
}

LANE_HELPER void multiply_add(const Step *step, uint32_t *const *bases, uint32_t mask) {
    const uint32_t *a = SOURCE(0), *b = SOURCE(1), *c = SOURCE(2), *flips = step->flips;
    Lanes result;
    FOR_LANES(i)
    result[i] = with_sign(a[i] * b[i], flips[0] ^ flips[1]) + with_sign(c[i], flips[2]);
    lanes_put(bases[0] + step->result, result, mask);
}

LANE_HELPER void multiply_wide(const Step *step, uint32_t *const *bases, uint32_t mask) {
    const uint32_t *a = SOURCE(0), *b = SOURCE(1), *add_low = SOURCE(2), *add_high = SOURCE(3);
    uint32_t is_signed = -(uint32_t)step->is_signed;
    Lanes low, high;
    FOR_LANES(i) {
        // A signed product is the unsigned one, less each factor where the other is negative.
        uint32_t excess = (b[i] & -(a[i] >> 31)) + (a[i] & -(b[i] >> 31));
        low[i] = a[i] * b[i] + add_low[i];
        high[i] = (uint32_t)((uint64_t)a[i] * b[i] >> 32) - (excess & is_signed) + add_high[i] +
                  (low[i] < add_low[i]);
    }
    RegisterRow *result = (RegisterRow *)(bases[0] + step->result);
    lanes_put(result[0], low, mask);
    lanes_put(result[1], high, mask);
}

LANE_HELPER void move(const Step *step, uint32_t *const *bases, uint32_t mask) {
    Lanes words[STEP_SOURCES];
    for (int word = 0; word < step->words; word++) FOR_LANES(i) words[word][i] = SOURCE(word)[i];
    RegisterRow *result = (RegisterRow *)(bases[0] + step->result);
    for (int word = 0; word < step->words; word++) lanes_put(result[word], words[word], mask);
}

// Goes on while the steps are quick, and at most to the end of the turn. Returns how many it ran.
VECTORISED static int run_quickly(Worker *worker, int allowance) {
    WarpValues *warp = worker->warp;
    const Plan *plan = worker->plan;
    const Op *ops = plan->program->ops;
    uint32_t *const bases[] = {warp->registers[0], (uint32_t *)plan->numbers.items};
    uint32_t pc = warp->pc, active = warp->active;
    int done = 0;
    for (; done < allowance; done++) {
        const Step *step = &plan->steps[pc];
        uint32_t mask =
            active & (warp->predicates[step->guard.index] ^ -(uint32_t)step->guard.inverted);
        StepKind kind = mask || step->kind == STEP_GENERAL ? step->kind : STEP_NOTHING;
        uint32_t written = mask | -(uint32_t)step->uniform, next = pc + 1;
        bool quick = true;
        switch (kind) {
        case STEP_NOTHING: break;
        case STEP_MOVE: move(step, bases, written); break;
        case STEP_ADD: add(step, bases, written); break;
        case STEP_MULTIPLY_ADD: multiply_add(step, bases, written); break;
        case STEP_MULTIPLY_WIDE: multiply_wide(step, bases, written); break;
        case STEP_FUSED: fuse(step, bases, written); break;
        case STEP_LOAD: quick = quick_load(worker, step, &ops[pc], pc, mask); break;
        case STEP_GLOBAL_STORE:
            quick =
                worker->resident->stored[warp->number] && quick_store(worker, &ops[pc], pc, mask);
            break;
        case STEP_STORE: quick = quick_store(worker, &ops[pc], pc, mask); break;
        case STEP_BRANCH:
            quick = mask == active;
            next = step->result;
            break;
        case STEP_COMPUTE:
            warp->pc = pc;
            values_compute(worker->resident->machine, warp, &ops[pc], mask);
            if (UNLIKELY(warp->has_doubts)) allowance = 0;
            break;
        case STEP_GENERAL: quick = false;
        }
        if (!quick) break;
        pc = next;
    }
    warp->pc = pc;
    return done;
}

static Pause fail(Worker *worker, uint32_t pc) {
    if (worker->stored_blame) {
        WarpValues then = *worker->warp;
        then.pc = pc;
        Blame blame = worker->stored_blame;
        fault_not_computed(worker->resident->machine, &then, (Doubt){then.active, blame - 1},
                           &worker->error);
    }
    return PAUSE_FAILED;
}

// On a GPU the warps of a block start together, so all load before any stores. Kernels in which
// several warps compute the same element rely on that.
static bool comes_to_first_store(Worker *worker) {
    bool *stored = &worker->resident->stored[worker->warp->number], first = !*stored;
    *stored = true;
    worker->changes += first;
    return first;
}

static Pause pause_at_barrier(const Op *op) {
    return op_has(op, FLAG_ARV) ? PAUSE_ARRIVED : PAUSE_BARRIER;
}

Pause steps_run(Worker *worker, Effect *effect) {
    WarpValues *warp = worker->warp;
    Runner *runner = &worker->resident->machine->runner;
    const Plan *plan = worker->plan;
    for (int left = plan->spins ? SPINNING_TURN : TURN_INSTRUCTIONS, polls = 0;
         left > 0 && polls < TURN_POLLS; left--) {
        int done = warp->has_doubts ? 0 : run_quickly(worker, left);
        left -= done;
        uint32_t pc = warp->pc;
        worker->instructions += done;
        if (plan->steps[pc].kind == STEP_GLOBAL_STORE && comes_to_first_store(worker))
            return PAUSE_TURN;
        worker->instructions++;
        Pc next = runner->execute(runner, warp->number, effect, &worker->error);
        if (next == PC_FAILED || worker->stored_blame) return fail(worker, pc);
        if (next == PC_ENDED) return PAUSE_ENDED;
        if (!effect->mask) continue;
        if (plan->program->ops[pc].action == ACTION_BARRIER)
            return pause_at_barrier(&plan->program->ops[pc]);
        if (plan->spins && plan->program->ops[pc].action == ACTION_SLEEP) return PAUSE_SLEPT;
        if (plan->steps[pc].cooperates) {
            if (!waits_follow(worker, pc, effect)) return PAUSE_FAILED;
            if (worker->resident->awaited[warp->number] != NO_BARRIER) return PAUSE_TURN;
            polls += plan->program->instructions[pc].operation == OP_AWAIT;
        }
        polls += plan->steps[pc].polls;
        worker->polled |= plan->steps[pc].polls;
    }
    return PAUSE_TURN;
}
