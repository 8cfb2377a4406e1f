#include "fixture.h"

Test(trace_errors, a_slip_gets_the_nearest_valid_name) {
    assert_refused("nop\n  fmma x, x", "2:3", "unknown instruction 'fmma'; did you mean '");
    assert_refused("repaet 3 { nop }", "1:1", "did you mean 'repeat'?");
    assert_refused("load x, dram", "1:1", "did you mean 'ldg'?");
    assert_refused("__syncthreads()", "1:1", "did you mean 'bar'?");
    assert_refused("mov total, 0\nfadd x, totl", "2:9", "did you mean 'total'?");
    assert_refused("param trips = 1\nrepeat trip { nop }", "2:8", "did you mean 'trips'?");
    assert_refused("repeat blokDim.x { nop }", "1:8", "did you mean 'blockDim'?");
    assert_refused("repeat cdvi(1, 2) { nop }", "1:8", "did you mean 'cdiv'?");
    assert_refused("buffer input 4\nldg x, inpt[0]", "2:8", "did you mean 'input'?");
    assert_refused("ldg x, drma", "1:8", "did you mean 'dram'?");
    assert_refused("ldg x, elsewhere[0]", "1:8", "buffer NAME BYTES");
    assert_refused("mufu.rpc x, x", "1:6", "did you mean 'rcp'?");
    assert_refused("bar.arive 1, 32", "1:5", "did you mean 'arrive'?");
    assert_refused("ldg.256 x, dram", "1:5", "its widths are");
}

Test(trace_errors, bad_grammar_says_what_was_expected) {
    assert_refused("repeat 3 {\n nop\n", "1:10", "never closed");
    assert_refused("nop\n}", "2:1", "closes nothing");
    assert_refused("repeat 3\nnop", "2:1", "expected '{', found 'nop'");
    assert_refused("else { nop }", "1:1", "follows no `if`");
    assert_refused("if tid = 0 { nop }", "1:8", "'==' to compare");
    assert_refused("for (i = 0; i < 4; i++) { nop }", "1:5", "for i in 0..n");
    assert_refused("for i in 4 { nop }", "1:12", "expected '..'");
    assert_refused("let x = (1 +\nnop", "1:13", "found the end of the line");
    assert_refused("let = 1", "1:5", "expected a name");
    assert_refused("x = 1", "1:1", "no assignment");
    assert_refused("top: nop", "1:1", "no labels");
    assert_refused("42", "1:1", "an instruction or a keyword");
    assert_refused("nop nop", "1:5", "the end of the statement");
    assert_refused("fadd", "1:5", "expected a register, found the end of the file");
    assert_refused("fadd x x", "1:8", "expected ','");
    assert_refused("fadd x, x,", "1:11", "a register or a constant");
    assert_refused("fadd x, x, x, x, x, x", "1:21", "at most 4 sources");
    assert_refused("repeat min(1) { nop }", "1:8", "two arguments");
    assert_refused("repeat blockDim { nop }", "1:17", ".x, .y or .z");
}

Test(trace_errors, values_and_registers_do_not_mix) {
    assert_refused("param n = 1\nmov n, 1", "2:5", "line 1 declares it");
    assert_refused("s2r tid", "1:5", "built-in value");
    assert_refused("mov x, 1\nif x { nop }", "2:4", "registers carry no values");
    assert_refused("buffer a 4\nfadd x, a", "2:9", "is a buffer");
    assert_refused("let i = 0\nrepeat 2 { let i = i + 1 }", "2:16", "already declared on line 1");
    assert_refused("repeat 2 { let i = 1 }\nif i { nop }", "2:4", "ended at its closing brace");
    assert_refused("mov x[0], 1\nfadd y, x", "2:9", "read without an index");
    assert_refused("mov x[tid], 1", "1:7", "depends on 'tid'");
    assert_refused("for i in 0..warp { let j = i + 1; mov x[j], 1 }", "1:41", "depends on 'warp'");
    assert_refused("let i = 1 / 0\nmov x[i], 1", "1:9", "division by zero");
    assert_refused("mov x[-1], 1", "1:7", "at least 0");
    assert_refused("dadd v.w, 1", "1:6", "run past .w");
    assert_refused("isetp p.y, 1", "1:7", "predicate");
}

Test(trace_errors, an_operand_of_the_wrong_kind_is_refused) {
    assert_refused("ldg x", "1:6", "an address");
    assert_refused("ldg x, 4", "1:8", "BUFFER[INDEX]");
    assert_refused("ldg x, shared[0]", "1:8", "global address");
    assert_refused("lds x, dram", "1:8", "expected shared[INDEX]");
    assert_refused("mov x, 1; stg x, dram", "1:15", "'x' is a register");
    assert_refused("buffer a 4; ldg x, a", "1:21", "an index");
    assert_refused("ldg x, l2[0]", "1:8", "takes no index");
    assert_refused("ldg.(48) x, l2", "1:6", "but this is 48");
    assert_refused("ldg.64.128 x, l2", "1:7", "two widths");
    assert_refused("fadd.(64) x", "1:5", "takes no width");
    assert_refused("stg.cg dram", "1:5", "no modifier 'cg'");
    assert_refused("wait 16", "1:6", "limit of 15");
    assert_refused("bar.arrive 1", "1:13", "a barrier and a count");
}

Test(trace_errors, a_fault_in_the_run_names_the_block_and_thread) {
    assert_refused("buffer a 400\nldg x, a[tid]", "2:8",
                   "index 100 is outside buffer a, which holds 100 elements of 4 bytes (block 0, "
                   "thread 100)");
    assert_refused("buffer a 400\nldg.128 x, a[(tid ^ 1) - 1]", "2:12", "index -1 is outside");
    assert_refused("sts shared[0]", "1:5", "smem BYTES");
    assert_refused("nop\nlet q = 7 + 1 / (tid - 40)", "2:13", "by zero (block 0, thread 40)");
    assert_refused("nop; if tid << 62 { nop }", "1:9", "overflows 64 bits (block 0, thread 2)");
    assert_refused("for i in 0..4 step 3 - tid { nop }", "1:1", "this is 0 (block 0, thread 3)");
    assert_refused("for i in 0..4 step 0 { nop }", "1:20", "must be positive");
}

Test(trace_errors, reading_an_element_that_nothing_writes_warns) {
    Trace *trace = load("for j in 0..4 { mov v[j], 0 }\nfadd x, v[4]");
    cr_expect_str_eq(trace->workload->warnings,
                     "line 2 reads v[4], which nothing writes, so it is always ready\n");
    discard(trace);
}

Test(trace_errors, a_power_written_with_a_caret_gets_a_warning) {
    Trace *trace = load("repeat 2^10 { nop }; repeat 10^3 { nop }");
    cr_expect_str_eq(trace->workload->warnings,
                     "'2^10' is an exclusive or, as in C; a power is written 1 << 10 or 1e6\n");
    discard(trace);
    trace = load("repeat (2 ^ lane) + (3 ^ 1) + (0x2 ^ 1) { nop }");
    cr_expect_null(trace->workload->warnings);
    discard(trace);
}
