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

static const char *const policies[] = {"hardware", "lrr", "gto", "oldest", "two_level", NULL};
static const char *const owners[] = {"warp", "block", NULL};

#define KB INT64_C(1024)
#define MB (KB * KB)

const HardwareKey hardware_keys[] = {
    TEXT(gpu.name, "unnamed GPU", "the name in reports"),
    TEXT(gpu.compute_capability, "8.9", "compared with the architecture of a SASS listing"),
    INTEGER(gpu.sm_count, "SMs", 1, 4096, NULL, "SMs that share the dispatcher, L2 and DRAM"),
    INTEGER(gpu.clock_mhz, "MHz", 100, 20000, NULL, "the SM clock, in which all cycles count"),
    INTEGER(sm.smsps, "", 1, 32, NULL, "sub-partitions, each with a scheduler and its pipes"),
    INTEGER(sm.max_warps, "warps", 1, 1024, NULL, "resident at once"),
    INTEGER(sm.max_blocks, "blocks", 1, 1024, NULL, "resident at once"),
    INTEGER(sm.registers, "registers", 1024, 16 * MB, NULL, "32-bit, split evenly among the SMSPs"),
    BYTES(sm.shared_bytes, 0, 16 * MB, NULL, "shared memory at the largest carve-out"),
    INTEGER(sm.barriers, "barriers", 0, 16384, "0", "shared by resident blocks; 0 sets no limit"),
    INTEGER(sm.max_threads_per_block, "threads", 32, 4096, "1024", "the largest block"),
    INTEGER(registers.max_per_thread, "registers", 16, 1024, "255", "the most that a thread gets"),
    INTEGER(registers.unit, "registers", 1, 4096, "1", "allocations are rounded up to this"),
    CHOICE(registers.given_to, owners, "warp", "what one allocation serves"),
    INTEGER(registers.warp_rounding, "warps", 1, 32, "1",
            "where registers go to a block, its warps are rounded up to this"),
    INTEGER(registers.banks, "per SMSP", 1, MAX_REGISTER_BANKS, "2",
            "each delivers one word of an operand per cycle"),
    INTEGER(scheduler.issue_width, "per cycle", 1, 8, "1", "instructions that an SMSP can issue"),
    CHOICE(scheduler.policy, policies, "hardware", "which eligible warp issues"),
    PIPE("fp32", PIPE_FP32, "fadd, fmul or ffma"),
    PIPE("imad", PIPE_IMAD, "imad"),
    PIPE("alu", PIPE_ALU, "iadd, lop, shf, mov or a comparison"),
    PIPE("fp16", PIPE_FP16, "hadd2, hmul2 or hfma2"),
    PIPE("fp64", PIPE_FP64, "dadd, dmul or dfma"),
    PIPE("sfu", PIPE_SFU, "mufu or a conversion"),
    PIPE("tensor", PIPE_TENSOR, "hmma (2048 multiply-adds)"),
    PIPE("uniform", PIPE_UNIFORM, "a uniform instruction (32)"),
    BYTES(shared.unit, 1, 4096, "1", "allocations are rounded up to this"),
    BYTES(shared.reserved_bytes, 0, 64 * KB, "0", "taken by the driver for each block"),
    KEY(shared.carveouts, KEY_SIZES, "bytes", 0, 16 * MB, "[]",
        "sizes that shared memory can take below `sm.shared_bytes`"),
    INTEGER(shared.banks, "banks", 1, 64, "32", "4 bytes wide"),
    CYCLES(shared.latency, 1, 100000, NULL, "load to use, without conflicts"),
    BYTES(l1.bytes, 0, 64 * MB, NULL, "the store that L1 shares with the carve-out; 0 for no L1"),
    CYCLES(l1.latency, 1, 100000, NULL, "load to use of a hit"),
    BYTES(l2.bytes, 0, 1024 * MB, NULL, "for the whole GPU; 0 for no L2"),
    CYCLES(l2.latency, 1, 100000, NULL, "load to use of a hit, when idle"),
    DECIMAL(dram.bandwidth_gbs, "1e9 B/s", 1, 1000000, NULL, "the datasheet's peak"),
    CYCLES(dram.latency, 1, 100000, NULL, "load to use, when idle"),
};

const size_t hardware_key_count = COUNT_OF(hardware_keys);
