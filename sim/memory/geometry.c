#include "memory/geometry.h"

static uint32_t common_divisor(uint32_t a, uint32_t b) {
    while (b) {
        uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static uint32_t lines_in(int64_t bytes) {
    return (uint32_t)max64(bytes / LINE_BYTES, 1);
}

Geometry geometry_of(const Hardware *hardware) {
    int64_t partitions = hardware->l2.partitions;
    int64_t slices = divide_up(hardware->l2.slices, partitions);
    int64_t channels =
        hardware->dram.channels ? divide_up(hardware->dram.channels, partitions) : slices;
    int64_t lines = divide_up(hardware->l2.bytes / LINE_BYTES, slices * partitions);
    int64_t ways = min64(hardware->l2.ways, lines);
    return (Geometry){
        .partitions = (uint32_t)partitions,
        .slices = (uint32_t)slices,
        .channels = (uint32_t)channels,
        .columns = common_divisor((uint32_t)slices, (uint32_t)channels),
        .sets = ways ? (uint32_t)((lines + ways / 2) / ways) : 0,
        .ways = (uint32_t)ways,
        .banks = (uint32_t)hardware->dram.banks,
        .gpcs = (uint32_t)hardware_gpcs(hardware),
        .partition_lines = lines_in(hardware->l2.partition_bytes),
        .chunk_lines = lines_in(hardware->dram.interleave_bytes),
        .replacement = (Replacement)hardware->l2.replacement,
        .seed = hardware_seed(hardware),
        .row_lines = lines_in(hardware->dram.page_bytes),
    };
}

// Which of several places an item goes to, and its number among the items there.
typedef struct Dealt {
    uint32_t place;
    uint64_t number;
} Dealt;

// Most of these sizes are powers of two, and a shift is much quicker than a division.
static uint64_t quotient(uint64_t number, uint32_t divisor) {
    return divisor & (divisor - 1) ? number / divisor : number >> lowest_bit(divisor);
}

static ALWAYS_INLINE Dealt deal(uint64_t item, uint32_t places, uint64_t salt) {
    uint64_t turn = quotient(item, places);
    uint64_t place = item - turn * places + ((scramble(turn ^ salt) >> 32) * places >> 32);
    return (Dealt){(uint32_t)(place < places ? place : place - places), turn};
}

// The same, for items that stay together in groups.
static ALWAYS_INLINE Dealt deal_groups(uint64_t item, uint32_t size, uint32_t places,
                                       uint64_t salt) {
    if (places == 1) return (Dealt){0, item};
    uint64_t group = quotient(item, size);
    Dealt dealt = deal(group, places, salt);
    dealt.number = dealt.number * size + item - group * size;
    return dealt;
}

enum { SALT_PARTITION = 1, SALT_SLICE, SALT_CHANNEL, SALT_BANK, SALT_SET };

static uint64_t salted(const Geometry *geometry, uint64_t purpose) {
    return purpose << 56 ^ geometry->seed;
}

static Dealt deal_to_partition(const Geometry *geometry, uint64_t line) {
    return deal_groups(line, geometry->partition_lines, geometry->partitions,
                       salted(geometry, SALT_PARTITION));
}

static Dealt deal_to_slice(const Geometry *geometry, Dealt partition) {
    return deal_groups(partition.number, geometry->chunk_lines, geometry->slices,
                       salted(geometry, SALT_SLICE));
}

Home geometry_home(const Geometry *geometry, uint64_t line) {
    Dealt partition = deal_to_partition(geometry, line);
    Dealt slice = deal_to_slice(geometry, partition);
    uint32_t set =
        geometry->sets
            ? deal(slice.number, geometry->sets, salted(geometry, SALT_SET + partition.place)).place
            : 0;
    return (Home){set, (uint16_t)slice.place, (uint8_t)partition.place};
}

Row geometry_row(const Geometry *geometry, uint64_t line) {
    Dealt partition = deal_to_partition(geometry, line);
    Dealt slice = deal_to_slice(geometry, partition);
    uint32_t slices = geometry->slices / geometry->columns, chunk = geometry->chunk_lines;
    uint32_t channels = geometry->channels / geometry->columns;
    uint64_t in_column =
        slices == 1
            ? slice.number
            : (slice.number / chunk * slices + slice.place % slices) * chunk + slice.number % chunk;
    Dealt channel = deal_groups(in_column, chunk, channels, salted(geometry, SALT_CHANNEL));
    Dealt bank = deal(quotient(channel.number, geometry->row_lines), geometry->banks,
                      salted(geometry, SALT_BANK));
    uint32_t first =
        partition.place * geometry->channels + (uint32_t)quotient(slice.place, slices) * channels;
    return (Row){bank.number, first + channel.place, bank.place};
}

Seat geometry_seat(const Geometry *geometry, int64_t sm, int64_t sms) {
    // Steps of the golden ratio spread any run of SMs. The first is at the mean distance.
    enum { FIRST = WHOLE * 21 / 100, STEP = 40503 };
    int64_t gpc = sm * geometry->gpcs / sms;
    return (Seat){(uint16_t)gpc, (uint16_t)(gpc % geometry->partitions),
                  (uint16_t)((FIRST + sm * STEP) % WHOLE)};
}
