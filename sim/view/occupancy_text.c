#include "model/clusters.h"
#include "model/launch_text.h"
#include "model/occupancy_advice.h"
#include "view/layout.h"
#include "view/occupancy_view.h"
#include "view/phrases.h"

#include <string.h>

// CUDA's limit for a kernel that has not asked for more.
enum { DEFAULT_SHARED_LIMIT = 48 << 10, LONGEST_KERNEL_NAME = 200 };

static void add_heading(const OccupancyCase *subject, Text *out) {
    Text words = {0};
    layout_clip(&words, subject->kernel, strlen(subject->kernel), LONGEST_KERNEL_NAME);
    text_printf(&words, "%s%s: blocks of ", words.length ? " on " : "",
                subject->hardware->gpu.name);
    phrase_block(&subject->launch, &words);
    layout_wrap(out, words.data, 2);
    text_free(&words);
}

static void add_answer(const OccupancyCase *subject, const Occupancy *occupancy, Text *out) {
    int64_t blocks = occupancy->blocks_per_sm;
    Text words = {0};
    if (blocks == 0) {
        text_add(&words, "0 blocks fit, so the launch would fail: ");
        occupancy_describe_refusal(subject->hardware, &subject->launch, &words);
    } else {
        text_printf(out, "%s fit%s on an SM: %s of %s, or %.1f%% theoretical occupancy.\n",
                    number_of(blocks, "block").text, blocks == 1 ? "s" : "",
                    number_grouped(blocks * occupancy->warps_per_block).text,
                    number_of(occupancy->capacity[RESOURCE_WARPS], "warp").text,
                    occupancy_pct(occupancy));
        text_add(&words, "Limited by ");
        phrase_limiters(&subject->launch, occupancy, &words);
    }
    text_add(&words, ".");
    layout_wrap(out, words.data, 0);
    text_free(&words);
}

static void add_table(const Occupancy *occupancy, Text *out) {
    static const char row[] = "%-17s %10s %10s %10s %14s%s\n";
    static const char *const names[] = {"block slots", "warp slots", "registers",
                                        "shared memory, B", "barriers"};
    text_printf(out, row, "Resource", "Per block", "Per SM", "Unused", "Allows blocks", "");
    for (Resource r = 0; r < RESOURCE_COUNT; r++) {
        int64_t capacity = occupancy->capacity[r];
        bool counted = capacity > 0 || r != RESOURCE_BARRIERS;
        Figure unused =
            number_grouped(capacity - occupancy->blocks_per_sm * occupancy->per_block[r]);
        text_printf(out, row, names[r], number_grouped(occupancy->per_block[r]).text,
                    counted ? number_grouped(capacity).text : "-", counted ? unused.text : "-",
                    occupancy->limit[r] == NO_LIMIT ? "any"
                                                    : number_grouped(occupancy->limit[r]).text,
                    occupancy->limit[r] == occupancy->blocks_per_sm ? "  <- limit" : "");
    }
}

static void add_clause(Text *words) {
    if (words->length > 0) text_add(words, "; ");
}

static void add_rounding(const OccupancyCase *subject, const Occupancy *occupancy, Text *out) {
    const Launch *launch = &subject->launch;
    int64_t lanes = occupancy->warps_per_block * WARP_SIZE;
    int64_t registers = occupancy->per_block[RESOURCE_REGISTERS];
    int64_t shared = launch_shared_bytes(launch);
    int64_t reserved = subject->hardware->shared.reserved_bytes;
    Text words = {0};
    if (occupancy->limit[RESOURCE_WARPS] > 0 && dim3_count(launch->block) < lanes)
        text_printf(&words, "threads take whole warps, so %s lanes are idle",
                    number_grouped(lanes - dim3_count(launch->block)).text);
    if (occupancy->limit[RESOURCE_REGISTERS] > 0 && registers > launch->regs * lanes) {
        add_clause(&words);
        text_printf(&words, "%s are allocated as %.4g", number_of(launch->regs, "register").text,
                    (double)registers / (double)lanes);
    }
    if (occupancy->per_block[RESOURCE_SHARED_MEMORY] > shared + reserved) {
        add_clause(&words);
        text_printf(&words, "shared memory comes in units of %s",
                    number_of(subject->hardware->shared.unit, "byte").text);
    }
    if (reserved > 0) {
        add_clause(&words);
        text_printf(&words, "the driver takes %s of shared memory per block",
                    number_of(reserved, "byte").text);
    }
    if (words.length > 0) phrase_row("Overheads", &words, out);
}

static double pct_at_size(const OccupancyCase *subject, int64_t threads) {
    Launch resized = subject->launch;
    resized.block = (Dim3){threads, 1, 1};
    Occupancy occupancy = occupancy_compute(subject->hardware, &resized);
    return occupancy_pct(&occupancy);
}

static void add_remedies(const OccupancyCase *subject, const Occupancy *occupancy, Text *out) {
    int64_t wanted = occupancy->blocks_per_sm + 1;
    Text words = {0};
    Launch trimmed;
    if (occupancy_pct(occupancy) >= 100) return;
    if (occupancy_trim(subject->hardware, &subject->launch, wanted, &trimmed)) {
        Occupancy then = occupancy_compute(subject->hardware, &trimmed);
        text_add(&words, "fits with ");
        occupancy_describe_trim(&subject->launch, &trimmed, &words);
        text_printf(&words, " (%.1f%%%s)", occupancy_pct(&then),
                    trimmed.regs < subject->live_regs && trimmed.regs < subject->launch.regs
                        ? ", but it would spill"
                        : "");
    }
    int64_t threads = occupancy_shrink_block(subject->hardware, &subject->launch, wanted);
    if (threads > 0)
        text_printf(&words, "%s with %s per block (%.1f%%)", words.length ? ", or" : "fits",
                    number_of(threads, "thread").text, pct_at_size(subject, threads));
    if (words.length == 0 && occupancy->limit[RESOURCE_BLOCKS] < wanted)
        text_add(&words,
                 "cannot fit, since every block slot is taken; only larger blocks add warps");
    if (words.length > 0) phrase_row("Next block", &words, out);
}

static void add_suggestion(const OccupancyCase *subject, Text *out) {
    Suggestion best = occupancy_suggest(subject->hardware, &subject->launch);
    Text words = {0};
    if (best.block == 0)
        text_add(&words, "no block size can launch");
    else
        text_printf(&words, "blocks of %s (%.1f%%); a grid of %s fills the GPU",
                    number_of(best.block, "thread").text, pct_at_size(subject, best.block),
                    number_grouped(best.grid).text);
    phrase_row("Suggested", &words, out);
}

static void add_notes(const OccupancyCase *subject, const Occupancy *occupancy, Text *out) {
    const Launch *launch = &subject->launch;
    const Hardware *hardware = subject->hardware;
    Text words = {0};
    if (occupancy->blocks_per_sm > 0 && hardware->shared.carveouts.count > 0) {
        text_printf(&words, "%s for shared memory, which leaves %s of L1",
                    number_bytes((double)occupancy->carveout).text,
                    number_bytes((double)hardware_l1_bytes(hardware, occupancy->carveout)).text);
        if (launch->carveout == NOT_GIVEN)
            text_add(&words, "; that is the least that fits, and the driver may choose more");
        phrase_row("Carve-out", &words, out);
    }
    if (occupancy->blocks_per_sm > 0 && launch_shared_bytes(launch) > DEFAULT_SHARED_LIMIT) {
        text_add(&words, "over 48 KB per block needs cudaFuncAttributeMaxDynamicSharedMemorySize");
        phrase_row("Opt-in", &words, out);
    }

    Error unfit;
    Launch alone = {.grid = launch->cluster, .cluster = launch->cluster};
    if (launch->cluster.x && !clusters_check(hardware, &alone, &unfit)) {
        text_add(&words, unfit.message);
    } else if (launch->cluster.x) {
        int64_t blocks = occupancy_wave(hardware, launch, occupancy->blocks_per_sm);
        text_printf(
            &words,
            "%lld of %s fit on the GPU at once, which fill %lld of its %lld places for blocks",
            (long long)(blocks / launch_cluster_blocks(launch)), dim3_figure(launch->cluster).text,
            (long long)blocks, (long long)occupancy->blocks_per_sm * hardware->gpu.sm_count);
    }
    if (launch->cluster.x) phrase_row("Clusters", &words, out);

    if (launch->required_block.x)
        text_printf(&words, "the kernel requires blocks of %s",
                    dim3_figure(launch->required_block).text);
    else if (launch->block_bound)
        text_printf(&words, "__launch_bounds__ allows at most %s",
                    number_of(launch->block_bound, "thread").text);
    if (words.length > 0) phrase_row("Block size", &words, out);

    if (subject->block_assumed) text_add(&words, "the suggested block size (give --block)");
    if (launch->regs == 0)
        text_printf(&words, "%sthat registers set no limit (give --regs)",
                    words.length ? ", and " : "");
    if (words.length > 0) phrase_row("Assumed", &words, out);
}

void occupancy_text(const OccupancyCase *subject, Text *out) {
    Occupancy occupancy = occupancy_compute(subject->hardware, &subject->launch);
    add_heading(subject, out);
    text_add(out, "\n");
    add_answer(subject, &occupancy, out);
    text_add(out, "\n");
    add_table(&occupancy, out);
    text_add(out, "\n");
    add_remedies(subject, &occupancy, out);
    add_suggestion(subject, out);
    add_rounding(subject, &occupancy, out);
    add_notes(subject, &occupancy, out);
}
