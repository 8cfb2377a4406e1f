// What passes between the blocks of a cluster: signals, and arrivals at its barrier.
#include "sm/asynchrony/state.h"

#define ENDED INT64_MAX // a block or a warp that has ended counts as arrived for good

static const Launch *launch_of(const Sm *sm) {
    return &sm->kernel->workload->launch;
}

Sender clusters_sender(const Sm *sm, const Block *block, const Decoded *decoded) {
    return (Sender){block->seats, block->report.block, block_waits_of(sm, block)->rank,
                    decoded ? (Pc)stamp_index(decoded->result) : 0};
}

Sm *clusters_sm_of(Sm *sm, const Sender *sender, int rank) {
    return rank == sender->rank ? sm : sm->links.sms[sender->seats.sms[rank]];
}

static int64_t block_of(const Sm *sm, const Sender *sender, int rank) {
    return rank == sender->rank
               ? sender->block
               : launch_block_in_turn(launch_of(sm), sender->seats.first_turn + rank);
}

static void post(Sm *sm, const Sender *sender, int rank, Notice notice) {
    Sm *target = clusters_sm_of(sm, sender, rank);
    notice.block = block_of(sm, sender, rank);
    notice.from = sender->pc;
    if (!sm_idle(target)) notices_post(target, notice);
}

void clusters_send(Sm *sm, const Sender *sender, const Signal *signals, uint32_t count,
                   Cycle time) {
    for (const Signal *signal = signals; signal < signals + count; signal++) {
        Cycle crossing = signal->rank == sender->rank ? 0 : sm->hardware.cluster.latency;
        post(sm, sender, signal->rank,
             (Notice){.time = time + crossing, .kind = NOTICE_SIGNAL, .signal = *signal});
    }
}

Block *clusters_find_block(const Sm *sm, int64_t block) {
    for (Block *each = sm->blocks; each < sm->blocks + sm->kernel->block_slots; each++)
        if (each->resident && each->report.block == block) return each;
    return NULL;
}

Peer clusters_peer(void *sm, int slot, int rank) {
    Sender sender = clusters_sender(sm, &((Sm *)sm)->blocks[slot], NULL);
    const Sm *other = clusters_sm_of(sm, &sender, rank);
    const Block *block = clusters_find_block(other, block_of(sm, &sender, rank));
    return block ? (Peer){other->links.runner, (int)(block - other->blocks)} : (Peer){0};
}

void clusters_announce(Sm *sm, const Block *block) {
    BlockWaits *own = block_waits_of(sm, block);
    int64_t arrivals = ENDED;
    for (const Warp *warp = block->warps; warp < block->warps + sm->kernel->warps_per_block; warp++)
        if (!waits_of(sm, warp)->ended)
            arrivals = min64(arrivals, waits_of(sm, warp)->cluster_arrivals);
    if (arrivals == own->announced) return;
    own->announced = arrivals;
    Sender sender = clusters_sender(sm, block, NULL);
    for (int rank = 0; rank < launch_cluster_blocks(launch_of(sm)); rank++)
        if (arrivals != ENDED || rank != own->rank)
            post(sm, &sender, rank,
                 (Notice){.time = sm->now + sm->hardware.cluster.latency,
                          .kind = NOTICE_CLUSTER_ARRIVAL,
                          .number = own->rank,
                          .count = arrivals});
}

static void release_warps(Sm *sm, Block *block) {
    int64_t complete = ENDED;
    for (int rank = 0; rank < launch_cluster_blocks(launch_of(sm)); rank++)
        complete = min64(complete, block_waits_of(sm, block)->arrivals[rank]);
    for (Warp *warp = block->warps; warp < block->warps + sm->kernel->warps_per_block; warp++) {
        WarpWaits *waits = waits_of(sm, warp);
        if (waits->gathering && waits->cluster_arrivals <= complete)
            end_wait(sm, warp, &waits->gathering, sm->now + sm->hardware.adu.barrier_latency + 1);
    }
}

void clusters_hear(Sm *sm, Block *block, const Notice *notice) {
    block_waits_of(sm, block)->arrivals[notice->number] = notice->count;
    release_warps(sm, block);
}

void clusters_issue(Sm *sm, Warp *warp, const Decoded *decoded) {
    WarpWaits *waits = waits_of(sm, warp);
    bool stays = decoded->instruction->operation == OP_CLUSTER_WAIT;
    if (!stays || decoded->instruction->arrives_too) {
        waits->cluster_arrivals++;
        clusters_announce(sm, warp->block);
    }
    if (!stays) {
        scoreboard_enter(warp, decoded, (Completion){sm->now + 1, sm->now + 1});
        return;
    }
    waits->gathering = scoreboard_defer(sm, warp, decoded, decoded->result_stall);
    release_warps(sm, warp->block);
}
