// From a listing and a command line to a workload.
#include "sass/sass.h"

#include "sass/arguments.h"
#include "sass/decode/survey.h"
#include "sass/program.h"
#include "sass/read/names.h"
#include "sass/variables.h"

#include <stdio.h>
#include <stdlib.h>

// Without -elf, each address that the code takes from the symbol bank is that of a __device__
// variable with unknown contents, no larger than all of them together.
static void add_unlisted_variables(Image *image, const Kernel *kernel, const Survey *survey) {
    int64_t bytes = min64(given_or(kernel->usage.global_bytes, MAX_BUFFER_BYTES), MAX_BUFFER_BYTES);
    for (size_t slot = 0; bytes && slot < COUNT_OF(survey->symbol_used); slot++) {
        if (!survey->symbol_used[slot]) continue;
        char name[64];
        (void)snprintf(name, sizeof name, "the __device__ variable at c[0x4][0x%zx]", 8 * slot);
        uint64_t address =
            image_add_buffer(image, name, (uint64_t)bytes, (Contents){.fill = FILL_UNKNOWN});
        if (address) image_set_constant(image, SYMBOL_BANK, 8 * slot, address, 8);
    }
}

static bool set_memory(Program *program, const Kernel *kernel, const Survey *survey,
                       const LaunchOptions *options, Error *error) {
    Image *image = &program->image;
    Parameters parameters = {0};
    elf_read(kernel, image, &parameters);
    if (!arguments_place(options, kernel, &parameters, survey->argument_bytes, image,
                         &program->warnings, error) ||
        !variables_set(options, image, error))
        return false;
    if (!parameters.known) add_unlisted_variables(image, kernel, survey);
    program->workload.buffers = image->buffers;
    program->workload.buffer_count = image->buffer_count;
    return true;
}

static void find_origins(Program *program, const Kernel *kernel) {
    Workload *workload = &program->workload;
    LineTable table = line_table_read(kernel->preamble);
    line_table_apply(&table, kernel->symbol, program->instructions, workload->instruction_count,
                     &program->files);
    line_table_free(&table);
    workload->files = program->files.items;
    workload->file_count = (uint32_t)program->files.count;
}

Workload *sass_load(const Source *source, const Hardware *hardware, const LaunchOptions *options,
                    Error *error) {
    Kernel kernel;
    Survey survey;
    if (!listing_choose_kernel(source, hardware, options->kernel, &kernel, error) ||
        !survey_functions(source, &kernel, 1, hardware_architecture(hardware), &survey, error))
        return NULL;
    Program *program = program_create(name_plain(kernel.symbol), source, kernel.architecture,
                                      survey.instruction_count);
    image_set_gpu(&program->image, kernel.architecture, hardware);
    if (!program_set_launch(program, &kernel, &survey, options, error) ||
        !set_memory(program, &kernel, &survey, options, error) ||
        !program_decode(program, &kernel, hardware, error)) {
        program->workload.destroy(&program->workload);
        return NULL;
    }
    find_origins(program, &kernel);
    program_warn_of_stand_ins(program, &kernel);
    program_slice(program);
    program_follow_blocks(program);
    program_warn(program, &survey, hardware, options);
    return &program->workload;
}

SassResources *sass_resources(const Source *source, const Hardware *hardware, const char *kernel,
                              size_t *count, Error *error) {
    Kernels kernels = {0};
    if (!listing_find_kernels(source, hardware, kernel, &kernels, error)) return NULL;
    SassResources *resources = NEW(SassResources, kernels.count);
    Survey survey;
    for (*count = 0; *count < kernels.count; ++*count) {
        const Kernel *next = &kernels.items[*count];
        survey_resources(next, hardware_architecture(hardware), &survey);
        SassResources *entry = &resources[*count];
        *entry = (SassResources){.name = name_plain(next->symbol),
                                 .regs = survey.instruction_count ? survey.regs : next->usage.regs,
                                 .static_smem = survey.static_smem,
                                 .barriers = survey.barriers,
                                 .block_bound = next->block_bound,
                                 .required_block = next->required_block,
                                 .cluster = next->cluster,
                                 .doubts = survey.doubts};
        if (next->architecture)
            (void)snprintf(entry->architecture, sizeof entry->architecture, "sm_%d",
                           next->architecture);
    }
    free(kernels.items);
    return resources;
}
