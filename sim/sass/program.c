// The life of a program, whether it comes from a listing alone or from a whole program's module.
#include "sass/program.h"

#include "model/launch_text.h"
#include "model/rates.h"

#include <stdlib.h>

enum { SHARED_ADDRESSES = 1 << 24, SHARED_UNIT = 128 };

static void destroy(Workload *workload) {
    Program *program = (Program *)workload;
    free((char *)workload->name);
    free(program->ops);
    free(program->instructions);
    image_free(&program->image);
    source_files_free(&program->files);
    text_free(&program->mnemonics);
    text_free(&program->warnings);
    if (program->lender) program->release_lender(program->lender);
    free(program);
}

Program *program_create(const char *name, const Source *source, int architecture,
                        uint32_t instructions) {
    Program *program = NEW(Program, 1);
    program->architecture = architecture;
    program->ops = NEW(Op, instructions);
    program->instructions = NEW(Instruction, instructions);
    for (unsigned mask = 0; mask < COUNT_OF(program->slot_lists); mask++) {
        uint16_t *slot = program->slot_lists[mask];
        FOR_LANES_IN(bit, mask) *slot++ = (uint16_t)bit;
    }
    program->workload = (Workload){.name = name,
                                   .source = source,
                                   .instructions = program->instructions,
                                   .instruction_count = instructions,
                                   .instruction_bytes = INSTRUCTION_BYTES,
                                   .slot_count = SCOREBOARDS,
                                   .open = program_open,
                                   .open_memory = program_open_memory,
                                   .destroy = destroy};
    return program;
}

bool program_set_launch(Program *program, const Kernel *kernel, const Survey *survey,
                        const LaunchOptions *options, Error *error) {
    if (options->define_count)
        return error_set(error,
                         "-D %s: a listing has no params; its arguments are given with --arg",
                         options->defines[0].name);
    Dim3 required = kernel->required_block;
    if (!options->grid.x || (!options->block.x && !required.x))
        return error_set(error, "a listing does not say how %.200s is launched; give --grid%s",
                         program->workload.name, required.x ? "" : " and --block");
    program->workload.launch =
        (Launch){.grid = options->grid,
                 .block = options->block.x ? options->block : required,
                 .regs = given_or(options->regs, survey->regs),
                 .static_smem = survey->static_smem,
                 .dynamic_smem = options->dynamic_smem,
                 .barriers = given_or(options->barriers, survey->barriers),
                 .carveout = options->carveout,
                 .block_bound = kernel->block_bound,
                 .required_block = required,
                 .cluster = options->cluster.x ? options->cluster : kernel->cluster};
    if (kernel->cluster.x &&
        memcmp(&kernel->cluster, &program->workload.launch.cluster, sizeof(Dim3)) != 0)
        return error_set(error, "%.200s requires clusters of %s; leave out --cluster-dims",
                         program->workload.name, dim3_figure(kernel->cluster).text);
    if (required.x &&
        !launch_allows_block(&program->workload.launch, program->workload.launch.block))
        return error_set(
            error,
            "%.200s requires blocks of %s, so CUDA would refuse a block of %s; leave out --block",
            program->workload.name, dim3_figure(required).text, dim3_figure(options->block).text);
    program->compiled_regs = survey->doubts.regs_counted ? ZERO_REGISTER : survey->regs;
    program->workload.local_bytes = survey->stack_bytes;
    int64_t shared = survey->reserved_smem + survey->static_smem +
                     min64(options->dynamic_smem, SHARED_ADDRESSES);
    if (kernel->usage.shared_bytes == NOT_GIVEN) shared = SHARED_ADDRESSES;
    if (survey->finds_scratch && kernel->architecture / 10 == 8) {
        int64_t scratch =
            min64(round_up(shared, SHARED_UNIT), SHARED_ADDRESSES - RESERVED_SHARED_BYTES);
        image_set_constant(&program->image, 0, TRAILING_SCRATCH_CONSTANT, (uint64_t)scratch, 4);
        shared = scratch + RESERVED_SHARED_BYTES;
    }
    program->shared_bytes = (uint32_t)min64(round_up(shared, SHARED_UNIT), SHARED_ADDRESSES);
    image_set_launch(&program->image, kernel->architecture, &program->workload.launch,
                     (uint32_t)survey->stack_bytes);
    return true;
}

void program_warn(Program *program, const Survey *survey, const Hardware *hardware,
                  const LaunchOptions *options) {
    Text *warnings = &program->warnings;
    if (program->architecture != hardware_architecture(hardware))
        text_printf(warnings,
                    "this code was built for sm_%d, and %s has compute capability %s; it "
                    "runs as a what-if, with the stall counts that it was compiled with\n",
                    program->architecture, hardware->gpu.name, hardware->gpu.compute_capability);
    rates_warn(hardware, &program->workload, warnings);
    doubts_warn(survey->doubts, program->workload.name, survey->regs, options, warnings);
    launch_warn_of_bound(&program->workload.launch, program->workload.name, warnings);
    program->workload.warnings = warnings->data;
}
