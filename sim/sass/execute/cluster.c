// Addresses in the shared memory of a cluster, and the blocks that they lead to.
#include "sass/execute/machine.h"

uint32_t cluster_address(const WarpValues *warp, const Address *address, int lane) {
    return (uint32_t)((values_lane(warp, &address->base, lane) << address->shift) +
                      values_lane(warp, &address->uniform, lane)) +
           (uint32_t)address->offset;
}

bool cluster_check(const Machine *machine, const WarpValues *warp, int lane, uint32_t address,
                   uint64_t bytes, Error *error) {
    int blocks = launch_cluster_blocks(&machine->program->workload.launch);
    if (address >> RANK_SHIFT < (uint32_t)blocks)
        return access_check(machine, warp, lane, SPACE_SHARED, address & SHARED_OFFSET_MASK, bytes,
                            error);
    if (machine->ending) *machine->ending = ENDING_ILLEGAL_ADDRESS;
    return fault(machine, warp, lane, error,
                 "reaches the shared memory of rank %u, but its cluster has %d block%s%s",
                 address >> RANK_SHIFT, blocks, blocks == 1 ? "" : "s",
                 machine->program->image.space ? "" : "; --cluster-dims gives a cluster's size");
}

BlockValues *cluster_block(const Machine *machine, const WarpValues *warp, uint32_t rank) {
    const Runner *runner = &machine->runner;
    if (rank == warp->block->rank) return warp->block;
    Peer peer = runner->peer
                    ? runner->peer(runner->host, (int)(warp->block - machine->blocks), (int)rank)
                    : (Peer){0};
    return peer.runner ? &((Machine *)peer.runner)->blocks[peer.slot] : NULL;
}
