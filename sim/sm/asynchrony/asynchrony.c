// What the rest of the SM calls: it hands each instruction and each notice to its unit.
#include <stdlib.h>

#include "sm/asynchrony/state.h"

void asynchrony_create(Sm *sm) {
    Asynchrony *own = sm->asynchrony = NEW(Asynchrony, 1);
    own->warps = NEW(WarpWaits, (size_t)sm->warp_count);
    own->blocks = NEW(BlockWaits, (size_t)sm->kernel->block_slots);
    own->products = NEW(ProductQueue, (size_t)sm->hardware.sm.smsps);
    own->copier.reads.lines = NEW(LineInFlight, (size_t)sm->hardware.tma.max_lines);
    own->copier.writes.lines = NEW(LineInFlight, (size_t)sm->hardware.tma.max_lines);
    sm->links.runner->peer = sm->links.sms ? clusters_peer : NULL;
    sm->links.runner->host = sm;
}

void asynchrony_destroy(Sm *sm) {
    Asynchrony *own = sm->asynchrony;
    if (!own) return;
    copier_release(sm);
    for (int i = 0; i < sm->hardware.sm.smsps; i++) free(own->products[i].waiting.items);
    free(own->notices.items);
    free(own->warps);
    free(own->blocks);
    free(own->products);
    free(own);
}

void asynchrony_start_block(Sm *sm, const Block *block) {
    int rank = launch_rank(&sm->kernel->workload->launch, block->report.block);
    *block_waits_of(sm, block) = (BlockWaits){.rank = rank};
    for (const Warp *warp = block->warps; warp < block->warps + sm->kernel->warps_per_block; warp++)
        *waits_of(sm, warp) = (WarpWaits){.suspensions = waits_of(sm, warp)->suspensions};
}

void asynchrony_warp_ended(Sm *sm, const Warp *warp) {
    waits_of(sm, warp)->ended = true;
    warpgroups_release_if_met(sm, warp);
    clusters_announce(sm, warp->block);
}

void asynchrony_rest(Sm *sm) {
    Asynchrony *own = sm->asynchrony;
    own->notices.count = 0;
    own->signals_under_way = 0;
    own->copier.due = false;
    for (int i = 0; i < sm->hardware.sm.smsps; i++) own->products[i].due = false;
    sm->next_notice = END_OF_TIME;
}

void asynchrony_issue(Sm *sm, Warp *warp, const Decoded *decoded) {
    if (!sm->effect.mask) {
        scoreboard_enter(warp, decoded, (Completion){sm->now + 1, sm->now + 1});
        return;
    }
    Operation operation = decoded->instruction->operation;
    if (operation == OP_BULK_COPY || operation == OP_PRODUCT)
        access_count_bulk(&(Issue){decoded->instruction, &sm->effect,
                                   .traffic = &warp->block->report.work.traffic,
                                   .profile = warp->profile});
    switch (operation) {
    case OP_SIGNAL:
    case OP_AWAIT: mbarriers_issue(sm, warp, decoded); break;
    case OP_BULK_COPY:
    case OP_BULK_COMMIT: copier_issue(sm, warp, decoded); break;
    case OP_PRODUCT: warpgroups_issue_product(sm, warp, decoded); break;
    case OP_WARPGROUP: warpgroups_meet(sm, warp, decoded); break;
    default: clusters_issue(sm, warp, decoded);
    }
}

void asynchrony_send(Sm *sm, const Block *from, const Decoded *decoded, const Signal *signals,
                     uint32_t count, Cycle time) {
    if (!count) return;
    Sender sender = clusters_sender(sm, from, decoded);
    clusters_send(sm, &sender, signals, count, time);
}

bool asynchrony_step(Sm *sm, Error *error) {
    Notice notice = notices_take(sm);
    switch (notice.kind) {
    case NOTICE_TIME_LIMIT: mbarriers_time_out(sm, &notice); return true;
    case NOTICE_COPIER: copier_step(sm); return true;
    case NOTICE_PRODUCT: warpgroups_start_product(sm, notice.number); return true;
    default: break;
    }
    Block *block = clusters_find_block(sm, notice.block);
    if (!block) return true;
    if (notice.kind == NOTICE_SIGNAL) return mbarriers_deliver(sm, block, &notice, error);
    clusters_hear(sm, block, &notice);
    return true;
}

void asynchrony_take_answers(Sm *sm) {
    copier_take_answers(sm);
}

bool asynchrony_awaits_answers(const Sm *sm) {
    const Copier *copier = &sm->asynchrony->copier;
    return copier->reads.answered < copier->reads.sent ||
           copier->writes.answered < copier->writes.sent;
}

bool sm_expects_signals(const Sm *sm) {
    return sm->asynchrony && !sm_idle(sm) &&
           (sm->asynchrony->signals_under_way || sm->pending_count ||
            asynchrony_awaits_answers(sm));
}

bool asynchrony_holds(const Sm *sm, const Warp *warp) {
    const WarpWaits *waits = waits_of(sm, warp);
    return (warp->state == WARP_BLOCKED || warp->state == WARP_DRAINING) &&
           (waits->meeting || waits->gathering || mbarriers_waits_without_limit(waits));
}
