// When a warp's instructions of variable latency are over. Where the memory system has yet to say,
// the instruction stays pending, and the slots that it uses have no known time.
#include <stdlib.h>

#include "base/alloc.h"
#include "sm/state.h"

struct Pending {
    Pending *next;
    const Decoded *decoded;
    bool reading, working; // its sources, and its result, have yet to be entered
    Ticks *queue_entry;    // that it holds at its gate until the load/store unit takes it
    int64_t position;      // in its tally
    Cycle commit_done;     // OP_COMMIT: as far as its copies have been answered
    bool deferred;         // scoreboard_resolve ends it, and not the memory system
    uint32_t signal_count; // OP_COMMIT: to send when it is over
    Flight flight;
    Signal signals[WARP_SIZE];
};

static void set_slots(Warp *warp, const Decoded *decoded, SlotList list, Cycle until) {
    for (uint32_t i = 0; i < list.count; i++) {
        Slot *slot = &warp->slots[list.slots[i]];
        if (until < slot->ready) continue;
        slot->ready = until;
        slot->producer = decoded;
    }
}

static void count_unanswered(Warp *warp, const Decoded *decoded, SlotList list, int change) {
    for (uint32_t i = 0; i < list.count; i++) {
        Slot *slot = &warp->slots[list.slots[i]];
        slot->unanswered += change;
        if (change > 0) slot->producer = decoded;
    }
}

static bool tallies_its_result(const Instruction *instruction) {
    return instruction->writes.count || !instruction->holds.count;
}

// Returns its position.
static int64_t join_tally(Warp *warp, const Decoded *decoded, Cycle done) {
    Tally *tally = &warp->tallies[decoded->instruction->tally - 1];
    if (tally->count) done = max64(done, tally->done[(tally->count - 1) % TALLY_DEPTH]);
    tally->done[tally->count % TALLY_DEPTH] = done;
    tally->producer = decoded;
    return tally->count++;
}

void scoreboard_enter(Warp *warp, const Decoded *decoded, Completion completion) {
    const Instruction *instruction = decoded->instruction;
    set_slots(warp, decoded, instruction->writes, completion.done);
    set_slots(warp, decoded, instruction->holds, completion.read);
    if (instruction->tally)
        join_tally(warp, decoded,
                   tallies_its_result(instruction) ? completion.done : completion.read);
    warp->busy_until = max64(warp->busy_until, max64(completion.done, completion.read));
}

Flight *scoreboard_spare_flight(Sm *sm) {
    if (UNLIKELY(!sm->spare_pending)) sm->spare_pending = NEW(Pending, 1);
    return &sm->spare_pending->flight;
}

// Hands the spare one to the warp.
static Pending *append_pending(Sm *sm, Warp *warp, const Decoded *decoded) {
    Pending *pending = sm->spare_pending;
    sm->spare_pending = pending->next;
    sm->pending_count++;
    pending->next = NULL;
    pending->decoded = decoded;
    pending->reading = pending->working = true;
    pending->deferred = false;
    *(warp->pending ? &warp->last_pending->next : &warp->pending) = pending;
    warp->last_pending = pending;
    return pending;
}

static Pending *begin_pending(Sm *sm, Warp *warp, const Decoded *decoded) {
    const Instruction *instruction = decoded->instruction;
    Pending *pending = append_pending(sm, warp, decoded);
    count_unanswered(warp, decoded, instruction->writes, 1);
    count_unanswered(warp, decoded, instruction->holds, 1);
    if (instruction->tally) pending->position = join_tally(warp, decoded, 0);
    return pending;
}

static void make_spare(Sm *sm, Pending *pending) {
    pending->next = sm->spare_pending;
    sm->spare_pending = pending;
    sm->pending_count -= !pending->deferred;
}

static void enter_late(Warp *warp, const Pending *pending, SlotList list, bool tallied,
                       Cycle time) {
    count_unanswered(warp, pending->decoded, list, -1);
    set_slots(warp, pending->decoded, list, time);
    warp->busy_until = max64(warp->busy_until, time);
    if (!tallied || !pending->decoded->instruction->tally) return;
    Tally *tally = &warp->tallies[pending->decoded->instruction->tally - 1];
    for (int64_t at = max64(pending->position, tally->count - TALLY_DEPTH); at < tally->count; at++)
        tally->done[at % TALLY_DEPTH] = max64(tally->done[at % TALLY_DEPTH], time);
}

static void enter_read(Warp *warp, Pending *pending, Cycle time) {
    const Instruction *instruction = pending->decoded->instruction;
    pending->reading = false;
    enter_late(warp, pending, instruction->holds, !tallies_its_result(instruction), time);
}

static void enter_done(Warp *warp, Pending *pending, Cycle time) {
    const Instruction *instruction = pending->decoded->instruction;
    pending->working = false;
    enter_late(warp, pending, instruction->writes, tallies_its_result(instruction), time);
}

static bool is_copy(const Pending *pending) {
    return pending->decoded->instruction->operation == OP_ASYNC_COPY;
}

// Enters what has become known of an access. Returns whether that is all.
static bool enter_answers(const Sm *sm, Warp *warp, Pending *pending) {
    const Flight *flight = &pending->flight;
    if (pending->reading && flight->taken != UNANSWERED) {
        *pending->queue_entry = ticks_from_cycles(flight->taken);
        enter_read(warp, pending, flight->taken + sm->hardware.lsu.read_latency);
    }
    if (pending->working && flight->done != UNANSWERED) enter_done(warp, pending, flight->done);
    return flight->visible != UNANSWERED;
}

static void note_finished(Warp *warp, const Decoded *decoded, const Flight *flight) {
    warp->stores_visible = max64(warp->stores_visible, flight->visible);
    if (decoded->instruction->operation == OP_ASYNC_COPY)
        warp->copies_done = max64(warp->copies_done, flight->done);
}

static OUT_OF_LINE void enter_unanswered_access(Sm *sm, Warp *warp, const Decoded *decoded) {
    Entries *queue = &warp->gate->queue;
    Pending *pending = begin_pending(sm, warp, decoded);
    pending->queue_entry = entries_hold(queue, UNANSWERED);
    enter_answers(sm, warp, pending);
}

void scoreboard_enter_access(Sm *sm, Warp *warp, const Decoded *decoded) {
    const Flight *flight = &sm->spare_pending->flight;
    if (flight->visible == UNANSWERED) {
        enter_unanswered_access(sm, warp, decoded);
        return;
    }
    entries_hold(&warp->gate->queue, ticks_from_cycles(flight->taken));
    note_finished(warp, decoded, flight);
    scoreboard_enter(warp, decoded,
                     (Completion){flight->done, flight->taken + sm->hardware.lsu.read_latency});
}

void scoreboard_enter_commit(Sm *sm, Warp *warp, const Decoded *decoded, Completion completion) {
    const Pending *copy = warp->pending;
    while (copy && !is_copy(copy)) copy = copy->next;
    uint32_t signals =
        decoded->instruction->signals && sm->effect.mask ? sm->effect.signal_count : 0;
    if (!copy) {
        scoreboard_enter(warp, decoded, completion);
        asynchrony_send(sm, warp->block, decoded, sm->effect.signals, signals, completion.done);
        return;
    }
    scoreboard_spare_flight(sm);
    Pending *pending = begin_pending(sm, warp, decoded);
    pending->commit_done = completion.done;
    pending->signal_count = signals;
    for (uint32_t i = 0; i < signals; i++) pending->signals[i] = sm->effect.signals[i];
    enter_read(warp, pending, completion.read);
}

static Pending *mark_deferred(Sm *sm, Warp *warp, Pending *pending, Stall hold) {
    pending->deferred = true;
    sm->pending_count--;
    if (hold == NO_HOLD) return pending;
    warp->holder = pending->decoded;
    warp->held_for = hold;
    warp->held_until = END_OF_TIME;
    return pending;
}

Pending *scoreboard_defer(Sm *sm, Warp *warp, const Decoded *decoded, Stall hold) {
    scoreboard_spare_flight(sm);
    Pending *pending = begin_pending(sm, warp, decoded);
    if (tallies_its_result(decoded->instruction))
        enter_read(warp, pending, sm->now + sm->hardware.lsu.read_latency);
    return mark_deferred(sm, warp, pending, hold);
}

Pending *scoreboard_hold(Sm *sm, Warp *warp, const Decoded *decoded, Stall hold) {
    scoreboard_spare_flight(sm);
    Pending *pending = append_pending(sm, warp, decoded);
    pending->reading = pending->working = false;
    return mark_deferred(sm, warp, pending, hold);
}

void scoreboard_resolve(Sm *sm, Warp *warp, Pending *pending, Cycle done) {
    bool awaited = warp->state != WARP_DRAINING || scoreboard_unanswered(warp);
    if (pending->reading) enter_read(warp, pending, done);
    if (pending->working) enter_done(warp, pending, done);
    warp->busy_until = max64(warp->busy_until, done);
    // A warp that is held issues nothing more, so what holds it is its last.
    if (warp->held_until == END_OF_TIME && pending == warp->last_pending) warp->held_until = done;
    Pending **link = &warp->pending, *before = NULL;
    for (; *link != pending; link = &before->next) before = *link;
    *link = pending->next;
    if (warp->last_pending == pending) warp->last_pending = before;
    make_spare(sm, pending);
    if (awaited) hazards_reconsider(sm, warp);
}

// The copies that come before some point in a warp's pending instructions.
typedef struct Copies {
    bool unanswered;
    Cycle done; // of those that have just been answered
} Copies;

// Returns whether it is over.
static bool take_answer(Sm *sm, Warp *warp, Pending *pending, Copies *copies) {
    if (pending->deferred) return false;
    if (pending->decoded->instruction->operation == OP_COMMIT) {
        pending->commit_done = max64(pending->commit_done, copies->done);
        if (copies->unanswered) return false;
        enter_done(warp, pending, pending->commit_done);
        asynchrony_send(sm, warp->block, pending->decoded, pending->signals, pending->signal_count,
                        pending->commit_done);
        return true;
    }
    lsu_update_flight(&sm->lsu, &pending->flight);
    bool over = enter_answers(sm, warp, pending);
    if (over) note_finished(warp, pending->decoded, &pending->flight);
    if (over && is_copy(pending)) copies->done = max64(copies->done, pending->flight.done);
    copies->unanswered |= !over && is_copy(pending);
    return over;
}

void scoreboard_take_answers(Sm *sm, Warp *warp) {
    bool awaited = warp->state != WARP_DRAINING || scoreboard_unanswered(warp);
    Copies copies = {0};
    for (Pending **link = &warp->pending, *pending; (pending = *link);) {
        if (take_answer(sm, warp, pending, &copies)) {
            *link = pending->next;
            make_spare(sm, pending);
        } else {
            warp->last_pending = pending;
            link = &pending->next;
        }
    }
    if (awaited) hazards_reconsider(sm, warp);
}

void scoreboard_prefetch(const Warp *warp) {
    prefetch_between(warp->pending, &warp->pending->flight.tickets[1]);
    prefetch_between(warp->last_pending, &warp->last_pending->flight.tickets[1]);
}

static bool holds_back(const Warp *warp, const Pending *pending) {
    const Instruction *instruction = pending->decoded->instruction;
    if (!warp->next) return pending->working || pending->deferred;
    const Instruction *next = warp->next->instruction;
    if (next->operation == OP_FENCE &&
        (instruction->operation == OP_STORE || instruction->operation == OP_REDUCE))
        return true;
    return next->wait_tally && next->wait_tally == instruction->tally &&
           (tallies_its_result(instruction) ? pending->working : pending->reading) &&
           pending->position < tally_needed(&warp->tallies[next->wait_tally - 1], next);
}

const Decoded *scoreboard_unanswered(const Warp *warp) {
    const Decoded *next = warp->next;
    if (UNLIKELY(warp->held_until == END_OF_TIME)) return warp->holder;
    for (uint32_t i = 0; next && i < next->waits.count; i++) {
        const Slot *slot = &warp->slots[next->waits.slots[i]];
        if (slot->unanswered) return slot->producer;
    }
    if (next && !next->gated) return NULL;
    for (const Pending *pending = warp->pending; pending; pending = pending->next)
        if (holds_back(warp, pending)) return pending->decoded;
    return NULL;
}

// A warp retires once its stores have left the SM, without waiting for their acknowledgement.
void scoreboard_forget(Sm *sm, Warp *warp) {
    for (Pending *pending; (pending = warp->pending);) {
        warp->pending = pending->next;
        make_spare(sm, pending);
    }
}

void scoreboard_release(Sm *sm) {
    for (int i = 0; i < sm->warp_count; i++) scoreboard_forget(sm, &sm->warps[i]);
    for (Pending *pending; (pending = sm->spare_pending);) {
        sm->spare_pending = pending->next;
        free(pending);
    }
}
