#include "sass/decode/survey.h"

#include "base/arithmetic.h"
#include "sass/read/code.h"

enum {
    STACK_POINTER = 1,
    DEFAULT_STACK_BYTES =
        1024,             // what the driver gives to calls whose depth the compiler cannot see
    HIDDEN_REGISTERS = 2, // allocated beyond the highest that the code names
};

typedef struct Surveyor {
    Survey *survey;
    uint32_t argument_base, scratch_constant;
    int64_t frame_bytes;
    bool past_exit, callee_has_frame; // the functions that a kernel calls follow its own code
    bool uses_shared, calls_outside;
} Surveyor;

// The registers that a term covers at least, though it names only the first.
static int registers_of(const Statement *statement, int index) {
    const Term *term = &statement->terms[index];
    Cursor opcode = statement->opcode;
    if (term->kind != TERM_REGISTER) return term_has(term, "64") ? 2 : 1;
    if (statement_has(statement, "128")) return 4;
    bool fp64 = cursor_is(opcode, "DFMA") || cursor_is(opcode, "DADD") || cursor_is(opcode, "DMUL");
    return fp64 || statement_has(statement, "64") ||
                   (index == 0 && statement_has(statement, "WIDE"))
               ? 2
               : 1;
}

static void survey_term(Surveyor *surveyor, const Statement *statement, int index) {
    Survey *survey = surveyor->survey;
    const Term *term = &statement->terms[index];
    if ((term->kind == TERM_REGISTER || term->kind == TERM_ADDRESS) &&
        term->number < ZERO_REGISTER) {
        int end = term->number + registers_of(statement, index) + HIDDEN_REGISTERS;
        survey->regs = max64(survey->regs, min64(end, ZERO_REGISTER));
    }
    if (term->kind != TERM_CONSTANT || term->integer >= BANK_BYTES) return;
    if (term->bank == 0)
        survey->argument_bytes =
            max64(survey->argument_bytes, (int64_t)term->integer + 1 - surveyor->argument_base);
    if (term->bank == 0 && term->integer == surveyor->scratch_constant)
        survey->finds_scratch = true;
    if (term->bank == SYMBOL_BANK) survey->symbol_used[term->integer / 8] = true;
}

// A function makes its frame by adding a negative number to the stack pointer.
static void survey_frame(Surveyor *surveyor, const Statement *statement) {
    const Term *terms = statement->terms;
    if (terms[0].kind != TERM_REGISTER || terms[0].number != STACK_POINTER) return;
    for (int i = 1; i < statement->term_count; i++) {
        if (terms[i].kind != TERM_INTEGER || (int32_t)terms[i].integer >= 0) continue;
        surveyor->frame_bytes -= (int32_t)terms[i].integer;
        surveyor->callee_has_frame |= surveyor->past_exit;
    }
}

static bool accesses_shared(Cursor opcode) {
    static const char *const opcodes[] = {"LDS",    "LDSM",    "STS",    "STSM",  "ATOMS",
                                          "LDGSTS", "UTMALDG", "UBLKCP", "HGMMA", "SYNCS"};
    for (size_t i = 0; i < COUNT_OF(opcodes); i++)
        if (cursor_is(opcode, opcodes[i])) return true;
    return false;
}

static void survey_statement(const Statement *statement, void *context) {
    Surveyor *surveyor = context;
    Survey *survey = surveyor->survey;
    survey->instruction_count++;
    surveyor->past_exit |= cursor_is(statement->opcode, "EXIT");
    if (!statement->term_count) return;
    for (int i = 0; i < statement->term_count; i++) survey_term(surveyor, statement, i);
    survey_frame(surveyor, statement);
    surveyor->uses_shared |= accesses_shared(statement->opcode);
    surveyor->calls_outside |=
        cursor_is(statement->opcode, "CALL") && statement_has(statement, "ABS");
    if (cursor_is(statement->opcode, "BAR")) {
        const Term *id = &statement->terms[0];
        bool fixed = id->kind == TERM_INTEGER && id->integer < MAX_BARRIERS;
        survey->barriers = max64(survey->barriers, fixed ? (int64_t)id->integer + 1 : MAX_BARRIERS);
    }
}

int survey_assume_gpu(int gpu, int64_t bank0_bytes) {
    return bank0_bytes >= image_argument_base(gpu) ? gpu : 0;
}

static Surveyor start_survey(const Kernel *kernel, Survey *survey) {
    *survey = (Survey){.regs = HIDDEN_REGISTERS};
    return (Surveyor){.survey = survey,
                      .argument_base = image_argument_base(kernel->architecture),
                      .scratch_constant = image_scratch_constant(kernel->architecture)};
}

// From sm_90 on, linking adds the reserved bytes to a kernel that has shared memory.
static void take_shared_usage(const Kernel *kernel, int gpu, Survey *survey) {
    const Usage *usage = &kernel->usage;
    int architecture =
        kernel->architecture ? kernel->architecture : survey_assume_gpu(gpu, usage->bank0_bytes);
    survey->reserved_smem = architecture >= 90 ? RESERVED_SHARED_BYTES : 0;
    survey->static_smem = max64(0, usage->shared_bytes);
    if (kernel->unlinked || !survey->reserved_smem || survey->static_smem < survey->reserved_smem)
        return;
    survey->static_smem -= survey->reserved_smem;
    survey->doubts.reserved_assumed = !kernel->architecture;
}

static void take_usage(const Surveyor *surveyor, const Kernel *kernel, int gpu) {
    Survey *survey = surveyor->survey;
    const Usage *usage = &kernel->usage;
    survey->doubts = (Doubts){
        .regs_counted = usage->regs == NOT_GIVEN,
        .shared_unknown = usage->shared_bytes == NOT_GIVEN && surveyor->uses_shared,
        .architecture_guessed = kernel->architecture_guessed && kernel->architecture != gpu,
        .unlinked = kernel->unlinked && surveyor->calls_outside};
    if (usage->regs != NOT_GIVEN) survey->regs = usage->regs;
    take_shared_usage(kernel, gpu, survey);
}

void survey_resources(const Kernel *kernel, int gpu, Survey *survey) {
    Surveyor surveyor = start_survey(kernel, survey);
    code_skim(kernel, survey_statement, &surveyor);
    if (!survey->instruction_count) {
        survey->barriers = NOT_GIVEN;
        surveyor.uses_shared = true;
    }
    take_usage(&surveyor, kernel, gpu);
}

bool survey_functions(const Source *source, const Kernel *functions, size_t count, int gpu,
                      Survey *survey, Error *error) {
    const Kernel *kernel = functions;
    Surveyor surveyor = start_survey(kernel, survey);
    for (size_t i = 0; i < count; i++)
        if (!code_read(source, &functions[i], survey_statement, &surveyor, error)) return false;
    take_usage(&surveyor, kernel, gpu);
    // STACK: leaves out recursive functions, whose frames then exceed it.
    survey->stack_bytes = max64(0, kernel->usage.stack_bytes);
    if (surveyor.frame_bytes > survey->stack_bytes)
        survey->stack_bytes =
            surveyor.frame_bytes + (surveyor.callee_has_frame ? DEFAULT_STACK_BYTES : 0);
    survey->stack_bytes = round_up(survey->stack_bytes, 16);
    return survey->stack_bytes <= MAX_STACK_BYTES ||
           error_at(error, source, cursor_span(kernel->heading, source),
                    "this kernel's stack is over CUDA's limit of 512 KiB a thread");
}
