// Warps that wait for an mbarrier, their warpgroup or their cluster. One worker has all the blocks
// of a cluster, side by side among its residents and in order of rank.
#include "model/holdup.h"
#include "model/position.h"
#include "sass/whole/state.h"

#include <stdlib.h>

// A try_wait gives up after a while, which a kernel may count on. This often is enough for that.
enum { MOST_TIME_LIMITS = 8 };

static Resident *first_of_cluster(const Worker *worker, const Resident *resident) {
    return worker->residents.items + (resident - worker->residents.items) -
           resident->machine->blocks->rank;
}

Peer waits_find_peer(void *host, int slot, int rank) {
    (void)slot;
    Worker *worker = host;
    const Resident *peer = first_of_cluster(worker, worker->resident) + rank;
    const Op *op = &worker->plan->program->ops[worker->warp->pc];
    if (!peer->running && action_is_access(op->action) && !worker->late_access)
        worker->late_access = worker->warp->pc + 1;
    return (Peer){&peer->machine->runner, 0};
}

bool waits_cluster_runs(const Worker *worker, const Resident *resident) {
    const Resident *first = first_of_cluster(worker, resident);
    for (int rank = 0; rank < worker->plan->cluster_blocks; rank++)
        if (first[rank].running) return true;
    return false;
}

static bool cluster_has_arrived(const Worker *worker, const Resident *resident, uint32_t times) {
    const Resident *first = first_of_cluster(worker, resident);
    for (const Resident *each = first; each < first + worker->plan->cluster_blocks; each++)
        for (int i = 0; i < each->machine->warps_per_block; i++)
            if (each->machine->warps[i].active && each->cluster_arrivals[i] < times) return false;
    return true;
}

// Once one warp has a wgmma's results, a kernel may overwrite what any of the four read for it.
static bool warpgroup_has_caught_up(const Machine *machine, int warp) {
    int first = warp / WARPGROUP_WARPS * WARPGROUP_WARPS;
    for (int i = first; i < first + WARPGROUP_WARPS && i < machine->warps_per_block; i++)
        if (machine->warps[i].active && machine->warps[i].products < machine->warps[warp].products)
            return false;
    return true;
}

bool waits_are_over(Worker *worker, Resident *resident, int warp) {
    Runner *runner = &resident->machine->runner;
    int8_t *awaited = &resident->awaited[warp];
    worker->warp = &resident->machine->warps[warp];
    bool over = *awaited == AWAITS_MBARRIER ? runner->retry(runner, warp)
                : *awaited == AWAITS_WARPGROUP
                    ? warpgroup_has_caught_up(resident->machine, warp)
                    : *awaited == AWAITS_CLUSTER &&
                          cluster_has_arrived(worker, resident, resident->cluster_arrivals[warp]);
    if (over && *awaited != AWAITS_WARPGROUP) resident->stretch++;
    if (over) *awaited = NO_BARRIER;
    return over;
}

// These order the accesses of some warps, which the search for races takes as ordering them all.
bool waits_follow(Worker *worker, uint32_t pc, const Effect *effect) {
    const Instruction *instruction = &worker->plan->program->instructions[pc];
    Resident *resident = worker->resident;
    int warp = worker->warp->number;
    Operation operation = instruction->operation;
    if (instruction->signals || instruction->spins) resident->stretch++;
    for (uint32_t i = 0; instruction->signals && i < effect->signal_count; i++) {
        Runner *runner =
            &(first_of_cluster(worker, resident) + effect->signals[i].rank)->machine->runner;
        if (!runner->deliver(runner, 0, effect->signals[i], (Pc)pc, &worker->error)) return false;
    }
    if (operation == OP_CLUSTER_ARRIVE) resident->cluster_arrivals[warp]++;
    if (operation == OP_CLUSTER_ARRIVE || operation == OP_PRODUCT) worker->changes++;
    if (operation == OP_CLUSTER_WAIT) resident->awaited[warp] = AWAITS_CLUSTER;
    if (operation == OP_WARPGROUP && instruction->wait_tally)
        resident->awaited[warp] = AWAITS_WARPGROUP;
    if (operation == OP_AWAIT && effect->suspends) resident->awaited[warp] = AWAITS_MBARRIER;
    return true;
}

static bool fail_in_deadlock(Worker *worker, Resident *resident) {
    const Workload *workload = &worker->plan->program->workload;
    Machine *machine = resident->machine;
    Suspension *waits = NEW(Suspension, (size_t)machine->warps_per_block);
    Pc blamed = PC_ENDED;
    bool plain = true;
    for (int i = machine->warps_per_block; i-- > 0;) {
        const WarpValues *warp = &machine->warps[i];
        bool suspended = resident->awaited[i] == AWAITS_MBARRIER;
        waits[i] = suspended ? machine->runner.suspension(&machine->runner, i)
                             : (Suspension){.at = warp->active ? (Pc)warp->pc - 1 : PC_ENDED};
        if (warp->active && (suspended || plain)) blamed = waits[i].at;
        plain &= !suspended;
    }
    error_set(&worker->error,
              "deadlock: every running warp of block %lld waits at a barrier that cannot fill",
              (long long)resident->block);
    position_blame(workload, &workload->instructions[blamed], &worker->error);
    holdups_describe(workload, waits, &worker->error);
    free(waits);
    worker->resident = resident;
    return false;
}

// Nothing but its own blocks can wake the warps of a cluster.
bool waits_break_standstill(Worker *worker) {
    int size = worker->plan->cluster_blocks;
    Resident *residents = worker->residents.items;
    for (Resident *first = residents; first < residents + worker->resident_count; first += size) {
        Resident *telling = NULL, *suspended = NULL;
        int stalled = 0;
        for (Resident *each = first + size; each-- > first;) {
            stalled += each->stalled;
            if (each->running) telling = each;
            if (memchr(each->awaited, AWAITS_MBARRIER, (size_t)each->machine->warps_per_block))
                suspended = each;
        }
        if (stalled < size || !telling) continue;
        if (!suspended || worker->time_limits++ >= MOST_TIME_LIMITS)
            return fail_in_deadlock(worker, suspended ? suspended : telling);
        for (Resident *each = first; each < first + size; each++)
            for (int i = 0; i < each->machine->warps_per_block; i++)
                if (each->awaited[i] == AWAITS_MBARRIER) each->awaited[i] = NO_BARRIER;
    }
    return true;
}
