// Every config key, declared once.
#include "base/alloc.h"
#include "model/hardware.h"

#define KEY(member, type, unit, lowest, highest, fallback, help)                                   \
    { #member, type, offsetof(Hardware, member), unit, lowest, highest, fallback, NULL, help }
#define INTEGER(member, unit, ...) KEY(member, KEY_INTEGER, unit, __VA_ARGS__)
#define CYCLES(member, ...) KEY(member, KEY_INTEGER, "cycles", __VA_ARGS__)
#define BYTES(member, ...) KEY(member, KEY_BYTES, "bytes", __VA_ARGS__)
#define DECIMAL(member, unit, lowest, highest, ...)                                                \
    KEY(member, KEY_DECIMAL, unit, (Milli)((lowest)*MILLI), (Milli)((highest)*MILLI), __VA_ARGS__)
#define TEXT(member, fallback, help) KEY(member, KEY_TEXT, "", 0, 0, fallback, help)
#define CHOICE_AT(name, member, choices, fallback, help)                                           \
    {                                                                                              \
        name, KEY_CHOICE, offsetof(Hardware, member), "", 0, COUNT_OF(choices) - 2, fallback,      \
            choices, help                                                                          \
    }
#define CHOICE(member, ...) CHOICE_AT(#member, member, __VA_ARGS__)
#define PIPE(name, pipe, executes)                                                                 \
    {"pipes." name ".latency",                                                                     \
     KEY_INTEGER,                                                                                  \
     offsetof(Hardware, pipes[pipe].latency),                                                      \
     "cycles",                                                                                     \
     1,                                                                                            \
     1000,                                                                                         \
     NULL,                                                                                         \
     NULL,                                                                                         \
     "from " executes " to a dependent instruction"},                                              \
    {                                                                                              \
        "pipes." name ".lanes", KEY_DECIMAL, offsetof(Hardware, pipes[pipe].lanes), "per SMSP",    \
            125, 4096 * MILLI, NULL, NULL, "results of " executes " per cycle"                     \
    }

// Ends the help of a key that has no physical counterpart.
#define FITTED "; fitted, and used only with one SM"

#define PERCENT(member, ...) DECIMAL(member, "%", __VA_ARGS__)
#define ON_FP32(name, pipe)                                                                        \
    CHOICE_AT("pipes." name ".on_fp32", pipes[pipe].on_fp32, booleans, "false",                    \
              "whether it runs on the FP32 pipe's lanes, and so holds that pipe")

#define PIPE_KEY(name, type, member, unit, lowest, highest, fallback, help)                        \
    { "pipes." name, type, offsetof(Hardware, member), unit, lowest, highest, fallback, NULL, help }
#define RATE(constant, name, lowest, fallback, help)                                               \
    PIPE_KEY(name "_pct", KEY_DECIMAL, rates[RATE_##constant], "%", (lowest)*MILLI, 10000 * MILLI, \
             fallback, help)
#define FORM_RATE(constant, name, usual, label)                                                    \
    RATE(constant, name, 1, #usual, "of the pipe's rate, for " label),
#define TYPE_RATE(constant, name, usual, label)                                                    \
    RATE(constant, name, 0, #usual, "of the pipe's rate, for " label "; 0 if the GPU lacks that"),

static const char *const booleans[] = {"false", "true", NULL};
static const char *const policies[] = {"hardware", "lrr", "gto", "oldest", "two_level", NULL};
static const char *const owners[] = {"warp", "block", NULL};

#define KB INT64_C(1024)
#define MB (KB * KB)

const HardwareKey hardware_keys[] = {
    TEXT(gpu.name, "unnamed GPU", "the name in reports"),
    TEXT(gpu.compute_capability, "8.9", "compared with the architecture of a SASS listing"),
    INTEGER(gpu.sm_count, "SMs", 1, 4096, NULL, "SMs that share the dispatcher, L2 and DRAM"),
    INTEGER(gpu.gpcs, "", 0, 256, "0",
            "clusters of SMs, which are split evenly among the partitions of L2; 0 for one to "
            "every 16 SMs"),
    INTEGER(gpu.clock_mhz, "MHz", 100, 20000, NULL, "the SM clock, in which all cycles count"),
    INTEGER(sm.smsps, "", 1, MAX_SMSPS, NULL,
            "sub-partitions, each with a scheduler and its pipes"),
    INTEGER(sm.max_warps, "warps", 1, 1024, NULL, "resident at once"),
    INTEGER(sm.max_blocks, "blocks", 1, 1024, NULL, "resident at once"),
    INTEGER(sm.registers, "registers", 1024, 16 * MB, NULL, "32-bit, split evenly among the SMSPs"),
    BYTES(sm.shared_bytes, 0, 16 * MB, NULL, "shared memory at the largest carve-out"),
    INTEGER(sm.barriers, "barriers", 0, 16384, "0", "shared by resident blocks; 0 sets no limit"),
    INTEGER(sm.max_threads_per_block, "threads", 32, 4096, "1024", "the largest block"),
    CYCLES(launch.latency, 0, 1000000, "0", "a launch's cost beyond the time that its SMs work"),
    CYCLES(launch.evicted_latency, 0, 1000000, "0",
           "added once DRAM has moved half of L2's size, which pushes the launch's own state out "
           "of L2"),
    CYCLES(launch.first_fetch, 0, 100000, "0",
           "the first warps' wait for cold instruction and constant caches, where those are not "
           "simulated: for traces, and with no `icache.bytes`"),
    DECIMAL(launch.block_interval, "cycles", 0, 10000, "0",
            "between blocks from the GPU's one dispatcher"),
    DECIMAL(launch.dispatch_slack, "blocks", 0, 64, "0",
            "that an SM can get early, after a time in which it took none" FITTED),
    DECIMAL(launch.warp_interval, "cycles", 0, 10000, "0",
            "between the starts of two warps on an SM"),
    CYCLES(launch.exit_latency, 0, 100000, "0", "from a warp's last instruction to its retirement"),
    CYCLES(launch.turnover, 0, 100000, "0", "for which a finished block's slot stays empty"),
    INTEGER(registers.max_per_thread, "registers", 16, 1024, "255", "the most that a thread gets"),
    INTEGER(registers.unit, "registers", 1, 4096, "1", "allocations are rounded up to this"),
    CHOICE(registers.given_to, owners, "warp", "what one allocation serves"),
    INTEGER(registers.warp_rounding, "warps", 1, 32, "1",
            "where registers go to a block, its warps are rounded up to this"),
    INTEGER(registers.banks, "per SMSP", 1, MAX_REGISTER_BANKS, "2",
            "each delivers one word of an operand per cycle"),
    CYCLES(registers.read_slack, 0, 16, "0",
           "by which SASS may read a bank late before it holds the issue"),
    CYCLES(registers.forward_latency, 0, 100, "0", "added when a result goes to another pipe"),
    CYCLES(registers.wide_multiply_cycles, 1, 100, "1", "for which `imad.wide` holds the ports"),
    INTEGER(scheduler.issue_width, "per cycle", 1, 8, "1", "instructions that an SMSP can issue"),
    CHOICE(scheduler.policy, policies, "hardware", "which eligible warp issues"),
    INTEGER(scheduler.active_warps, "per SMSP", 1, MAX_WARPS_PER_SMSP, "4",
            "the size of `two_level`'s active set"),
    CYCLES(scheduler.warp_interval, 1, 100, "1",
           "the least time between two instructions of one warp"),
    CYCLES(scheduler.yield_after, 0, 10000, "0",
           "of holding a slow pipe, after which a trace's warp gives way, as compilers make it; 0 "
           "for never"),
    INTEGER(scheduler.least_sleep_ns, "ns", 1, 1000000, "64",
            "the shortest period of the timer that ends a `NANOSLEEP`"),
    PIPE("fp32", PIPE_FP32, "fadd, fmul or ffma"),
    PIPE("imad", PIPE_IMAD, "imad"),
    ON_FP32("imad", PIPE_IMAD),
    PIPE("alu", PIPE_ALU, "iadd, lop, shf, mov or a comparison"),
    ON_FP32("alu", PIPE_ALU),
    PIPE("fp16", PIPE_FP16, "hadd2, hmul2 or hfma2"),
    ON_FP32("fp16", PIPE_FP16),
    PIPE("fp64", PIPE_FP64, "dadd, dmul or dfma"),
    PIPE("sfu", PIPE_SFU, "mufu or a conversion"),
    PIPE("tensor", PIPE_TENSOR, "hmma (2048 multiply-adds)"),
    PIPE("uniform", PIPE_UNIFORM, "a uniform instruction (32)"),
    // clang-format off
    FORM_RATES(FORM_RATE)
    TYPE_RATES(TYPE_RATE)
    // clang-format on
    RATE(MMA_FP64, "tensor.fp64", 0, "0",
         "of the pipe's rate, for FP64 tensor products; 0 if the FP64 pipe does them"),
    RATE(SPARSE, "tensor.sparse", 0, "200",
         "of a type's rate, for sparse products, whose zeros count; 0 if the GPU lacks them"),
    PIPE_KEY("tensor.least_pct", KEY_DECIMAL, tensor.least_pct, "%", 0, 1000 * MILLI, "0",
             "of the time of hmma, that even the smallest product takes"),
    PIPE_KEY("tensor.least_rows", KEY_INTEGER, tensor.least_rows, "rows", 8, 16, "8",
             "a product with fewer holds the pipe as if it had these"),
    CYCLES(branch.issue_cycles, 1, 100, "1", "from a branch to the warp's next instruction"),
    CYCLES(branch.taken_latency, 0, 1000, "0", "added when the branch is taken"),
    CYCLES(branch.predicate_latency, 0, 100, "0", "added when a result goes to a branch"),
    CYCLES(adu.issue_interval, 1, 100, "1",
           "between `ldc`, `s2r` and barrier instructions leaving an SMSP's queue"),
    DECIMAL(adu.interval, "cycles", 0, 100, "0",
            "that each takes of the SM's one address and barrier unit, and `MATCH` for each value"),
    DECIMAL(adu.release_interval, "cycles", 0, 100, "0",
            "that a barrier's release takes of that unit"),
    INTEGER(adu.queue_depth, "per SMSP", 1, 1024, "8", "instructions that can wait for it"),
    CYCLES(adu.constant_latency, 1, 10000, "1", "from `ldc` to a dependent instruction"),
    CYCLES(adu.index_latency, 1, 10000, "1", "from `s2r` to a dependent instruction"),
    CYCLES(adu.barrier_latency, 1, 10000, "1", "from a barrier's last arrival to its release"),
    CYCLES(adu.barrier_reset, 0, 10000, "0",
           "from its release until a barrier takes arrivals again"),
    BYTES(icache.bytes, 0, 4 * MB, "0",
          "of the SM's instruction cache, in lines of 128; with 0, every instruction is at hand"),
    INTEGER(icache.prefetch_lines, "lines", 0, 16, "0", "that it asks for beyond a warp's own"),
    CYCLES(icache.start, 0, 100000, "0",
           "from a launch's first warp to its first request for code"),
    BYTES(constants.bytes, 0, MB, "0",
          "of each constant cache, for operands and for `LDC`, in lines of 64; with 0, "
          "every constant hits"),
    INTEGER(constants.max_misses, "lines", 1, 1024, "2", "that `LDC` can have under way on an SM"),
    CYCLES(constants.replay_latency, 0, 1000, "0",
           "that each further address among its lanes adds to an `LDC`; with 0, one turn serves "
           "them all"),
    BYTES(gpc_cache.bytes, 0, 4 * MB, "0",
          "of the cache of instructions and constants that a GPC's SMs share, in lines of 256"),
    CYCLES(gpc_cache.latency, 0, 10000, "0", "that a miss in the SM adds if it hits here"),
    DECIMAL(gpc_cache.code_interval, "cycles", 0, 100, "0",
            "that it takes for each line of code that an SM asks for"),
    DECIMAL(gpc_cache.constant_interval, "cycles", 0, 100, "0", "the same for a line of constants"),
    INTEGER(gpc_cache.prefetch_lines, "lines", 0, 16, "0",
            "of code that it asks L2 for beyond the one that is wanted"),
    BYTES(gpc_cache.preload_bytes, 0, 4 * MB, "0", "of a kernel's code that its launch puts here"),
    CYCLES(lsu.issue_interval, 1, 100, "1",
           "between memory instructions or shuffles leaving an SMSP's queue"),
    INTEGER(lsu.queue_depth, "per SMSP", 1, 1024, "8",
            "instructions that can wait for shared memory"),
    INTEGER(lsu.global_queue_depth, "per SMSP", 1, 1024, "8", "instructions that can wait for L1"),
    CYCLES(lsu.read_latency, 1, 1000, "1",
           "from leaving the queue until the source registers are free"),
    CYCLES(lsu.shuffle_latency, 1, 10000, "24",
           "from `shfl`, `MATCH` or `REDUX` to a dependent instruction"),
    BYTES(shared.unit, 1, 4096, "1", "allocations are rounded up to this"),
    BYTES(shared.reserved_bytes, 0, 64 * KB, "0", "taken by the driver for each block"),
    KEY(shared.carveouts, KEY_SIZES, "bytes", 0, 16 * MB, "[]",
        "sizes that shared memory can take below `sm.shared_bytes`"),
    INTEGER(shared.banks, "banks", 1, 64, "32", "4 bytes wide"),
    CYCLES(shared.latency, 1, 100000, NULL, "load to use, without conflicts"),
    CYCLES(shared.conflict_latency, 0, 100, "1", "added by each further wavefront, here and in L1"),
    DECIMAL(shared.wavefront_interval, "cycles", 0.01, 100, "1", "between wavefronts on an SM"),
    INTEGER(shared.atomic_passes, "wavefronts", 1, 100, "1",
            "for each lane that an atomic sends to one bank"),
    BYTES(l1.bytes, 0, 64 * MB, NULL, "the store that L1 shares with the carve-out; 0 for no L1"),
    BYTES(l1.min_bytes, 128, 64 * MB, "16K", "what L1 keeps when a carve-out would leave it less"),
    CYCLES(l1.latency, 1, 100000, NULL, "load to use of a hit"),
    INTEGER(l1.bytes_per_cycle, "B/cycle", 1, 65536, "128", "between L1 and the registers"),
    DECIMAL(l1.line_interval, "cycles", 0.01, 100, "1",
            "to look up each line that an access touches"),
    INTEGER(l1.max_misses, "lines", 1, 65536, "4096",
            "being fetched at once; each also needs a line of L1"),
    INTEGER(l1.max_stores, "lines", 1, 65536, "64", "sent, but not yet accepted by L2"),
    INTEGER(l1.merge_lines, "lines", 0, 65536, "0",
            "last stored, in which a store can join sectors that are filled in part"),
    INTEGER(tlb.entries, "pages", 0, 65536, "0",
            "whose addresses an SM can translate at once; 0 leaves translation out"),
    BYTES(tlb.page_bytes, 4 * KB, 1024 * MB, "2M",
          "translated at a time, rounded down to a power of two"),
    DECIMAL(tlb.miss_interval, "cycles", 0, 10000, "0", "between two misses of one SM"),
    DECIMAL(port.read_bytes_per_cycle, "B/cycle", 1, 65536, "128", "from L2 into one SM"),
    DECIMAL(port.write_bytes_per_cycle, "B/cycle", 1, 65536, "128", "from one SM to L2"),
    BYTES(port.request_bytes, 0, 128, "0", "sent to L2 to ask for a line"),
    BYTES(l2.bytes, 0, 1024 * MB, NULL, "for the whole GPU; 0 for no L2"),
    INTEGER(l2.partitions, "", 1, 16, "1", "each keeps its own copy of what its SMs use"),
    CYCLES(l2.latency, 1, 100000, NULL, "load to use of a hit, when idle"),
    CYCLES(l2.far_latency, 0, 100000, "0", "added when only another partition has the line"),
    CYCLES(l2.latency_spread, 0, 10000, "0",
           "the standard deviation of latency from line to line, for L2 and DRAM"),
    CYCLES(l2.queue_latency, 0, 10000, "0", "the mean wait behind other SMs at half load" FITTED),
    CYCLES(l2.slack, 0, 10000, "0", "the backlog that idle slices absorb without delay" FITTED),
    INTEGER(l2.bytes_per_cycle, "B/cycle", 1, MB, "1M", "read by all SMs together"),
    INTEGER(l2.access_bytes, "bytes", 32, 128, "32", "the least bandwidth that a request takes"),
    PERCENT(l2.write_pct, 1, 100, "100", "the bandwidth for writes, as a share of that for reads"),
    DECIMAL(l2.partial_write_cost, "sectors", 0, 100, "0",
            "added for each sector that a store fills only in part"),
    DECIMAL(l2.link_per_mb, "B/cycle", 0, 65536, "0",
            "that cross between the partitions, for each MB of L2, and at least a quarter of "
            "`l2.bytes_per_cycle` in all; 0 for no limit"),
    PERCENT(l2.dirty_pct, 0, 100, "0", "of L2 that holds writes back from DRAM"),
    DECIMAL(l2.fade, "", 1, 100, "1",
            "times its room, at which data that the SMs pass over and over stop hitting" FITTED),
    INTEGER(l2.slices, "", 1, 4096, "32",
            "in all partitions; each has an even share of the bytes and the bandwidth, and one "
            "atomic unit"),
    INTEGER(l2.ways, "lines", 1, 32, "16", "in each set of a slice"),
    INTEGER(l2.dirty_ways, "lines", 0, 32, "0",
            "of a set that may be dirty before the oldest is written back; 0 for `l2.dirty_pct` of "
            "them"),
    INTEGER(l2.partial_ways, "lines", 0, 32, "0",
            "of a set that may hold sectors written in part before the oldest is filled and "
            "written back; 0 sets no limit"),
    BYTES(l2.partition_bytes, 128, 16 * MB, "4K",
          "of consecutive addresses whose home is one partition"),
    INTEGER(l2.merged_reads, "", 1, 64, "1",
            "of one line from one GPC that can become one request"),
    CYCLES(l2.fence_latency, 0, 100000, "0",
           "the least that a fence for the whole GPU takes, since it visits every slice"),
    CYCLES(l2.fence_window, 0, 100000, "0",
           "in which the fences of other warps can still join that visit"),
    CYCLES(
        l2.recall_interval, 0, 10000, "0",
        "that a slice takes for a volatile store to part of a sector, if another partition has a "
        "copy"),
    INTEGER(l2.atomic_queue, "sectors", 0, 4096, "0",
            "that can wait for a slice's atomic unit, which takes them in order; 0 sets no limit"),
    CYCLES(l2.atomic_delay, 0, 10000, "0",
           "by which an atomic's result is later than a hit in the line's home"),
    DECIMAL(l2.atomic_interval, "cycles", 0.01, 1000, "1",
            "that a slice's atomic unit takes for a sector"),
    DECIMAL(l2.atomic_latency, "cycles", 0.01, 1000, "1",
            "between two integer atomics on one address"),
    DECIMAL(l2.float_atomic_latency, "cycles", 0.01, 1000, "1",
            "likewise for floating-point atomics"),
    DECIMAL(dram.bandwidth_gbs, "1e9 B/s", 1, 1000000, NULL, "the datasheet's peak"),
    CYCLES(dram.latency, 1, 100000, NULL, "load to use, when idle"),
    PERCENT(dram.read_pct, 10, 100, "100", "of the peak that reads reach"),
    PERCENT(dram.write_pct, 10, 100, "100", "of the peak that writes reach"),
    PERCENT(dram.turnaround_pct, 0, 50, "0", "of the peak lost to an even mix of reads and writes"),
    PERCENT(dram.scattered_pct, 10, 100, "100",
            "of the peak reached by accesses that each open a page for one fetch"),
    INTEGER(dram.fetch_bytes, "bytes", 32, 128, "32", "fetched at a time: 32, 64 or 128"),
    BYTES(dram.page_bytes, 128, MB, "1K", "opened at a time"),
    BYTES(dram.interleave_bytes, 128, MB, "512",
          "of consecutive addresses that share a channel and an L2 slice"),
    INTEGER(dram.channels, "", 0, 4096, "0",
            "each has an even share of the bandwidth; 0 for one to each slice of L2"),
    INTEGER(dram.banks, "per channel", 1, 256, "16", "each has one page open at a time"),
    INTEGER(dram.row_cycle_ns, "ns", 0, 10000, "45",
            "from opening a page to opening the next in that bank"),
    DECIMAL(dram.page_gap, "cycles", 0, 1000, "0",
            "for which the bus idles when a page is opened; `dram.read_pct` and `dram.write_pct` "
            "include one for each `dram.interleave_bytes`"),
    CYCLES(dram.queue_latency, 0, 10000, "0", "the mean wait behind other SMs at half load" FITTED),
    PERCENT(dram.queue_ceiling_pct, 0, 99.9, "95",
            "the load that the queueing law of DRAM and L2 sees at saturation" FITTED),
    CYCLES(dram.slack, 0, 10000, "0", "the backlog that idle channels absorb without delay" FITTED),
    CYCLES(dram.load_window, 16, 1000000, "4096",
           "over which the load of DRAM and L2 is averaged" FITTED),
    CYCLES(dram.write_burst, 0, 100000, "0", "for which a channel drains writes while reads wait"),
    CYCLES(dram.refresh_cycles, 0, 100000, "0",
           "for which a refresh blocks a bank; `dram.latency` includes the mean wait"),
    PERCENT(dram.refresh_pct, 0, 100, "0", "of the time that a bank is being refreshed"),
    DECIMAL(dram.write_burst_weight, "", 0, 100, "1",
            "a read's chance of meeting a burst, over the load of writes" FITTED),
    BYTES(dram.bytes, 1 << 20, INT64_C(4) << 40, "16G", "that a whole program may allocate"),
    INTEGER(dram.bus_bits, "bits", 8, 65536, "256",
            "what a whole program is told; it changes no time"),

    DECIMAL(wgmma.lanes, "per SMSP", 0, 4096, "0",
            "FP16 multiply-adds per cycle through wgmma, whose other types go by their bits; 0 if "
            "the GPU lacks it"),
    CYCLES(wgmma.latency, 1, 10000, "80", "from the end of a product's work to its result"),
    CYCLES(wgmma.least_cycles, 1, 1000, "15", "for which the narrowest product holds the pipe"),
    CYCLES(wgmma.meeting_latency, 1, 1000, "4", "for the four warps of a warpgroup to meet"),
    INTEGER(wgmma.queue_depth, "per SMSP", 1, 64, "8", "products that can wait for the pipe"),
    PERCENT(wgmma.clock_pct, 50, 100, "100",
            "of `gpu.clock_mhz`, at which the SMs run in a launch that uses wgmma"),
    CYCLES(mbarrier.latency, 1, 10000, "20", "from an operation on an mbarrier to its result"),
    CYCLES(mbarrier.wake_latency, 1, 10000, "40",
           "from the end of a phase until the warps that are suspended on it go on"),
    CYCLES(mbarrier.time_limit, 1, 10000000, "7750", "after which a suspended `try_wait` fails"),
    CYCLES(tma.latency, 1, 100000, "60", "from a bulk load's issue to its first request"),
    CYCLES(tma.store_latency, 1, 100000, "40", "the same for a bulk store"),
    CYCLES(tma.issue_interval, 1, 10000, "16", "the least time between two bulk copies of an SM"),
    DECIMAL(tma.line_interval, "cycles", 0.01, 1000, "1", "between a bulk copy's requests"),
    DECIMAL(tma.read_bytes_per_cycle, "B/cycle", 0, 65536, "0",
            "that bulk loads bring into one SM; 0 for `port.read_bytes_per_cycle`"),
    PERCENT(tma.bank_pct, 0, 100, "100",
            "the time that arriving data take of shared memory, as a share of a store's"),
    INTEGER(tma.max_lines, "lines", 1, 16384, "384", "that an SM's bulk copies have in flight"),
    INTEGER(tma.queue_depth, "copies", 1, 1024, "32", "that can wait for the TMA"),
    INTEGER(cluster.max_blocks, "blocks", 0, MAX_CLUSTER_BLOCKS, "0",
            "in the largest thread block cluster; 0 if the GPU has no clusters"),
    INTEGER(cluster.blocks_per_sm, "blocks", 1, 1024, "8", "resident at once, with clusters"),
    KEY(cluster.groups, KEY_SIZES, "SMs", 1, 4096, "[]",
        "the sets of SMs within which a cluster must lie; unless they add up to `gpu.sm_count`, "
        "the GPCs, taken as equal"),
    CYCLES(cluster.latency, 8, 10000, "60", "for an arrival or a store to reach another block"),
    CYCLES(cluster.load_latency, 1, 10000, "180", "of a load from another block's shared memory"),
    DECIMAL(cluster.bytes_per_cycle, "B/cycle", 1, 65536, "18",
            "that one SM moves to or from the shared memory of others"),
    CYCLES(texture.fetch_latency, 0, 10000, "50", "that `tex1Dfetch` or a surface adds to a load"),
    CYCLES(texture.sample_latency, 0, 10000, "80", "that `tex2D` and its kin add"),
    DECIMAL(texture.fetch_interval, "cycles", 0, 1000, "4",
            "for which a fetch holds the SM's texture unit"),
    DECIMAL(texture.sample_interval, "cycles", 0, 1000, "8", "the same for a sample"),

    DECIMAL(host.pinned_gbs, "1e9 B/s", 0.01, 100000, "25",
            "of a copy to or from pinned memory of the host"),
    DECIMAL(host.pageable_gbs, "1e9 B/s", 0.01, 100000, "10", "the same for its other memory"),
    INTEGER(host.latency_ns, "ns", 0, 10000000, "3000", "added to each copy and set"),
};

const size_t hardware_key_count = COUNT_OF(hardware_keys);
