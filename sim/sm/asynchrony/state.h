// The state of the units that work beside the warps, shared by the files of this folder.
//
// What they do later is a notice, which the SM handles in its cycle. A warp that waits for one has
// an instruction in its scoreboard whose end is not known yet.
#pragma once
#include "base/alloc.h"
#include "sm/state.h"

typedef enum NoticeKind {
    NOTICE_SIGNAL,          // for an mbarrier of the block
    NOTICE_CLUSTER_ARRIVAL, // another block of its cluster has arrived `count` times
    NOTICE_TIME_LIMIT,      // of the warp `number`, for its suspension `count`
    NOTICE_COPIER,          // the TMA can go on
    NOTICE_PRODUCT,         // the SMSP `number` can start its next product
} NoticeKind;

typedef struct Notice {
    Cycle time;
    int64_t order; // among those of one cycle
    NoticeKind kind;
    int number;
    int64_t count;
    int64_t block; // linear index in the grid
    Signal signal;
    Pc from;
} Notice;

typedef struct WarpWaits {
    Pending *suspended; // on an mbarrier; NULL if it is not, as for the next two
    Pending *meeting;   // for its warpgroup
    Pending *gathering; // at its cluster's barrier
    int64_t suspensions, cluster_arrivals;
    int time_limits; // that it has met in a row
    bool ended;
} WarpWaits;

typedef struct BlockWaits {
    int rank;
    int64_t arrivals[MAX_CLUSTER_BLOCKS], announced; // at the cluster's barrier
} BlockWaits;

typedef struct Product {
    Warp *warp;
    const Decoded *decoded;
    Pending *pending;
    Pending *hold; // on its warp, while the queue has no room for it
} Product;

// The products of one SMSP that have not started, oldest first.
typedef struct ProductQueue {
    LIST(Product) waiting;
    bool due; // a notice is on its way
} ProductQueue;

typedef struct Command Command;

// A line that the TMA has asked for or sent.
typedef struct LineInFlight {
    Token token;
    Command *last_of; // or NULL
} LineInFlight;

typedef struct LineRing {
    LineInFlight *lines;
    int64_t sent, answered;
    Ticks latest; // of the answers to the oldest copy that is not over
} LineRing;

typedef struct Copier {
    Command *first, *last; // that have lines left to send
    int64_t queued;
    Ticks free, next_start;
    bool due; // a notice is on its way
    LineRing reads, writes;
} Copier;

struct Asynchrony {
    LIST(Notice) notices; // a binary heap
    int64_t posted, signals_under_way;
    WarpWaits *warps;
    BlockWaits *blocks;
    ProductQueue *products;
    Copier copier;
};

static inline WarpWaits *waits_of(const Sm *sm, const Warp *warp) {
    return &sm->asynchrony->warps[warp->number];
}

static inline BlockWaits *block_waits_of(const Sm *sm, const Block *block) {
    return &sm->asynchrony->blocks[block - sm->blocks];
}

static inline void end_wait(Sm *sm, Warp *warp, Pending **wait, Cycle time) {
    Pending *pending = *wait;
    *wait = NULL;
    scoreboard_resolve(sm, warp, pending, time);
}

// notices.c
void notices_post(Sm *sm, Notice notice);
Notice notices_take(Sm *sm);

// mbarriers.c
void mbarriers_issue(Sm *sm, Warp *warp, const Decoded *decoded);
bool mbarriers_deliver(Sm *sm, Block *block, const Notice *notice, Error *error);
bool mbarriers_waits_without_limit(const WarpWaits *waits);
void mbarriers_time_out(Sm *sm, const Notice *notice);

// warpgroups.c
void warpgroups_issue_product(Sm *sm, Warp *warp, const Decoded *decoded);
void warpgroups_start_product(Sm *sm, int smsp);
void warpgroups_meet(Sm *sm, Warp *warp, const Decoded *decoded);
void warpgroups_release_if_met(Sm *sm, const Warp *warp);

// copier.c
void copier_issue(Sm *sm, Warp *warp, const Decoded *decoded);
void copier_step(Sm *sm);
void copier_take_answers(Sm *sm);
void copier_release(Sm *sm);

// clusters.c
typedef struct Sender {
    ClusterSeats seats;
    int64_t block;
    int rank;
    Pc pc;
} Sender;

Sender clusters_sender(const Sm *sm, const Block *block, const Decoded *decoded);
Sm *clusters_sm_of(Sm *sm, const Sender *sender, int rank);
// Those for other blocks take cluster.latency longer.
void clusters_send(Sm *sm, const Sender *sender, const Signal *signals, uint32_t count, Cycle time);
Block *clusters_find_block(const Sm *sm, int64_t block); // NULL unless it is resident
Peer clusters_peer(void *sm, int slot, int rank);
void clusters_issue(Sm *sm, Warp *warp, const Decoded *decoded);
void clusters_announce(Sm *sm, const Block *block); // its arrival, once all its warps have come
void clusters_hear(Sm *sm, Block *block, const Notice *notice);
