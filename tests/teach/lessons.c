// What the lessons' words claim. Figures on real GPUs get tuned, so those are checked as relations.
#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>

#include "support/files.h"
#include "support/run.h"
#include "teach/lesson.h"

static void release(void *lesson) {
    lesson_free(lesson);
    free(lesson);
}

static const Lesson *current;

static void take_lesson(const char *number) {
    Lesson *lesson = keep_until_end(NEW(Lesson, 1), release);
    Error error;
    cr_assert(lesson_load(number, lesson, &error) && lesson_run(lesson, NULL, &error), "%s",
              error.message);
    current = lesson;
}

static const Results *results_of(const char *name) {
    size_t i = 0;
    while (i < current->runs.count && strcmp(current->runs.items[i].name, name) != 0) i++;
    cr_assert_lt(i, current->runs.count, "no run %s", name);
    return &current->runs.items[i].run.results;
}

#define OF(run, result) (results_of(#run)->result)
#define RATIO(a, b, result) ((double)OF(a, result) / (double)OF(b, result))
#define BETWEEN(value, low, high)                                                                  \
    cr_expect((value) >= (low) && (value) <= (high), #value " is %g", (double)(value))

Test(lessons, one_a_chain_takes_count_times_latency) {
    take_lesson("1");
    cr_expect(OF(fast, cycles) == 40 && OF(slow, cycles) == 80 && OF(fast, issue_active_pct) == 25);
    cr_expect_str_eq(OF(slow, bound), "latency");
}

Test(lessons, two_warps_are_free_until_the_scheduler_is_full) {
    take_lesson("2");
    cr_expect(OF(one, cycles) == 400 && OF(two, cycles) == 401 && OF(four, cycles) == 403);
    BETWEEN(RATIO(eight, four, cycles), 1.98, 2.02);
    BETWEEN(OF(eight, stall[STALL_NOT_SELECTED]), 3.9, 4.1);
    cr_expect_str_eq(OF(eight, bound), "compute");
    Outcome oldest = SMSIM("--config", "toy", "-D", "warps=8", "--set", "scheduler.policy=oldest",
                           "--json", "lesson2");
    BETWEEN(outcome_number(oldest, "cycles") / (double)OF(eight, cycles), 0.99, 1.01);
}

Test(lessons, three_warps_times_ilp_counts_and_so_does_order) {
    take_lesson("3");
    BETWEEN(RATIO(one, four, cycles), 3.9, 4);
    BETWEEN(RATIO(both, four, issue_active_pct), 0.99, 1.01);
    BETWEEN(RATIO(apart, one, cycles), 0.98, 1);
    cr_expect_eq(OF(four, regs), OF(one, regs) + 3);
}

Test(lessons, four_littles_law_gives_the_warps_and_more_only_queue) {
    take_lesson("4");
    cr_expect_float_eq(OF(one, bytes_in_flight_needed), 1280, 1e-6);
    BETWEEN(RATIO(four, one, dram_pct), 3.95, 4);
    BETWEEN(OF(full, dram_pct), 98, 100);
    BETWEEN(RATIO(double, full, dram_pct), 1, 1.01);
    BETWEEN(RATIO(double, full, bytes_in_flight), 1.9, 2.2);
}

Test(lessons, five_a_full_sm_idles_and_its_slots_are_free) {
    take_lesson("5");
    cr_expect_str_eq(OF(few, bottleneck), "long_scoreboard");
    cr_expect_str_eq(OF(full, bottleneck), "dram");
    BETWEEN(OF(few, bytes_in_flight_needed) / 128, 15.5, 16.49);
    BETWEEN(RATIO(some, few, dram_pct), 1.8, 2);
    BETWEEN(RATIO(full, enough, dram_pct), 0.99, 1.25);
    BETWEEN(OF(full, achieved_pct), 90, 100);
    BETWEEN(OF(full, issue_active_pct), 0, 3);
    BETWEEN(OF(full, stall[STALL_LONG_SCOREBOARD]), 500, 2000);
    BETWEEN(RATIO(math, full, cycles), 0.97, 1.05);
}

Test(lessons, six_each_resource_limits_in_turn_and_the_time_follows) {
    take_lesson("6");
    cr_expect(OF(base, limiters) == 1U << RESOURCE_WARPS &&
              OF(small, limiters) == 1U << RESOURCE_BLOCKS);
    cr_expect(OF(over, limiters) == 1U << RESOURCE_REGISTERS &&
              OF(shared, limiters) == 1U << RESOURCE_SHARED_MEMORY);
    cr_expect(OF(edge, cycles) == OF(base, cycles) &&
              OF(over, blocks_per_sm) == OF(edge, blocks_per_sm) - 1);
    cr_expect(OF(base, cycles) < OF(over, cycles) && OF(over, cycles) < OF(large, cycles) &&
              OF(large, cycles) < OF(shared, cycles));
    cr_expect_str_eq(OF(base, bound), "latency");
}

Test(lessons, seven_time_goes_in_waves_and_occupancy_does_not_show_it) {
    take_lesson("7");
    BETWEEN(RATIO(half, wave, cycles), 0.99, 1.01);
    BETWEEN(RATIO(tail, two, cycles), 0.99, 1.01);
    BETWEEN(RATIO(tail, wave, sm_pct), 0.5, 0.6);
    BETWEEN(RATIO(tail, half, achieved_pct), 0.98, 1.02);
    BETWEEN(RATIO(lean, wave, cycles), 0.97, 1.03);
    cr_expect(OF(lean, flops) == OF(wave, flops) && OF(lean, achieved_pct) < 9);
}

Test(lessons, eight_loads_in_flight_beat_occupancy_and_spills_cost) {
    take_lesson("8");
    cr_expect(OF(near, theoretical_pct) == 100 && OF(pair, theoretical_pct) == 50 &&
              OF(early, theoretical_pct) == 50);
    cr_expect(OF(near, spilled_regs) == 0 && OF(early, spilled_regs) == 0 &&
              OF(capped, spilled_regs) > 0);
    BETWEEN(RATIO(pair, near, cycles), 0.95, 1.05);
    BETWEEN(RATIO(near, early, cycles), 2, 3);
    BETWEEN(RATIO(capped, early, cycles), 1.15, 2);
    cr_expect_str_eq(OF(early, bottleneck), "dram");
}

Test(lessons, nine_sectors_and_wavefronts_follow_the_stride) {
    take_lesson("9");
    cr_expect(RATIO(g2, g1, global_load_sectors) == 2 &&
              OF(g8, global_load_sectors) == 32 * OF(g8, global_load_requests));
    cr_expect(RATIO(s2, s1, shared_wavefronts) == 2 && RATIO(s32, s1, shared_wavefronts) == 32);
    cr_expect(OF(s1, bank_conflicts) == 0 && OF(s33, bank_conflicts) == 0);
    BETWEEN(RATIO(g8, g1, cycles), 6, 9);
    BETWEEN(RATIO(s32, s1, cycles), 16, 32);
    BETWEEN(OF(g8, dram_pct), 80, 100);
}

Test(lessons, ten_the_fastest_gemm_has_the_fewest_warps) {
    take_lesson("10");
    cr_expect_str_eq(OF(t1, bottleneck), "shared_memory");
    cr_expect(OF(t1, gflops) < OF(t2, gflops) && OF(t2, gflops) < OF(t4, gflops) &&
              OF(t4, gflops) < OF(t8, gflops));
    cr_expect(OF(t1, theoretical_pct) == 100 && OF(t8, theoretical_pct) < 50 &&
              OF(t1, flops) == OF(t8, flops));
    cr_expect_eq(RATIO(t4, t8, shared_wavefronts), 2);
    BETWEEN(OF(t8, l1_pct), 0, 80);
    cr_expect_str_eq(OF(t8, bottleneck), "mio_throttle");
}

Test(lessons, eleven_a_split_warp_issues_every_side) {
    take_lesson("11");
    cr_expect(OF(agree, threads_per_instruction) == 32 && OF(four, threads_per_instruction) == 8);
    cr_expect(RATIO(halves, agree, warp_instructions) == 2 &&
              OF(odd, cycles) == OF(halves, cycles));
    cr_expect_str_eq(OF(odd, bound), "compute");
}

Test(lessons, twelve_the_longest_blocks_should_start_first) {
    take_lesson("12");
    BETWEEN(RATIO(last, even, flops), 0.9, 1);
    BETWEEN(RATIO(last, even, cycles), 1.2, 1.5);
    BETWEEN(RATIO(first, even, cycles), 0.9, 1.05);
    BETWEEN(RATIO(last, even, achieved_pct), 0.95, 1.05);
    cr_expect_str_eq(OF(last, imbalance), "uneven_blocks");
}

Test(lessons, thirteen_stages_hide_latency_until_the_tiles_are_early) {
    take_lesson("13");
    BETWEEN(RATIO(one, two, active_cycles), 1.5, 2);
    BETWEEN(RATIO(two, four, active_cycles), 1.3, 2);
    BETWEEN(RATIO(four, eight, active_cycles), 0.95, 1.1);
    BETWEEN(RATIO(eight, one, achieved_pct), 0.9, 1.1);
}

Test(lessons, every_exercise_is_unmet_at_first_and_solvable) {
    cr_assert_eq(lesson_count(), 13);
    for (int n = 1; n <= lesson_count(); n++) {
        const char *number = formatted("%d", n);
        Outcome start = SMSIM("lesson", number, formatted("lesson%d-exercise.trace", n));
        cr_expect_eq(start.status, 3, "lesson %d: %s", n, start.err);
        Outcome solved =
            SMSIM("lesson", number, formatted("workloads/lessons/solutions/lesson%d.trace", n));
        cr_expect(solved.status == 0 && !solved.err[0], "lesson %d: %s", n, solved.err);
    }
}

Test(lessons, too_few_warps_and_too_many_both_fail_the_second_exercise) {
    for (int warps = 4; warps <= 6; warps++) {
        Outcome outcome = run_shell(formatted("\"$SMSIM\" show lesson2-exercise | sed 's/warps = "
                                              "2/warps = %d/' | \"$SMSIM\" lesson 2 -",
                                              warps));
        cr_expect_eq(outcome.status, warps == 5 ? 0 : 3);
    }
}

Test(lessons, the_commands_that_a_lesson_prints_repeat_it) {
    Outcome all = SMSIM("lesson", "--json");
    json_t *lessons = json_object_get(all.json, "lessons");
    cr_assert_eq(json_array_size(lessons), 13, "%s", all.err);
    for (size_t n = 0; n < 12; n++) {
        json_t *lesson = json_array_get(lessons, n), *runs = json_object_get(lesson, "runs");
        json_t *run = json_array_get(runs, json_array_size(runs) - 1);
        const char *command = json_string_value(json_object_get(run, "command"));
        cr_expect_eq(
            outcome_number(run_shell(formatted("\"$SMSIM\" --json %s", command + strlen("smsim"))),
                           "cycles"),
            json_number_value(json_object_get(json_object_get(run, "results"), "cycles")), "%s",
            command);
        expect_contains(read_file("docs/lessons.md"),
                        json_string_value(json_object_get(lesson, "title")));
    }
    json_t *exercise = json_object_get(json_array_get(lessons, 3), "exercise");
    expect_contains(json_string_value(json_object_get(exercise, "command")),
                    "--config toy --expect 'dram_pct>=90'");
}
