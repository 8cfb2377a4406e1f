// The parts of the backend, and what they have done. Its requests are served in serve.c.
#include "memory/backend.h"

static uint32_t slice_count(const Backend *backend) {
    return backend->geometry.slices * backend->geometry.partitions;
}

static uint32_t channel_count(const Backend *backend) {
    return backend->geometry.channels * backend->geometry.partitions;
}

// `dram.latency` is the mean over near and far homes, with the mean wait for a refresh.
static Ticks nearest_dram_latency(const Backend *backend) {
    const Hardware *hardware = backend->hardware;
    int64_t partitions = backend->geometry.partitions;
    return max64(ticks_from_cycles(hardware->dram.latency) -
                     backend->far_latency * (partitions - 1) / partitions -
                     hardware->dram.refresh_cycles *
                         fraction_from_percent(hardware->dram.refresh_pct) / 2,
                 backend->hit_latency);
}

void backend_init(Backend *backend, const Hardware *hardware) {
    *backend = (Backend){.hardware = hardware, .geometry = geometry_of(hardware)};
    const Geometry *geometry = &backend->geometry;
    backend->timing = dram_timing_of(hardware, geometry);
    backend->read_pace =
        pace_from_rate(hardware->l2.bytes_per_cycle * MILLI / slice_count(backend));
    backend->write_pace =
        pace_at(backend->read_pace, fraction_from_percent(hardware->l2.write_pct));
    Milli link = hardware_link_rate(hardware);
    backend->link_pace = link ? pace_from_rate(link / slice_count(backend)) : 0;
    backend->hit_latency = ticks_from_cycles(min64(hardware->l2.latency, hardware->dram.latency));
    backend->far_latency = ticks_from_cycles(hardware->l2.far_latency);
    backend->dram_latency = nearest_dram_latency(backend);
    Fraction dirty = fraction_from_percent(hardware->l2.dirty_pct);
    backend->dirty_ways = (int)(hardware->l2.dirty_ways ? hardware->l2.dirty_ways
                                                        : divide_up(geometry->ways * dirty, WHOLE));

    Arena *arena = &backend->arena;
    backend->slices = ARENA_NEW(arena, Slice, slice_count(backend));
    for (uint32_t i = 0; i < slice_count(backend); i++) {
        slice_init(&backend->slices[i], geometry, arena);
        if (hardware->l2.atomic_queue)
            backend->slices[i].atomic_queue = entries_create(hardware->l2.atomic_queue);
    }
    backend->channels = ARENA_NEW(arena, Channel, channel_count(backend));
    for (uint32_t i = 0; i < channel_count(backend); i++)
        channel_init(&backend->channels[i], &backend->timing, i, arena);
    backend->open_reads =
        ARENA_NEW(arena, OpenRead, (size_t)slice_count(backend) * OPEN_READS_PER_SLICE);
}

void backend_release(Backend *backend) {
    for (uint32_t i = 0; i < slice_count(backend); i++) slice_release(&backend->slices[i]);
    for (uint32_t i = 0; i < channel_count(backend); i++) channel_release(&backend->channels[i]);
    arena_release(&backend->arena);
}

void backend_inherit(Backend *backend, const Backend *earlier) {
    for (uint32_t i = 0; i < slice_count(backend); i++)
        slice_inherit(&backend->slices[i], &earlier->slices[i], backend->geometry.sets);
}

Cycle backend_shortest_trip(const Backend *backend) {
    return max64(1, ticks_to_cycles(backend->hit_latency) - backend->hardware->l2.latency_spread);
}

// L2 is as busy as its busiest slice, since one slice can hold up all.
void backend_count_busy(const Backend *backend, MemoryCounters *counters) {
    Ticks free = 0, buses = 0, activations = 0;
    for (const Slice *slice = backend->slices; slice < backend->slices + slice_count(backend);
         slice++) {
        free = max64(free, max64(max64(slice->server.free, slice->link.free), slice->atomics_done));
        bool atomics = 2 * slice->atomics_busy > slice->server.busy;
        Ticks *busy = atomics ? &counters->atomics_busy : &counters->l2_busy;
        // The waits of atomics on different lines overlap.
        Ticks held = min64(slice->atomics_busy, slice->atomics_done);
        *busy = max64(*busy, max64(max64(slice->server.busy, slice->link.busy), held));
    }
    for (uint32_t i = 0; i < channel_count(backend); i++) {
        const Channel *channel = &backend->channels[i];
        free = max64(free, channel_idle_at(channel));
        buses += channel->bus.busy;
        activations += channel->activations.busy;
    }
    const DramTiming *timing = &backend->timing;
    Ticks busy = max64(buses, activations) / max64(channel_count(backend), 1);
    if (timing->refresh)
        busy += busy / (timing->refresh_period - timing->refresh) * timing->refresh;
    counters->dram_busy = busy;
    counters->idle_at = free;
}
