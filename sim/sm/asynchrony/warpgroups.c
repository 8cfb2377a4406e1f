// wgmma. Each warp's quarter of a product queues for its SMSP's tensor pipe, and reads its share of
// the operands from shared memory while the product before it runs.
#include <string.h>

#include "sm/asynchrony/state.h"

static void schedule(Sm *sm, int smsp, Cycle time) {
    sm->asynchrony->products[smsp].due = true;
    notices_post(sm, (Notice){.time = time, .kind = NOTICE_PRODUCT, .number = smsp});
}

// Returns when it leaves the pipe.
static Ticks run_product(Sm *sm, Gate *pipe, const Instruction *instruction) {
    Ticks now = ticks_from_cycles(sm->now), start = max64(now, pipe->busy);
    Ticks interval =
        ticks_from_cycles(instruction->work) * MILLI / sm->hardware.pipes[PIPE_TENSOR].lanes;
    Ticks read = instruction->operand_bytes
                     ? lsu_borrow_banks(&sm->lsu, now, instruction->operand_bytes / WARPGROUP_WARPS)
                     : now;
    return pipe->busy = max64(start + interval, read);
}

void warpgroups_start_product(Sm *sm, int smsp) {
    ProductQueue *queue = &sm->asynchrony->products[smsp];
    queue->due = false;
    if (!queue->waiting.count) return;
    Product *waiting = queue->waiting.items, product = waiting[0];
    memmove(waiting, waiting + 1, --queue->waiting.count * sizeof *waiting);

    Gate *pipe = &sm->smsps[smsp].gates[PIPE_TENSOR];
    Cycle start = max64(sm->now + 1, ticks_to_cycles(pipe->busy));
    Cycle end = ticks_to_cycles(run_product(sm, pipe, product.decoded->instruction));
    schedule(sm, smsp, start);
    scoreboard_resolve(sm, product.warp, product.pending, end + sm->hardware.wgmma.latency);
    size_t admitted = (size_t)sm->hardware.wgmma.queue_depth - 1;
    if (admitted < queue->waiting.count && waiting[admitted].hold)
        end_wait(sm, waiting[admitted].warp, &waiting[admitted].hold, sm->now + 1);
}

void warpgroups_issue_product(Sm *sm, Warp *warp, const Decoded *decoded) {
    int smsp = (int)(warp->smsp - sm->smsps);
    ProductQueue *queue = &sm->asynchrony->products[smsp];
    Product product = {warp, decoded, scoreboard_defer(sm, warp, decoded, NO_HOLD), NULL};
    if ((int64_t)queue->waiting.count >= sm->hardware.wgmma.queue_depth)
        product.hold = scoreboard_hold(sm, warp, decoded, STALL_MIO_THROTTLE);
    *LIST_PUSH(queue->waiting) = product;
    if (!queue->due) warpgroups_start_product(sm, smsp);
}

void warpgroups_release_if_met(Sm *sm, const Warp *warp) {
    Warp *warps = warp->block->warps;
    int first = (int)(warp - warps) / WARPGROUP_WARPS * WARPGROUP_WARPS;
    int end = (int)min64(first + WARPGROUP_WARPS, sm->kernel->warps_per_block);
    for (int i = first; i < end; i++)
        if (!waits_of(sm, &warps[i])->meeting && !waits_of(sm, &warps[i])->ended) return;
    for (int i = first; i < end; i++) {
        WarpWaits *waits = waits_of(sm, &warps[i]);
        if (waits->meeting)
            end_wait(sm, &warps[i], &waits->meeting, sm->now + sm->hardware.wgmma.meeting_latency);
    }
}

void warpgroups_meet(Sm *sm, Warp *warp, const Decoded *decoded) {
    waits_of(sm, warp)->meeting = scoreboard_defer(sm, warp, decoded, decoded->result_stall);
    warpgroups_release_if_met(sm, warp);
}
