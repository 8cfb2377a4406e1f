// The time of operations on mbarriers, whose states the runner keeps, and the warps that sleep on
// them.
#include "sm/asynchrony/state.h"

// A warp that has met the time limit this often in a row is only looping, and may as well sleep on.
// Then a deadlock leaves the SM with nothing to do, which is how it is found.
enum { MOST_TIME_LIMITS = 8 };

enum { TURNS_OF_AN_ARRIVAL = 2 }; // it reads and writes

bool mbarriers_waits_without_limit(const WarpWaits *waits) {
    return waits->suspended && waits->time_limits >= MOST_TIME_LIMITS;
}

static void wake_warps(Sm *sm, Block *block, Cycle time) {
    Runner *runner = sm->links.runner;
    for (Warp *warp = block->warps; warp < block->warps + sm->kernel->warps_per_block; warp++) {
        WarpWaits *waits = waits_of(sm, warp);
        if (!waits->suspended || !runner->retry(runner, warp->number)) continue;
        waits->time_limits = 0;
        end_wait(sm, warp, &waits->suspended, time + sm->hardware.mbarrier.wake_latency);
    }
}

// A wait without a result, as in a trace, cannot fail and so has no time limit.
static void suspend(Sm *sm, Warp *warp, const Decoded *decoded) {
    WarpWaits *waits = waits_of(sm, warp);
    waits->suspended =
        scoreboard_defer(sm, warp, decoded, decoded->holds_warp ? decoded->result_stall : NO_HOLD);
    waits->suspensions++;
    if (decoded->holds_warp) waits->time_limits = MOST_TIME_LIMITS;
    if (!mbarriers_waits_without_limit(waits))
        notices_post(sm, (Notice){.time = sm->now + sm->hardware.mbarrier.time_limit,
                                  .kind = NOTICE_TIME_LIMIT,
                                  .number = warp->number,
                                  .count = waits->suspensions});
}

void mbarriers_issue(Sm *sm, Warp *warp, const Decoded *decoded) {
    WarpWaits *waits = waits_of(sm, warp);
    bool awaits = decoded->instruction->operation == OP_AWAIT;
    Cycle taken = issue_take_turns(sm, warp, decoded, awaits ? 1 : TURNS_OF_AN_ARRIVAL);
    Cycle done = taken + stamp_cycles(decoded->result);
    // The runner follows one wait of a warp, so an earlier one fails, as it always may.
    if (awaits && waits->suspended) end_wait(sm, warp, &waits->suspended, done);
    if (awaits && sm->effect.suspends) {
        suspend(sm, warp, decoded);
    } else if (decoded->holds_warp) {
        scoreboard_resolve(sm, warp, scoreboard_defer(sm, warp, decoded, decoded->result_stall),
                           done);
    } else {
        scoreboard_enter(warp, decoded, (Completion){done, taken + 1});
    }
    if (awaits) return;
    asynchrony_send(sm, warp->block, decoded, sm->effect.signals, sm->effect.signal_count,
                    taken + 1);
    wake_warps(sm, warp->block, taken);
}

bool mbarriers_deliver(Sm *sm, Block *block, const Notice *notice, Error *error) {
    Runner *runner = sm->links.runner;
    if (!runner->deliver(runner, (int)(block - sm->blocks), notice->signal, notice->from, error))
        return false;
    wake_warps(sm, block, sm->now);
    return true;
}

void mbarriers_time_out(Sm *sm, const Notice *notice) {
    Warp *warp = &sm->warps[notice->number];
    WarpWaits *waits = waits_of(sm, warp);
    if (!waits->suspended || waits->suspensions != notice->count) return;
    waits->time_limits++;
    end_wait(sm, warp, &waits->suspended, sm->now + 1);
}
