#include "memory/estimate/dram.h"

#include "base/hints.h"

// Turning the bus around costs most at an even mix, and nothing when all traffic goes one way.
static void set_paces(Dram *dram) {
    const Hardware *hardware = dram->hardware;
    Fraction reads = dram->reads.recent, writes = dram->writes.recent;
    Fraction evenness = min64(reads, writes) * WHOLE / max64(max64(reads, writes), 1);
    Fraction loss = fraction_from_percent(hardware->dram.turnaround_pct) * evenness / WHOLE;
    dram->read_pace = pace_at(dram->peak, fraction_from_percent(hardware->dram.read_pct) - loss);
    dram->write_pace = pace_at(dram->peak, fraction_from_percent(hardware->dram.write_pct) - loss);
}

void dram_init(Dram *dram, const Hardware *hardware, MemoryCounters *counters) {
    Pace peak = pace_from_rate(hardware->dram.bandwidth_gbs * 1000 / hardware->gpu.clock_mhz);
    Fraction refresh_chance = fraction_from_percent(hardware->dram.refresh_pct);
    *dram = (Dram){
        .hardware = hardware,
        .counters = counters,
        .peak = peak,
        .refresh_chance = refresh_chance,
        .bare_latency = max64(0, ticks_from_cycles(hardware->dram.latency) -
                                     hardware->dram.refresh_cycles * refresh_chance / 2),
        .scattered_pace = pace_at(peak, fraction_from_percent(hardware->dram.scattered_pct)),
    };
    set_paces(dram);
}

static OUT_OF_LINE void update_load(Dram *dram, Ticks now) {
    const Hardware *hardware = dram->hardware;
    Epochs epochs = epochs_pass(&dram->epoch_end, now, hardware->dram.load_window);
    load_advance(&dram->reads, epochs);
    load_advance(&dram->writes, epochs);
    dram->mean_wait = load_mean_wait(dram->reads.recent + dram->writes.recent,
                                     fraction_from_percent(hardware->dram.queue_ceiling_pct),
                                     hardware->dram.queue_latency);
    dram->burst_chance = dram->writes.recent * hardware->dram.write_burst_weight / MILLI;
    set_paces(dram);
}

// Returns when the transfer starts. The SMs are not in step, so a burst from this one spreads over
// idle channels until the backlog passes the slack.
static Ticks transfer(Dram *dram, Load *load, Ticks arrival, Ticks service) {
    Ticks start = server_take(&dram->server, arrival, service);
    if (start >= dram->epoch_end) update_load(dram, start);
    load->pending += service;
    return max64(arrival, start - ticks_from_cycles(dram->hardware->dram.slack));
}

// What is left of a blockage of the given length, if the read meets one.
static Ticks wait_out(Cycle length, Fraction chance, uint32_t random) {
    return (Fraction)(random & 0xffff) < chance ? length * (Ticks)(random >> 16) : 0;
}

// Lines of one chunk meet the same queue and bank, so they draw the same wait.
static Ticks draw_wait(const Dram *dram, uint64_t line) {
    const Hardware *hardware = dram->hardware;
    uint64_t random = scramble(dram_chunk(dram, line) ^ (uint64_t)dram->epoch_end << 20 ^
                               hardware_seed(hardware));
    return draw_exponential(dram->mean_wait, (uint32_t)random) +
           wait_out(hardware->dram.write_burst, dram->burst_chance, (uint32_t)(random >> 32)) +
           wait_out(hardware->dram.refresh_cycles, dram->refresh_chance,
                    (uint32_t)scramble(random));
}

static void count_flight(Dram *dram, int64_t bytes, Ticks duration) {
    dram->counters->dram_byte_cycles += (double)bytes * (double)ticks_to_cycles(duration);
}

// An access that opens a page for less than a line is bound by the rate of opening pages.
static Ticks service_time(const Dram *dram, Pace pace, uint64_t *last_page, DramAccess access) {
    const Hardware *hardware = dram->hardware;
    Ticks service = pace_ticks(pace, access.bytes);
    if (access.line_bytes >= LINE_BYTES) return service;
    uint64_t page = access.line * LINE_BYTES / (uint64_t)hardware->dram.page_bytes;
    if (page == *last_page) return service;
    *last_page = page;
    return max64(service,
                 pace_ticks(dram->scattered_pace,
                            access.bytes * hardware->dram.fetch_bytes / access.line_bytes));
}

Ticks dram_read(Dram *dram, Ticks arrival, DramAccess access) {
    Ticks service = service_time(dram, dram->read_pace, &dram->page_read, access);
    Ticks done = transfer(dram, &dram->reads, arrival, service) + dram->bare_latency;
    done += draw_wait(dram, access.line);
    dram->counters->dram_read_bytes += access.bytes;
    count_flight(dram, access.bytes, done - arrival);
    return done;
}

Ticks dram_write(Dram *dram, Ticks arrival, DramAccess access) {
    Ticks service = service_time(dram, dram->write_pace, &dram->page_written, access);
    Ticks start = transfer(dram, &dram->writes, arrival, service);
    dram->counters->dram_write_bytes += access.bytes;
    count_flight(dram, access.bytes,
                 start - arrival + ticks_from_cycles(dram->hardware->dram.latency));
    return start;
}
