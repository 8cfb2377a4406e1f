// What is computed, what is not, and the errors of a running kernel.
#include "base/alloc.h"
#include "sass/execute/pages.h"
#include "sass/harness.h"
#include "sass/program.h"

#define PERFORMANCE_COUNTER "CS2R.32 R2, SR_PM0;"

static void expect_fault(const char *instructions, const char *words) {
    const Trial *trial = attempt_code(instructions);
    cr_assert(trial->failed, "%s", instructions);
    expect_contains(trial->error.message, words);
}

// The forms that the compiled kernels of these tests do not use, for thread 5.
Test(execution, rarer_forms_compute_their_values) {
    static const struct {
        const char *code;
        uint32_t value;
    } cases[] = {
        {"S2R R1, SR_LTMASK;", 0x1f},
        {"S2R R1, SR_GEMASK;", ~0x1fU},
        {"MOV R2, 0x200; R2P PR, R2.B1, 0x3; SEL R1, RZ, 0x7, !P1;", 7},
        {"S2R R1, SR_LEMASK;", 0x3f},
        {"S2R R1, SR_GTMASK;", ~0x3fU},
        {"S2R R1, SR_EQMASK;", 0x20},
        {"BMSK R1, R0, 0x3;", 0xe0},
        {"SGXT R1, R0, 0x3;", ~2U},
        {"R2P PR, R0, 0x7; P2R.B1 R1, PR, R0, 0x6;", 0x405},
        {"IADD3 R2, -R0, RZ, RZ; PLOP3.LUT P0, PT, R2.SIGN, R0.SIGN, PT, 0x20, 0x0; SEL R1, R0, "
         "RZ, P0;",
         5},
        {"MOV R2, 0x40000000; FMUL.D4 R1, R2, 3;", 0x3fc00000},
        {"MOV R2, 0x1; FADD.FTZ R1, R2, R2;", 0},
        {"MOV R2, 0x40000000; FSET.BF.GT.AND R1, R2, 1, PT;", 0x3f800000},
        {"FMNMX.NAN R1, RZ, 0x7fc00000, PT;", 0x7fffffff},
        {"MOV R2, 0x4400; MUFU.SQRT.F16 R1, R2;", 0x4000},
        {"F2IP.U8.F32.NTZ R1, RZ, 300, R0;", 0x500ff},
        {"I2I.S8.S32.SAT R1, -0x1234;", ~127U},
        {"MOV R2, 0x40003c00; HSETP2.GT.AND.H_AND P0, P1, R2, 1.5, 0.5, PT; SEL R1, R0, RZ, P0;",
         5},
        {"REDUX.MAX UR4, R0; REDUX.XOR UR5, R0; UIADD3 UR4, UR4, UR5, URZ; MOV R1, UR4;", 31},
        {"MATCH.ALL P0, R1, R0;", 0},
        {"LEA R2, R0, R0, 0x10; MOVM.16.MT88 R1, R2;", 0xc0008},
        {"LEA R2, R0, R0, 0x10; STSM.16.MT88 [R0.X16], R2; LDSM.16.M88 R1, [R0.X16];", 0xc0008},
        {"MOV R2, 0x9; ATOMS.DEC R1, [RZ], R2;", 5},
        {"ULDC.64 UR4, c[0x0][0x218]; LDG.E.S8 R1, [UR4+0x2];", ~127U},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        uint32_t value = run_code(cases[i].code)->shown[5][0];
        cr_expect_eq(value, cases[i].value, "%s gives %#x", cases[i].code, value);
    }
}

Test(execution, only_values_that_can_steer_are_computed) {
    const Program *program =
        (const Program *)run_code("FMUL R2, R0, R0; STS [R0.X4], R2; STL [RZ], R0; LDL R1, [RZ];")
            ->workload;
    cr_assert(program->ops[1].action == ACTION_NONE && !program->ops[2].moves_values);
    cr_assert(program->ops[0].action == ACTION_COMPUTE && program->ops[3].moves_values);
}

Test(execution, a_value_that_takes_many_trips_to_reach_an_address_is_computed) {
    const char *chain = "";
    for (int r = 1; r < 100; r++) chain = formatted("%s MOV R%d, R%d;", chain, r, r + 1);
    const Trial *trial = run_code(formatted("%s MOV R100, R0; VIADD R101, R101, 0x1;"
                                            "ISETP.LT.AND P0, PT, R101, 0x64, PT; @P0 BRA 0x10;",
                                            chain));
    cr_assert_eq(trial->shown[9][0], 9);
}

Test(execution, a_value_that_is_not_computed_never_steers) {
    const char *blame = "that depends on CS2R.32 at 0x0010 (line 10), whose result is not computed";
    const char *paths[] = {"IADD3 R1, R2, R0, RZ;",
                           "STS [RZ], R2; LDS R1, [RZ];",
                           "SHFL.BFLY PT, R1, R2, 0x1, 0x1f;",
                           "ISETP.GT.AND P0, PT, R2, RZ, PT; @P0 MOV R1, 0x1;",
                           "ISETP.GT.AND P0, PT, R2, RZ, PT; @P0 EXIT;",
                           "ATOMS.ADD RZ, [RZ], R2; ATOMS.ADD R1, [RZ], R0;",
                           "ISETP.GT.AND P0, PT, R2, RZ, PT; BAR.RED.POPC 0x0, P0; B2R.RESULT R1;"};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        expect_fault(formatted(PERFORMANCE_COUNTER "%s", paths[i]), blame);
    expect_fault("IADD3.NEW R1, R0, R0, RZ;", "only timed");
}

Test(execution, a_value_that_is_replaced_or_passed_over_does_no_harm) {
    cr_assert_eq(run_code(PERFORMANCE_COUNTER "SEL R1, R0, R2, PT;")->shown[3][0], 3);
    cr_assert_eq(run_code(PERFORMANCE_COUNTER "STS [R0.X4], R2; STS [R0.X4], R0; LDS R1, [R0.X4];")
                     ->shown[3][0],
                 3);
}

Test(execution, an_instruction_that_is_not_modelled_is_an_error_when_reached) {
    expect_fault("LDTM.x8 R4, tmem[UR4];", "LDTM.x8 at 0x0010");
    expect_fault("UTCBAR [UR4], URZ;", "tcgen05");
    expect_fault("TLD4.R R2, R4, R4, R6, 0x0, 0x5a, 2D;", "textures");
    expect_fault("NEWOP R1;", "is not modelled");
    expect_fault("LDS R1, R2;", "with these operands");
    expect_fault("BPT.TRAP 0x1;", "traps");
    cr_assert_eq(run_code("@!PT NEWOP R1; BRA 0x40; NEWOP R1; MOV R1, R0;")->shown[7][0], 7);
}

Test(execution, a_wild_address_names_its_instruction_block_and_thread) {
    expect_fault("ULDC.64 UR4, c[0x0][0x218]; SHF.L.U32 R2, R0, 0x6, RZ; LDG.E R1, [R2.U32+UR4];",
                 "LDG.E at 0x0030, in block (0,0,0), thread (16,0,0), is out of bounds: it reaches "
                 "byte 1024 of argument 2, which has 1024 bytes");
    expect_fault("ULDC.64 UR4, c[0x0][0x218]; LDG.E R1, [UR4+-0x4];", "byte -4 of argument 2");
    expect_fault("LDG.E R1, [RZ];", "in no buffer");
    expect_fault("LDS R1, [R0];", "thread (1,0,0), reaches address 0x1, which is not aligned");
    expect_fault("LDS R1, [0x800];", "--smem");
    expect_fault("STL [0x40], R0;", "a stack of 64 bytes");
    expect_fault("MOV R2, 0x1000; BRX R2 -0x30;", "jumps to 0x1000");
    expect_fault("BAR.SYNC 0x0, 0x21;", "multiple of 32");
}

// Shows the word at the start of the second buffer plus that in shared memory, and then adds 1 to
// both.
static uint64_t count_once(Runner *runner, const Workload *workload, int64_t block) {
    Error error;
    Effect effect;
    uint64_t shown = 0;
    cr_assert(runner->start_block(runner, 0, block, &error));
    for (Pc pc = runner->peek(runner, 0); pc != PC_ENDED;) {
        const Instruction *next = &workload->instructions[pc];
        pc = runner->execute(runner, 0, &effect, &error);
        cr_assert_neq(pc, PC_FAILED, "%s", error.message);
        if (next->operation == OP_STORE)
            shown = addresses_lane(&effect.addresses, 0) - workload->buffers[0].base;
    }
    return shown;
}

Test(execution, blocks_share_global_memory_but_runners_do_not) {
    const char *code =
        "ULDC.64 UR4, c[0x0][0x218]; ATOMG.E.ADD PT, R1, [UR4], R3; MOV R3, 0x1;"
        "ATOMG.E.ADD PT, RZ, [UR4], R3; ATOMS.ADD R2, [RZ], R3; IADD3 R1, R1, R2, RZ;"
        "ULDC.64 UR4, c[0x0][0x210]; STG.E.U8 [R1.U32+UR4], RZ; EXIT;";
    const Workload *workload =
        load((Request){assemble(NULL, code), .arguments = {SHOWN, "zeros:16G"}})->workload;
    Runner *first = workload->open(workload, 1, 100), *second = workload->open(workload, 1, 100);
    cr_assert_eq(count_once(first, workload, 0), 0);
    cr_assert_eq(count_once(first, workload, 1), 32);
    cr_assert_eq(count_once(second, workload, 1), 0);
    cr_assert_eq(count_once(first, workload, 0), 0, "a block that runs again starts afresh");
    first->close(first);
    second->close(second);
}

Test(execution, nothing_in_an_instruction_is_ignored_in_silence) {
    static const char *const uncomputed[] = {
        "POPC.U16 R1, R0;",        "IADD3 R1, R0, R0, R0, R0;",
        "IADD3 R1, |R0|, R0, RZ;", "IADD3 R1, R0.H1, R0, RZ;",
        "FADD R1, ~R0, R0;",       "FADD R1, R0.NEW.reuse, R0;",
        "MOV R1.H1, R0;",          "MOV R1, R0, P0;",
        "SEL R1, P0, R0, R0, P1;", "FMNMX.XORSIGN R1, R0, R0, PT;",
        "LDS.NEW R1, [RZ];",       "STS.NEW [RZ], R0; LDS R1, [RZ];",
        "ATOMS.NEW R1, [RZ], R0;", "STS [RZ], -R0; LDS R1, [RZ];"};
    for (size_t i = 0; i < COUNT_OF(uncomputed); i++) expect_fault(uncomputed[i], "only timed");
    expect_fault("LDS R1, [R0.X2];", "not modelled with these operands");
    expect_fault("BRA.NEW 0x20;", "not modelled with these modifiers");
    expect_contains(run_code("FADD.NEW R5, R0, R0;")->workload->warnings,
                    "FADD.NEW on line 10 is timed without its .NEW");
}

Test(execution, a_constant_of_the_driver_is_not_blamed_on_the_listing) {
    expect_fault("MOV R1, c[0x0][0x1f0];", "only the driver knows");
    expect_fault("LDC R1, c[0x0][0x1f0];", "only the driver knows");
}

Test(execution, vector_atomics_change_each_element) {
    const Trial *trial =
        run_code("ULDC.64 UR4, c[0x0][0x218]; MOV R7, 0x40000000; REDG.E.ADD.F32x4 [UR4], R4;"
                 "LDG.E R1, [UR4+0xc];");
    cr_assert_eq(trial->shown[0][0], float_bits(1 + 32 * 2));
}

Test(execution, pages_are_written_up_to_the_limit) {
    size_t total = MAX_PAGES - 1;
    Pages pages = {.total = &total};
    uint32_t word = 7;
    PageCursor cursor = pages_cursor(&pages);
    cr_assert(pages_write(&cursor, 0, &word, sizeof word, 0) &&
              pages_write(&cursor, 8, &word, sizeof word, 0));
    cr_assert_not(pages_write(&cursor, PAGE_BYTES, &word, sizeof word, 0));
    pages_clear(&pages);
    cr_assert_eq(total, MAX_PAGES - 1);
}
