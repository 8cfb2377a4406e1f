// The SM's load/store unit: one pipeline, in order, through shared memory's banks or L1 and on to
// the port. When its misses or stores fill their entries it stops, and warps queue behind it.
#pragma once
#include "sm/access.h"
#include "sm/kernel.h"
#include "sm/tickets.h"

// One access from its issue to its end. Each of the three times is UNANSWERED until it is known,
// and they become known in this order.
typedef struct Flight {
    Cycle taken;   // it leaves its SMSP's queue
    Cycle done;    // its result can be used, or its store has left the SM
    Cycle visible; // L2 has acknowledged its store; 0 for a load

    bool passed;        // through the pipeline
    bool returns;       // a value
    Cycle least, added; // `done` is at least the first, and the second after its last line
    Ticks latest;       // of the answers so far
    Turn first_turn;    // of its tickets
    int ticket_count;
    uint32_t tickets[WARP_SIZE]; // that it still waits for
} Flight;

// An access behind a pipeline that has stopped until a time that is not known yet.
typedef struct Queued Queued;

typedef struct Lsu {
    const Hardware *hardware;
    Port *port;
    PrivateLines private_lines;
    bool follows_stores; // only a fence asks when they are acknowledged

    Tags l1;
    int64_t l1_uses, stores_sent;
    int64_t emptied; // l1_uses when L1 was last emptied
    Tags tlb;
    int page_shift; // from a line to its page
    uint64_t last_page;
    Server walker; // serves the misses of the TLB
    Entries misses, stores;
    Tickets tickets;
    Server pipeline, port_in, port_out, texture_unit, cluster_link;
    Ticks data_sent;       // when the last store or atomic left
    Ticks shared_busy;     // the part of the pipeline's work that was shared memory's
    Ticks owed, idle_seen; // by the banks to the TMA; and their idle time when that was last set
    Ticks idle_used;       // by the TMA, in all
    Pace l1_pace, port_in_pace, port_out_pace;
    Ticks line_ticks, wavefront_ticks, request_ticks;

    int line; // of the access in the pipeline, the next to pass L1's tags
    Ticks at; // and when
    Queued *queued, *last_queued, *spare_queued;
} Lsu;

void lsu_init(Lsu *lsu, const DecodedKernel *kernel, Port *port, int sm, Arena *arena);
void lsu_release(Lsu *lsu);

// Accesses are served in the order of the calls. The flight must not move while it is unanswered.
void lsu_issue(Lsu *lsu, const Issue *issue, Flight *flight);

// Goes on as far as the port's answers allow. Then update each flight that is unanswered.
void lsu_take_answers(Lsu *lsu);
void lsu_update_flight(const Lsu *lsu, Flight *flight);

// For wgmma, which reads shared memory's banks too. Returns when it is done with them.
Ticks lsu_borrow_banks(Lsu *lsu, Ticks arrival, int64_t bytes);

// For the TMA, which takes the banks' idle cycles, and others only once its buffer is full.
void lsu_owe_banks(Lsu *lsu, Ticks now, int64_t bytes);

// The way to the other SMs of a cluster. Returns when the bytes have left.
Ticks lsu_cross_cluster(Lsu *lsu, Ticks arrival, int64_t bytes);

LsuCounters lsu_counters(const Lsu *lsu);
