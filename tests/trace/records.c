#include "fixture.h"

static int count_shared(SlotList a, SlotList b) {
    int count = 0;
    for (uint32_t i = 0; i < a.count; i++)
        for (uint32_t j = 0; j < b.count; j++) count += a.slots[i] == b.slots[j];
    return count;
}

Test(trace_records, each_mnemonic_has_its_pipe_work_and_width) {
    static const struct {
        const char *text;
        Operation operation;
        Pipe pipe;
        uint32_t work, flops, words;
    } cases[] = {
        {"fadd.ftz x", OP_MATH, PIPE_FP32, 32, 1, 1},
        {"FFMA x", OP_MATH, PIPE_FP32, 32, 2, 1},
        {"imad x", OP_MATH, PIPE_IMAD, 32, 0, 1},
        {"imad.wide.u32 x", OP_MATH, PIPE_IMAD, 64, 0, 2},
        {"lop3.lut x", OP_MATH, PIPE_ALU, 32, 0, 1},
        {"isetp.ge.and p", OP_MATH, PIPE_ALU, 32, 0, 1},
        {"hfma2 x", OP_MATH, PIPE_FP16, 32, 4, 1},
        {"dfma x", OP_MATH, PIPE_FP64, 32, 2, 2},
        {"mufu.rcp x", OP_MATH, PIPE_SFU, 32, 0, 1},
        {"hmma.16816.f32 x", OP_MATH, PIPE_TENSOR, 2048, 128, 4},
        {"shfl.down x", OP_SHUFFLE, PIPE_MIO, 0, 0, 1},
        {"s2r x", OP_SPECIAL, PIPE_CONTROL, 0, 0, 1},
        {"ldc.64 x", OP_CONSTANT, PIPE_CONTROL, 0, 0, 2},
        {"ldg.e.128 x, l1", OP_LOAD, PIPE_GLOBAL, 0, 0, 4},
        {"lds.u8 x, shared", OP_LOAD, PIPE_MIO, 0, 0, 1},
        {"atomg.add.f64 x, l2, 1", OP_ATOMIC, PIPE_GLOBAL, 0, 0, 2},
        {"atoms x, shared", OP_ATOMIC, PIPE_MIO, 0, 0, 1},
        {"redg dram, 1", OP_REDUCE, PIPE_GLOBAL, 0, 0, 0},
        {"membar", OP_FENCE, PIPE_CONTROL, 0, 0, 0},
        {"warpsync", OP_RECONVERGE, PIPE_CONTROL, 0, 0, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Trace *trace = load(cases[i].text);
        const Instruction *record = trace->workload->instructions;
        cr_expect(record->operation == cases[i].operation && record->pipe == cases[i].pipe &&
                      record->work == cases[i].work && record->flops == cases[i].flops &&
                      record->writes.count == cases[i].words,
                  "%s", cases[i].text);
        discard(trace);
    }
}

Test(trace_records, an_instruction_waits_for_the_words_it_reads_and_writes) {
    Trace *trace = load("ldg.128 v, dram; fadd s, v.y, v.y; dadd d, v.z; mov v; fadd t, s");
    const Instruction *records = trace->workload->instructions;
    static const int awaited[] = {4, 1, 2, 1, 0};
    for (size_t i = 0; i < COUNT_OF(awaited); i++)
        cr_expect_eq(count_shared(records[i].waits, records[0].writes), awaited[i], "%zu", i);
    cr_expect_eq(records[1].waits.count, 2);
    cr_expect_eq(count_shared(records[1].waits, records[3].writes), 0);
    discard(trace);
}

Test(trace_records, a_writer_waits_until_memory_instructions_have_read) {
    Trace *trace = load("stg.64 dram, v, at; dadd v; iadd at; fadd x, v; mov x; ldg p, l2, p");
    const Instruction *records = trace->workload->instructions;
    cr_expect_eq(records[0].holds.count, 3);
    cr_expect_eq(count_shared(records[1].waits, records[0].holds), 2);
    cr_expect_eq(count_shared(records[2].waits, records[0].holds), 1);
    cr_expect_eq(count_shared(records[3].waits, records[0].holds), 0);
    cr_expect_eq(records[3].holds.count, 0);
    cr_expect(records[5].holds.count == 0 && records[5].waits.count == 1);
    discard(trace);
}

Test(trace_records, operands_count_distinct_words_by_position) {
    Trace *trace = load("mov a; mov b; isetp p; ffma x, a, x, -a, !p; hmma d, a, b, d");
    const Operand *ffma = trace->workload->instructions[3].operands;
    cr_expect(ffma[0].words == 1 && ffma[1].words == 1 && !ffma[2].words && !ffma[3].words);
    cr_expect(ffma[0].kept && !ffma[1].kept && ffma[0].first != ffma[1].first);
    const Operand *hmma = trace->workload->instructions[4].operands;
    cr_expect(hmma[0].words == 4 && hmma[1].words == 2 && hmma[2].words == 4);
    cr_expect_eq(hmma[0].first, ffma[0].first);
    discard(trace);
}

Test(trace_records, an_index_counts_elements_of_the_access) {
    Trace *trace = run("block 32; smem 4K; buffer a 4; buffer b 1M\n"
                       "ldg.64 v, b[3 + 2 * tid]; sts.16 shared[tid ^ 1], v; lds.128 v, shared\n"
                       "ldg.cg v, l2");
    const Issue *issues = trace->issues.items;
    uint64_t base = trace->workload->buffers[1].base;
    cr_expect(issues[0].effect.space == SPACE_GLOBAL && issues[0].effect.buffer == 1);
    cr_expect(issues[1].effect.space == SPACE_SHARED && issues[1].instruction->bytes == 2);
    for (int lane = 0; lane < WARP_SIZE; lane++) {
        cr_expect_eq(addresses_lane(&issues[0].effect.addresses, lane), base + 24 + 16 * lane);
        cr_expect_eq(addresses_lane(&issues[1].effect.addresses, lane), 2 * (uint64_t)(lane ^ 1));
        cr_expect_eq(addresses_lane(&issues[2].effect.addresses, lane), 16 * (uint64_t)lane);
    }
    cr_expect(issues[3].instruction->place == PLACE_L2 && issues[3].instruction->bypass_l1);
    cr_expect(issues[3].effect.space == SPACE_GLOBAL && !issues[0].instruction->bypass_l1);
    discard(trace);
}

Test(trace_records, async_copies_have_two_addresses_and_one_tally) {
    Trace *trace = run("block 32; smem 1K; buffer a 1K\n"
                       "ldgsts.128 shared[tid + 1], a[tid]; commit; wait 2; bra; warpsync");
    const Issue *issues = trace->issues.items;
    cr_expect_eq(addresses_lane(&issues[0].effect.destination, 2), 48);
    cr_expect_eq(addresses_lane(&issues[0].effect.addresses, 2),
                 trace->workload->buffers->base + 32);
    cr_expect(issues[1].instruction->operation == OP_COMMIT && issues[1].instruction->tally == 1);
    cr_expect(issues[2].instruction->wait_tally == 1 && issues[2].instruction->wait_pending == 2);
    cr_expect(issues[3].effect.taken && !issues[4].effect.taken);
    discard(trace);
}
