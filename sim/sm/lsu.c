#include "sm/lsu.h"

#include <stdlib.h>

#include "sm/banks.h"
#include "sm/l1.h"

struct Queued {
    Queued *next;
    Flight *flight;
    Access access;
};

void lsu_init(Lsu *lsu, const DecodedKernel *kernel, Port *port, int sm, Arena *arena) {
    const Hardware *hardware = kernel->hardware;
    int64_t l1_lines = hardware_l1_bytes(hardware, kernel->carveout) / LINE_BYTES;
    // A miss needs a line to land in. Copies that go past L1 land in shared memory.
    int64_t landings = l1_lines + (kernel->copies_past_l1 ? kernel->carveout / LINE_BYTES : 0);
    int64_t misses = l1_lines ? min64(landings, hardware->l1.max_misses) : hardware->l1.max_misses;
    int64_t stores = hardware->l1.max_stores + port->stores_under_way;
    *lsu = (Lsu){
        .hardware = hardware,
        .port = port,
        .private_lines = private_lines_of(sm, kernel->block_slots * kernel->warps_per_block,
                                          kernel->workload->local_bytes),
        .follows_stores = kernel->has_fences,
        .l1 = tags_create(arena, l1_lines,
                          (Associativity){hardware->l1.ways, (Replacement)hardware->l1.replacement,
                                          (uint64_t)hardware->gpu.seed}),
        .tlb = tags_create(arena, hardware->tlb.entries, USUAL_ASSOCIATIVITY),
        .page_shift = highest_bit((uint64_t)hardware->tlb.page_bytes / LINE_BYTES),
        .misses = {.free = ARENA_NEW(arena, Ticks, (size_t)misses), .count = (uint32_t)misses},
        .stores = {.free = ARENA_NEW(arena, Ticks, (size_t)stores), .count = (uint32_t)stores},
        .tickets = tickets_create(arena, misses, stores),
        .l1_pace = pace_from_rate(hardware->l1.bytes_per_cycle * MILLI),
        .port_in_pace = pace_from_rate(hardware->port.read_bytes_per_cycle),
        .port_out_pace = pace_from_rate(hardware->port.write_bytes_per_cycle),
        .line_ticks = ticks_from_milli(hardware->l1.line_interval),
        .wavefront_ticks = ticks_from_milli(hardware->shared.wavefront_interval),
    };
    lsu->request_ticks = pace_ticks(lsu->port_out_pace, hardware->port.request_bytes);
}

static void free_queue(Queued *queued) {
    while (queued) {
        Queued *next = queued->next;
        free(queued);
        queued = next;
    }
}

void lsu_release(Lsu *lsu) {
    tickets_release(&lsu->tickets);
    free_queue(lsu->queued);
    free_queue(lsu->spare_queued);
}

LsuCounters lsu_counters(const Lsu *lsu) {
    return (LsuCounters){
        .busy = max64(lsu->pipeline.busy + lsu->idle_used, lsu->texture_unit.busy),
        .shared_busy = lsu->shared_busy,
        .port_busy = max64(max64(lsu->port_in.busy, lsu->port_out.busy), lsu->cluster_link.busy),
        .idle_at = max64(max64(lsu->pipeline.free, lsu->pipeline.busy + lsu->idle_used),
                         max64(lsu->port_in.free, lsu->port_out.free)),
    };
}

static Cycle later_passes(const Lsu *lsu, int64_t passes) {
    return max64(passes - 1, 0) * lsu->hardware->shared.conflict_latency;
}

// Returns when the pipeline takes it.
static Cycle pass_banks(Lsu *lsu, const Access *access) {
    Ticks service = max64(access->wavefronts, 1) * lsu->wavefront_ticks;
    lsu->shared_busy += service;
    return ticks_to_cycles(server_take(&lsu->pipeline, access->arrival, service));
}

static Ticks bank_time(const Lsu *lsu, int64_t bytes) {
    return bytes * lsu->wavefront_ticks / (lsu->hardware->shared.banks * BANK_BYTES);
}

Ticks lsu_borrow_banks(Lsu *lsu, Ticks arrival, int64_t bytes) {
    Ticks service = bank_time(lsu, bytes);
    lsu->shared_busy += service;
    return server_take(&lsu->pipeline, arrival, service) + service;
}

void lsu_owe_banks(Lsu *lsu, Ticks now, int64_t bytes) {
    Ticks idle = max64(now, lsu->pipeline.free) - lsu->pipeline.busy,
          service = bank_time(lsu, bytes);
    lsu->owed = max64(0, lsu->owed - max64(0, idle - lsu->idle_seen)) + service;
    lsu->idle_seen = max64(idle, lsu->idle_seen);
    Ticks urgent = max64(0, lsu->owed - bank_time(lsu, lsu->hardware->tma.max_lines * LINE_BYTES));
    if (urgent) server_take(&lsu->pipeline, now, urgent);
    lsu->owed -= urgent;
    lsu->idle_used += service - urgent;
    lsu->shared_busy += service;
}

Ticks lsu_cross_cluster(Lsu *lsu, Ticks arrival, int64_t bytes) {
    Ticks service = pace_ticks(pace_from_rate(lsu->hardware->cluster.bytes_per_cycle), bytes);
    return server_take(&lsu->cluster_link, arrival, service) + service;
}

// The pipeline stops while the link is behind.
static OUT_OF_LINE void pass_to_cluster(Lsu *lsu, const Access *access, Flight *flight) {
    Operation operation = access->instruction->operation;
    lsu->pipeline.free = max64(lsu->pipeline.free, lsu->cluster_link.free);
    Cycle sent = ticks_to_cycles(lsu_cross_cluster(lsu, ticks_from_cycles(flight->taken),
                                                   (int64_t)access->remote_sectors * SECTOR_BYTES));
    *(operation == OP_STORE || operation == OP_REDUCE ? &flight->visible : &flight->done) =
        sent + lsu->hardware->cluster.load_latency;
}

static OUT_OF_LINE Ticks pass_texture_unit(Lsu *lsu, const Access *access) {
    const Hardware *hardware = lsu->hardware;
    Milli interval = access->instruction->texturing == TEXTURING_SAMPLE
                         ? hardware->texture.sample_interval
                         : hardware->texture.fetch_interval;
    return server_take(&lsu->texture_unit, access->arrival, ticks_from_milli(interval));
}

static Cycle texture_latency(const Hardware *hardware, Texturing texturing) {
    return texturing == TEXTURING_SAMPLE ? hardware->texture.sample_latency
                                         : hardware->texture.fetch_latency;
}

static Cycle banks_latency(const Lsu *lsu, const Access *access) {
    if (access->instruction->operation == OP_SHUFFLE) return lsu->hardware->lsu.shuffle_latency;
    return lsu->hardware->shared.latency + later_passes(lsu, access->wavefronts);
}

static void conclude(Flight *flight) {
    Cycle latest = ticks_to_cycles(flight->latest);
    if (flight->returns) flight->done = max64(flight->least, latest + flight->added);
    flight->visible = flight->returns ? 0 : latest;
}

static void enter_l1(Lsu *lsu, const Access *access, Flight *flight) {
    // A copy past L1 meets the banks once, when its data are written to shared memory.
    bool passes_by = access->skips_l1 && access->instruction->operation == OP_ASYNC_COPY;
    Ticks data = passes_by ? 0 : pace_ticks(lsu->l1_pace, (int64_t)access->passes * LINE_BYTES);
    Ticks service = max64(access->lines.count * lsu->line_ticks, data);
    lsu->line = 0;
    Ticks arrival =
        access->instruction->texturing ? pass_texture_unit(lsu, access) : access->arrival;
    lsu->at = flight->latest = server_take(&lsu->pipeline, arrival, service);
    flight->taken = ticks_to_cycles(lsu->at);
}

// Returns false if the pipeline has stopped until a time that is not known; then call it again.
static bool pass(Lsu *lsu, const Access *access, Flight *flight) {
    if (!access->global) {
        flight->taken = pass_banks(lsu, access);
        flight->done = flight->taken + banks_latency(lsu, access);
        flight->visible = 0;
        if (UNLIKELY(access->remote_sectors)) pass_to_cluster(lsu, access, flight);
        return true;
    }
    if (flight->taken == UNANSWERED) enter_l1(lsu, access, flight);
    if (!l1_pass_lines(lsu, access, flight)) return false;

    Operation operation = access->instruction->operation;
    flight->passed = true;
    flight->returns = operation != OP_STORE && operation != OP_REDUCE;
    flight->added = later_passes(lsu, access->passes);
    if (UNLIKELY(access->instruction->texturing))
        flight->added = texture_latency(lsu->hardware, access->instruction->texturing);
    flight->least =
        operation == OP_ASYNC_COPY ? pass_banks(lsu, access) + banks_latency(lsu, access) : 0;
    if (!flight->returns) flight->done = ticks_to_cycles(lsu->at);
    if (!flight->returns && !lsu->follows_stores) flight->ticket_count = 0;
    if (!flight->ticket_count) conclude(flight);
    return true;
}

void lsu_issue(Lsu *lsu, const Issue *issue, Flight *flight) {
    if (UNLIKELY(!lsu->spare_queued)) lsu->spare_queued = NEW(Queued, 1);
    Queued *entry = lsu->spare_queued;
    access_plan(lsu->hardware, &lsu->private_lines, issue, &entry->access);
    flight->taken = flight->done = flight->visible = UNANSWERED;
    flight->passed = false;
    flight->ticket_count = 0;
    if (!lsu->queued && pass(lsu, &entry->access, flight)) return;

    lsu->spare_queued = entry->next;
    entry->next = NULL;
    entry->flight = flight;
    *(lsu->queued ? &lsu->last_queued->next : &lsu->queued) = entry;
    lsu->last_queued = entry;
}

void lsu_take_answers(Lsu *lsu) {
    tickets_settle(&lsu->tickets);
    for (Queued *entry; (entry = lsu->queued) && pass(lsu, &entry->access, entry->flight);) {
        lsu->queued = entry->next;
        entry->next = lsu->spare_queued;
        lsu->spare_queued = entry;
    }
}

static void take_tickets(const Tickets *tickets, Flight *flight) {
    int kept = 0;
    flight->first_turn = INT64_MAX;
    for (int i = 0; i < flight->ticket_count; i++) {
        const Ticket *ticket = &tickets->all[flight->tickets[i]];
        if (tickets_settled(tickets, ticket->turn)) {
            flight->latest = max64(flight->latest, ticket->token.done);
        } else {
            flight->tickets[kept++] = flight->tickets[i];
            flight->first_turn = min64(flight->first_turn, ticket->turn);
        }
    }
    flight->ticket_count = kept;
}

void lsu_update_flight(const Lsu *lsu, Flight *flight) {
    if (flight->ticket_count && tickets_settled(&lsu->tickets, flight->first_turn))
        take_tickets(&lsu->tickets, flight);
    if (flight->passed && !flight->ticket_count) conclude(flight);
}
