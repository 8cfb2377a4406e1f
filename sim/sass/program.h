// A kernel loaded for one launch.
#pragma once
#include "sass/decode/op.h"
#include "sass/decode/survey.h"
#include "sass/read/elf.h"
#include "sass/read/line_table.h"

typedef struct Program {
    Workload workload;
    Op *ops;
    Instruction *instructions; // as many
    Image image;
    int architecture;
    int64_t compiled_regs;               // whatever the launch is said to take
    uint32_t shared_start, shared_bytes; // the first address that a block may use, and their end
    uint32_t own_shared_start;           // past what the driver reserves
    SourceFiles files;

    // Only the kernel of a whole program has these. The high word of a function's address is its
    // number in the module, by which the table gives its first instruction, or NOT_LINKED.
    const uint32_t *function_starts;
    size_t function_count;
    const Parameters *parameters;
    Buffer free_heap;
    uint64_t textures; // the address of their table, or 0
    void *lender;      // of all this, if the program must release that
    void (*release_lender)(void *lender);

    // Registers that some path reads before it writes them, so a warp starts with them cleared.
    uint16_t initial[REGISTER_COUNT];
    int initial_count;

    uint16_t slot_lists[1 << SCOREBOARDS][SCOREBOARDS]; // row m lists the bits of m
    Text mnemonics, warnings;
} Program;

#define NOT_LINKED UINT32_MAX

// The instruction at an address. A high word of 0 counts from the start of the program.
static inline bool program_find_code(const Program *program, uint64_t address, uint32_t *index) {
    uint64_t function = address >> 32, found = (uint32_t)address / INSTRUCTION_BYTES;
    if (function)
        found +=
            function < program->function_count ? program->function_starts[function] : NOT_LINKED;
    *index = (uint32_t)found;
    return address % INSTRUCTION_BYTES == 0 && found < program->workload.instruction_count;
}

// program.c. The program takes over the name.
Program *program_create(const char *name, const Source *source, int architecture,
                        uint32_t instructions);
bool program_set_launch(Program *program, const Kernel *kernel, const Survey *survey,
                        const LaunchOptions *options, Error *error);
void program_warn(Program *program, const Survey *survey, const Hardware *hardware,
                  const LaunchOptions *options);

// decode.c: fills in the ops and instructions, whose number is set, from the finished image.
bool program_decode(Program *program, const Kernel *kernel, const Hardware *hardware, Error *error);

// The same in steps, for the functions that a linker joins.
typedef struct CodeBuilder {
    const Hardware *hardware;
    Program *program;
    uint32_t count;          // of the instructions so far
    uint64_t function_start; // in bytes
    size_t *mnemonic_offsets;
    bool warned;
} CodeBuilder;

CodeBuilder code_start(Program *program, const Hardware *hardware);
void code_add(CodeBuilder *builder, const Statement *statement);
void code_finish(CodeBuilder *builder);

// Decodes an instruction of a finished program again, for the constants that its image now has.
void code_bind(Program *program, const Hardware *hardware, const Statement *statement,
               uint32_t index, uint64_t function_start);

// stand_ins.c: adds to the warnings. It needs the ops as they are before slicing.
void program_warn_of_stand_ins(Program *program, const Kernel *kernel);

// slice.c: turns off the computing of values that can reach no address or branch.
void program_slice(Program *program);
void program_keep_all_values(Program *program); // in place of that

// variation.c: finds how blocks can differ. It needs the ops as they are after slicing.
void program_follow_blocks(Program *program);

// runner.c
Runner *program_open(const Workload *workload, int block_slots, int64_t step_budget);

// device_memory.c
DeviceMemory *program_open_memory(const Workload *workload);
