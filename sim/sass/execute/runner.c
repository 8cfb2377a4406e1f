// The Runner of a program: its warps' storage, and one step of one warp.
#include "base/hints.h"
#include "sass/execute/machine.h"

#include <stdlib.h>

static void start_warp(const Machine *machine, WarpValues *warp) {
    const Program *program = machine->program;
    int64_t threads =
        dim3_count(program->workload.launch.block) - (int64_t)warp->number * WARP_SIZE;
    warp->pc = 0;
    warp->active = warp->alive = threads >= WARP_SIZE ? ALL_LANES : (1U << threads) - 1;
    warp->group_count = 0;
    warp->idle_yields = 0;
    warp->last_poll = NULL;
    warp->regs = (int32_t)round_up(program->compiled_regs, 8);
    warp->products = 0;
    memset(warp->convergence, 0, sizeof warp->convergence);
    memset(warp->poll_rounds, 0, sizeof warp->poll_rounds);
    memset(warp->predicates, 0, sizeof warp->predicates);
    warp->predicates[TRUE_PREDICATE] = ALL_LANES;
    for (int i = 0; i < program->initial_count; i++)
        lanes_fill(warp->registers[program->initial[i]], 0);
    if (warp->has_doubts) memset(warp->doubts, 0, LOCATION_COUNT * sizeof(Doubt));
    warp->has_doubts = false;
    pages_clear(&warp->local);
}

// A runner without an SM takes samples. No launch runs a block twice, and one that met its own
// earlier stores could fail where the kernel does not, so a second run starts from fresh memory.
static void note_sample(Machine *machine, int64_t block) {
    uint32_t hash = (uint32_t)scramble((uint64_t)block), item = (uint32_t)(block % UINT32_MAX) + 1;
    uint32_t probes = 0;
    for (uint32_t other; (other = table_next(&machine->sampled, hash, &probes));) {
        if (other != item) continue;
        pages_clear(&machine->own_global);
        table_clear(&machine->sampled);
        break;
    }
    table_add(&machine->sampled, hash, item);
}

static bool start_block(Runner *runner, int slot, int64_t index, Error *error) {
    (void)error;
    Machine *machine = (Machine *)runner;
    BlockValues *block = &machine->blocks[slot];
    Dim3 position = dim3_position(machine->program->workload.launch.grid, index);
    if (machine_is_untimed(machine)) note_sample(machine, index);
    block->turn++;
    block->linear_index = index;
    block->clock_reads = 0;
    block->spare_regs = 0;
    block->rank = (uint32_t)launch_rank(&machine->program->workload.launch, index);
    block->index[0] = (uint32_t)position.x;
    block->index[1] = (uint32_t)position.y;
    block->index[2] = (uint32_t)position.z;
    memset(block->polls, 0, sizeof block->polls);
    pages_clear(&block->shared);
    for (int i = 0; i < machine->warps_per_block; i++)
        start_warp(machine, &machine->warps[slot * machine->warps_per_block + i]);
    return true;
}

static Pc pc_of(const WarpValues *warp) {
    return warp->active ? (Pc)warp->pc : PC_ENDED;
}

static Pc peek(const Runner *runner, int number) {
    return pc_of(&((const Machine *)runner)->warps[number]);
}

static bool check_steering(const Machine *machine, const WarpValues *warp, const Op *op,
                           uint32_t mask, Error *error) {
    Locations steering;
    op_steering(op, &steering);
    uint32_t unsure = warp->doubts[FIRST_PREDICATE + op->guard.index].lanes & warp->active;
    Doubt doubt = values_doubt(warp, &steering, mask | unsure);
    return !doubt.lanes || fault_not_computed(machine, warp, doubt, error);
}

// The lanes that come first among those with their value, after MATCH.ANY. Others take one turn.
static uint32_t match_groups(const Machine *machine, const Op *op, uint32_t mask) {
    if (op->compute != COMPUTE_MATCH || op_has(op, FLAG_ALL)) return 1;
    uint32_t groups = 0;
    FOR_LANES_IN(i, mask) groups += !(machine->outputs.words[0][i] & ((1U << i) - 1));
    return groups;
}

static void note_indices(const WarpValues *warp, const Op *op, Addresses *indices) {
    FOR_LANES(i) indices->lanes[i] = 0;
    for (const Value *source = op->sources; source < op->sources + 2; source++)
        if (value_is_register(source))
            FOR_LANES(i) indices->lanes[i] += warp->registers[source->first][i];
}

static OUT_OF_LINE bool delegate(Machine *machine, WarpValues *warp, const Op *op, Effect *effect,
                                 Error *error) {
    effect->signals = machine->signals;
    effect->signal_count = 0;
    effect->suspends = false;
    switch (effect->mask ? op->action : ACTION_MEET) {
    case ACTION_MBARRIER: return mbarrier_execute(machine, warp, op, effect, error);
    case ACTION_BULK: return bulk_execute(machine, warp, op, effect, error);
    case ACTION_PRODUCT: return product_execute(machine, warp, op, effect, error);
    case ACTION_TEXTURE: return texture_execute(machine, warp, op, effect, error);
    case ACTION_RESIZE: return resize_execute(machine, warp, op, effect, error);
    default: return true;
    }
}

static bool act(Machine *machine, WarpValues *warp, const Op *op, Effect *effect, Error *error) {
    if (op->action == ACTION_COMPUTE) {
        if (op_indexes_constants(op)) note_indices(warp, op, &effect->addresses);
        values_compute(machine, warp, op, effect->mask);
        effect->groups = match_groups(machine, op, effect->mask);
    } else if (warp->has_doubts && !check_steering(machine, warp, op, effect->mask, error)) {
        return false;
    } else if (action_is_access(op->action)) {
        if (!access_execute(machine, warp, op, effect, error)) return false;
    } else if (action_is_delegated(op->action)) {
        if (!delegate(machine, warp, op, effect, error)) return false;
    } else if (op->action != ACTION_UNSUPPORTED) {
        return control_execute(machine, warp, op, effect, error);
    } else if (effect->mask) {
        return fault_unsupported(machine, warp, lowest_bit(effect->mask), error);
    }
    warp->pc++;
    return true;
}

// Kept out of line, so that an instruction with nothing to do saves no registers.
static OUT_OF_LINE Pc execute_action(Machine *machine, WarpValues *warp, const Op *op,
                                     Effect *effect, Error *error) {
    return act(machine, warp, op, effect, error) ? pc_of(warp) : PC_FAILED;
}

static Pc execute(Runner *runner, int number, Effect *effect, Error *error) {
    Machine *machine = (Machine *)runner;
    WarpValues *warp = &machine->warps[number];
    const Op *op = &machine->ops[warp->pc];
    effect->mask = warp->active & warp_predicate(warp, op->guard);
    if (op->action != ACTION_NONE) return execute_action(machine, warp, op, effect, error);
    return (Pc)++warp->pc;
}

static bool is_idle(const Op *op, const Instruction *instruction) {
    if (instruction->pipe == PIPE_GLOBAL || instruction->operation == OP_BARRIER) return false;
    return op->action == ACTION_NONE ||
           (action_is_access(op->action) && op->space == SPACE_SHARED && !op->moves_values);
}

static Pc pass_over(Runner *runner, int number, int64_t most) {
    Machine *machine = (Machine *)runner;
    uint32_t pc = machine->warps[number].pc;
    while (most-- > 0 && is_idle(&machine->ops[pc], &machine->program->instructions[pc])) pc++;
    return (Pc)(machine->warps[number].pc = pc);
}

static void prefetch_warp(const Runner *runner, int number) {
    const WarpValues *warp = &((const Machine *)runner)->warps[number];
    prefetch_between(warp, warp->convergence);
}

static void close_machine(Runner *runner) {
    Machine *machine = (Machine *)runner;
    for (int i = 0; i < machine->block_slots; i++) pages_clear(&machine->blocks[i].shared);
    for (int i = 0; i < machine->block_slots * machine->warps_per_block; i++)
        pages_clear(&machine->warps[i].local);
    pages_clear(&machine->own_global);
    watch_release(machine);
    free(machine->sampled.entries);
    free(machine->bulk_rows.items);
    free(machine->warps);
    free(machine->blocks);
    free(machine->registers);
    free(machine->thread_indices);
    free(machine->doubts);
    free(machine);
}

// For each warp of a block, threadIdx.x, y and z.
static Lanes *index_threads(Dim3 block, int warps) {
    Lanes *indices = NEW(Lanes, 3 * (size_t)warps);
    for (size_t warp = 0; warp < (size_t)warps; warp++) {
        FOR_LANES(lane) {
            Dim3 position = dim3_position(block, (int64_t)warp * WARP_SIZE + lane);
            indices[3 * warp][lane] = (uint32_t)position.x;
            indices[3 * warp + 1][lane] = (uint32_t)position.y;
            indices[3 * warp + 2][lane] = (uint32_t)position.z;
        }
    }
    return indices;
}

// Every step issues an instruction, so the step budget is never spent.
Runner *program_open(const Workload *workload, int block_slots, int64_t step_budget) {
    (void)step_budget;
    const Program *program = (const Program *)workload;
    Machine *machine = NEW(Machine, 1);
    machine->runner = (Runner){.start_block = start_block,
                               .peek = peek,
                               .execute = execute,
                               .pass_over = pass_over,
                               .prefetch = prefetch_warp,
                               .close = close_machine,
                               .deliver = mbarrier_deliver,
                               .retry = mbarrier_retry,
                               .suspension = mbarrier_suspension,
                               .begin_watch = watch_begin,
                               .end_watch = watch_end};
    machine->program = program;
    machine->provide = services_imitate;
    machine->ops = program->ops;
    machine->block_slots = block_slots;
    machine->warps_per_block = (int)divide_up(dim3_count(workload->launch.block), WARP_SIZE);
    machine->own_global = (Pages){.image = &program->image, .total = &machine->page_total};
    machine->global = &machine->own_global;
    machine->thread_indices = index_threads(workload->launch.block, machine->warps_per_block);

    machine->blocks = NEW(BlockValues, (size_t)block_slots);
    for (int i = 0; i < block_slots; i++) {
        machine->blocks[i].image = &program->image;
        machine->blocks[i].runner = &machine->runner;
        machine->blocks[i].first_warp = i * machine->warps_per_block;
        machine->blocks[i].shared.total = &machine->page_total;
    }
    size_t per_block = (size_t)machine->warps_per_block, count = (size_t)block_slots * per_block;
    machine->warps = NEW(WarpValues, count);
    machine->registers = NEW(RegisterRow, (count / WARPS_PER_ROW + 1) * REGISTER_COUNT + 1);
    machine->doubts = NEW(Doubt, count * LOCATION_COUNT);
    for (size_t i = 0; i < count; i++) {
        WarpValues *warp = &machine->warps[i];
        uint32_t *first_row = machine->registers[i / WARPS_PER_ROW * REGISTER_COUNT];
        first_row += -(uintptr_t)first_row % sizeof(Lanes) / sizeof(uint32_t); // on whole lines
        warp->registers = (RegisterRow *)&first_row[i % WARPS_PER_ROW * WARP_SIZE];
        warp->doubts = &machine->doubts[i * LOCATION_COUNT];
        warp->block = &machine->blocks[i / per_block];
        warp->number = (int)(i % per_block);
        warp->thread_index = (const Lanes *)&machine->thread_indices[3 * (i % per_block)];
        warp->local.total = &machine->page_total;
    }
    return &machine->runner;
}
