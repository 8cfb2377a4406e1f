// Every key at its lowest and its highest value: the run ends, the invariants hold, and the time
// moves the way that the key's description says.
#include <criterion/criterion.h>
#include <string.h>

#include "base/alloc.h"
#include "rig.h"

// A GPU with few SMs and small caches, so that short traces reach every limit.
#define SMALL_H100                                                                                 \
    "gpu.sm_count=4 dram.bandwidth_gbs=100 l2.bytes=64K l2.bytes_per_cycle=128 "                   \
    "l2.slices=4 dram.channels=4 launch.latency=100 tlb.entries=4"

static const char *const traces[] = {
    // The latency of each unit
    "block 32; grid 4; smem 4K; repeat 3 { s2r x; ldc y; fadd x, x, y; imad x, x; iadd x, x\n"
    "hfma2 x, x; dfma x, x; mufu x, x; hmma x, x; shfl x, x; lds x, shared[lane * 2], x\n"
    "ldg x, l1, x; ldg x, l2, x; sts shared, x; membar; mov x; isetp p, x; bra p; bar; bar }",
    // The rate of each pipe
    "block 256; grid 8; mov a; mov b; repeat 2 { for j in 0..4 { ffma f[j], a, f[j], b }\n"
    "for j in 0..4 { imad i[j], a }; for j in 0..4 { iadd k[j], a }\n"
    "for j in 0..4 { hadd2 h[j], a }; imad.wide w, a; dadd d, a }",
    "block 256; grid 8; smem 4K; repeat 4 { atoms x, shared[0]; ldc y; ldc z; bar; shfl s }",
    "block 512; repeat 8 { fadd x; fadd y; fadd z; imad i }",
    "block 256; repeat 4 { mufu x; mufu y }",
    // Residency and the dispatcher
    "block 32; grid 400; nop",
    "block 64; grid 200; regs 40; smem 8K; barriers 2; ldg v, dram; fadd v, v",
    // Streams, scatters and atomics
    "block 256; grid 32; buffer a 1M; buffer b 1M\n"
    "for j in 0..2 { ldg.128 v[j], a[gid * 2 + j] }; for j in 0..2 { stg.128 b[gid * 2 + j], v[j] "
    "}",
    "block 128; grid 4; buffer a 64M; buffer b 64M\n"
    "for i in 0..4 { ldg v, a[hash(gid + i * 512) % 16M]; stg b[(gid + i * 512) * 64], v }",
    "block 64; grid 4; buffer a 4; buffer b 8K\n"
    "repeat 2 { atomg v, a[0], 1; redg.f32 a[0], v; atomg w, b[gid * 8], 1 }",
    "block 256; grid 4; buffer a 128; repeat 8 { for j in 0..4 { ldg.cg v[j], a[lane] } }",
    // Rereading what L1 holds, what one half of L2 holds, and what neither does
    "block 32; grid 1; buffer a 40K; for i in 0..640 { ldg v, a[i % 320 * 32 + lane], v }",
    "block 32; grid 1; buffer a 40K; for i in 0..640 { ldg.cg v, a[i % 320 * 32 + lane], v }",
    "block 128; grid 4; buffer a 48K\n"
    "for i in 0..12 { ldg.cg.128 v, a[(bid + i / 6 * 2) % 4 * 768 + i % 6 * 128 + tid] }",
    // Copies, products and clusters
    "block 128; grid 1; smem 64K; if warp == 0 { mbar.init 0, 1; mbar.arrive 0, 48K\n"
    "repeat 24 { tma.load l2, 128, 0 }; tma.load l2, 45K, 0 }; bar; mbar.wait 0, 0\n"
    "mov a; repeat 12 { wgmma 8, a }; wgmma 256; wgmma.wait 0; tma.store l2, 128; tma.wait 0; nop",
    "block 128; grid 1; repeat 8 { wgmma 256 }; repeat 300 { fadd x, x }; wgmma.wait 0; nop",
    "block 32; grid 1; repeat 8 { tma.store l2, 4K }; repeat 400 { fadd x, x }; tma.wait 0; nop",
    "block 256; grid 4; cluster 2; buffer a 4K; stg a[gid], 1; membar; bar.cluster; nop",
};

// Keys that shorten a run as they rise. All others lengthen it, but for those in `no_direction`.
static const char *const faster[] = {
    "gpu.sm_count",
    "sm.",
    "launch.dispatch_slack",
    "registers.banks",
    "scheduler.issue_width",
    ".lanes",
    "queue_depth",
    "shared.banks",
    "l1.bytes",
    "l1.max_",
    "l1.merge_lines",
    "bytes_per_cycle",
    "l2.bytes",
    "l2.slack",
    "l2.write_pct",
    "l2.dirty_pct",
    "l2.fade",
    "l2.merged_reads",
    "tma.max_lines",
    "dram.banks",
    "tlb.page_bytes",
    "dram.bandwidth_gbs",
    "dram.read_pct",
    "dram.write_pct",
    "dram.scattered_pct",
    "dram.page_bytes",
    "dram.slack",
};

// docs/model.md says why each of these has none, or which other setting it needs to have one.
static const char *const no_direction[] = {
    "sm.max_threads_per_block",
    "registers.max_per_thread",
    "registers.given_to",
    "registers.warp_rounding",
    "registers.read_slack",
    "scheduler.policy",
    "scheduler.active_warps",
    "scheduler.yield_after",
    "pipes.uniform.",
    "icache.",
    "constants.",
    "gpc_cache.",
    "host.",
    "dram.bytes",
    "dram.bus_bits",
    "scheduler.least_sleep_ns",
    "l1.min_bytes",
    "sm.barriers",
    "pipes.fp16.on_fp32",
    "adu.queue_depth",
    "dram.interleave_bytes",
    "dram.load_window",
    "dram.refresh_pct",
    "gpu.gpcs",
    "l2.slices",
    "tlb.entries",
    "l2.atomic_queue",
    "l2.recall_interval",
    "l2.fence_window",
    "l2.link_per_mb",
    "wgmma.clock_pct",
    "tma.bank_pct",
    "mbarrier.time_limit",
    "cluster.max_blocks",
    "cluster.blocks_per_sm",
    "cluster.load_latency",
    "cluster.bytes_per_cycle",
    "texture.",
    "ways",
    "replacement",
    "gpu.seed",
    "l2.partition_bytes",
    "dram.channels",
};

// These are tried with all SMs too.
static const char *const beyond_the_sm[] = {"gpu.clock_mhz", "gpu.gpcs", "launch.", "l1.",
                                            "tlb.",          "port.",    "l2.",     "dram."};

static bool mentions(const char *key, const char *const *parts, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strstr(key, parts[i])) return true;
    return false;
}

// The cycles of a run whose invariants hold, or 0 for a launch that is refused.
static Cycle checked_cycles(const Hardware *hardware, const char *trace, SmChoice sms,
                            const char *key) {
    Rig rig;
    Error error;
    if (!rig_open(&rig, hardware, trace, (GpuOptions){.sms = sms}, &error)) return 0;
    cr_assert(gpu_run(rig.gpu, END_OF_TIME, &error), "%s: %s", key, error.message);
    Outcome outcome = {gpu_results(rig.gpu), gpu_counters(rig.gpu)};
    rig_close(&rig);
    const char *broken = broken_invariant(hardware, &outcome);
    cr_assert_null(broken, "%s: %s\n%s", key, broken, trace);
    return outcome.results.cycles;
}

// A value that contradicts another key must be named. It, or one that refuses the launch, is moved
// halfway to the usual value until the trace runs.
static double cycles_near(const Hardware *usual, const HardwareKey *key, int64_t value,
                          const char *trace, SmChoice sms) {
    Hardware hardware = *usual;
    int64_t *member = (int64_t *)((char *)&hardware + key->offset), usual_value = *member;
    for (*member = value;; *member = usual_value + (*member - usual_value) / 2) {
        Error error;
        bool valid = hardware_check(&hardware, &error);
        cr_assert(valid || strstr(error.message, key->name), "%s: %s", key->name, error.message);
        Cycle cycles = valid ? checked_cycles(&hardware, trace, sms, key->name) : 0;
        if (cycles) return (double)cycles;
        cr_assert_neq(*member, usual_value, "the usual GPU refuses %s", trace);
    }
}

static void try_key(const Hardware *usual, const HardwareKey *key) {
    bool speeds_up = mentions(key->name, faster, COUNT_OF(faster));
    double best = 1, worst = 1;
    size_t modes = mentions(key->name, beyond_the_sm, COUNT_OF(beyond_the_sm)) ? 2 : 1;
    for (size_t i = 0; i < modes * COUNT_OF(traces); i++) {
        SmChoice sms = i < COUNT_OF(traces) ? SMS_ONE : SMS_ALL;
        double low = cycles_near(usual, key, key->lowest, traces[i % COUNT_OF(traces)], sms);
        double high = cycles_near(usual, key, key->highest, traces[i % COUNT_OF(traces)], sms);
        double ratio = speeds_up ? low / high : high / low;
        if (ratio > best) best = ratio;
        if (ratio < worst) worst = ratio;
    }
    // The rates of forms and types are for SASS, and have their own tests.
    bool is_rate =
        strstr(key->name, "pipes.") && (strstr(key->name, "_pct") || strstr(key->name, "_rows"));
    if (is_rate || mentions(key->name, no_direction, COUNT_OF(no_direction))) return;
    // Another order of issue or another draw can move one short run a little the other way.
    cr_expect(best > 1 && best * worst > 1, "%s: between %.3f and %.3f times as %s", key->name,
              worst, best, speeds_up ? "fast" : "slow");
}

Test(extremes, each_key_at_both_ends_of_its_range) {
    Hardware usual = rig_hardware("h100", SMALL_H100);
    for (const HardwareKey *key = hardware_keys; key < hardware_keys + hardware_key_count; key++)
        if (key->type != KEY_TEXT && key->type != KEY_SIZES) try_key(&usual, key);
}
