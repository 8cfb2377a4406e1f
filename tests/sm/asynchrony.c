// mbarriers, bulk copies, wgmma and clusters, through traces on an H100.
#include <criterion/criterion.h>
#include <string.h>

#include "rig.h"

static Cycle active(const char *settings, const char *trace) {
    return run_on("h100", settings, trace).results.active_cycles;
}

static void expect_deadlock(const char *trace, const char *words) {
    Hardware hardware = rig_hardware("h100", "");
    Rig rig;
    Error error;
    cr_assert(rig_open(&rig, &hardware, trace, (GpuOptions){0}, &error), "%s", error.message);
    cr_expect(!gpu_run(rig.gpu, END_OF_TIME, &error));
    cr_expect(strstr(error.message, "deadlock") && strstr(error.message, words), "%s",
              error.message);
    rig_close(&rig);
}

#define PRODUCTS(product) "block 128; grid 1; repeat 1000 { " product " }; wgmma.wait 0; nop"

Test(asynchrony, a_stream_of_products_fills_the_tensor_cores) {
    EXPECT_NEAR(active("", PRODUCTS("wgmma 256")), 1000 * 128, 1000);
    EXPECT_NEAR(active("wgmma.lanes=256", PRODUCTS("wgmma 256")), 1000 * 256, 1000);
}

Test(asynchrony, narrow_products_wait_for_shared_memory_unless_a_is_in_registers) {
    // 2 KB of A and 1 KB of B pass the banks at 128 bytes a cycle.
    Results narrow = run_on("h100", "", PRODUCTS("wgmma 32")).results;
    EXPECT_NEAR(narrow.active_cycles, 1000 * 24, 1000);
    cr_expect_str_eq(narrow.detail, "wgmma_operands");
    EXPECT_NEAR(active("", PRODUCTS("mov a; wgmma 32, a")), 1000 * 16, 1000);
}

Test(asynchrony, a_product_under_way_hides_the_latency_of_the_last) {
    Results drained = run_on("h100", "", PRODUCTS("wgmma 128; wgmma.wait 0")).results;
    cr_expect_gt(drained.active_cycles, 1000 * (64 + 46));
    cr_expect_str_eq(drained.detail, "wgmma");
    EXPECT_NEAR(active("", PRODUCTS("wgmma 128; wgmma.wait 1")), 1000 * 64, 1000);
}

#define COPIES(place, lag)                                                                         \
    "block 32; grid 1; smem 128K; for s in 0..8 { mbar.init s, 1 }\n"                              \
    "for k in 0..200 { mbar.arrive k % 8, 16K; tma.load " place ", 16K, k % 8\n"                   \
    "if k >= " lag " { mbar.wait (k - " lag ") % 8, (k - " lag ") / 8 } }; nop"

Test(asynchrony, copies_in_flight_run_at_the_rate_of_the_port) {
    EXPECT_NEAR(active("tma.read_bytes_per_cycle=64", COPIES("l2", "7")), 200 * 256, 2000);
    Results alone = run_on("h100", "tma.read_bytes_per_cycle=64", COPIES("l2", "0")).results;
    cr_expect_gt(alone.active_cycles, 200 * (256 + 245));
    cr_expect_str_eq(alone.detail, "mbarrier");
    EXPECT_EQUAL(alone.global_bytes, 200 << 14);
}

Test(asynchrony, a_multicast_is_read_once_and_fills_each_port_once) {
    Results results = run_on("h100", "tma.read_bytes_per_cycle=64",
                             "block 32; grid 4; cluster 4; mbar.init 0, 1; mbar.arrive 0, 800K\n"
                             "bar.cluster; repeat 50 { tma.multicast l2, 4K, 0 }\n"
                             "mbar.wait 0, 0; bar.cluster")
                          .results;
    EXPECT_EQUAL(results.global_bytes, 800 << 10);
    EXPECT_NEAR(results.active_cycles, (800 << 10) / 64.0, 1500);
}

Test(asynchrony, a_cluster_waits_for_its_slowest_block) {
    Cycle first = active("", "block 32; grid 2; cluster 2; if bid == 0 { repeat 500 { fadd x, x } }"
                             "\nbar.cluster; if bid == 1 { repeat 500 { fadd x, x } }");
    EXPECT_NEAR(first, 2 * 500 * 4, 800);
}

Test(asynchrony, a_deadlock_names_who_waits_for_what) {
    expect_deadlock("block 64; grid 1; if warp == 0 { mbar.init 0, 3 }; bar; mbar.arrive 0\n"
                    "mbar.wait 0, 0; nop",
                    "warps 0 to 1 wait on line 2 for mbarrier 0, whose phase 0 has had 2 of 3");
    expect_deadlock("block 32; grid 1; mbar.init 0, 1; mbar.arrive 0, 4K; tma.load l2, 1K, 0\n"
                    "mbar.wait 0, 0; nop",
                    "lacks 3072 bytes");
    expect_deadlock("block 32; mbar.wait 5, 0; nop", "mbarrier 5, which was never initialised");
    expect_deadlock("block 32; grid 2; cluster 2; mbar.init 0, 1; bar.cluster\n"
                    "if bid == 0 { mbar.wait 0, 0 }; bar.cluster",
                    "0 of 1 arrivals");
}

Test(asynchrony, older_gpus_do_not_inherit_what_came_with_hopper) {
    static const char *const configs[] = {"a100", "v100", "t4", "gtx480", "ada", "rtx3090"};
    for (size_t i = 0; i < sizeof configs / sizeof *configs; i++) {
        Hardware hardware = rig_hardware(configs[i], "");
        cr_expect(!hardware.wgmma.lanes && !hardware.cluster.max_blocks, "%s", configs[i]);
    }
}
