#include "fixture.h"

static const char declared[] = "kernel my-copy.v2\n"
                               "param bytes = 1M  #  the work \n"
                               "param ilp = 4; block 32, 8 // in flight\n"
                               "param plain = bytes / 2\n"
                               "grid bytes / (blockDim.x * ilp), sms\n"
                               "regs 40; smem 1K; barriers 3\n"
                               "buffer a 100; buffer b gridDim.x\n"
                               "nop";

static bool is_size(Dim3 size, int64_t x, int64_t y, int64_t z) {
    return size.x == x && size.y == y && size.z == z;
}

Test(trace_launch, a_bare_trace_gets_the_defaults) {
    Trace *trace = load("mov a, 1; mov b, 1; fadd c, a, b");
    const Workload *workload = trace->workload;
    cr_expect_str_eq(workload->name, "test");
    cr_expect(is_size(workload->launch.block, 128, 1, 1));
    cr_expect(is_size(workload->launch.grid, TEST_SMS, 1, 1));
    cr_expect_eq(workload->launch.regs, 2 + 8);
    cr_expect_eq(workload->launch.barriers, 0);
    cr_expect_eq(workload->launch.carveout, NOT_GIVEN);
    cr_expect_null(workload->warnings);
    discard(trace);
}

Test(trace_launch, declarations_make_the_launch) {
    Trace *trace = load(declared);
    const Workload *workload = trace->workload;
    cr_expect_str_eq(workload->name, "my-copy.v2");
    cr_expect(is_size(workload->launch.block, 32, 8, 1));
    cr_expect(is_size(workload->launch.grid, 8192, TEST_SMS, 1));
    cr_expect_eq(workload->launch.regs, 40);
    cr_expect_eq(workload->launch.static_smem, 1024);
    cr_expect_eq(workload->launch.barriers, 3);
    cr_assert_eq(workload->param_count, 3);
    cr_expect_str_eq(workload->params[0].help, "the work");
    cr_expect_str_eq(workload->params[1].help, "in flight");
    cr_expect_str_eq(workload->params[2].help, "");
    cr_assert_eq(workload->buffer_count, 2);
    cr_expect_eq(workload->buffers[0].base % 256, 0);
    cr_expect_eq(workload->buffers[1].base, workload->buffers[0].base + 256);
    cr_expect_eq(workload->buffers[1].bytes, 8192);
    discard(trace);
}

Test(trace_launch, the_command_line_replaces_declarations_and_what_follows_from_them) {
    LaunchOptions options = {.block = {64, 1, 1},
                             .regs = 20,
                             .barriers = 1,
                             .carveout = 8192,
                             .dynamic_smem = 512,
                             .defines = (Define[]){{"bytes", "1"}, {"bytes", "2K"}},
                             .define_count = 2};
    Trace *trace = try_load(declared, options);
    cr_assert_not(trace->failed);
    const Launch *launch = &trace->workload->launch;
    cr_expect(is_size(launch->grid, 2048 / (64 * 4), TEST_SMS, 1));
    cr_expect_eq(trace->workload->params[2].value, 1024);
    cr_expect(launch->regs == 20 && launch->barriers == 1 && launch->carveout == 8192);
    cr_expect(launch->static_smem == 1024 && launch->dynamic_smem == 512);
    discard(trace);
}

Test(trace_launch, a_size_holds_from_the_first_line_unless_the_file_declares_it) {
    static const char early[] = "param n = blockDim.x\nblock 64\nnop";
    assert_refused(early, "1:11", "not known until after line 2");
    LaunchOptions options = LAUNCH_OPTIONS_NONE;
    options.block = (Dim3){96, 1, 1};
    Trace *trace = try_load(early, options);
    cr_assert_not(trace->failed);
    cr_expect_eq(trace->workload->params[0].value, 96);
    discard(trace);
}

Test(trace_launch, a_bad_define_is_refused) {
    LaunchOptions options = LAUNCH_OPTIONS_NONE;
    Define define = {"byts", "1"};
    options.defines = &define;
    options.define_count = 1;
    assert_refused_with(declared, options, NULL, "no param 'byts'; did you mean 'bytes'?");
    assert_refused_with("nop", options, NULL, "it has none");
    define.name = "unheard_of";
    assert_refused_with(declared, options, NULL, "it has bytes, ilp, plain");
    define = (Define){"ilp", "1,5"};
    assert_refused_with(declared, options, NULL, "needs an integer");
}

Test(trace_launch, a_bad_declaration_is_refused_at_its_place) {
    assert_refused("block 32, 4 - 4", "1:11", "at least 1, but this is 0");
    assert_refused("buffer a -1", "1:10", "at least 1");
    assert_refused("grid tid", "1:6", "depends on 'tid'");
    assert_refused("block 32\nblock 64", "2:1", "already declared on line 1");
    assert_refused("nop\nsmem 4", "2:1", "before the first instruction");
    assert_refused("repeat 2 { param n = 1 }", "1:12", "top level");
    assert_refused("buffer dram 4", "1:8", "a name other than");
    assert_refused("kernel 7", "1:8", "expected a name");
}

Test(trace_launch, places_can_be_refused) {
    LaunchOptions options = LAUNCH_OPTIONS_NONE;
    options.no_places = true;
    assert_refused_with("buffer a 4; ldg x, a[0]\nldg x, l2", options, "2:8", "--no-places");
    assert_refused_with("lds x, shared", options, "1:8", "--no-places");
}

Test(trace_launch, dynamic_shared_memory_can_be_addressed) {
    LaunchOptions options = LAUNCH_OPTIONS_NONE;
    options.dynamic_smem = 256;
    assert_refused_with("smem 128; sts shared[tid]", options, "1:15", "index 96 is outside");
}
