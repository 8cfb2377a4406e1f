#include "base/alloc.h"
#include "base/arithmetic.h"
#include "model/occupancy_advice.h"
#include "support/files.h"
#include "support/hardware.h"

#include <criterion/criterion.h>
#include <string.h>

static Launch launch_of(int64_t threads, int64_t regs, int64_t smem) {
    return (Launch){{1, 1, 1},     {threads, 1, 1},      regs, .dynamic_smem = smem,
                    .barriers = 1, .carveout = NOT_GIVEN};
}

static int64_t blocks(const Hardware *hardware, Launch launch) {
    return occupancy_compute(hardware, &launch).blocks_per_sm;
}

static void expect_refusal(const char *config, Launch launch, const char *words) {
    Hardware hardware = LOAD_HARDWARE(config);
    Error error;
    cr_assert_not(occupancy_check_launch(&hardware, &launch, &error));
    expect_contains(error.message, words);
}

Test(occupancy, each_smsp_wastes_its_own_remainder_of_registers) {
    Hardware ada = LOAD_HARDWARE("ada");
    cr_assert_eq(blocks(&ada, launch_of(32, 168, 0)), 12);
    cr_assert_eq(blocks(&ada, launch_of(32, 169, 0)), 8);
}

Test(occupancy, gt200_allocates_to_blocks_of_an_even_number_of_warps) {
    Hardware gt200 = LOAD_HARDWARE("gtx280");
    Launch launch = launch_of(96, 21, 0); // 4 x 32 x 21 = 2688, rounded up to 512s
    cr_assert_eq(occupancy_compute(&gt200, &launch).per_block[RESOURCE_REGISTERS], 3072);
    cr_assert_eq(blocks(&gt200, launch), 5);
}

Test(occupancy, the_carveout_is_a_legal_size_that_holds_a_block) {
    static const struct {
        int64_t asked, smem, carveout, blocks;
    } cases[] = {{NOT_GIVEN, 0, 8 << 10, 6},
                 {NOT_GIVEN, 4096, 32 << 10, 6},
                 {9000, 4096, 16 << 10, 3},
                 {0, 20000, 32 << 10, 1},
                 {1 << 20, 0, 100 << 10, 6}};
    Hardware ada = LOAD_HARDWARE("ada");
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Launch launch = launch_of(256, 32, cases[i].smem);
        launch.carveout = cases[i].asked;
        cr_assert_eq(occupancy_compute(&ada, &launch).carveout, cases[i].carveout, "%zu", i);
        cr_assert_eq(blocks(&ada, launch), cases[i].blocks, "%zu", i);
    }
}

Test(occupancy, doubling_shared_memory_takes_no_second_key) {
    Hardware roomy = LOAD_HARDWARE("ada", "sm.shared_bytes=200K");
    cr_assert_eq(blocks(&roomy, launch_of(128, 32, 48 << 10)), 4);
}

Test(occupancy, a_refusal_gives_the_cause_and_the_nearest_remedy) {
    expect_refusal("ada", launch_of(800, 80, 0), "one SMSP gets 7 warps of 2,560 registers each");
    expect_refusal("ada", launch_of(800, 80, 0),
                   "72 registers per thread, or with blocks of 768 threads");
    expect_refusal("ada", launch_of(512, 162, 0), "a block is allocated 86,016 registers");
    expect_refusal("ada", launch_of(32, 256, 0), "over the limit of 255");
    expect_refusal("ada", launch_of(128, 32, 131072), "may have 101,376");
    expect_refusal("ada", launch_of(1025, 32, 0), "over the limit of 1,024");
    Launch launch = launch_of(32, 32, 0);
    launch.barriers = 17;
    expect_refusal("ada", launch, "It would launch with 16 barriers");
    launch = launch_of(1, 32, 0);
    launch.block.z = 65;
    expect_refusal("ada", launch, "deeper than 64");
    launch.block.z = 0;
    expect_refusal("ada", launch, "no threads");
    launch.grid.y = 65536;
    expect_refusal("ada", launch, "y and z from 1 to 65535");
}

Test(occupancy, absurd_launches_do_not_overflow) {
    Launch launch = {{1, 1, 1}, {INT64_MAX, INT64_MAX, 64},
                     INT64_MAX, INT64_MAX,
                     INT64_MAX, INT64_MAX,
                     INT64_MAX, INT64_MAX,
                     {0, 0, 0}, {0, 0, 0}};
    expect_refusal("h100", launch, "over the limit");
    expect_refusal("gtx280", launch, "over the limit");
}

Test(occupancy, a_trim_is_enough_and_no_more_than_needed) {
    static const char *const configs[] = {"ada", "h100", "t4", "gtx480", "gtx280", "toy"};
    uint64_t seed = 1;
    int trims = 0;
    for (size_t c = 0; c < COUNT_OF(configs); c++) {
        Hardware gpu = LOAD_HARDWARE(configs[c]);
        for (int i = 0; i < 300; i++) {
            uint64_t bits = scramble(seed++);
            Launch launch = launch_of((int64_t)(1 + bits % 512), (int64_t)(1 + (bits >> 12) % 128),
                                      (int64_t)((bits >> 24) % 20000));
            int64_t wanted = blocks(&gpu, launch) + 1;
            Launch trimmed;
            if (!occupancy_trim(&gpu, &launch, wanted, &trimmed)) continue;
            trims++;
            cr_assert_geq(blocks(&gpu, trimmed), wanted);
            Launch more = trimmed;
            if (more.regs++ < launch.regs) cr_assert_lt(blocks(&gpu, more), wanted);
            more = trimmed;
            if (more.dynamic_smem++ < launch.dynamic_smem) cr_assert_lt(blocks(&gpu, more), wanted);
        }
    }
    cr_assert_gt(trims, 500);
}
