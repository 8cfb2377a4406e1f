// The kernels of kernels/features.cu, as built for each architecture.
#include "base/alloc.h"
#include "sass/harness.h"

enum { THREADS = 64 };

static const Trial *run_kernel(const char *text, const char *kernel, const char *second_argument) {
    return run((Request){text, .kernel = kernel, .arguments = {SHOWN, second_argument},
                         .block = {THREADS, 1, 1}});
}

static void expect_shown(const char *path, const Trial *trial, int thread, const int64_t *values,
                         int count) {
    cr_assert_eq(trial->shown_count[thread], count, "%s: thread %d shows %d values", path, thread,
                 trial->shown_count[thread]);
    for (int i = 0; i < count; i++)
        if (trial->shown[thread][i] != (uint32_t)values[i])
            cr_assert_fail("%s: value %d of thread %d is %u, not %u", path, i, thread,
                           trial->shown[thread][i], (uint32_t)values[i]);
}

#define EXPECT_SHOWN(thread, ...)                                                                  \
    expect_shown(path, trial, thread, (int64_t[]){__VA_ARGS__},                                    \
                 COUNT_OF(((int64_t[]){__VA_ARGS__})))

#define TEST_EACH_BUILD(rule)                                                                      \
    static void rule(const char *path, const char *text);                                          \
    Test(features, rule) {                                                                         \
        for_each_build("features", rule);                                                          \
    }                                                                                              \
    static void rule(const char *path, const char *text)

static int square(int n) {
    return n * n;
}

TEST_EACH_BUILD(threads_exchange_values_by_shuffles_votes_and_barriers) {
    const Trial *trial = run_kernel(text, "exchange", NULL);
    for (int t = 0; t < THREADS; t++)
        EXPECT_SHOWN(t, square(t % 32 < 3 ? t : t - 3), square(t % 8 > 5 ? t : t + 2),
                     square(t ^ 5), square(t / 16 * 16 + 3), t < 32 ? 0x49249249 : 0x92492492,
                     t < 32 ? 2 : 1, 15U << (t % 32 / 4 * 4), t / 16 * 256 + 120, 13, 1);
}

TEST_EACH_BUILD(each_thread_leaves_a_loop_in_its_own_time) {
    const Trial *trial = run_kernel(text, "collatz", NULL);
    for (int t = 0; t < THREADS; t++) {
        int64_t steps = 0;
        for (int n = t + 1; n != 1; steps++) n = n % 2 ? 3 * n + 1 : n / 2;
        expect_shown(path, trial, t, &steps, steps <= 100);
    }
}

TEST_EACH_BUILD(calls_recurse_and_pointers_reach_every_space) {
    static const int fibonacci[] = {0, 1, 1, 2, 3, 5, 8, 13, 21};
    const Trial *trial = run_kernel(text, "calls", "zeros:256");
    for (int t = 0; t < THREADS; t++)
        EXPECT_SHOWN(t, fibonacci[t % 9], 101 + t % 3 * 100 + (t % 3 == 2 ? t % 4 : 0),
                     601 + t % 4);
}

TEST_EACH_BUILD(constants_and_variables_come_from_the_elf_dump) {
    static const int primes[] = {2, 3, 5, 7, 11, 13, 17, -19};
    const Trial *trial = run_kernel(text, "tables", NULL);
    for (int t = 0; t < THREADS; t++) EXPECT_SHOWN(t, primes[t % 8], square(t % 4), 2 * t);
}

TEST_EACH_BUILD(a_switch_sends_each_thread_to_its_case) {
    const Trial *trial = run_kernel(text, "cases", "zeros:256");
    for (int t = 0; t < THREADS; t++) {
        static const int counts[] = {1, 2, 1, 3, 1, 2, 0, 1};
        int64_t values[][3] = {{t + 1}, {2, 0},      {t * t}, {__builtin_popcount(t), 1, 2},
                               {t},     {t ^ 21, 0}, {0},     {t / 3}};
        expect_shown(path, trial, t, values[t % 8], counts[t % 8]);
    }
}

TEST_EACH_BUILD(atomics_lose_no_update) {
    const Trial *trial = run_kernel(text, "atomics", "zeros:24");
    for (int t = 0; t < THREADS; t++) EXPECT_SHOWN(t, 16, 2016, -56, 0xffff, 4, 2016, 32);
}

TEST_EACH_BUILD(threads_of_one_warp_can_share_a_lock) {
    const Trial *trial = run_kernel(text, "lock", "zeros:8");
    for (int t = 0; t < THREADS; t++) EXPECT_SHOWN(t, THREADS);
}

TEST_EACH_BUILD(an_asynchronous_copy_moves_values_and_fills_with_zeros) {
    const Trial *trial = run_kernel(text, "staged", "ones:1K");
    for (int t = 0; t < THREADS; t++) EXPECT_SHOWN(t, 0x3f800000);
}

static int product(int element, bool by_columns) {
    int row = element / 16, column = element % 16, sum = 1;
    for (int k = 0; k < 16; k++)
        sum += ((row * 16 + k) % 7 - 3) * ((by_columns ? column * 16 + k : k * 16 + column) % 5);
    return sum;
}

TEST_EACH_BUILD(tensor_instructions_multiply_matrices) {
    static const char *const kernels[] = {"multiply<__half, float, nvcuda::wmma::row_major>",
                                          "multiply<__half,__half,nvcuda::wmma::col_major>",
                                          "multiply<signed char, int, nvcuda::wmma::col_major>"};
    for (int i = 0; i < 3; i++) {
        const Trial *trial = run_kernel(text, kernels[i], NULL);
        for (int t = 0; t < THREADS; t++)
            EXPECT_SHOWN(t, product(t, i), product(t + 64, i), product(t + 128, i),
                         product(t + 192, i));
    }
}

// {rows = 300, step = -2, scale = -0.5}
#define SHAPE "bytes:2c01fe0000000000000000000000e0bf"

TEST_EACH_BUILD(arguments_and_dimensions_reach_the_kernel) {
    const Trial *trial =
        run((Request){text, .kernel = "by_value", .arguments = {SHOWN, "bytes:07", SHAPE},
                      .grid = {5, 4, 1}, .block = {2, 3, 7}, .block_index = 17});
    for (int t = 0; t < 42; t++) EXPECT_SHOWN(t, 7 + 300 + 3 * 5 + t / 6 * 3);
    cr_assert_eq(trial->shown_count[42], 0);
}

TEST_EACH_BUILD(printf_is_an_error_only_if_it_is_reached) {
    (void)path;
    expect_error((Request){text, .kernel = "by_value", .arguments = {SHOWN, "bytes:ff", SHAPE}},
                 "such as printf");
}
