// A GPU as plain data. Each member is a config key, described in hardware_keys.c.
#pragma once
#include "model/instruction.h"

typedef int64_t Cycle;
#define END_OF_TIME INT64_MAX

// A decimal with three places, as an integer, so that results are the same on every machine.
typedef int64_t Milli;
enum { MILLI = 1000 };

enum {
    MAX_NAME_BYTES = 64,
    MAX_LIST_ITEMS = 16,
    MAX_SMSPS = 32,
    MAX_WARPS_PER_SMSP = 64,
    MAX_REGISTER_BANKS = 8
};

typedef struct SizeList {
    int64_t count, items[MAX_LIST_ITEMS];
} SizeList;

typedef enum Policy {
    POLICY_HARDWARE,
    POLICY_LRR,
    POLICY_GTO,
    POLICY_OLDEST,
    POLICY_TWO_LEVEL
} Policy;
typedef enum Replacement { REPLACE_LRU, REPLACE_FIFO, REPLACE_RANDOM } Replacement;
typedef enum RegisterOwner { REGISTERS_BY_WARP, REGISTERS_BY_BLOCK } RegisterOwner;

typedef struct PipeConfig {
    Cycle latency;
    Milli lanes;
    int64_t on_fp32;
} PipeConfig;

typedef struct Hardware {
    struct {
        char name[MAX_NAME_BYTES], compute_capability[MAX_NAME_BYTES];
        int64_t sm_count, gpcs, clock_mhz, seed;
    } gpu;
    struct {
        int64_t smsps, max_warps, max_blocks, registers, shared_bytes, barriers;
        int64_t max_threads_per_block;
    } sm;
    struct {
        Cycle latency, evicted_latency, first_fetch, turnover, exit_latency;
        Milli block_interval, dispatch_slack, warp_interval;
    } launch;
    struct {
        int64_t max_per_thread, unit, given_to, warp_rounding, banks;
        Cycle read_slack, forward_latency, wide_multiply_cycles;
    } registers;
    struct {
        int64_t issue_width, policy, active_warps;
        Cycle warp_interval, yield_after;
        int64_t least_sleep_ns;
    } scheduler;
    PipeConfig pipes[MATH_PIPE_COUNT];
    Milli rates[RATE_COUNT]; // percentages of a pipe's lanes
    struct {
        Milli least_pct;
        int64_t least_rows;
    } tensor;
    struct {
        Milli lanes, clock_pct;
        Cycle latency, least_cycles, meeting_latency;
        int64_t queue_depth;
    } wgmma;
    struct {
        Cycle latency, wake_latency, time_limit;
    } mbarrier;
    struct {
        Cycle latency, store_latency, issue_interval;
        Milli line_interval, read_bytes_per_cycle, bank_pct;
        int64_t max_lines, queue_depth;
    } tma;
    struct {
        int64_t max_blocks, blocks_per_sm;
        SizeList groups;
        Cycle latency, load_latency;
        Milli bytes_per_cycle;
    } cluster;
    struct {
        Cycle fetch_latency, sample_latency;
        Milli fetch_interval, sample_interval;
    } texture;
    struct {
        Cycle issue_cycles, taken_latency, predicate_latency;
    } branch;
    struct {
        Cycle issue_interval;
        int64_t queue_depth;
        Milli interval, release_interval;
        Cycle constant_latency, index_latency, barrier_latency, barrier_reset;
    } adu;
    struct {
        int64_t bytes, prefetch_lines;
        Cycle start;
    } icache;
    struct {
        int64_t bytes, max_misses;
        Cycle replay_latency;
    } constants;
    struct {
        int64_t bytes;
        Cycle latency;
        Milli code_interval, constant_interval;
        int64_t prefetch_lines, preload_bytes;
    } gpc_cache;
    struct {
        Cycle issue_interval;
        int64_t queue_depth, global_queue_depth;
        Cycle read_latency, shuffle_latency;
    } lsu;
    struct {
        int64_t unit, reserved_bytes;
        SizeList carveouts;
        int64_t banks;
        Cycle latency, conflict_latency;
        Milli wavefront_interval;
        int64_t atomic_passes;
    } shared;
    struct {
        int64_t bytes, min_bytes;
        Cycle latency;
        int64_t bytes_per_cycle;
        Milli line_interval;
        int64_t ways, replacement, max_misses, max_stores, merge_lines;
    } l1;
    struct {
        int64_t entries, page_bytes;
        Milli miss_interval;
    } tlb;
    struct {
        Milli read_bytes_per_cycle, write_bytes_per_cycle;
        int64_t request_bytes;
    } port;
    struct {
        int64_t bytes, partitions;
        Cycle latency, far_latency, latency_spread, queue_latency, slack;
        int64_t bytes_per_cycle, access_bytes;
        Milli write_pct, partial_write_cost, link_per_mb, dirty_pct, fade;
        int64_t slices, ways, replacement, dirty_ways, partial_ways, partition_bytes, merged_reads;
        int64_t atomic_queue;
        Cycle atomic_delay, fence_latency, fence_window, recall_interval;
        Milli atomic_interval, atomic_latency, float_atomic_latency;
    } l2;
    struct {
        Milli bandwidth_gbs;
        Cycle latency;
        Milli read_pct, write_pct, turnaround_pct, scattered_pct;
        int64_t fetch_bytes, page_bytes, interleave_bytes;
        Cycle queue_latency;
        Milli queue_ceiling_pct;
        Cycle slack, load_window, write_burst;
        Milli write_burst_weight;
        Cycle refresh_cycles;
        Milli refresh_pct, page_gap;
        int64_t channels, banks, row_cycle_ns;
        int64_t bytes, bus_bits;
    } dram;
    struct {
        Milli pinned_gbs, pageable_gbs;
        int64_t latency_ns;
    } host;
} Hardware;

typedef enum KeyType {
    KEY_INTEGER, // int64_t
    KEY_BYTES,   // int64_t, shown with K, M or G
    KEY_DECIMAL, // Milli
    KEY_CHOICE,  // int64_t, an index into `choices`
    KEY_TEXT,    // char[MAX_NAME_BYTES]
    KEY_SIZES,   // SizeList
} KeyType;

// One row drives YAML loading, --set, sweeps, `show` and the docs.
typedef struct HardwareKey {
    const char *name; // "pipes.fp32.latency"
    KeyType type;
    size_t offset; // in Hardware
    const char *unit;
    int64_t lowest, highest;    // as stored; for KEY_SIZES, of each item
    const char *fallback;       // the value where no config gives one; NULL if one must
    const char *const *choices; // ends in NULL
    const char *help;
} HardwareKey;

// Ends the help of a key for a part that the estimate for one SM does not have.
#define ONLY_ALL_SMS_WORDS "It acts only when all SMs are simulated."

extern const HardwareKey hardware_keys[];
extern const size_t hardware_key_count;

// Fails, naming both keys, where values contradict each other.
bool hardware_check(const Hardware *hardware, Error *error);

// What a carve-out for shared memory leaves of L1.
int64_t hardware_l1_bytes(const Hardware *hardware, int64_t carveout);

int hardware_architecture(const Hardware *hardware); // 89 for compute capability 8.9
Milli hardware_link_rate(const Hardware *hardware);  // between the partitions of L2; 0 for no limit
int64_t hardware_gpcs(const Hardware *hardware);     // each partition of L2 has as many

// With the SMs at this percentage of their clock. What lies beyond them keeps its pace.
Hardware hardware_slowed(const Hardware *hardware, Milli clock_pct);

// For mixing into a hash. It is in the upper half, apart from the numbers of lines.
static inline uint64_t hardware_seed(const Hardware *hardware) {
    return (uint64_t)hardware->gpu.seed * UINT64_C(0x9e3779b9) << 32;
}
