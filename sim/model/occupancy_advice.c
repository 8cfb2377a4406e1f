#include "model/occupancy_advice.h"

#include "base/arithmetic.h"
#include "model/clusters.h"
#include "model/launch_text.h"

static int64_t blocks_at_size(const Hardware *hardware, const Launch *launch, int64_t threads) {
    Launch resized = *launch;
    resized.block = (Dim3){threads, 1, 1};
    return occupancy_compute(hardware, &resized).blocks_per_sm;
}

static int64_t largest_block(const Hardware *hardware, const Launch *launch) {
    int64_t largest = hardware->sm.max_threads_per_block;
    return launch->block_bound ? min64(largest, launch->block_bound) : largest;
}

Suggestion occupancy_suggest(const Hardware *hardware, const Launch *launch) {
    if (launch->required_block.x) {
        int64_t threads = dim3_count(launch->required_block);
        int64_t blocks = blocks_at_size(hardware, launch, threads);
        return (Suggestion){blocks ? threads : 0, blocks * hardware->gpu.sm_count};
    }
    Suggestion best = {0};
    int64_t most_threads = 0;
    int64_t largest = largest_block(hardware, launch);
    for (int64_t warps = divide_up(largest, WARP_SIZE); warps > 0; warps--) {
        int64_t threads = min64(warps * WARP_SIZE, largest);
        int64_t blocks = blocks_at_size(hardware, launch, threads);
        if (blocks * threads <= most_threads) continue;
        most_threads = blocks * threads;
        best = (Suggestion){threads, blocks * hardware->gpu.sm_count};
    }
    return best;
}

// Bisects *amount, a member of the launch, for the most at which the resource allows `blocks`.
static void lower(const Hardware *hardware, const Launch *launch, int64_t *amount, int64_t lowest,
                  Resource resource, int64_t blocks) {
    int64_t highest = *amount;
    while (lowest < highest) {
        *amount = highest - (highest - lowest) / 2;
        if (occupancy_compute(hardware, launch).limit[resource] >= blocks)
            lowest = *amount;
        else
            highest = *amount - 1;
    }
    *amount = highest;
}

bool occupancy_trim(const Hardware *hardware, const Launch *launch, int64_t blocks,
                    Launch *trimmed) {
    *trimmed = *launch;
    lower(hardware, trimmed, &trimmed->regs, 1, RESOURCE_REGISTERS, blocks);
    lower(hardware, trimmed, &trimmed->dynamic_smem, 0, RESOURCE_SHARED_MEMORY, blocks);
    lower(hardware, trimmed, &trimmed->static_smem, 0, RESOURCE_SHARED_MEMORY, blocks);
    lower(hardware, trimmed, &trimmed->barriers, 1, RESOURCE_BARRIERS, blocks);
    return occupancy_compute(hardware, trimmed).blocks_per_sm >= blocks;
}

int64_t occupancy_shrink_block(const Hardware *hardware, const Launch *launch, int64_t blocks) {
    if (launch->required_block.x) return 0;
    int64_t warps = min64(occupancy_compute(hardware, launch).warps_per_block - 1,
                          largest_block(hardware, launch) / WARP_SIZE);
    while (warps > 0 && blocks_at_size(hardware, launch, warps * WARP_SIZE) < blocks) warps--;
    return warps * WARP_SIZE;
}

void occupancy_describe_trim(const Launch *launch, const Launch *trimmed, Text *out) {
    const char *joint = "";
    if (trimmed->regs < launch->regs) {
        text_printf(out, "%s per thread", number_of(trimmed->regs, "register").text);
        joint = " and ";
    }
    if (launch_shared_bytes(trimmed) < launch_shared_bytes(launch)) {
        text_printf(out, "%s%s of shared memory", joint,
                    number_of(launch_shared_bytes(trimmed), "byte").text);
        joint = " and ";
    }
    if (trimmed->barriers < launch->barriers)
        text_printf(out, "%s%s", joint, number_of(trimmed->barriers, "barrier").text);
}

static void describe_warps(const Hardware *hardware, const Launch *launch,
                           const Occupancy *occupancy, Text *out) {
    if (launch->block.z > MAX_BLOCK_Z)
        text_printf(out, "a block of %s is deeper than %d threads", dim3_figure(launch->block).text,
                    MAX_BLOCK_Z);
    else if (occupancy->warps_per_block * WARP_SIZE > hardware->sm.max_threads_per_block)
        text_printf(out, "a block of %s threads is over the limit of %s",
                    dim3_figure(launch->block).text,
                    number_grouped(hardware->sm.max_threads_per_block).text);
    else
        text_printf(out, "a block has %s, and the SM holds %s",
                    number_of(occupancy->warps_per_block, "warp").text,
                    number_grouped(hardware->sm.max_warps).text);
}

static void describe_registers(const Hardware *hardware, const Launch *launch,
                               const Occupancy *occupancy, Text *out) {
    int64_t per_block = occupancy->per_block[RESOURCE_REGISTERS];
    int64_t warps = occupancy->warps_per_block;
    int64_t smsps = hardware->sm.smsps;
    if (launch->regs > hardware->registers.max_per_thread)
        text_printf(out, "%s per thread are over the limit of %s",
                    number_of(launch->regs, "register").text,
                    number_grouped(hardware->registers.max_per_thread).text);
    else if (per_block > hardware->sm.registers)
        text_printf(out, "a block is allocated %s, and the SM has %s",
                    number_of(per_block, "register").text,
                    number_grouped(hardware->sm.registers).text);
    else
        text_printf(out, "one SMSP gets %s of %s each, and has only %s",
                    number_of(divide_up(warps, smsps), "warp").text,
                    number_of(per_block / warps, "register").text,
                    number_grouped(hardware->sm.registers / smsps).text);
}

static void describe_shared(const Hardware *hardware, const Launch *launch,
                            const Occupancy *occupancy, Text *out) {
    int64_t units = occupancy->capacity[RESOURCE_SHARED_MEMORY] / hardware->shared.unit;
    int64_t most = max64(0, units * hardware->shared.unit - hardware->shared.reserved_bytes);
    text_printf(out, "a block asks for %s of shared memory, and may have %s",
                number_of(launch_shared_bytes(launch), "byte").text, number_grouped(most).text);
}

static void describe_barriers(const Hardware *hardware, const Launch *launch, Text *out) {
    int64_t most =
        hardware->sm.barriers ? min64(hardware->sm.barriers, MAX_BARRIERS) : MAX_BARRIERS;
    text_printf(out, "a block asks for %s, and may have %s",
                number_of(launch->barriers, "barrier").text, number_grouped(most).text);
}

void occupancy_describe_refusal(const Hardware *hardware, const Launch *launch, Text *out) {
    Occupancy occupancy = occupancy_compute(hardware, launch);
    size_t start = out->length;
    for (int r = RESOURCE_WARPS; r < RESOURCE_COUNT; r++) {
        if (occupancy.limit[r] > 0) continue;
        if (out->length > start) text_add(out, "; ");
        switch (r) {
        case RESOURCE_WARPS: describe_warps(hardware, launch, &occupancy, out); break;
        case RESOURCE_REGISTERS: describe_registers(hardware, launch, &occupancy, out); break;
        case RESOURCE_SHARED_MEMORY: describe_shared(hardware, launch, &occupancy, out); break;
        default: describe_barriers(hardware, launch, out);
        }
    }
}

static bool within(Dim3 size, int64_t most_x, int64_t most_yz) {
    return min64(size.x, min64(size.y, size.z)) >= 1 && size.x <= most_x &&
           max64(size.y, size.z) <= most_yz;
}

bool occupancy_check_launch(const Hardware *hardware, const Launch *launch, Error *error) {
    if (!within(launch->grid, MAX_GRID_X, MAX_GRID_YZ))
        return error_set(error,
                         "a grid of %s cannot launch: x is from 1 to %d, and y and z from 1 to %d",
                         dim3_figure(launch->grid).text, MAX_GRID_X, MAX_GRID_YZ);
    if (!within(launch->block, INT64_MAX, INT64_MAX))
        return error_set(error, "a block of %s cannot launch: it has no threads",
                         dim3_figure(launch->block).text);
    if (!clusters_check(hardware, launch, error)) return false;
    if (occupancy_compute(hardware, launch).blocks_per_sm > 0) return true;

    Text message = {0};
    occupancy_describe_refusal(hardware, launch, &message);
    Launch trimmed;
    bool can_trim = occupancy_trim(hardware, launch, 1, &trimmed);
    int64_t threads = occupancy_shrink_block(hardware, launch, 1);
    if (can_trim || threads > 0) text_add(&message, "\nIt would launch with ");
    if (can_trim) occupancy_describe_trim(launch, &trimmed, &message);
    if (threads > 0)
        text_printf(&message, "%sblocks of %s", can_trim ? ", or with " : "",
                    number_of(threads, "thread").text);
    error_set(error, "cannot launch on %s: %s", hardware->gpu.name, text_string(&message));
    text_free(&message);
    return false;
}
