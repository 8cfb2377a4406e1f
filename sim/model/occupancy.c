#include "model/occupancy.h"

#include "base/arithmetic.h"
#include "model/clusters.h"

// Above anything that can launch, and small enough that products of a few of them cannot overflow.
#define HUGE_COUNT (INT64_C(1) << 20)
#define HUGE_BYTES (INT64_C(1) << 40)

const char *resource_name(Resource resource) {
    static const char *const names[] = {"blocks", "warps", "registers", "shared_memory",
                                        "barriers"};
    return names[resource];
}

static void share_out(Occupancy *occupancy, Resource resource, int64_t capacity,
                      int64_t per_block) {
    occupancy->capacity[resource] = capacity;
    occupancy->per_block[resource] = per_block;
    occupancy->limit[resource] = per_block > 0 ? capacity / per_block : NO_LIMIT;
}

static void limit_by_registers(Occupancy *occupancy, const Hardware *hardware, int64_t regs) {
    int64_t warps = occupancy->warps_per_block;
    int64_t used_by_warp = min64(regs, HUGE_BYTES >> 16) * WARP_SIZE;
    int64_t unit = hardware->registers.unit;
    if (hardware->registers.given_to == REGISTERS_BY_BLOCK) {
        int64_t used = round_up(warps, hardware->registers.warp_rounding) * used_by_warp;
        share_out(occupancy, RESOURCE_REGISTERS, hardware->sm.registers, round_up(used, unit));
    } else {
        int64_t per_warp = round_up(used_by_warp, unit);
        share_out(occupancy, RESOURCE_REGISTERS, hardware->sm.registers, per_warp * warps);
        // A warp's registers all come from one SMSP, so each SMSP wastes its own remainder.
        int64_t smsps = hardware->sm.smsps;
        if (per_warp > 0)
            occupancy->limit[RESOURCE_REGISTERS] =
                hardware->sm.registers / smsps / per_warp * smsps / warps;
    }
    if (regs > hardware->registers.max_per_thread) occupancy->limit[RESOURCE_REGISTERS] = 0;
}

// The smallest that holds `bytes`, or else the largest.
static int64_t legal_carveout(const Hardware *hardware, int64_t bytes) {
    int64_t best = hardware->sm.shared_bytes;
    const SizeList *sizes = &hardware->shared.carveouts;
    for (int64_t i = 0; i < sizes->count; i++)
        if (sizes->items[i] >= bytes) best = min64(best, sizes->items[i]);
    return best;
}

static void limit_by_shared(Occupancy *occupancy, const Hardware *hardware, const Launch *launch) {
    int64_t used = min64(launch->static_smem, HUGE_BYTES) + min64(launch->dynamic_smem, HUGE_BYTES);
    int64_t per_block = round_up(used + hardware->shared.reserved_bytes, hardware->shared.unit);
    int64_t capacity = launch->carveout == NOT_GIVEN
                           ? hardware->sm.shared_bytes
                           : legal_carveout(hardware, max64(launch->carveout, per_block));
    share_out(occupancy, RESOURCE_SHARED_MEMORY, capacity, per_block);
}

static int64_t block_threads(Dim3 block) {
    int64_t plane = min64(block.x, HUGE_COUNT) * min64(block.y, HUGE_COUNT);
    return max64(1, min64(plane * min64(block.z, HUGE_COUNT), HUGE_COUNT));
}

unsigned occupancy_exhausted(const Occupancy *occupancy) {
    unsigned resources = 0;
    for (int r = 0; r < RESOURCE_COUNT; r++)
        if (occupancy->limit[r] == occupancy->blocks_per_sm) resources |= 1U << r;
    return resources;
}

Occupancy occupancy_compute(const Hardware *hardware, const Launch *launch) {
    int64_t threads = block_threads(launch->block);
    Occupancy occupancy = {.warps_per_block = divide_up(threads, WARP_SIZE)};

    int64_t blocks = hardware->sm.max_blocks;
    if (launch->cluster.x) blocks = min64(blocks, hardware->cluster.blocks_per_sm);
    share_out(&occupancy, RESOURCE_BLOCKS, blocks, 1);
    share_out(&occupancy, RESOURCE_WARPS, hardware->sm.max_warps, occupancy.warps_per_block);
    if (threads > hardware->sm.max_threads_per_block || launch->block.z > MAX_BLOCK_Z)
        occupancy.limit[RESOURCE_WARPS] = 0;
    limit_by_registers(&occupancy, hardware, launch->regs);
    limit_by_shared(&occupancy, hardware, launch);
    share_out(&occupancy, RESOURCE_BARRIERS, hardware->sm.barriers, launch->barriers);
    if (hardware->sm.barriers == 0) occupancy.limit[RESOURCE_BARRIERS] = NO_LIMIT;
    if (launch->barriers > MAX_BARRIERS) occupancy.limit[RESOURCE_BARRIERS] = 0;

    // NVIDIA's calculator picks the limiters among the other resources before it counts barriers.
    occupancy.blocks_per_sm = NO_LIMIT;
    for (int r = 0; r < RESOURCE_BARRIERS; r++)
        occupancy.blocks_per_sm = min64(occupancy.blocks_per_sm, occupancy.limit[r]);
    occupancy.limiters = occupancy_exhausted(&occupancy);
    occupancy.blocks_per_sm = min64(occupancy.blocks_per_sm, occupancy.limit[RESOURCE_BARRIERS]);
    occupancy.limiters |= occupancy_exhausted(&occupancy);

    int64_t needed = occupancy.blocks_per_sm * occupancy.per_block[RESOURCE_SHARED_MEMORY];
    occupancy.carveout = launch->carveout == NOT_GIVEN ? legal_carveout(hardware, needed)
                                                       : occupancy.capacity[RESOURCE_SHARED_MEMORY];
    return occupancy;
}

int64_t occupancy_wave(const Hardware *hardware, const Launch *launch, int64_t blocks_per_sm) {
    int64_t size = launch_cluster_blocks(launch);
    return size * clusters_resident(hardware, size, blocks_per_sm);
}

double occupancy_pct(const Occupancy *occupancy) {
    return 100.0 * (double)(occupancy->blocks_per_sm * occupancy->warps_per_block) /
           (double)occupancy->capacity[RESOURCE_WARPS];
}
