// One request's way through the slices of L2 and the channels of DRAM.
#include "base/hints.h"
#include "memory/backend.h"

// A request being served. Every unit that it uses takes it at its arrival, so that each sees
// requests in order of time, and it goes on when the last of them lets it.
typedef struct Visit {
    const Backend *backend;
    MemoryCounters *counters;
    const LineRequest *request;
    uint32_t set;
    Slice *near, *home;
    Ticks arrival;
    Ticks start; // when the slices have taken it
    Ticks room;  // when DRAM has taken the writes that it pushed out
} Visit;

static Slice *slice_in(const Backend *backend, uint32_t partition, uint32_t number) {
    return &backend->slices[partition * backend->geometry.slices + number];
}

static void take_turn(Visit *visit, Slice *slice, Ticks service) {
    visit->start = max64(visit->start, server_take(&slice->server, visit->arrival, service));
}

static int64_t bytes_moved(const Visit *visit, unsigned sectors) {
    return max64(sectors_bytes(sectors), visit->backend->hardware->l2.access_bytes);
}

static void pass_through(Visit *visit, Slice *slice, unsigned sectors) {
    take_turn(visit, slice, pace_ticks(visit->backend->read_pace, bytes_moved(visit, sectors)));
}

static Ticks crossing(const Visit *visit) {
    return visit->near == visit->home ? 0 : visit->backend->far_latency;
}

static void cross_link(Visit *visit, unsigned sectors) {
    if (visit->near == visit->home) return;
    Ticks service = pace_ticks(visit->backend->link_pace, sectors_bytes(sectors));
    visit->start = max64(visit->start, server_take(&visit->home->link, visit->arrival, service));
}

static void count_flight(const Visit *visit, int64_t bytes, Ticks until) {
    visit->counters->dram_byte_cycles +=
        (double)bytes * (double)ticks_to_cycles(until + crossing(visit) - visit->arrival);
}

// Returns when the data could reach a warp of the home's partition.
static Ticks read_dram(const Visit *visit, uint64_t line, unsigned sectors) {
    const Backend *backend = visit->backend;
    Row row = geometry_row(&backend->geometry, line);
    int64_t bytes = sectors_bytes(sectors);
    Ticks start = channel_read(&backend->channels[row.channel], visit->arrival, row, bytes);
    Ticks done = max64(start, visit->start) + backend->dram_latency;
    visit->counters->dram_read_bytes += bytes;
    count_flight(visit, bytes, done);
    return done;
}

static void write_dram(Visit *visit, uint64_t line, unsigned sectors) {
    const Backend *backend = visit->backend;
    Row row = geometry_row(&backend->geometry, line);
    int64_t bytes = sectors_bytes(sectors);
    Ticks accepted = channel_write(&backend->channels[row.channel], visit->arrival, row, bytes);
    visit->room = max64(visit->room, accepted);
    visit->counters->dram_write_bytes += bytes;
    count_flight(visit, bytes, accepted + backend->dram_latency);
}

static CachedLine *line_at(const Visit *visit, const Slice *slice, int way) {
    return &slice->lines[slice_index(slice, visit->set, way)];
}

// DRAM takes whole sectors, so the rest of a partial one is fetched before it leaves.
static void write_back(Visit *visit, Slice *slice, int way) {
    CachedLine *cached = line_at(visit, slice, way);
    uint64_t line = cached->line;
    if (cached->partial) read_dram(visit, line, cached->partial);
    write_dram(visit, line, cached->dirty);
    cached->valid |= cached->dirty;
    cached->dirty = cached->partial = 0;
    slice->unwritten[visit->set].dirty &= ~(1U << way);
    slice->unwritten[visit->set].partial &= ~(1U << way);
}

// The request's line in this slice, after evicting another if need be.
static int use_line(Visit *visit, Slice *slice) {
    uint64_t line = visit->request->access.line;
    int way = slice_find(slice, visit->set, line);
    const Geometry *geometry = &visit->backend->geometry;
    if (way == NOT_CACHED) {
        way = slice_victim(slice, geometry, visit->set);
        if (slice->unwritten[visit->set].dirty & (1U << way)) write_back(visit, slice, way);
        slice_replace(slice, visit->set, way, line);
    } else if (geometry->replacement == REPLACE_FIFO) {
        return way;
    }
    slice_touch(slice, visit->set, way);
    return way;
}

static void set_partial(const Visit *visit, CachedLine *home, unsigned sectors) {
    uint32_t *ways = &visit->home->unwritten[visit->set].partial;
    uint32_t way = 1U << (home - line_at(visit, visit->home, 0));
    home->partial = (uint8_t)sectors;
    *ways = sectors ? *ways | way : *ways & ~way;
}

// Returns the sectors that were wanted and had to be fetched.
static unsigned fill_home(const Visit *visit, CachedLine *home, unsigned wanted) {
    unsigned missing = wanted & ~home->valid;
    if (!missing) return 0;
    unsigned fetched =
        sectors_widened(missing, visit->backend->hardware->dram.fetch_bytes) & ~home->valid;
    home->ready = max64(home->ready, read_dram(visit, visit->request->access.line, fetched));
    home->valid |= fetched;
    if (home->partial) set_partial(visit, home, home->partial & ~fetched);
    return missing;
}

static Ticks line_reaches_warp(const Visit *visit, const CachedLine *line) {
    return max64(line->ready, visit->start + visit->backend->hit_latency);
}

static unsigned fill_copy(Visit *visit, CachedLine *copy, unsigned wanted, uint32_t partition) {
    unsigned missing = wanted & ~copy->valid;
    if (!missing) return 0;
    pass_through(visit, visit->home, missing);
    cross_link(visit, missing);
    CachedLine *home = line_at(visit, visit->home, use_line(visit, visit->home));
    unsigned fetched = fill_home(visit, home, missing);
    home->copies |= 1U << partition;
    copy->ready = max64(copy->ready, line_reaches_warp(visit, home) + crossing(visit));
    copy->valid |= missing;
    return fetched;
}

static bool skips_l2(const Visit *visit) {
    return visit->request->place == PLACE_DRAM || !visit->backend->geometry.sets;
}

static Ticks read_sectors(Visit *visit, uint32_t partition) {
    LineAccess access = visit->request->access;
    pass_through(visit, visit->near, access.sectors);
    if (skips_l2(visit)) {
        cross_link(visit, access.sectors);
        return read_dram(visit, access.line, access.sectors) + crossing(visit);
    }
    visit->counters->l2_hit_sectors += sector_count(access.sectors);
    if (visit->request->place != PLACE_NONE) return visit->start + visit->backend->hit_latency;

    CachedLine *line = line_at(visit, visit->near, use_line(visit, visit->near));
    unsigned fetched = visit->near == visit->home
                           ? fill_home(visit, line, access.sectors)
                           : fill_copy(visit, line, access.sectors, partition);
    visit->counters->l2_hit_sectors -= sector_count(fetched);
    return line_reaches_warp(visit, line);
}

static OpenRead *open_read_for(const Backend *backend, const Slice *near, uint64_t line,
                               Seat from) {
    // The rows of a tile lie a power of two apart, so the low bits of a line alone would collide.
    uint64_t place = ((line << 8 | from.gpc) * UINT64_C(0x9e3779b97f4a7c15)) >> 40;
    return &backend->open_reads[(size_t)(near - backend->slices) * OPEN_READS_PER_SLICE +
                                place % OPEN_READS_PER_SLICE];
}

// Reads of one line from one GPC become one request on their way to the slice, unless atomics are
// changing it.
static Ticks serve_read(Visit *visit, Seat from) {
    const Backend *backend = visit->backend;
    LineAccess access = visit->request->access;
    visit->counters->l2_sectors += sector_count(access.sectors);
    OpenRead *open = open_read_for(backend, visit->near, access.line, from);
    if (open->line == access.line && open->gpc == from.gpc && !(access.sectors & ~open->sectors) &&
        open->done > visit->arrival + backend->hit_latency / 2 &&
        open->readers < backend->hardware->l2.merged_reads &&
        visit->home->atomic_line != access.line) {
        open->readers++;
        visit->counters->l2_hit_sectors += sector_count(access.sectors);
        return max64(open->done, visit->arrival + backend->hit_latency);
    }
    Ticks done = read_sectors(visit, from.partition);
    *open = (OpenRead){access.line, done, from.gpc, (uint8_t)access.sectors, 1};
    return done;
}

static void spoil_copies(const Visit *visit, const Packet *packet, unsigned partitions) {
    for (; partitions; partitions &= partitions - 1) {
        Slice *slice =
            slice_in(visit->backend, (uint32_t)lowest_bit(partitions), packet->home.slice);
        int way = slice_find(slice, visit->set, packet->request.access.line);
        if (way != NOT_CACHED) line_at(visit, slice, way)->valid &= ~packet->request.access.sectors;
    }
}

static bool is_copied(const Visit *visit, const Packet *packet, unsigned partitions) {
    for (; partitions; partitions &= partitions - 1) {
        const Slice *slice =
            slice_in(visit->backend, (uint32_t)lowest_bit(partitions), packet->home.slice);
        int way = slice_find(slice, visit->set, packet->request.access.line);
        if (way != NOT_CACHED && line_at(visit, slice, way)->valid & packet->request.access.partial)
            return true;
    }
    return false;
}

static void merge_bytes(const Visit *visit, int way) {
    const LineRequest *request = visit->request;
    Slice *slice = visit->home;
    CachedLine *line = line_at(visit, slice, way);
    unsigned whole = request->access.sectors & ~request->access.partial;
    unsigned partial = request->access.partial & ~line->valid;
    if (partial && !slice->written)
        slice->written = NEW(ByteMask, slice_index(slice, visit->backend->geometry.sets, 0));
    for (unsigned rest = partial; rest; rest &= rest - 1) {
        int sector = lowest_bit(rest);
        uint32_t *bytes = &slice->written[slice_index(slice, visit->set, way)].sectors[sector];
        *bytes = request->bytes.sectors[sector] | (line->partial >> sector & 1 ? *bytes : 0);
        if (*bytes == UINT32_MAX) whole |= 1U << sector;
    }
    line->valid |= whole;
    set_partial(visit, line, (line->partial | partial) & ~whole);
}

// A set keeps only so many dirty lines, and byte masks for fewer. It writes back the oldest.
static void make_dirty(Visit *visit, int way) {
    Slice *slice = visit->home;
    Unwritten *unwritten = &slice->unwritten[visit->set];
    int64_t partial_ways = visit->backend->hardware->l2.partial_ways;
    line_at(visit, slice, way)->dirty |= visit->request->access.sectors;
    unwritten->dirty |= 1U << way;
    if (partial_ways && count_bits(unwritten->partial) > partial_ways)
        write_back(visit, slice, slice_oldest_of(slice, visit->set, unwritten->partial));
    if (count_bits(unwritten->dirty) > visit->backend->dirty_ways)
        write_back(visit, slice, slice_oldest_of(slice, visit->set, unwritten->dirty));
}

static void write_sectors(Visit *visit, const Packet *packet) {
    LineAccess access = visit->request->access;
    int way = use_line(visit, visit->home);
    CachedLine *home = line_at(visit, visit->home, way);
    unsigned own = visit->near == visit->home ? 0 : 1U << packet->from.partition;
    if (visit->request->coherent && is_copied(visit, packet, home->copies))
        server_take(&visit->home->server, visit->arrival,
                    ticks_from_cycles(visit->backend->hardware->l2.recall_interval));
    spoil_copies(visit, packet, home->copies & ~own);
    home->copies |= own;
    if (own)
        line_at(visit, visit->near, use_line(visit, visit->near))->valid |=
            access.sectors & ~access.partial;
    merge_bytes(visit, way);
    make_dirty(visit, way);
}

static Ticks acknowledged(const Visit *visit) {
    return max64(visit->start, visit->room) + visit->backend->hit_latency + crossing(visit);
}

static Ticks serve_write(Visit *visit, const Packet *packet) {
    const Backend *backend = visit->backend;
    LineAccess access = visit->request->access;
    // A slice writes a sector at a time, but one that is written in part is read too.
    int64_t bytes =
        (access.partial ? bytes_moved(visit, access.sectors) : sectors_bytes(access.sectors)) +
        sectors_bytes(access.partial) * backend->hardware->l2.partial_write_cost / MILLI;
    take_turn(visit, visit->home, pace_ticks(backend->write_pace, bytes));
    cross_link(visit, access.sectors);
    if (skips_l2(visit))
        write_dram(visit, access.line, access.sectors);
    else if (visit->request->place == PLACE_NONE)
        write_sectors(visit, packet);
    return acknowledged(visit);
}

// The slice stands still while its atomic unit's queue is full.
static void await_queue(const Visit *visit) {
    Slice *slice = visit->home;
    if (slice->atomic_queue.count)
        slice->server.free = max64(slice->server.free, entries_room(&slice->atomic_queue));
}

// The unit works in order, so one atomic whose data come from DRAM keeps the later ones queued.
static void hold_queue(const Visit *visit, Ticks data_reach_warp) {
    Slice *slice = visit->home;
    slice->atomics_in_order =
        max64(slice->atomics_in_order, data_reach_warp - visit->backend->hit_latency);
    for (int turn = 0; slice->atomic_queue.count && turn < visit->request->turns; turn++)
        entries_hold(&slice->atomic_queue, slice->atomics_in_order);
}

// Returns when the old values could reach a warp of the home's partition.
static Ticks update_sectors(Visit *visit, const Packet *packet, Ticks work) {
    LineAccess access = visit->request->access;
    if (skips_l2(visit)) {
        write_dram(visit, access.line, access.sectors);
        return read_dram(visit, access.line, access.sectors);
    }
    visit->counters->l2_hit_sectors += sector_count(access.sectors);
    if (visit->request->place != PLACE_NONE) return visit->start + visit->backend->hit_latency;
    int way = use_line(visit, visit->home);
    CachedLine *home = line_at(visit, visit->home, way);
    unsigned fetched = fill_home(visit, home, access.sectors);
    visit->counters->l2_hit_sectors -= sector_count(fetched);
    hold_queue(visit, fetched ? home->ready : 0);
    visit->home->atomic_line = access.line;
    spoil_copies(visit, packet, home->copies);
    make_dirty(visit, way);
    // Atomics on one line follow each other, each after the last one's result.
    Ticks unhindered = visit->start + visit->backend->hit_latency;
    if (home->ready > unhindered)
        visit->home->atomics_busy += max64(0, visit->request->chain - work);
    home->ready = max64(home->ready, unhindered) + visit->request->chain;
    visit->home->atomics_done =
        max64(visit->home->atomics_done, home->ready - visit->backend->hit_latency);
    return home->ready;
}

static Ticks serve_atomic(Visit *visit, const Packet *packet) {
    const Hardware *hardware = visit->backend->hardware;
    unsigned sectors = visit->request->access.sectors;
    Ticks work = ticks_from_milli(hardware->l2.atomic_interval) * visit->request->turns;
    if (visit->near != visit->home)
        take_turn(visit, visit->near,
                  pace_ticks(visit->backend->read_pace, sectors_bytes(sectors)));
    await_queue(visit);
    take_turn(visit, visit->home, work);
    visit->home->atomics_busy += work;
    visit->counters->l2_sectors += sector_count(sectors);
    Ticks done = update_sectors(visit, packet, work);
    return max64(done, visit->room + visit->backend->hit_latency) + crossing(visit) +
           ticks_from_cycles(hardware->l2.atomic_delay);
}

static void join_write(const Visit *visit) {
    int way = slice_find(visit->home, visit->set, visit->request->access.line);
    if (way != NOT_CACHED &&
        !(visit->request->access.sectors & ~line_at(visit, visit->home, way)->dirty))
        merge_bytes(visit, way);
}

// Slices near the SM answer sooner than the mean, and those far from it later.
static Ticks wire_delay(const Backend *backend, const Packet *packet) {
    Fraction distance = geometry_distance(&backend->geometry, packet->from, packet->home.slice);
    return 2 * backend->hardware->l2.latency_spread * (distance - WHOLE / 3);
}

INLINE_CALLEES void backend_serve(const Backend *backend, const Packet *packet,
                                  MemoryCounters *counters) {
    const LineRequest *request = &packet->request;
    Visit visit = {.backend = backend,
                   .counters = counters,
                   .request = request,
                   .set = packet->home.set,
                   .near = slice_in(backend, packet->from.partition, packet->home.slice),
                   .home = slice_in(backend, packet->home.partition, packet->home.slice),
                   .arrival = request->sent};
    Ticks done = 0;
    switch ((RequestKind)request->kind) {
    case REQUEST_READ: done = serve_read(&visit, packet->from); break;
    case REQUEST_WRITE: done = serve_write(&visit, packet); break;
    case REQUEST_ATOMIC: done = serve_atomic(&visit, packet); break;
    case REQUEST_JOIN: join_write(&visit); return;
    }
    // As with a store, the SM need only hear that the slice has taken it.
    Ticks released = request->reduces ? acknowledged(&visit) : done;
    Ticks wire = wire_delay(backend, packet);
    Ticks soonest = request->sent + ticks_from_cycles(backend_shortest_trip(backend));
    *request->token = (Token){max64(released + wire, soonest), max64(done + wire, soonest)};
}

void backend_pass_line(const Backend *backend, uint64_t line, bool written) {
    Token token;
    MemoryCounters uncounted = {0};
    Home home = geometry_home(&backend->geometry, line);
    Packet packet = {.request = {.token = &token,
                                 .access = {.line = line, .sectors = ALL_SECTORS},
                                 .kind = written ? REQUEST_WRITE : REQUEST_READ},
                     .home = home,
                     .from.partition = home.partition};
    backend_serve(backend, &packet, &uncounted);
}

static void prefetch_set(const Slice *slice, uint32_t set) {
    prefetch(&slice->sets[set]);
    prefetch(&slice->unwritten[set]);
}

void backend_prefetch_sets(const Backend *backend, const Packet *packet) {
    Home home = packet->home;
    const Slice *near = slice_in(backend, packet->from.partition, home.slice);
    prefetch_set(slice_in(backend, home.partition, home.slice), home.set);
    prefetch_set(near, home.set);
    prefetch(packet->request.token);
    if (packet->request.kind == REQUEST_READ)
        prefetch(open_read_for(backend, near, packet->request.access.line, packet->from));
}

static void prefetch_line(const Slice *slice, uint32_t set, uint64_t line) {
    prefetch(&slice->lines[slice_index(slice, set, slice_likely_way(slice, set, line))]);
}

void backend_prefetch_lines(const Backend *backend, const Packet *packet) {
    Home home = packet->home;
    uint64_t line = packet->request.access.line;
    if (!backend->geometry.sets) return;
    const Slice *slice = slice_in(backend, home.partition, home.slice);
    prefetch_line(slice, home.set, line);
    if (packet->from.partition != home.partition)
        prefetch_line(slice_in(backend, packet->from.partition, home.slice), home.set, line);
    uint32_t dirty = packet->request.kind == REQUEST_READ ? 0 : slice->unwritten[home.set].dirty;
    if (dirty)
        prefetch(
            &slice->lines[slice_index(slice, home.set, slice_oldest_of(slice, home.set, dirty))]);
}
