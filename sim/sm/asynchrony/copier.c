// The tensor memory accelerator (TMA). It works through its commands in order, a line at a time,
// past L1 and through the same port and banks as the load/store unit.
#include <stdlib.h>
#include <string.h>

#include "sm/asynchrony/state.h"

// It takes its turns at the port this far ahead at most, so that loads and stores get theirs.
enum { CYCLES_AHEAD = 24 };

struct Command {
    Command *next;
    const Instruction *instruction;
    Sender sender;
    Warp *warp;
    Pending *pending; // until it has been sent, so that its block stays
    Pending *hold;    // on its warp, while the queue has no room for it
    Ticks ready;
    bool started;
    int32_t buffer;
    BulkCursor cursor;
    BulkCopy copy;
    uint32_t signal_count;
    Signal signals[MAX_CLUSTER_BLOCKS];
    BulkRow rows[];
};

static void schedule(Sm *sm, Cycle time) {
    Copier *copier = &sm->asynchrony->copier;
    if (copier->due || !copier->first) return;
    copier->due = true;
    notices_post(sm, (Notice){.time = max64(time, sm->now), .kind = NOTICE_COPIER});
}

static void finish(Sm *sm, Command *command, Ticks time) {
    clusters_send(sm, &command->sender, command->signals, command->signal_count,
                  max64(ticks_to_cycles(time), sm->now));
    free(command);
}

static void take_answers(Sm *sm, LineRing *ring) {
    for (; ring->answered < ring->sent; ring->answered++) {
        LineInFlight *line = &ring->lines[ring->answered % sm->hardware.tma.max_lines];
        if (line->token.done == UNANSWERED) return;
        ring->latest = max64(ring->latest, line->token.done);
        if (!line->last_of) continue;
        // An answer's time includes the way through L1 to a register, which these data do not go.
        finish(sm, line->last_of, ring->latest - ticks_from_cycles(sm->hardware.l1.latency));
        ring->latest = 0;
    }
}

void copier_take_answers(Sm *sm) {
    take_answers(sm, &sm->asynchrony->copier.reads);
    take_answers(sm, &sm->asynchrony->copier.writes);
    schedule(sm, sm->now);
}

// The data are written to shared memory later, but what they take of its banks is charged now.
static Ticks receive(Sm *sm, Ticks asked, int64_t bytes) {
    Milli rate = sm->hardware.tma.read_bytes_per_cycle;
    Pace pace = rate ? pace_from_rate(max64(rate, MILLI)) : sm->lsu.port_in_pace;
    lsu_owe_banks(&sm->lsu, ticks_from_cycles(sm->now),
                  bytes * fraction_from_percent(sm->hardware.tma.bank_pct) / WHOLE);
    return server_take(&sm->lsu.port_in, asked, pace_ticks(pace, bytes));
}

// A multicast is read once. It takes a turn at each receiver's port, where it delays the reads of
// that SM.
static Ticks send_read(Sm *sm, const Command *command, Ticks at, int64_t bytes) {
    for (uint32_t i = 0; i < command->signal_count; i++) {
        Sm *other = clusters_sm_of(sm, &command->sender, command->signals[i].rank);
        if (other != sm) receive(other, ticks_from_cycles(other->now), bytes);
    }
    Lsu *lsu = &sm->lsu;
    return receive(sm, server_take(&lsu->port_out, at, lsu->request_ticks), bytes);
}

static Ticks send_write(Sm *sm, Ticks at, int64_t bytes) {
    Lsu *lsu = &sm->lsu;
    lsu_owe_banks(lsu, ticks_from_cycles(sm->now), bytes);
    return lsu->data_sent = server_take(&lsu->port_out, at, pace_ticks(lsu->port_out_pace, bytes));
}

static void send_line(Sm *sm, Command *command, LineRing *ring) {
    Copier *copier = &sm->asynchrony->copier;
    const Instruction *instruction = command->instruction;
    LineInFlight *line = &ring->lines[ring->sent++ % sm->hardware.tma.max_lines];
    LineRequest request = {.token = &line->token,
                           .buffer = command->buffer,
                           .slot = (uint16_t)(command->warp->block - sm->blocks),
                           .place = (uint8_t)instruction->place};
    coalesce_bulk_line(&command->copy, &command->cursor, &request.access, &request.bytes);
    if (instruction->place) request.access.line = sm->lsu.private_lines.next_place_line++;
    int64_t bytes = sectors_bytes(request.access.sectors);
    bool writes = bulk_writes_global(instruction->bulk);
    request.sent =
        writes ? send_write(sm, copier->free, bytes) : send_read(sm, command, copier->free, bytes);
    request.kind = !writes                           ? REQUEST_READ
                   : instruction->bulk == BULK_STORE ? REQUEST_WRITE
                                                     : REQUEST_ATOMIC;
    request.reduces = instruction->bulk == BULK_REDUCE;
    request.turns = (int16_t)sector_count(request.access.sectors);
    bool last = command->cursor.row == command->copy.row_count;
    *line = (LineInFlight){{.done = UNANSWERED}, last ? command : NULL};
    sm->lsu.port->send(sm->lsu.port, &request);
    copier->free =
        max64(copier->free + ticks_from_milli(sm->hardware.tma.line_interval), request.sent);
}

// Returns when the next line may go, or UNANSWERED.
static Ticks room_in(const Sm *sm, const LineRing *ring) {
    int64_t most = sm->hardware.tma.max_lines;
    if (ring->sent - ring->answered == most) return UNANSWERED;
    return ring->lines[ring->sent % most].token.released;
}

static void start(Sm *sm, Command *command) {
    Copier *copier = &sm->asynchrony->copier;
    command->started = true;
    copier->free = max64(copier->free, command->ready);
    if (command->instruction->operation == OP_BULK_COMMIT) return;
    copier->free = max64(copier->free, copier->next_start);
    copier->next_start = copier->free + ticks_from_cycles(sm->hardware.tma.issue_interval);
    if (command->instruction->bulk == BULK_SHARED)
        copier->free = lsu_cross_cluster(&sm->lsu, copier->free, command->copy.bytes);
}

static void dequeue(Sm *sm, Command *command) {
    Copier *copier = &sm->asynchrony->copier;
    copier->first = command->next;
    copier->queued--;
    end_wait(sm, command->warp, &command->pending,
             max64(ticks_to_cycles(copier->free), sm->now + 1));
    if (command->hold) end_wait(sm, command->warp, &command->hold, sm->now + 1);
    Command *admitted = copier->first;
    while (admitted && !admitted->hold) admitted = admitted->next;
    if (admitted) end_wait(sm, admitted->warp, &admitted->hold, sm->now + 1);
    if (!command->copy.row_count) finish(sm, command, copier->free);
}

void copier_step(Sm *sm) {
    Copier *copier = &sm->asynchrony->copier;
    copier->due = false;
    copier->free = max64(copier->free, ticks_from_cycles(sm->now));
    for (Command *command; (command = copier->first);) {
        if (!command->started) start(sm, command);
        LineRing *ring =
            bulk_writes_global(command->instruction->bulk) ? &copier->writes : &copier->reads;
        while (command->cursor.row < command->copy.row_count) {
            take_answers(sm, ring);
            if (room_in(sm, ring) == UNANSWERED) return;
            copier->free = max64(copier->free, room_in(sm, ring));
            if (ticks_to_cycles(copier->free) > sm->now + CYCLES_AHEAD) {
                schedule(sm, ticks_to_cycles(copier->free));
                return;
            }
            send_line(sm, command, ring);
        }
        dequeue(sm, command);
        take_answers(sm, ring);
    }
}

static Command *command_of(Sm *sm, Warp *warp, const Decoded *decoded) {
    const Instruction *instruction = decoded->instruction;
    const Effect *effect = &sm->effect;
    bool copies = instruction->operation == OP_BULK_COPY;
    size_t bytes = copies ? effect->copy.row_count * sizeof(BulkRow) : 0;
    Command *command = alloc_zeroed(1, sizeof(Command) + bytes);
    command->instruction = instruction;
    command->sender = clusters_sender(sm, warp->block, decoded);
    command->warp = warp;
    bool loads = copies && !bulk_writes_global(instruction->bulk);
    command->ready = ticks_from_cycles(
        sm->now + (loads ? sm->hardware.tma.latency : sm->hardware.tma.store_latency));
    if (!copies) return command;
    command->buffer = instruction->place ? NO_BUFFER : (int32_t)effect->buffer;
    command->copy = (BulkCopy){command->rows, effect->copy.row_count, effect->copy.bytes};
    if (bytes) memcpy(command->rows, effect->copy.rows, bytes);
    for (; command->signal_count < effect->signal_count; command->signal_count++)
        command->signals[command->signal_count] = effect->signals[command->signal_count];
    return command;
}

void copier_issue(Sm *sm, Warp *warp, const Decoded *decoded) {
    Copier *copier = &sm->asynchrony->copier;
    Command *command = command_of(sm, warp, decoded);
    const Instruction *instruction = decoded->instruction;
    // A trace's store is a group by itself, and needs no commit.
    if (instruction->operation == OP_BULK_COMMIT ||
        (instruction->tally && !instruction->holds.count)) {
        command->pending = scoreboard_defer(sm, warp, decoded, NO_HOLD);
    } else {
        Cycle read = sm->now + sm->hardware.tma.issue_interval + sm->hardware.lsu.read_latency;
        scoreboard_enter(warp, decoded, (Completion){read, read});
        command->pending = scoreboard_hold(sm, warp, decoded, NO_HOLD);
    }
    if (copier->queued++ >= sm->hardware.tma.queue_depth)
        command->hold = scoreboard_hold(sm, warp, decoded, STALL_MIO_THROTTLE);
    *(copier->first ? &copier->last->next : &copier->first) = command;
    copier->last = command;
    schedule(sm, ticks_to_cycles(command->ready));
}

static void release_ring(const Sm *sm, LineRing *ring) {
    for (; ring->answered < ring->sent; ring->answered++)
        free(ring->lines[ring->answered % sm->hardware.tma.max_lines].last_of);
    free(ring->lines);
}

void copier_release(Sm *sm) {
    Copier *copier = &sm->asynchrony->copier;
    release_ring(sm, &copier->reads);
    release_ring(sm, &copier->writes);
    for (Command *command; (command = copier->first); free(command)) copier->first = command->next;
}
