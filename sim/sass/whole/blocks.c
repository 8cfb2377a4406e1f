// A worker's blocks. As a rule it runs one to its end and takes the next. If that one waits for
// others, it starts more, up to as many as the GPU holds, and they take turns.
#include "model/position.h"
#include "sass/whole/state.h"

#include <stdlib.h>

enum {
    INSTRUCTIONS_BETWEEN_LOOKS = 1 << 18,
    PATIENT_ROUNDS = 256,    // of polling that changes memory, before more blocks start
    ROUNDS_PER_STATE = 256,  // of those that change nothing, between two looks for a repeat
    LONGEST_SLEEP = 1 << 14, // rounds
    LAST_STRETCH = 1 << 25,
};

static Resident create_resident(Worker *worker) {
    const Program *program = worker->plan->program;
    Machine *machine = (Machine *)program_open(&program->workload, 1, 0);
    machine->ending = &worker->ending;
    machine->provide = driver_provide;
    machine->runner.peer = waits_find_peer;
    machine->runner.host = worker;
    size_t warps = (size_t)machine->warps_per_block;
    Resident resident = {.machine = machine,
                         .cluster_arrivals = NEW(uint32_t, warps),
                         .own_shared = NEW(DirectSpace, 1),
                         .awaited = NEW(int8_t, warps),
                         .stored = NEW(bool, warps),
                         .shared = NEW(uint8_t, program->shared_bytes),
                         .stacks = NEW(uint8_t, warps * stack_bytes_of_warp(program)),
                         .lowest_local = (uint64_t)program->workload.local_bytes,
                         .shadows =
                             NEW(Shadow, worker->plan->watches ? program->shared_bytes / 4 : 0)};
    direct_connect(worker, &resident);
    return resident;
}

// What a kernel reads before it writes is zero, so that it does not depend on the block before.
static void clear_memory(const Plan *plan, Resident *resident) {
    const Program *program = plan->program;
    memset(resident->shared + program->shared_start, 0,
           program->shared_bytes - program->shared_start);
    uint64_t stacks = stack_bytes_of_warp(program),
             used = local_place(resident->lowest_local / 16 * 16, 0);
    for (int i = 0; used < stacks && i < resident->machine->warps_per_block; i++)
        memset(resident->stacks + (uint64_t)i * stacks + used, 0, stacks - used);
    resident->lowest_local = (uint64_t)program->workload.local_bytes;
    if (++resident->stretch < LAST_STRETCH || !plan->watches) return;
    memset(resident->shadows, 0, program->shared_bytes / 4 * sizeof(Shadow));
    resident->stretch = 1;
}

static void start_block(Worker *worker) {
    const Plan *plan = worker->plan;
    if (worker->resident_count == worker->residents.count)
        *LIST_PUSH(worker->residents) = create_resident(worker);
    Resident *resident = &worker->residents.items[worker->resident_count++];
    Runner *runner = &resident->machine->runner;
    resident->turn = worker->next_block++;
    resident->block = launch_block_in_turn(&plan->program->workload.launch, resident->turn);
    resident->running = resident->machine->warps_per_block;
    resident->stalled = false;
    memset(resident->awaited, NO_BARRIER, (size_t)resident->running);
    memset(resident->stored, false, (size_t)resident->running);
    memset(resident->cluster_arrivals, 0, (size_t)resident->running * sizeof(uint32_t));
    memset(resident->barriers, 0, sizeof resident->barriers);
    clear_memory(plan, resident);
    runner->start_block(runner, 0, resident->block, &worker->error);
}

// Without clusters, each block is one. Returns false if none is left.
static bool start_cluster(Worker *worker) {
    Plan *plan = worker->plan;
    if (worker->next_block == worker->end_block) {
        worker->next_block = min64(atomic_fetch_add(&plan->next_block, plan->batch), plan->blocks);
        worker->end_block = min64(worker->next_block + plan->batch, plan->blocks);
    }
    if (worker->next_block >= min64(worker->end_block, plan->first_failed)) return false;
    for (int rank = 0; rank < plan->cluster_blocks; rank++) start_block(worker);
    return true;
}

static void release_if_complete(Resident *resident, int barrier) {
    int arrived = resident->barriers[barrier].arrived,
        expected = resident->barriers[barrier].expected;
    if (!arrived || arrived < (expected ? expected : resident->running)) return;
    resident->barriers[barrier].arrived = 0;
    resident->stretch++;
    for (int i = 0; i < resident->machine->warps_per_block; i++)
        if (resident->awaited[i] == barrier) resident->awaited[i] = NO_BARRIER;
}

// Gives each warp that can run a turn.
static bool run_round(Worker *worker, Resident *resident) {
    Effect effect;
    resident->stalled = true;
    worker->resident = resident;
    for (int i = 0; i < resident->machine->warps_per_block; i++) {
        worker->warp = &resident->machine->warps[i];
        if (!worker->warp->active ||
            (resident->awaited[i] != NO_BARRIER && !waits_are_over(worker, resident, i)))
            continue;
        resident->stalled = false;
        Pause pause = steps_run(worker, &effect);
        if (pause == PAUSE_FAILED) return false;
        worker->stirred |= pause != PAUSE_SLEPT;
        if (pause == PAUSE_ENDED) {
            resident->running--;
            worker->changes++;
            for (int barrier = 0; barrier < MAX_BARRIERS; barrier++)
                release_if_complete(resident, barrier);
        } else if (pause != PAUSE_TURN && pause != PAUSE_SLEPT) {
            if (pause == PAUSE_BARRIER) resident->awaited[i] = (int8_t)effect.barrier;
            resident->barriers[effect.barrier].arrived++;
            resident->barriers[effect.barrier].expected = (int)(effect.barrier_threads / WARP_SIZE);
            release_if_complete(resident, (int)effect.barrier);
        }
    }
    return true;
}

static uint64_t add_words(uint64_t hash, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < count; i++)
        hash = (hash ^ hash >> 29 ^ words[i]) * UINT64_C(0x9e3779b97f4a7c15);
    return hash;
}

static uint64_t state_of(const Worker *worker) {
    uint64_t hash = 1;
    int64_t regs = worker->plan->program->workload.launch.regs;
    for (size_t i = 0; i < worker->resident_count; i++) {
        const Machine *machine = worker->residents.items[i].machine;
        hash = scramble(hash + (uint64_t)machine->blocks->clock_reads);
        for (const WarpValues *warp = machine->warps;
             warp < machine->warps + machine->warps_per_block; warp++) {
            hash = add_words(hash, (uint32_t[]){warp->pc, warp->active, warp->idle_yields}, 3);
            hash = add_words(hash, warp->predicates, PREDICATE_COUNT);
            for (int row = 0; warp->active && row < regs; row++)
                hash = add_words(hash, warp->registers[row], WARP_SIZE);
            for (int row = FIRST_UNIFORM; warp->active && row < REGISTER_COUNT; row++)
                hash = add_words(hash, warp->registers[row], 1);
        }
    }
    return hash;
}

// While memory stays as it is, a state that comes back will do so for ever. The one that is kept
// is renewed at each power of two, as in Brent's method.
static bool repeats_itself(Worker *worker) {
    int64_t rounds = worker->silent_rounds;
    if (rounds % ROUNDS_PER_STATE) return false;
    uint64_t state = state_of(worker);
    if (rounds > ROUNDS_PER_STATE && state == worker->kept_state) return true;
    if (count_bits((uint64_t)rounds) == 1) worker->kept_state = state;
    return false;
}

static bool fail_for_ever(Worker *worker) {
    const Plan *plan = worker->plan;
    const Resident *resident = worker->resident = worker->residents.items;
    int warp = 0;
    while (warp + 1 < resident->machine->warps_per_block &&
           (!resident->machine->warps[warp].active || resident->awaited[warp] != NO_BARRIER))
        warp++;
    error_set(&worker->error, "%s: block %lld can never end, since %s",
              worker->polled ? "deadlock" : "an endless loop", (long long)resident->block,
              worker->polled ? "it waits for a value that no running block writes"
                             : "nothing in its loop changes");
    if (worker->polled && worker->next_block < plan->blocks)
        error_append(&worker->error,
                     "; blocks that wait for each other must all fit at once, and this GPU holds "
                     "%lld of the %lld",
                     (long long)plan->most_resident, (long long)plan->blocks);
    else if (worker->polled)
        error_append(&worker->error, "; the host and other kernels do not run beside it here");
    return position_blame(&plan->program->workload,
                          &plan->program->instructions[resident->machine->warps[warp].pc],
                          &worker->error);
}

static void start_more_blocks(Worker *worker) {
    int64_t wanted = min64(2 * (int64_t)worker->resident_count, worker->plan->most_resident);
    while ((int64_t)worker->resident_count < wanted && start_cluster(worker))
        worker->silent_rounds = 0;
    worker->polling_rounds = 0;
}

static void drop_ended_clusters(Worker *worker) {
    Resident *residents = worker->residents.items;
    size_t kept = 0, size = (size_t)worker->plan->cluster_blocks;
    for (size_t first = 0; first < worker->resident_count; first += size) {
        if (!waits_cluster_runs(worker, &residents[first])) {
            worker->blocks_done += (int64_t)size;
            worker->polling_rounds = 0;
            continue;
        }
        for (size_t i = first; i < first + size; i++, kept++) {
            if (kept == i) continue;
            Resident ended = residents[kept];
            residents[kept] = residents[i];
            residents[i] = ended;
        }
    }
    worker->resident_count = kept;
}

// cuda::barrier polls and sleeps by the clock, so such a warp never comes back to a state.
static bool sleeps_for_ever(Worker *worker, bool changed) {
    worker->sleepy_rounds =
        changed || worker->stirred || worker->polled ? 0 : worker->sleepy_rounds + 1;
    if (!worker->plan->spins || worker->sleepy_rounds < LONGEST_SLEEP) return false;
    const Workload *workload = &worker->plan->program->workload;
    const Resident *resident = worker->resident = worker->residents.items;
    error_set(&worker->error,
              "deadlock: the warps of block %lld poll an mbarrier whose phase never ends",
              (long long)resident->block);
    for (int i = resident->machine->warps_per_block; i-- > 0;)
        if (resident->machine->warps[i].active && resident->awaited[i] == NO_BARRIER)
            position_blame(workload, &workload->instructions[resident->machine->warps[i].pc],
                           &worker->error);
    return true;
}

static bool run_residents(Worker *worker) {
    int64_t changes = worker->changes;
    worker->polled = worker->stirred = false;
    for (size_t i = 0; i < worker->resident_count; i++)
        if (!run_round(worker, &worker->residents.items[i])) return false;
    if (worker->changes != changes) worker->time_limits = 0;
    if (!waits_break_standstill(worker) || sleeps_for_ever(worker, worker->changes != changes))
        return false;
    drop_ended_clusters(worker);
    worker->silent_rounds = worker->changes == changes ? worker->silent_rounds + 1 : 0;
    if (worker->polled && (worker->silent_rounds > 1 || ++worker->polling_rounds == PATIENT_ROUNDS))
        start_more_blocks(worker);
    return !worker->silent_rounds || !repeats_itself(worker) || fail_for_ever(worker);
}

// Blocks before the one that failed still run, so the first to fail is the same on any threads.
static void note_failure(Worker *worker) {
    worker->failed_block = worker->resident->turn;
    if (worker->ending == ENDING_DONE) worker->ending = ENDING_STOPPED;
    int_fast64_t first = worker->plan->first_failed;
    while (worker->failed_block < first &&
           !atomic_compare_exchange_weak(&worker->plan->first_failed, &first, worker->failed_block))
        continue;
}

void blocks_run(Worker *worker) {
    int64_t until = worker->instructions + INSTRUCTIONS_BETWEEN_LOOKS;
    while (!worker->finished && worker->instructions < until) {
        if (worker->resident_count ? worker->residents.items->turn > worker->plan->first_failed
                                   : !start_cluster(worker)) {
            worker->finished = true;
        } else if (!run_residents(worker)) {
            note_failure(worker);
            worker->finished = true;
        }
    }
}

void blocks_release(Worker *worker) {
    for (size_t i = 0; i < worker->residents.count; i++) {
        Resident *resident = &worker->residents.items[i];
        resident->machine->runner.close(&resident->machine->runner);
        free(resident->awaited);
        free(resident->stored);
        free(resident->cluster_arrivals);
        free(resident->own_shared);
        free(resident->shared);
        free(resident->stacks);
        free(resident->shadows);
    }
    free(worker->residents.items);
}
