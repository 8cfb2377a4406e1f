#include "model/occupancy_advice.h"
#include "support/files.h"
#include "support/hardware.h"
#include "support/run.h"
#include "view/report.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

enum { CONFIG, BLOCK, REGS, SMEM, BARRIERS, BLOCKS, LIMITERS, SUGGESTED, COLUMNS };

typedef struct Row {
    const char *cell[COLUMNS];
} Row;

static char *rows_of(const char *path) {
    return strchr(read_file(path), '\n') + 1;
}

static bool next_row(char **rest, Row *row) {
    char *line = strsep(rest, "\n");
    if (!line || !*line) return false;
    for (int i = 0; i < COLUMNS; i++) row->cell[i] = strsep(&line, ",\r");
    return true;
}

static int64_t number(const Row *row, int column) {
    return strtoll(row->cell[column], NULL, 10);
}

static Outcome ask(const Row *row) {
    return SMSIM("occupancy", "--json", "--config", row->cell[CONFIG], "--block", row->cell[BLOCK],
                 "--regs", row->cell[REGS], "--smem", row->cell[SMEM], "--barriers",
                 row->cell[BARRIERS]);
}

// oracle.csv has the answers of cuda_occupancy.h, CUDA 13.0.
Test(occupancy, agrees_with_nvidias_calculator) {
    enum { ROWS_PER_COMMAND = 25 };
    char *rest = rows_of("tests/cli/data/oracle.csv");
    const char *loaded = "";
    Hardware gpu;
    int count = 0;
    for (Row row; next_row(&rest, &row); count++) {
        if (strcmp(loaded, row.cell[CONFIG]) != 0) gpu = LOAD_HARDWARE(loaded = row.cell[CONFIG]);
        Launch launch = {.block = {number(&row, BLOCK), 1, 1},
                         .regs = number(&row, REGS),
                         .dynamic_smem = number(&row, SMEM),
                         .barriers = number(&row, BARRIERS),
                         .carveout = NOT_GIVEN};
        Occupancy occupancy = occupancy_compute(&gpu, &launch);
        Text limiters = {0};
        limiters_format(occupancy.limiters, &limiters);
        cr_assert_eq(occupancy.blocks_per_sm, number(&row, BLOCKS), "line %d", count + 2);
        cr_assert_str_eq(limiters.data, row.cell[LIMITERS], "line %d: %s", count + 2,
                         limiters.data);
        cr_assert_eq(occupancy_suggest(&gpu, &launch).block, number(&row, SUGGESTED), "line %d",
                     count + 2);
        text_free(&limiters);
        if (count % ROWS_PER_COMMAND != 0) continue;
        Outcome outcome = ask(&row);
        cr_assert_eq(outcome_number(outcome, "blocks_per_sm"), number(&row, BLOCKS));
        cr_assert_eq(outcome_number(outcome, "suggested_block"), number(&row, SUGGESTED));
    }
    cr_assert_eq(count, 1400);
}

Test(occupancy, answers_the_launches_that_puzzled_people) {
    char *rest = rows_of("tests/cli/data/reports.csv");
    int count = 0;
    for (Row row; next_row(&rest, &row); count++)
        cr_assert_eq(outcome_number(ask(&row), "blocks_per_sm"), number(&row, BLOCKS), "line %d",
                     count + 2);
    cr_assert_eq(count, 11);
}

Test(occupancy, no_blocks_is_an_answer_with_a_reason) {
    Outcome outcome = SMSIM("occupancy", "--block", "128", "--smem", "128K");
    cr_assert_eq(outcome.status, 0);
    expect_contains(outcome.out, "0 blocks fit");
    expect_contains(outcome.out, "fits with 101,376 bytes of shared memory");
    expect_contains(outcome.out, "no block size can launch");
}

Test(occupancy, the_text_says_what_it_assumed_and_what_would_help) {
    expect_contains(SMSIM("occupancy").out,
                    "the suggested block size (give --block), and that registers");
    expect_contains(SMSIM("occupancy", "--block", "32").out, "only larger blocks add warps");
    expect_contains(SMSIM("occupancy", "--smem", "64K").out,
                    "cudaFuncAttributeMaxDynamicSharedMemorySize");
    expect_contains(SMSIM("occupancy", "--regs", "64", "spill").out, "but it would spill");
}

Test(occupancy, the_text_blames_only_what_is_exhausted) {
    expect_contains(
        SMSIM("occupancy", "--config", "h100", "--block", "64", "--regs", "64", "--barriers", "14")
            .out,
        "Limited by barriers (64 per SM).");
}

Test(occupancy, a_trace_gives_its_launch_and_options_change_it) {
    const char *trace = "param tile = 4K\nblock 64\nregs 32\nsmem tile\nbar.sync 2, 64\n";
    Outcome outcome = SMSIM_INPUT(trace, "occupancy", "--json", "--config", "toy", "-Dtile=3K",
                                  "--smem", "1K", "-");
    cr_assert_eq(outcome_number(outcome, "blocks_per_sm"), 4);
    cr_assert_eq(outcome_number(outcome, "barriers"), 3);
    cr_assert(outcome_lists(outcome, "limiters", "shared_memory"));
    expect_failure(SMSIM_INPUT("fma x", "occupancy", "-"), 1, "stdin:1:1");
}

Test(occupancy, a_listing_gives_its_resources) {
    const char *listing = "workloads/silicon/sass/sgemm_8x8.sass";
    Outcome outcome = SMSIM("occupancy", "--json", "--config", "h100", "--block", "256", listing);
    cr_assert_eq(outcome_number(outcome, "regs"), 127);
    cr_assert_eq(outcome_number(outcome, "smem_per_block"), 8192);
    cr_assert_eq(outcome_number(outcome, "blocks_per_sm"), 2);
    cr_assert_str_empty(outcome.err);
    expect_contains(SMSIM("occupancy", listing).err, "built for sm_90");
    expect_failure(SMSIM("occupancy", "-Da=1", listing), 1, "not a trace");
}
