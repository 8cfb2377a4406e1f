#include "rig.h"
#include "view/chart_scale.h"

#include <math.h>
#include <unistd.h>

static const double doublings[] = {1, 2, 4, 8, 16};
static const double values[] = {10, 20, NAN, 40, 47, 5, 5, 5, 5, 5};
static const char *const names[] = {"a", "b", "c", "d", "e"};

static Chart two_series(void) {
    return (Chart){"Title", "",    "x (m)",   "y (s)", "kind",          5,
                   2,       names, doublings, names,   .values = values};
}

static const char *rendered(const Chart *chart, bool svg) {
    Text out = {0};
    if (svg)
        chart_svg(chart, 1, &out);
    else
        chart_text(chart, &out);
    const char *kept = formatted("%s", text_string(&out));
    text_free(&out);
    cr_assert(!strstr(kept, "nan") && !strstr(kept, "inf"), "%s", kept);
    return kept;
}

Test(plots, doublings_get_a_log_scale_and_y_runs_from_0_to_a_round_number) {
    Chart chart = two_series();
    cr_assert_float_eq(scale_share(scale_of_x(&chart), 4), 0.5, 1e-9);
    Scale y = scale_of_y(&chart);
    cr_assert(y.low == 0 && y.high == 50 && y.step == 10);
    chart.x_numbers = (const double[]){1, 5, 9, 13, 17};
    cr_assert_float_eq(scale_share(scale_of_x(&chart), 5), 0.25, 1e-9);
}

Test(plots, a_missing_value_breaks_the_line) {
    Chart chart = two_series();
    const char *svg = rendered(&chart, true);
    const char *line = strstr(svg, "stroke-width=\"2\"");
    line = formatted("%.*s", (int)strcspn(line, "\n"), line);
    cr_assert(occurrences(line, "M") == 2 && occurrences(line, "L") == 2, "%s", line);
    expect_contains(svg, "x (m), log scale</text>");
    cr_assert_eq(occurrences(rendered(&chart, false), "●"), 4 + 1);
}

Test(plots, names_along_x_give_bars_and_a_heat_map_gives_cells) {
    Chart chart = two_series();
    chart.heatmap = true;
    expect_contains(rendered(&chart, true), "fill=\"white\">47.0</text>");
    expect_contains(rendered(&chart, false), "  b ········");
    chart.heatmap = false;
    chart.x_numbers = NULL;
    cr_assert_eq(occurrences(rendered(&chart, true), "<rect"),
                 1 + 9 + 2); // the page, bars and legend
    expect_contains(rendered(&chart, false), "████████████████████████████████████ 47.0\n");
}

Test(plots, a_single_value_or_none_still_draws) {
    for (int variant = 0; variant < 8; variant++) {
        Chart chart = two_series();
        chart.x_count = chart.series_count = 1;
        chart.values = variant & 1 ? values : values + 2;
        chart.heatmap = variant & 2;
        if (variant & 4) chart.x_numbers = NULL;
        expect_contains(rendered(&chart, true), "</svg>");
        cr_assert_str_empty(rendered(&chart, false));
    }
}

Test(plots, a_sweep_labels_its_axes_with_units_and_sorts_x) {
    const char *path = scratch_path("p.svg");
    Outcome sweep = SMSIM("sweep", "--vary", "dram.latency=400,800", "--vary", "n=9,1,5",
                          "--plot-x", "n", "--plot-y", "dram_gbs", "--plot", path, small_trace());
    expect_contains(sweep.out, "dram_gbs (GB/s) by n (loads) and dram.latency\n");
    const char *svg = read_file(path);
    expect_contains(svg, ">n (loads)</text>");
    expect_contains(svg, ">dram_gbs (GB/s)</text>");
    expect_contains(svg, ">800</text>");
    cr_assert_lt(strstr(svg, "middle\">1<"), strstr(svg, "middle\">9<"));
}

Test(plots, a_heat_maps_cells_hold_their_own_points) {
    const char *path = scratch_path("p.svg");
    expect_success(SMSIM("sweep", "--vary", "regs=20,30", "--vary", "n=1:3", "--vary", "seed=7,8",
                         "--plot-x", "n", "--plot-y", "regs", "--heatmap", "--plot", path,
                         small_trace()));
    const char *upper = strstr(read_file(path), ">30, 7<");
    cr_assert_not_null(upper);
    cr_assert_eq(occurrences(upper, "white\">30.0<"), 6);
}

Test(plots, too_much_to_draw_or_an_input_is_refused_first) {
    const char *path = scratch_path("p.svg");
    expect_failure(
        SMSIM("sweep", "--vary", "n=1:2", "--vary", "seed=1:13", "--plot", path, small_trace()), 1,
        "limit of 12");
    expect_failure(SMSIM("sweep", "--vary", "seed=0:20000", "--plot", path, small_trace()), 1,
                   "limit of 20,000");
    cr_assert_neq(access(path, F_OK), 0);
    const char *input = scratch_file("kernel.txt", "fadd x, x\n");
    expect_failure(SMSIM("sweep", "--vary", "block=32", "--plot", input, input), 1, "is an input");
    expect_failure(SMSIM("occupancy", "--plot", input, input), 1, "is an input");
    expect_failure(SMSIM("sweep", "--vary", "block=32", "--plot", path, "--db", path, input), 1,
                   "is an input");
    cr_assert_str_eq(read_file(input), "fadd x, x\n");
}

Test(plots, occupancy_draws_the_classic_three_with_the_launch_marked) {
    const char *path = scratch_path("p.svg");
    expect_success(SMSIM("occupancy", "--block", "256", "--regs", "80", "--plot", path));
    const char *svg = read_file(path);
    expect_contains(svg, ">threads per block<");
    expect_contains(svg, ">registers per thread<");
    expect_contains(svg, ">shared memory per block (KB)<");
    // Three blocks fit, which is 50%: halfway up the second chart, from 544 to 352.
    cr_assert_eq(occurrences(svg, "<circle"), 3);
    expect_contains(svg, "cy=\"448.0\"");
}
