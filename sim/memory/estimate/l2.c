#include "memory/estimate/l2.h"

#include <stdlib.h>

#include "base/alloc.h"

// Shared lines weigh less than private ones, so this SM's can outnumber its even share of the tags.
enum { TAG_HEADROOM = 2 };

typedef enum Found { FOUND_NEAR, FOUND_FAR, NOT_FOUND } Found;

void l2_init(L2 *l2, const Hardware *hardware, int64_t working_sms, MemoryCounters *counters) {
    int64_t lines = hardware->l2.bytes / LINE_BYTES;
    // A line lives in its home partition and in that of the SM that uses it. One SM's copies crowd
    // only its own partition, but those of many take room from the homes too.
    int64_t partitions = hardware->l2.partitions,
            copies = working_sms > 1 ? 2 * partitions - 1 : partitions;
    *l2 = (L2){
        .hardware = hardware,
        .counters = counters,
        .bytes_entered = 1,
        .slices = NEW(Server, (size_t)hardware->l2.slices),
        .near_bytes = hardware->l2.bytes / partitions,
        .far_bytes = hardware->l2.bytes * partitions / copies,
        .dirty_limit = hardware->l2.bytes * fraction_from_percent(hardware->l2.dirty_pct) / WHOLE,
        .read_pace = pace_from_rate(hardware->l2.bytes_per_cycle * MILLI),
        .write_pace = pace_from_rate(hardware->l2.bytes_per_cycle * hardware->l2.write_pct / 100),
    };
    if (hardware_link_rate(hardware)) l2->link_pace = pace_from_rate(hardware_link_rate(hardware));
    l2->tags = tags_create(&l2->arena, min64(lines, divide_up(lines * TAG_HEADROOM, working_sms)),
                           USUAL_ASSOCIATIVITY);
    dram_init(&l2->dram, hardware, counters);
}

void l2_release(L2 *l2) {
    arena_release(&l2->arena);
    free(l2->slices);
}

// Where a line still is, once `distance` bytes have entered after it.
static Found found_after(const L2 *l2, int64_t distance) {
    if (distance <= l2->near_bytes) return FOUND_NEAR;
    return distance <= l2->far_bytes ? FOUND_FAR : NOT_FOUND;
}

static int64_t gpu_bytes(const L2Request *request, unsigned sectors, Fraction share) {
    int64_t bytes = request->requester.sms * sector_count(sectors) * SECTOR_BYTES;
    return (bytes * share + WHOLE / 2) >> FRACTION_BITS;
}

// What a request takes of L2's bandwidth, on the whole GPU.
static int64_t bytes_moved(const L2 *l2, const L2Request *request) {
    int64_t bytes = (int64_t)sector_count(request->access.sectors) * SECTOR_BYTES;
    return request->requester.sms * max64(bytes, l2->hardware->l2.access_bytes);
}

static OUT_OF_LINE void update_load(L2 *l2, Ticks now) {
    const Hardware *hardware = l2->hardware;
    load_advance(&l2->load, epochs_pass(&l2->epoch_end, now, hardware->dram.load_window));
    l2->mean_wait =
        load_mean_wait(l2->load.recent, fraction_from_percent(hardware->dram.queue_ceiling_pct),
                       hardware->l2.queue_latency);
}

static Ticks serve(L2 *l2, Ticks arrival, Ticks service) {
    Ticks start = server_take(&l2->server, arrival, service);
    if (start >= l2->epoch_end) update_load(l2, start);
    l2->load.pending += service;
    return max64(arrival, start - ticks_from_cycles(l2->hardware->l2.slack));
}

// Of these bytes, those whose home is in another partition do.
static Ticks cross_link(L2 *l2, Ticks arrival, int64_t bytes) {
    if (!l2->link_pace) return arrival;
    Ticks service = pace_ticks(l2->link_pace, bytes - bytes / l2->hardware->l2.partitions);
    Ticks start = server_take(&l2->link, arrival, service);
    return max64(arrival, start - ticks_from_cycles(l2->hardware->l2.slack));
}

// Each line has its own distance from the SM, and meets its own slice's queue.
static Ticks path_delay(const L2 *l2, uint64_t line) {
    uint64_t random = scramble(line ^ hardware_seed(l2->hardware));
    return draw_bell(l2->hardware->l2.latency_spread, (uint32_t)random) +
           draw_exponential(l2->mean_wait, (uint32_t)(random >> 32));
}

static Ticks hit_latency(const L2 *l2, Found found) {
    const Hardware *hardware = l2->hardware;
    return ticks_from_cycles(hardware->l2.latency +
                             (found == FOUND_FAR ? hardware->l2.far_latency : 0));
}

// Once all that blocks touch of a buffer has passed through, more traffic means that distant blocks
// share it. A line is then still held if that fits the room, and less often as it outgrows it.
static bool still_held(const L2 *l2, const L2Request *request, const BufferTraffic *traffic,
                       int64_t room) {
    int64_t bytes = request->buffer->extent;
    if (request->requester.sms == 1 || !bytes || traffic->bytes < bytes) return false;
    if (bytes <= room) return true;
    if (traffic->sharing.own < WHOLE) return false;
    uint64_t chunk = dram_chunk(&l2->dram, request->access.line);
    uint64_t lap = (uint64_t)(traffic->bytes / bytes);
    int64_t fading = room * (l2->hardware->l2.fade - MILLI) / MILLI;
    return bytes - room <
           fading * (Fraction)(scramble(chunk ^ lap << 40 ^ hardware_seed(l2->hardware)) & 0xffff) /
               WHOLE;
}

// Whether other SMs have brought in sectors that this one has not. If not, gives its part of them.
static Found found_by_others(L2 *l2, const L2Request *request, Fraction *share) {
    BufferState *buffer = request->buffer;
    *share = WHOLE;
    if (!buffer) return NOT_FOUND;
    const Sharing *sharing = &buffer->reads.sharing;
    *share = sharing->own;
    if (still_held(l2, request, &buffer->reads, l2->near_bytes)) {
        *share = 0;
        return buffer->extent <= l2->near_bytes ? FOUND_NEAR : FOUND_FAR;
    }
    int64_t distance = 0;
    if (__builtin_mul_overflow(request->requester.wave_distance, sharing->age, &distance))
        return NOT_FOUND;
    Found found = found_after(l2, distance);
    if (found == NOT_FOUND) return NOT_FOUND;
    buffer->inherited_credit += sharing->inherited;
    if (buffer->inherited_credit >= WHOLE) {
        buffer->inherited_credit -= WHOLE;
        return found;
    }
    *share = sharing->own_remainder;
    return NOT_FOUND;
}

// The line's tag, emptied if the line has aged out. `found` says where the valid sectors are.
static Tag *look_up(L2 *l2, const L2Request *request, Found *found) {
    TagPlace place = tags_find(&l2->tags, request->access.line);
    Tag *tag = place.tag;
    *found = found_after(l2, l2->bytes_entered - *place.used);
    if (*found == NOT_FOUND) tag->valid = tag->dirty = 0;
    if (*found == FOUND_FAR && tag->valid)
        l2->bytes_entered += gpu_bytes(request, ALL_SECTORS, WHOLE);
    *place.used = l2->bytes_entered;
    return tag;
}

// A line takes its whole room from its first sector on.
static void fill(L2 *l2, Tag *tag, const L2Request *request, unsigned sectors, Fraction share) {
    if (!tag->valid) l2->bytes_entered += gpu_bytes(request, ALL_SECTORS, share);
    tag->valid |= sectors;
}

static Ticks fetch(L2 *l2, Ticks start, const L2Request *request, unsigned sectors,
                   Fraction share) {
    int64_t bytes = gpu_bytes(request, sectors, share);
    if (request->buffer) request->buffer->reads.bytes += bytes;
    Ticks done =
        dram_read(&l2->dram, start,
                  (DramAccess){request->access.line, sector_count(sectors) * SECTOR_BYTES, bytes});
    Ticks crossed = cross_link(l2, start, bytes);
    return crossed == start ? done
                            : max64(done, crossed + ticks_from_cycles(l2->hardware->dram.latency));
}

static Ticks read_line(L2 *l2, Ticks start, const L2Request *request) {
    unsigned wanted = request->access.sectors, hits = wanted;
    Found found;
    Tag *tag = look_up(l2, request, &found);
    if (wanted & ~tag->valid) {
        unsigned missing = sectors_widened(wanted, l2->hardware->dram.fetch_bytes) & ~tag->valid;
        Fraction share;
        found = found_by_others(l2, request, &share);
        if (found == NOT_FOUND) {
            tag->ready = max64(tag->ready, fetch(l2, start, request, missing, share));
            hits &= ~missing;
            // The SMs that wait for another's fetch count as hits.
            l2->counters->l2_hit_sectors +=
                gpu_bytes(request, wanted & missing, WHOLE - share) / SECTOR_BYTES;
        }
        fill(l2, tag, request, missing, share);
    }
    l2->counters->l2_hit_sectors += request->requester.sms * sector_count(hits);
    return max64(tag->ready, start + hit_latency(l2, found));
}

static Ticks read_served(L2 *l2, Ticks start, const L2Request *request) {
    int64_t sectors = request->requester.sms * sector_count(request->access.sectors);
    l2->counters->l2_sectors += sectors;
    if (request->place == PLACE_DRAM || !l2->tags.sets)
        return fetch(l2, start, request, request->access.sectors, WHOLE);
    if (request->place == PLACE_NONE) return read_line(l2, start, request);
    l2->counters->l2_hit_sectors += sectors;
    return start + hit_latency(l2, FOUND_NEAR);
}

Ticks l2_read(L2 *l2, Ticks arrival, const L2Request *request) {
    Ticks start = serve(l2, arrival, pace_ticks(l2->read_pace, bytes_moved(l2, request)));
    return max64(start, read_served(l2, start, request) + path_delay(l2, request->access.line));
}

// Returns what this write pushes out to DRAM: as a rule a part of a line that others complete.
static DramAccess write_line(L2 *l2, Ticks start, const L2Request *request) {
    Found found;
    Tag *tag = look_up(l2, request, &found);
    if (!tag->dirty || l2->bytes_dirtied - tag->dirtied > l2->dirty_limit) {
        tag->dirty = 0;
        tag->dirtied = l2->bytes_dirtied;
    }
    unsigned sectors = request->access.sectors, incomplete = request->access.partial & ~tag->valid;
    BufferTraffic *traffic = request->buffer ? &request->buffer->writes : NULL;
    Fraction share = !traffic                                            ? WHOLE
                     : still_held(l2, request, traffic, l2->dirty_limit) ? 0
                                                                         : traffic->sharing.own;
    int64_t dirtied = gpu_bytes(request, sectors & ~tag->dirty, share);
    if (traffic) traffic->bytes += dirtied;
    fill(l2, tag, request, sectors, share);
    l2->bytes_dirtied += dirtied;
    tag->dirty |= sectors;

    DramAccess evicted = {request->access.line, LINE_BYTES,
                          min64(dirtied, max64(0, l2->bytes_dirtied - l2->dirty_limit))};
    Fraction unfilled = traffic && incomplete && evicted.bytes ? traffic->sharing.unfilled : 0;
    // DRAM takes whole sectors, so the rest of one that nothing fills is fetched before it leaves.
    if (unfilled) fetch(l2, start, request, incomplete, share * unfilled / WHOLE);
    if (unfilled > WHOLE / 2) evicted.line_bytes = sector_count(sectors) * SECTOR_BYTES;
    return evicted;
}

static Ticks write_served(L2 *l2, Ticks start, const L2Request *request) {
    DramAccess evicted = {.line_bytes = LINE_BYTES};
    if (request->place == PLACE_DRAM || !l2->tags.sets)
        evicted.bytes = gpu_bytes(request, request->access.sectors, WHOLE);
    else if (request->place == PLACE_NONE)
        evicted = write_line(l2, start, request);
    return evicted.bytes ? dram_write(&l2->dram, start, evicted) : start;
}

Ticks l2_write(L2 *l2, Ticks arrival, const L2Request *request) {
    LineAccess access = request->access;
    int64_t bytes =
        (access.partial ? bytes_moved(l2, request) : gpu_bytes(request, access.sectors, WHOLE)) +
        gpu_bytes(request, access.partial, l2->hardware->l2.partial_write_cost * WHOLE / MILLI);
    Ticks start = serve(l2, arrival, pace_ticks(l2->write_pace, bytes));
    Ticks crossed = cross_link(l2, start, gpu_bytes(request, access.sectors, WHOLE));
    return max64(crossed, write_served(l2, start, request));
}

Ticks l2_atomic_turn(L2 *l2, Ticks arrival, const L2Request *request, int turns, Ticks chain) {
    const Hardware *hardware = l2->hardware;
    int64_t sms = request->requester.sms, slices = hardware->l2.slices;
    Ticks work = ticks_from_milli(hardware->l2.atomic_interval) * turns;

    // A small stretch lies in few slices, and SMs that share a line all queue at its one slice.
    int64_t chunks = INT64_MAX, sharers = 1;
    if (request->buffer) {
        int64_t extent = request->buffer->extent;
        if (extent) chunks = divide_up(extent, hardware->dram.interleave_bytes);
        sharers = min64(sms, WHOLE / request->buffer->writes.sharing.own);
    }
    // On its way to a home in another partition, an atomic passes a slice of its own.
    int64_t partitions = hardware->l2.partitions;
    Ticks spread = work * (2 * partitions - 1) / partitions / slices;
    Ticks together = sms * max64(spread, max64(work, chain) / chunks);
    Server *slice = &l2->slices[dram_chunk(&l2->dram, request->access.line) % (uint64_t)slices];
    Ticks turn = server_take(slice, server_take(&l2->atomics, arrival, together),
                             sharers * max64(work, chain));
    l2->atomics_done = max64(l2->atomics_done, max64(slice->free, l2->atomics.free));
    l2->atomics_busy = max64(l2->atomics_busy, max64(slice->busy, l2->atomics.busy));
    return turn;
}

// An atomic goes to the partition that owns the line, not to the SM's own copy.
Ticks l2_atomic(L2 *l2, Ticks turn, const L2Request *request) {
    Ticks done = l2_read(l2, turn, request);
    write_served(l2, turn, request);
    return max64(done, turn + hit_latency(l2, FOUND_FAR));
}
