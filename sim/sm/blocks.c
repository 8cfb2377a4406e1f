// Starts the blocks that the SM is offered, deals their warps to the SMSPs, and retires them.
#include "base/alloc.h"
#include "sm/state.h"

void blocks_init(Sm *sm) {
    const DecodedKernel *kernel = sm->kernel;
    sm->admission = (Admission){.next = END_OF_TIME,
                                .offers = NEW(Offer, (size_t)kernel->block_slots),
                                .arrivals_and_exits = heap_create(sm->warp_count)};
    for (int slot = 0; slot < kernel->block_slots; slot++)
        sm->blocks[slot].warps = &sm->warps[(size_t)slot * kernel->warps_per_block];
    for (int number = 0; number < sm->warp_count; number++) {
        Warp *warp = &sm->warps[number];
        warp->number = number;
        warp->block = &sm->blocks[number / kernel->warps_per_block];
        warp->slots = &sm->slots[(size_t)number * kernel->workload->slot_count];
        warp->tallies = sm->tallies ? &sm->tallies[(size_t)number * MAX_TALLIES] : NULL;
    }
}

void sm_offer(Sm *sm, int64_t block, Cycle time) {
    sm_offer_seated(sm, block, time, &(ClusterSeats){0});
}

void sm_offer_seated(Sm *sm, int64_t block, Cycle time, const ClusterSeats *seats) {
    Admission *admission = &sm->admission;
    int end = (admission->first_offer + admission->offer_count++) % sm->kernel->block_slots;
    admission->offers[end] = (Offer){block, time, *seats};
    admission->next = min64(admission->next, time);
}

void blocks_count_residency(Sm *sm, Cycle until) {
    Cycle cycles = until - sm->counted_to;
    sm->counted_to = until;
    sm->counters.warp_cycles += cycles * sm->resident_warps;
    if (sm->resident_warps) sm->counters.active_cycles += cycles;
}

void blocks_schedule(Sm *sm, const Warp *warp, Cycle time) {
    heap_add(&sm->admission.arrivals_and_exits, time, warp->number);
    sm->admission.next = min64(sm->admission.next, time);
}

static Smsp *least_loaded_smsp(Sm *sm) {
    int count = (int)sm->hardware.sm.smsps, best = sm->admission.next_smsp;
    for (int i = 1; i < count; i++) {
        int other = (sm->admission.next_smsp + i) % count;
        if (sm->smsps[other].warp_count < sm->smsps[best].warp_count) best = other;
    }
    sm->admission.next_smsp = (best + 1) % count;
    return &sm->smsps[best];
}

static void deal_warp(Sm *sm, Warp *warp) {
    Smsp *smsp = least_loaded_smsp(sm);
    *warp = (Warp){
        .state = WARP_STARTING,
        .number = warp->number,
        .bit = lowest_bit(~smsp->taken),
        .smsp = smsp,
        .block = warp->block,
        .slots = warp->slots,
        .barrier = NO_BARRIER,
        .tallies = warp->tallies,
    };
    warp->mask = UINT64_C(1) << warp->bit;
    smsp->taken |= warp->mask;
    smsp->warp_count++;
    smsp->warps[warp->bit] = warp;
    // The SMSP's clock may be behind that of the one where the last warp used these slots.
    for (uint32_t i = 0; i < sm->kernel->workload->slot_count; i++)
        warp->slots[i].fixed = INT64_MIN / 2;
    for (int i = 0; warp->tallies && i < MAX_TALLIES; i++) warp->tallies[i].count = 0;

    Ticks start = max64(sm->admission.next_warp, ticks_from_cycles(sm->now));
    sm->admission.next_warp = start + ticks_from_milli(sm->hardware.launch.warp_interval);
    blocks_schedule(sm, warp, ticks_to_cycles(start));
}

// Calls the function with the block's warps on each SMSP that has any.
static void for_each_smsp(Sm *sm, const Block *block, void (*function)(Smsp *, uint64_t)) {
    uint64_t warps[MAX_SMSPS] = {0};
    for (int i = 0; i < sm->kernel->warps_per_block; i++)
        warps[block->warps[i].smsp - sm->smsps] |= block->warps[i].mask;
    for (int i = 0; i < sm->hardware.sm.smsps; i++)
        if (warps[i]) function(&sm->smsps[i], warps[i]);
}

static void add_group(Smsp *smsp, uint64_t warps) {
    scheduler_add_block(&smsp->scheduler, warps);
}

static void remove_group(Smsp *smsp, uint64_t warps) {
    scheduler_remove_block(&smsp->scheduler, warps);
    smsp->taken &= ~warps;
    smsp->warp_count -= count_bits(warps);
}

static Block *longest_free_slot(const Sm *sm) {
    Block *first = sm->blocks;
    for (Block *block = first + 1; block < sm->blocks + sm->kernel->block_slots; block++)
        if (first->resident || (!block->resident && block->free_at < first->free_at)) first = block;
    return first;
}

static bool start_block(Sm *sm, Error *error) {
    Admission *admission = &sm->admission;
    const Offer *offer = &admission->offers[admission->first_offer];
    int64_t id = offer->block;
    admission->first_offer = (admission->first_offer + 1) % sm->kernel->block_slots;
    admission->offer_count--;
    admission->resident_blocks++;
    sm->counters.blocks_started++;

    Block *block = longest_free_slot(sm);
    int warps = sm->kernel->warps_per_block, slot = (int)(block - sm->blocks);
    *block = (Block){
        .resident = true,
        .report = {.block = id, .sm = sm->links.number, .slot = slot, .start = sm->now},
        .warps = block->warps,
        .running = warps,
        .unretired = warps,
        .seats = offer->seats,
    };
    if (sm->asynchrony) asynchrony_start_block(sm, block);
    if (!sm->links.runner->start_block(sm->links.runner, slot, id, error)) return false;
    sm->work_left -= warps; // or warps that issue nothing could start for ever
    for (int i = 0; i < warps; i++) deal_warp(sm, &block->warps[i]);
    for_each_smsp(sm, block, add_group);
    if (sm->links.block_started) sm->links.block_started(sm->links.context, &block->report);
    return true;
}

static void start_warp(Sm *sm, Warp *warp) {
    blocks_count_residency(sm, sm->now);
    sm->resident_warps++;
    warp->block->report.warp_cycles -= sm->now;
    hazards_start_warp(sm, warp);
}

static void finish_block(Sm *sm, Block *block) {
    for_each_smsp(sm, block, remove_group);
    block->resident = false;
    block->free_at = sm->now + sm->hardware.launch.turnover;
    block->report.end = sm->now;
    sm->admission.resident_blocks--;
    sm->counters.blocks_finished++;
    sm->links.block_ended(sm->links.context, &block->report);
}

static void retire_warp(Sm *sm, Warp *warp) {
    Block *block = warp->block;
    blocks_count_residency(sm, sm->now);
    sm->resident_warps--;
    warp->state = WARP_ABSENT;
    warp->ready_at = sm->now;
    scoreboard_forget(sm, warp);
    int64_t *stalls = warp->last ? warp->profile->stall_cycles : sm->counters.idle_warp_cycles;
    stalls[STALL_BARRIER] += warp->released - warp->since;
    stalls[STALL_DRAIN] += sm->now - warp->released;
    block->report.work.instructions += warp->instructions;
    block->report.work.flops += warp->flops;
    block->report.warp_cycles += sm->now;
    if (--block->unretired == 0) finish_block(sm, block);
    if (sm->asynchrony && sm_idle(sm)) asynchrony_rest(sm);
}

OUT_OF_LINE bool blocks_step(Sm *sm, Error *error) {
    Admission *admission = &sm->admission;
    for (;;) {
        Cycle warp_time = admission->arrivals_and_exits.first;
        Cycle block_time =
            admission->offer_count ? admission->offers[admission->first_offer].time : END_OF_TIME;
        admission->next = min64(min64(warp_time, block_time), sm->next_notice);
        if (admission->next > sm->now || sm->work_left < 0) return true;
        if (warp_time <= sm->now) {
            Warp *warp = &sm->warps[heap_take(&admission->arrivals_and_exits)];
            (warp->state == WARP_STARTING ? start_warp : retire_warp)(sm, warp);
        } else if (!(block_time <= sm->now ? start_block : asynchrony_step)(sm, error)) {
            return false;
        }
    }
}
