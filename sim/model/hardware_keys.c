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
     "The latency of " executes ": the time until a dependent instruction can issue."},            \
    {                                                                                              \
        "pipes." name ".lanes", KEY_DECIMAL, offsetof(Hardware, pipes[pipe].lanes), "per SMSP",    \
            125, 4096 * MILLI, NULL, NULL,                                                         \
            "How many results of " executes " the pipe gives in a cycle."                          \
    }

// Ends the help of a key that has no physical counterpart.
#define FITTED " It is fitted, and acts only when one SM stands for the GPU."

#define ONLY_ALL_SMS " " ONLY_ALL_SMS_WORDS

#define PERCENT(member, ...) DECIMAL(member, "%", __VA_ARGS__)
#define ON_FP32(name, pipe)                                                                        \
    CHOICE_AT("pipes." name ".on_fp32", pipes[pipe].on_fp32, booleans, "false",                    \
              "Whether these instructions run on the FP32 pipe's lanes, and so occupy that pipe.")

#define PIPE_KEY(name, type, member, unit, lowest, highest, fallback, help)                        \
    { "pipes." name, type, offsetof(Hardware, member), unit, lowest, highest, fallback, NULL, help }
#define RATE(constant, name, lowest, fallback, help)                                               \
    PIPE_KEY(name "_pct", KEY_DECIMAL, rates[RATE_##constant], "%", (lowest)*MILLI, 10000 * MILLI, \
             fallback, help)
#define FORM_RATE(constant, name, usual, label)                                                    \
    RATE(constant, name, 1, #usual, "The rate for " label ", as a share of the pipe's."),
#define TYPE_RATE(constant, name, usual, label)                                                    \
    RATE(constant, name, 0, #usual,                                                                \
         "The rate for " label ", as a share of the pipe's. It is 0 if the GPU lacks that."),

static const char *const booleans[] = {"false", "true", NULL};
static const char *const policies[] = {"hardware", "lrr", "gto", "oldest", "two_level", NULL};
static const char *const replacements[] = {"lru", "fifo", "random", NULL};
static const char *const owners[] = {"warp", "block", NULL};

#define KB INT64_C(1024)
#define MB (KB * KB)

const HardwareKey hardware_keys[] = {
    TEXT(gpu.name, "unnamed GPU", "The name that reports give the GPU."),
    TEXT(gpu.compute_capability, "8.9",
         "The GPU's compute capability. It decides which code of a listing is taken, and what "
         "`smsim run` compiles for."),
    INTEGER(gpu.sm_count, "SMs", 1, 4096, NULL,
            "The number of SMs, which share the block dispatcher, L2 and DRAM."),
    INTEGER(gpu.gpcs, "", 0, 256, "0",
            "The number of GPCs (groups of SMs), which are split evenly among the partitions of "
            "L2. With 0 there is one for every 16 SMs."),
    INTEGER(gpu.clock_mhz, "MHz", 100, 20000, NULL,
            "The clock of the SMs. All cycles are counted in it."),
    INTEGER(gpu.seed, "", 0, 1000000000, "0",
            "Picks the model's random choices: how addresses are spread over L2 and DRAM, the "
            "waits that are drawn with one SM, and random replacement. Another seed gives an "
            "equally valid run, so seeds show the model's noise."),
    INTEGER(sm.smsps, "", 1, MAX_SMSPS, NULL,
            "The number of SM sub-partitions (SMSPs). Each has a warp scheduler, a share of the "
            "registers and its own pipes."),
    INTEGER(sm.max_warps, "warps", 1, 1024, NULL,
            "The most warps that can be resident on an SM at once."),
    INTEGER(sm.max_blocks, "blocks", 1, 1024, NULL,
            "The most blocks that can be resident on an SM at once."),
    INTEGER(sm.registers, "registers", 1024, 16 * MB, NULL,
            "The size of an SM's register file in 32-bit registers. It is split evenly among the "
            "SMSPs."),
    BYTES(sm.shared_bytes, 0, 16 * MB, NULL,
          "The shared memory of an SM at its largest carve-out."),
    INTEGER(sm.barriers, "barriers", 0, 16384, "0",
            "The hardware barriers that an SM's resident blocks share. With 0 there is no limit."),
    INTEGER(sm.max_threads_per_block, "threads", 32, 4096, "1024",
            "The largest block that can be launched."),
    CYCLES(launch.latency, 0, 1000000, "0",
           "The fixed cost of a launch, which is added to the time that its SMs work."),
    CYCLES(launch.evicted_latency, 0, 1000000, "0",
           "A further cost of a launch that moves more than half of L2's size to or from DRAM, and "
           "so pushes its own state out of L2."),
    CYCLES(launch.first_fetch, 0, 100000, "0",
           "How long the first warps wait for cold instruction and constant caches. It is used "
           "where those caches are not simulated: for traces, and when `icache.bytes` is 0."),
    DECIMAL(launch.block_interval, "cycles", 0, 10000, "0",
            "The time between two blocks leaving the GPU's one dispatcher."),
    DECIMAL(launch.dispatch_slack, "blocks", 0, 64, "0",
            "How many blocks an SM can get early after a time in which it took none." FITTED),
    DECIMAL(launch.warp_interval, "cycles", 0, 10000, "0",
            "The time between the starts of two warps on one SM."),
    CYCLES(launch.exit_latency, 0, 100000, "0",
           "The time from a warp's last instruction until it gives up its slot."),
    CYCLES(launch.turnover, 0, 100000, "0",
           "How long a finished block's slot stays empty before the next block starts in it."),
    INTEGER(registers.max_per_thread, "registers", 16, 1024, "255",
            "The most registers that one thread can have."),
    INTEGER(registers.unit, "registers", 1, 4096, "1",
            "Registers are allocated in multiples of this number."),
    CHOICE(registers.given_to, owners, "warp",
           "Whether registers are allocated to each warp or to the block as a whole."),
    INTEGER(registers.warp_rounding, "warps", 1, 32, "1",
            "Where registers are allocated to a block, its number of warps is first rounded up to "
            "a multiple of this."),
    INTEGER(registers.banks, "per SMSP", 1, MAX_REGISTER_BANKS, "2",
            "The banks of the register file. Each delivers one word of an operand in a cycle."),
    CYCLES(
        registers.read_slack, 0, 16, "0",
        "How late a SASS instruction may read a register bank before it holds up the next issue."),
    CYCLES(registers.forward_latency, 0, 100, "0",
           "The latency that is added when a result is used by another pipe."),
    CYCLES(registers.wide_multiply_cycles, 1, 100, "1",
           "How long a 64-bit multiply (`imad.wide`) occupies the register ports."),
    INTEGER(scheduler.issue_width, "per cycle", 1, 8, "1",
            "How many instructions an SMSP can issue in one cycle."),
    CHOICE(scheduler.policy, policies, "hardware",
           "The rule by which a warp scheduler chooses among its eligible warps."),
    INTEGER(scheduler.active_warps, "per SMSP", 1, MAX_WARPS_PER_SMSP, "4",
            "How many warps the `two_level` policy keeps in its active set."),
    CYCLES(scheduler.warp_interval, 1, 100, "1",
           "The least time between two instructions of the same warp."),
    CYCLES(scheduler.yield_after, 0, 10000, "0",
           "A trace's warp gives way to others once it has held a slow pipe for this long, as "
           "compiled code does. With 0 it never does."),
    INTEGER(scheduler.least_sleep_ns, "ns", 1, 1000000, "64",
            "The shortest period of the timer that ends a `NANOSLEEP`."),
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
         "The rate for FP64 tensor products, as a share of the pipe's. It is 0 if the FP64 pipe "
         "does them."),
    RATE(SPARSE, "tensor.sparse", 0, "200",
         "The rate for sparse products, counting their zeros, as a share of the dense rate. It is "
         "0 if the GPU lacks them."),
    PIPE_KEY("tensor.least_pct", KEY_DECIMAL, tensor.least_pct, "%", 0, 1000 * MILLI, "0",
             "The time that even the smallest product takes, as a share of the time of `hmma`."),
    PIPE_KEY("tensor.least_rows", KEY_INTEGER, tensor.least_rows, "rows", 8, 16, "8",
             "A product with fewer rows than this occupies the pipe as if it had this many."),
    CYCLES(branch.issue_cycles, 1, 100, "1",
           "The time from a branch to the same warp's next instruction."),
    CYCLES(branch.taken_latency, 0, 1000, "0", "The time that is added when the branch is taken."),
    CYCLES(branch.predicate_latency, 0, 100, "0",
           "The latency that is added when a result is used by a branch."),
    CYCLES(adu.issue_interval, 1, 100, "1",
           "The time between two `ldc`, `s2r` or barrier instructions leaving an SMSP's queue for "
           "the ADU, the SM's one unit for indices, constants and barriers."),
    DECIMAL(adu.interval, "cycles", 0, 100, "0",
            "How long each of those instructions occupies the ADU. `MATCH` takes this long for "
            "each different value."),
    DECIMAL(adu.release_interval, "cycles", 0, 100, "0",
            "How long the release of a barrier occupies the ADU."),
    INTEGER(adu.queue_depth, "per SMSP", 1, 1024, "8",
            "How many instructions can wait for the ADU."),
    CYCLES(adu.constant_latency, 1, 10000, "1",
           "The latency of a load from constant memory (`ldc`)."),
    CYCLES(adu.index_latency, 1, 10000, "1",
           "The latency of reading a special register such as `threadIdx` (`s2r`)."),
    CYCLES(adu.barrier_latency, 1, 10000, "1",
           "The time from the last arrival at a barrier until it releases its warps."),
    CYCLES(adu.barrier_reset, 0, 10000, "0",
           "The time from a barrier's release until it takes arrivals again."),
    BYTES(icache.bytes, 0, 4 * MB, "0",
          "The size of an SM's instruction cache, whose lines have 128 bytes. With 0, no warp "
          "waits for instructions."),
    INTEGER(icache.prefetch_lines, "lines", 0, 16, "0",
            "How many lines the instruction cache fetches ahead of a warp."),
    CYCLES(icache.start, 0, 100000, "0",
           "The time from the start of a launch's first warp to its first request for code."),
    BYTES(constants.bytes, 0, MB, "0",
          "The size of each of an SM's two constant caches, one for operands and one for `LDC`. "
          "Their lines have 64 bytes. With 0, every constant hits."),
    INTEGER(constants.max_misses, "lines", 1, 1024, "2",
            "How many misses of `LDC` an SM can have under way at once."),
    CYCLES(constants.replay_latency, 0, 1000, "0",
           "The latency that an `LDC` adds for each further address among its lanes. With 0, all "
           "addresses are served together."),
    BYTES(gpc_cache.bytes, 0, 4 * MB, "0",
          "The size of the cache of instructions and constants that the SMs of a GPC share. Its "
          "lines have 256 bytes."),
    CYCLES(gpc_cache.latency, 0, 10000, "0",
           "The latency of a miss in the SM that hits in the GPC's cache."),
    DECIMAL(gpc_cache.code_interval, "cycles", 0, 100, "0",
            "How long the GPC's cache takes to serve one line of code."),
    DECIMAL(gpc_cache.constant_interval, "cycles", 0, 100, "0",
            "How long the GPC's cache takes to serve one line of constants."),
    INTEGER(gpc_cache.prefetch_lines, "lines", 0, 16, "0",
            "How many further lines of code the GPC's cache fetches from L2 on a miss."),
    BYTES(gpc_cache.preload_bytes, 0, 4 * MB, "0",
          "How much of a kernel's code the launch puts in the GPC's cache beforehand."),
    CYCLES(lsu.issue_interval, 1, 100, "1",
           "The time between two memory instructions or shuffles leaving an SMSP's queue for the "
           "load/store unit (LSU)."),
    INTEGER(lsu.queue_depth, "per SMSP", 1, 1024, "8",
            "How many instructions can wait for shared memory."),
    INTEGER(lsu.global_queue_depth, "per SMSP", 1, 1024, "8",
            "How many instructions can wait for L1."),
    CYCLES(lsu.read_latency, 1, 1000, "1",
           "The time from an instruction leaving the queue until its source registers may be "
           "overwritten."),
    CYCLES(lsu.shuffle_latency, 1, 10000, "24", "The latency of `shfl`, `MATCH` and `REDUX`."),
    BYTES(shared.unit, 1, 4096, "1",
          "A block's shared memory is allocated in multiples of this size."),
    BYTES(shared.reserved_bytes, 0, 64 * KB, "0",
          "The shared memory that the driver reserves in each block."),
    KEY(shared.carveouts, KEY_SIZES, "bytes", 0, 16 * MB, "[]",
        "The sizes below `sm.shared_bytes` that the carve-out for shared memory can take."),
    INTEGER(shared.banks, "banks", 1, 64, "32", "The banks of shared memory, each 4 bytes wide."),
    CYCLES(shared.latency, 1, 100000, NULL,
           "The latency of a load from shared memory that has no bank conflict."),
    CYCLES(
        shared.conflict_latency, 0, 100, "1",
        "The latency that each further wavefront of an access adds, in shared memory and in L1."),
    DECIMAL(shared.wavefront_interval, "cycles", 0.01, 100, "1",
            "The time between two wavefronts (passes through the banks) on one SM."),
    INTEGER(shared.atomic_passes, "wavefronts", 1, 100, "1",
            "How many wavefronts an atomic takes for each lane that goes to the same bank."),
    BYTES(l1.bytes, 0, 64 * MB, NULL,
          "The size of the storage that L1 and shared memory divide between them. With 0 there is "
          "no L1."),
    BYTES(l1.min_bytes, 128, 64 * MB, "16K",
          "The size that L1 keeps even if the carve-out would leave it less."),
    INTEGER(l1.ways, "lines", 1, 1024, "4", "The associativity of L1: the lines in each set."),
    CHOICE(l1.replacement, replacements, "lru",
           "Which line of a full set L1 evicts: the least recently used, the first that came "
           "in, or a random one."),
    CYCLES(l1.latency, 1, 100000, NULL, "The latency of a load that hits in L1."),
    INTEGER(l1.bytes_per_cycle, "B/cycle", 1, 65536, "128",
            "The bandwidth between L1 and the registers."),
    DECIMAL(l1.line_interval, "cycles", 0.01, 100, "1",
            "How long L1 takes to look up each line that an access touches."),
    INTEGER(l1.max_misses, "lines", 1, 65536, "4096",
            "How many lines an SM can be fetching at once. Each miss also needs a line of L1 to "
            "land in."),
    INTEGER(l1.max_stores, "lines", 1, 65536, "64",
            "How many lines of stores an SM can have sent that L2 has not yet accepted."),
    INTEGER(l1.merge_lines, "lines", 0, 65536, "0",
            "How many recently stored lines L1 remembers, so that a later store can join sectors "
            "that are only partly filled."),
    INTEGER(tlb.entries, "pages", 0, 65536, "0",
            "How many pages an SM's translation buffer (TLB) holds. With 0, address translation is "
            "left out."),
    BYTES(tlb.page_bytes, 4 * KB, 1024 * MB, "2M",
          "The size of a page of virtual memory. It is rounded down to a power of two."),
    DECIMAL(tlb.miss_interval, "cycles", 0, 10000, "0",
            "The time between two TLB misses that one SM can serve."),
    DECIMAL(port.read_bytes_per_cycle, "B/cycle", 1, 65536, "128",
            "The bandwidth from L2 into one SM."),
    DECIMAL(port.write_bytes_per_cycle, "B/cycle", 1, 65536, "128",
            "The bandwidth from one SM to L2."),
    BYTES(port.request_bytes, 0, 128, "0",
          "The size of the message with which an SM asks L2 for a line."),
    BYTES(l2.bytes, 0, 1024 * MB, NULL, "The size of the whole GPU's L2. With 0 there is no L2."),
    INTEGER(
        l2.partitions, "", 1, 16, "1",
        "The number of partitions of L2. Each keeps its own copy of the lines that its SMs read."),
    CYCLES(l2.latency, 1, 100000, NULL, "The latency of a load that hits in an idle L2."),
    CYCLES(l2.far_latency, 0, 100000, "0",
           "The latency that is added when only another partition has the line."),
    CYCLES(l2.latency_spread, 0, 10000, "0",
           "The standard deviation of the latency from line to line, for both L2 and DRAM."),
    CYCLES(l2.queue_latency, 0, 10000, "0",
           "The mean wait behind other SMs' requests when L2 is at half its peak load." FITTED),
    CYCLES(l2.slack, 0, 10000, "0",
           "The backlog of requests that idle slices of L2 absorb without any delay." FITTED),
    INTEGER(l2.bytes_per_cycle, "B/cycle", 1, MB, "1M",
            "The bandwidth at which all SMs together can read from L2."),
    INTEGER(l2.access_bytes, "bytes", 32, 128, "32",
            "A request takes at least this many bytes of L2's bandwidth, however few it moves."),
    PERCENT(l2.write_pct, 1, 100, "100",
            "The bandwidth of L2 for writes, as a share of that for reads."),
    DECIMAL(l2.partial_write_cost, "sectors", 0, 100, "0",
            "The bandwidth that is added for each sector that a store fills only in part."),
    DECIMAL(l2.link_per_mb, "B/cycle", 0, 65536, "0",
            "The bandwidth of the link between the partitions of L2, for each MB of L2. The link "
            "has at least a quarter of `l2.bytes_per_cycle`. With 0 it has no limit."),
    PERCENT(l2.dirty_pct, 0, 100, "0",
            "The share of L2 that may hold written data that DRAM does not have yet."),
    DECIMAL(l2.fade, "", 1, 100, "1",
            "When the SMs read a buffer again and again, its hit rate falls as it outgrows L2. The "
            "rate reaches zero when the buffer is this many times as large as the room that it "
            "has." FITTED),
    INTEGER(l2.slices, "", 1, 4096, "32",
            "The number of slices of L2 in all partitions. Each has an even share of the size and "
            "the bandwidth, and one atomic unit."),
    INTEGER(l2.ways, "lines", 1, 32, "16",
            "The associativity of L2: the lines in each set." ONLY_ALL_SMS),
    CHOICE(l2.replacement, replacements, "lru",
           "Which line of a full set L2 evicts, with the same choices as L1." ONLY_ALL_SMS),
    INTEGER(l2.dirty_ways, "lines", 0, 32, "0",
            "How many lines of a set may be dirty before the oldest is written back. With 0 it is "
            "`l2.dirty_pct` of them." ONLY_ALL_SMS),
    INTEGER(l2.partial_ways, "lines", 0, 32, "0",
            "How many lines of a set may hold partly written sectors before the oldest is filled "
            "and written back. With 0 there is no limit." ONLY_ALL_SMS),
    BYTES(l2.partition_bytes, 128, 16 * MB, "4K",
          "How many consecutive bytes have their home in the same partition." ONLY_ALL_SMS),
    INTEGER(l2.merged_reads, "", 1, 64, "1",
            "How many reads of one line from one GPC can be merged into one request." ONLY_ALL_SMS),
    CYCLES(l2.fence_latency, 0, 100000, "0",
           "The least time that a fence for the whole GPU takes, since it visits every slice."),
    CYCLES(l2.fence_window, 0, 100000, "0",
           "For how long the fences of other warps can still join that visit."),
    CYCLES(l2.recall_interval, 0, 10000, "0",
           "How long a slice takes for a volatile store to part of a sector of which another "
           "partition has a copy." ONLY_ALL_SMS),
    INTEGER(l2.atomic_queue, "sectors", 0, 4096, "0",
            "How many sectors can wait for a slice's atomic unit, which takes them in order. With "
            "0 there is no limit." ONLY_ALL_SMS),
    CYCLES(l2.atomic_delay, 0, 10000, "0",
           "How much later an atomic's result arrives than that of a load that hits."),
    DECIMAL(l2.atomic_interval, "cycles", 0.01, 1000, "1",
            "How long a slice's atomic unit takes for one sector."),
    DECIMAL(l2.atomic_latency, "cycles", 0.01, 1000, "1",
            "The time between two integer atomics on the same address."),
    DECIMAL(l2.float_atomic_latency, "cycles", 0.01, 1000, "1",
            "The time between two floating-point atomics on the same address."),
    DECIMAL(dram.bandwidth_gbs, "1e9 B/s", 1, 1000000, NULL,
            "The peak bandwidth of DRAM, as the datasheet gives it."),
    CYCLES(dram.latency, 1, 100000, NULL, "The latency of a load that goes to an idle DRAM."),
    PERCENT(dram.read_pct, 10, 100, "100",
            "The share of the peak that a long stream of reads reaches."),
    PERCENT(dram.write_pct, 10, 100, "100",
            "The share of the peak that a long stream of writes reaches."),
    PERCENT(dram.turnaround_pct, 0, 50, "0",
            "The share of the peak that an even mix of reads and writes loses to turning the bus "
            "around."),
    PERCENT(dram.scattered_pct, 10, 100, "100",
            "The share of the peak that is reached when every fetch opens a new page."),
    INTEGER(dram.fetch_bytes, "bytes", 32, 128, "32",
            "How many bytes L2 fetches from DRAM at a time: 32, 64 or 128."),
    BYTES(dram.page_bytes, 128, MB, "1K",
          "The size of a DRAM page (a row), which a bank opens as a whole."),
    BYTES(dram.interleave_bytes, 128, MB, "512",
          "How many consecutive bytes go to the same channel and the same slice of L2."),
    INTEGER(dram.channels, "", 0, 4096, "0",
            "The number of DRAM channels, each with an even share of the bandwidth. With 0 there "
            "is one for each slice of L2." ONLY_ALL_SMS),
    INTEGER(dram.banks, "per channel", 1, 256, "16",
            "The banks of a DRAM channel. Each has one page open at a time." ONLY_ALL_SMS),
    INTEGER(dram.row_cycle_ns, "ns", 0, 10000, "45",
            "The least time from opening a page to opening the next one in the same "
            "bank." ONLY_ALL_SMS),
    DECIMAL(dram.page_gap, "cycles", 0, 1000, "0",
            "How long the bus idles when a page is opened. `dram.read_pct` and `dram.write_pct` "
            "already include one such gap for each `dram.interleave_bytes`." ONLY_ALL_SMS),
    CYCLES(dram.queue_latency, 0, 10000, "0",
           "The mean wait behind other SMs' requests when DRAM is at half its peak load." FITTED),
    PERCENT(dram.queue_ceiling_pct, 0, 99.9, "95",
            "The highest load that is put into the queueing formula for DRAM and L2. It keeps the "
            "wait finite when they are saturated." FITTED),
    CYCLES(dram.slack, 0, 10000, "0",
           "The backlog of requests that idle channels absorb without any delay." FITTED),
    CYCLES(dram.load_window, 16, 1000000, "4096",
           "The time over which the load on DRAM and L2 is averaged." FITTED),
    CYCLES(dram.write_burst, 0, 100000, "0",
           "How long a channel drains its gathered writes, while reads wait."),
    CYCLES(
        dram.refresh_cycles, 0, 100000, "0",
        "How long a refresh blocks a bank. `dram.latency` already includes the mean wait for it."),
    PERCENT(dram.refresh_pct, 0, 100, "0",
            "The share of the time in which a bank is being refreshed."),
    DECIMAL(dram.write_burst_weight, "", 0, 100, "1",
            "A read meets a burst of writes with a chance of this number times the load of "
            "writes." FITTED),
    BYTES(dram.bytes, 1 << 20, INT64_C(4) << 40, "16G",
          "How much device memory a whole program may allocate."),
    INTEGER(dram.bus_bits, "bits", 8, 65536, "256",
            "The width of the memory bus that a whole program is told. It changes no time."),

    DECIMAL(wgmma.lanes, "per SMSP", 0, 4096, "0",
            "The FP16 multiply-adds per cycle of Hopper's warpgroup matrix product (`wgmma`). "
            "Other types scale with their width. It is 0 if the GPU lacks the instruction."),
    CYCLES(wgmma.latency, 1, 10000, "80",
           "The time from the end of a product's work until its result can be used."),
    CYCLES(wgmma.least_cycles, 1, 1000, "15",
           "How long even the narrowest product occupies the tensor pipe."),
    CYCLES(wgmma.meeting_latency, 1, 1000, "4",
           "How long the four warps of a warpgroup take to meet."),
    INTEGER(wgmma.queue_depth, "per SMSP", 1, 64, "8",
            "How many products can wait for the tensor pipe."),
    PERCENT(wgmma.clock_pct, 50, 100, "100",
            "The clock of a launch that uses `wgmma`, as a share of `gpu.clock_mhz`."),
    CYCLES(mbarrier.latency, 1, 10000, "20", "The latency of an operation on an mbarrier."),
    CYCLES(mbarrier.wake_latency, 1, 10000, "40",
           "The time from the end of an mbarrier's phase until the warps that wait for it go on."),
    CYCLES(mbarrier.time_limit, 1, 10000000, "7750",
           "How long a `try_wait` stays suspended before it fails."),
    CYCLES(tma.latency, 1, 100000, "60",
           "The time from the issue of a bulk load until the tensor memory accelerator (TMA) sends "
           "its first request."),
    CYCLES(tma.store_latency, 1, 100000, "40",
           "The time from the issue of a bulk store to its first request."),
    CYCLES(tma.issue_interval, 1, 10000, "16", "The least time between two bulk copies of one SM."),
    DECIMAL(tma.line_interval, "cycles", 0.01, 1000, "1",
            "The time between two requests of a bulk copy."),
    DECIMAL(tma.read_bytes_per_cycle, "B/cycle", 0, 65536, "0",
            "The bandwidth of bulk loads into one SM. With 0 it is `port.read_bytes_per_cycle`."),
    PERCENT(tma.bank_pct, 0, 100, "100",
            "How long arriving data occupy shared memory, as a share of the time that a store of "
            "them would."),
    INTEGER(tma.max_lines, "lines", 1, 16384, "384",
            "How many lines an SM's bulk copies can have in flight."),
    INTEGER(tma.queue_depth, "copies", 1, 1024, "32", "How many bulk copies can wait for the TMA."),
    INTEGER(cluster.max_blocks, "blocks", 0, MAX_CLUSTER_BLOCKS, "0",
            "The size of the largest thread block cluster. It is 0 if the GPU has no clusters."),
    INTEGER(cluster.blocks_per_sm, "blocks", 1, 1024, "8",
            "The most blocks that can be resident on an SM in a launch with clusters."),
    KEY(cluster.groups, KEY_SIZES, "SMs", 1, 4096, "[]",
        "The sizes of the groups of SMs within which a cluster must lie. Unless they add up to "
        "`gpu.sm_count`, equal GPCs are used instead."),
    CYCLES(cluster.latency, 8, 10000, "60",
           "The time that an arrival or a store takes to reach another block of the cluster."),
    CYCLES(cluster.load_latency, 1, 10000, "180",
           "The latency of a load from another block's shared memory."),
    DECIMAL(cluster.bytes_per_cycle, "B/cycle", 1, 65536, "18",
            "The bandwidth between one SM and the shared memory of the others."),
    CYCLES(texture.fetch_latency, 0, 10000, "50",
           "The latency that `tex1Dfetch` or a surface read adds to that of a load."),
    CYCLES(texture.sample_latency, 0, 10000, "80",
           "The latency that a sample, such as `tex2D`, adds to that of a load."),
    DECIMAL(texture.fetch_interval, "cycles", 0, 1000, "4",
            "How long a fetch occupies the SM's texture unit."),
    DECIMAL(texture.sample_interval, "cycles", 0, 1000, "8",
            "How long a sample occupies the SM's texture unit."),

    DECIMAL(host.pinned_gbs, "1e9 B/s", 0.01, 100000, "25",
            "The bandwidth of a copy to or from pinned host memory."),
    DECIMAL(host.pageable_gbs, "1e9 B/s", 0.01, 100000, "10",
            "The bandwidth of a copy to or from ordinary host memory."),
    INTEGER(host.latency_ns, "ns", 0, 10000000, "3000",
            "The time that is added to each copy and each memset."),
};

const size_t hardware_key_count = COUNT_OF(hardware_keys);
