// A linked kernel with one call's sizes, arguments and memory.
#include "sass/link/state.h"

static void set_constants(Program *program, const KernelCall *call) {
    const LinkedKernel *linked = (const LinkedKernel *)call->kernel;
    const Module *module = call->kernel->module;
    Image *image = &program->image;
    for (int bank = 1; bank < CONSTANT_BANKS; bank++) {
        const Bank *linked_bank = &linked->program->image.banks[bank];
        image_set_constants(image, bank, 0, linked_bank->bytes, linked_bank->size);
    }
    uint64_t constants = module->bases[DATA_CONSTANTS];
    const Allocation *variables = address_space_holding(call->space, constants, 1);
    if (variables) {
        // Code may read a small variable as part of a whole word, and so too an argument.
        image_set_constant(image, VARIABLE_BANK, variables->bytes, 0, 4);
        image_set_constants(image, VARIABLE_BANK, 0, variables->data, variables->bytes);
    }
    uint32_t arguments = image_argument_base(program->architecture);
    image_set_constant(image, 0, arguments + call->kernel->argument_bytes, 0, 8);
    image_set_constants(image, 0, arguments, call->arguments, call->kernel->argument_bytes);
    image_set_gpu(image, program->architecture, module->hardware);
    image_set_addresses(image, program->architecture,
                        (DriverAddresses){constants, call->driver_base + DRIVER_ARGUMENTS,
                                          call->cooperative ? call->driver_base : 0});
}

static void copy_code(Program *program, const LinkedKernel *linked) {
    const Program *code = linked->program;
    uint32_t count = code->workload.instruction_count;
    memcpy(program->ops, code->ops, count * sizeof(Op));
    memcpy(program->instructions, code->instructions, count * sizeof(Instruction));
    program->function_starts = code->function_starts;
    program->function_count = code->function_count;
    program->parameters = &linked->parameters;
    program->workload.files = linked->kernel.files;
    program->workload.file_count = linked->kernel.file_count;
    if (code->warnings.length) text_add(&program->warnings, code->warnings.data);
    for (size_t i = 0; i < linked->constant_readers.count; i++) {
        const ConstantReader *reader = &linked->constant_readers.items[i];
        code_bind(program, linked->kernel.module->hardware, &reader->statement, reader->index,
                  reader->function_start);
    }
}

Program *call_program(const KernelCall *call, Error *error) {
    const LinkedKernel *linked = (const LinkedKernel *)call->kernel;
    const Workload *code = &linked->program->workload;
    Program *program = program_create(alloc_string(code->name, strlen(code->name)), code->source,
                                      linked->kernel.architecture, code->instruction_count);
    Survey survey = linked->survey;
    survey.stack_bytes =
        max64(survey.stack_bytes, round_up(min64(call->stack_bytes, MAX_STACK_BYTES), 16));
    if (!program_set_launch(program, &linked->listed, &survey, &call->launch, error)) {
        program->workload.destroy(&program->workload);
        return NULL;
    }
    // Only cooperative groups may use the shared memory that the driver reserves.
    program->own_shared_start = (uint32_t)survey.reserved_smem;
    if (!survey.finds_scratch) program->shared_start = program->own_shared_start;
    program->free_heap = call->free_heap;
    const Allocation *driver = address_space_holding(
        call->space, call->driver_base + DRIVER_TEXTURES, sizeof program->textures);
    if (driver)
        memcpy(&program->textures,
               driver->data + (call->driver_base - driver->base) + DRIVER_TEXTURES,
               sizeof program->textures);
    image_borrow_buffers(&program->image, call->space);
    program->workload.buffers = program->image.buffers;
    program->workload.buffer_count = program->image.buffer_count;
    set_constants(program, call);
    copy_code(program, linked);
    return program;
}

Workload *module_workload(const KernelCall *call, Error *error) {
    Program *program = call_program(call, error);
    if (!program) return NULL;
    program_slice(program);
    program_follow_blocks(program);
    program_warn(program, &((const LinkedKernel *)call->kernel)->survey,
                 call->kernel->module->hardware, &call->launch);
    return &program->workload;
}

void module_add_steering(const Workload *workload, Text *bytes) {
    const Program *program = (const Program *)workload;
    bool whole_banks[CONSTANT_BANKS] = {0};
    for (uint32_t i = 0; i < workload->instruction_count; i++) {
        const Op *op = &program->ops[i];
        ConstantSource constant = program->instructions[i].constant;
        int bank = (int)(constant.address / BANK_BYTES);
        if (!constant.read || op->action == ACTION_NONE || bank >= CONSTANT_BANKS) continue;
        if (constant.indexed) {
            whole_banks[bank] = true;
        } else if (op->compute == COMPUTE_CONSTANT) {
            char value[MAX_RESULT_WORDS * sizeof(uint32_t)] = {0};
            image_constant(&program->image, bank, constant.address % BANK_BYTES, value, op->bytes);
            text_add_bytes(bytes, value, op->bytes);
        } else {
            for (const Value *source = op->sources; source < op->sources + op->source_count;
                 source++)
                text_add_bytes(bytes, (const char *)&source->number, sizeof source->number);
        }
    }
    for (int bank = 0; bank < CONSTANT_BANKS; bank++)
        if (whole_banks[bank] && program->image.banks[bank].size)
            text_add_bytes(bytes, (const char *)program->image.banks[bank].bytes,
                           program->image.banks[bank].size);
}
