// Joins a kernel and the functions that it can call into one program. Without -rdc or -G those lie
// within the kernel's own code, and only the driver's functions are added.
#include "sass/decode/opcodes.h"
#include "sass/link/state.h"
#include "sass/read/code.h"
#include "sass/read/names.h"

#include <stdlib.h>

typedef struct Linker {
    const Module *module;
    LinkedKernel *linked;
    LIST(const CubinSymbol *) members; // the kernel first
    Kernels listed;                    // of those that have code
    CodeBuilder builder;
    uint32_t section; // of the function that is being decoded
    Error *error;
} Linker;

static const struct {
    const char *symbol, *name;
} services[] = {[SERVICE_PRINTF] = {"vprintf", "printf"},
                [SERVICE_ASSERT] = {"__assertfail", "assert"},
                [SERVICE_MALLOC] = {"malloc", "malloc"},
                [SERVICE_FREE] = {"free", "free"}};

static Service service_of(const CubinSymbol *symbol) {
    for (Service service = SERVICE_PRINTF; service < COUNT_OF(services); service++)
        if (strcmp(symbol->name, services[service].symbol) == 0) return service;
    return SERVICE_NONE;
}

// The symbol of a place within a function has another name than its section.
static const Kernel *listed_code(const Module *module, const CubinSymbol *symbol) {
    const char *section = module->cubin.sections.items[symbol->section].name;
    const Kernel *listed = text_starts_with(section, ".text.")
                               ? module_listed(module, section + strlen(".text."))
                               : NULL;
    return listed && listed->code.at ? listed : NULL;
}

static void add_member(Linker *linker, const CubinSymbol *symbol) {
    uint32_t *start =
        &linker->linked->function_starts[module_function_number(linker->module, symbol)];
    if (!symbol->is_function || *start != NOT_LINKED ||
        (symbol->is_kernel && linker->members.count))
        return;
    *start = 0;
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the list does hold pointers
    *LIST_PUSH(linker->members) = symbol;
}

// Any function whose address is kept anywhere may be called through a pointer. Debugging
// information keeps them all, and a function keeps its own to return to.
static void add_pointed_at(Linker *linker) {
    const Cubin *cubin = &linker->module->cubin;
    for (size_t i = 0; i < cubin->relocations.count; i++) {
        const CubinRelocation *relocation = &cubin->relocations.items[i];
        const char *holder = relocation->section < cubin->sections.count
                                 ? cubin->sections.items[relocation->section].name
                                 : "";
        if (relocation->kind != RELOCATION_CALL &&
            relocation->section != relocation->symbol->section &&
            (text_starts_with(holder, ".nv.") || text_starts_with(holder, ".text.")))
            add_member(linker, relocation->symbol);
    }
}

static bool find_members(Linker *linker, const CubinSymbol *kernel) {
    const Cubin *cubin = &linker->module->cubin;
    add_member(linker, kernel);
    for (size_t i = 0; i < linker->members.count; i++) {
        const CubinSymbol *member = linker->members.items[i];
        if (!member->section) continue;
        const Kernel *listed = listed_code(linker->module, member);
        if (!listed)
            return error_set(linker->error, "cuobjdump lists no code for '%.400s'", member->name);
        *LIST_PUSH(linker->listed) = *listed;
        for (const CubinRelocation *relocation = cubin_relocation_from(cubin, member->section, 0);
             cubin_relocates(cubin, relocation, member->section); relocation++)
            add_member(linker, relocation->symbol);
        Cursor code = listed->code;
        if (cursor_find(&code, "CALL.ABS.NOINC R")) add_pointed_at(linker);
    }
    return true;
}

// Returns the number of instructions. One stands for each of the driver's functions.
static uint64_t place_members(Linker *linker) {
    uint64_t count = 0;
    for (size_t i = 0; i < linker->members.count && count <= MAX_KERNEL_INSTRUCTIONS; i++) {
        const CubinSymbol *member = linker->members.items[i];
        linker->linked->function_starts[module_function_number(linker->module, member)] =
            (uint32_t)count;
        count += member->section ? linker->module->cubin.sections.items[member->section].bytes /
                                       INSTRUCTION_BYTES
                                 : 1;
    }
    return count;
}

// The address goes into the instruction's last number.
static bool relocate(const Module *module, const CubinRelocation *relocation,
                     Statement *statement) {
    Term *term = statement->terms + statement->term_count;
    while (term > statement->terms && term[-1].kind != TERM_INTEGER) term--;
    uint64_t address = 0;
    if (term-- == statement->terms || !module_address_of(module, relocation, &address))
        return false;
    if (relocation->kind == RELOCATION_HIGH_WORD)
        term->integer = address >> 32;
    else
        term->integer += relocation->kind == RELOCATION_LOW_WORD ? (uint32_t)address : address;
    return true;
}

static bool reads_constant_operand(const Statement *statement, const Op *op) {
    for (int i = 0; i < statement->term_count; i++)
        if (statement->terms[i].kind == TERM_CONSTANT) return op->compute != COMPUTE_CONSTANT;
    return op->action == ACTION_TEXTURE ||
           (op->action == ACTION_UNSUPPORTED && list_has("TEX TLD SULD SUST", statement->opcode));
}

static void add_statement(const Statement *listed, void *context) {
    Linker *linker = context;
    CodeBuilder *builder = &linker->builder;
    const Cubin *cubin = &linker->module->cubin;
    uint32_t index = builder->count;
    uint64_t offset = (uint64_t)index * INSTRUCTION_BYTES - builder->function_start;
    if (offset >=
        cubin->sections.items[linker->section].bytes / INSTRUCTION_BYTES * INSTRUCTION_BYTES)
        return;
    Statement statement = *listed;
    for (const CubinRelocation *relocation = cubin_relocation_from(cubin, linker->section, offset);
         cubin_relocates(cubin, relocation, linker->section) && relocation->offset == offset;
         relocation++)
        statement.understood &= relocate(linker->module, relocation, &statement);
    code_add(builder, &statement);
    if (reads_constant_operand(&statement, &builder->program->ops[index]))
        *LIST_PUSH(linker->linked->constant_readers) =
            (ConstantReader){statement, index, builder->function_start};
}

static void add_service(Linker *linker, const CubinSymbol *symbol) {
    Program *program = linker->builder.program;
    Service service = service_of(symbol);
    Statement statement = {.line = linker->listed.items->first_line - 1,
                           .control = {.write_scoreboard = SCOREBOARDS,
                                       .read_scoreboard = SCOREBOARDS,
                                       .wait_mask = (1 << SCOREBOARDS) - 1}};
    statement_parse(cursor_of("RET.ABS.NODEC R20 0x0"), &statement);
    statement.text = linker->listed.items->heading;
    statement.mnemonic = cursor_of(service ? services[service].name : symbol->name);
    uint32_t index = linker->builder.count;
    code_add(&linker->builder, &statement);
    program->instructions[index].origin = program->instructions[0].origin;
    Op *op = &program->ops[index];
    op->selector = service;
    op->result = op->sources[op->source_count++] =
        (Value){.first = FIRST_ARGUMENT_REGISTER, .words = 2};
    linker->linked->kernel.allocates |= service == SERVICE_MALLOC || service == SERVICE_FREE;
    if (service) return;
    op->action = ACTION_UNSUPPORTED;
    op->excuse =
        "is not modelled: a kernel can call printf, assert, malloc and free, but it cannot "
        "launch another";
}

static bool add_function(Linker *linker, const CubinSymbol *symbol) {
    const Module *module = linker->module;
    Program *program = linker->builder.program;
    const Kernel *listed = listed_code(module, symbol);
    uint32_t first = linker->builder.count;
    linker->section = symbol->section;
    if (!code_read(module->listing, listed, add_statement, linker, linker->error)) return false;
    uint32_t count = linker->builder.count - first;
    line_table_apply(&module->lines, listed->symbol, program->instructions + first, count,
                     &program->files);
    return count == module->cubin.sections.items[symbol->section].bytes / INSTRUCTION_BYTES ||
           error_set(linker->error, "the listing of '%.400s' is shorter than its code",
                     symbol->name);
}

static bool decode_members(Linker *linker) {
    bool decoded = true;
    linker->builder = code_start(linker->linked->program, linker->module->hardware);
    for (size_t i = 0; decoded && i < linker->members.count; i++) {
        linker->builder.function_start = (uint64_t)linker->builder.count * INSTRUCTION_BYTES;
        if (linker->members.items[i]->section)
            decoded = add_function(linker, linker->members.items[i]);
        else
            add_service(linker, linker->members.items[i]);
    }
    code_finish(&linker->builder);
    return decoded;
}

// All but the arguments and the __constant__ variables, which each call brings.
static bool fill_banks(const Linker *linker) {
    const Cubin *cubin = &linker->module->cubin;
    bool filled = true;
    for (uint32_t i = 1; filled && i < cubin->sections.count; i++) {
        const CubinSection *section = &cubin->sections.items[i];
        Cursor name = cursor_of(section->name);
        uint64_t bank = 0;
        if (!cursor_take(&name, ".nv.constant") || !cursor_decimal(&name, &bank) || bank == 0 ||
            bank == VARIABLE_BANK || bank >= CONSTANT_BANKS || section->bytes > BANK_BYTES ||
            !(cursor_empty(name) || elf_names_kernel(name, &linker->linked->listed)))
            continue;
        uint8_t *values = NEW(uint8_t, section->bytes);
        filled = module_fill(linker->module, i, values, linker->error);
        image_set_constants(&linker->linked->program->image, (int)bank, 0, values, section->bytes);
        free(values);
    }
    return filled;
}

static void find_parameters(LinkedKernel *linked) {
    ModuleKernel *kernel = &linked->kernel;
    Parameters *listed = &linked->parameters;
    for (Cursor dump = linked->listed.preamble, name, body;
         !listed->known && elf_next_section(&dump, &name, &body);)
        if (cursor_take(&name, ".nv.info") && elf_names_kernel(name, &linked->listed))
            elf_read_parameters(listed, body);
    KernelParameter *parameters = NEW(KernelParameter, listed->count);
    for (size_t i = 0; i < listed->count; i++) {
        parameters[i] = (KernelParameter){listed->items[i].offset, listed->items[i].bytes};
        kernel->argument_bytes = (size_t)max64((int64_t)kernel->argument_bytes,
                                               parameters[i].offset + parameters[i].bytes);
    }
    kernel->parameters = parameters;
    kernel->parameter_count = listed->count;
}

static void describe(LinkedKernel *linked) {
    ModuleKernel *kernel = &linked->kernel;
    kernel->name = linked->program->workload.name;
    kernel->architecture = linked->listed.architecture;
    kernel->resources = (Launch){.regs = linked->survey.regs,
                                 .static_smem = linked->survey.static_smem,
                                 .barriers = linked->survey.barriers,
                                 .carveout = NOT_GIVEN,
                                 .block_bound = linked->listed.block_bound,
                                 .required_block = linked->listed.required_block,
                                 .cluster = linked->listed.cluster};
    kernel->local_bytes = max64(linked->listed.usage.stack_bytes, 0);
    kernel->files = linked->program->files.items;
    kernel->file_count = (uint32_t)linked->program->files.count;
    find_parameters(linked);
}

static bool link_members(Linker *linker, size_t function_count) {
    const Module *module = linker->module;
    LinkedKernel *linked = linker->linked;
    uint64_t count = place_members(linker);
    if (count == 0 || count > MAX_KERNEL_INSTRUCTIONS)
        return error_set(linker->error,
                         "'%.400s' and what it calls are over the limit of %d instructions",
                         linked->kernel.symbol, MAX_KERNEL_INSTRUCTIONS);
    linked->listed = *linker->listed.items;
    if (!survey_functions(module->listing, linker->listed.items, linker->listed.count,
                          hardware_architecture(module->hardware), &linked->survey, linker->error))
        return false;
    linked->program = program_create(name_plain(linked->listed.symbol), module->listing,
                                     linked->listed.architecture, (uint32_t)count);
    linked->program->function_starts = linked->function_starts;
    linked->program->function_count = function_count;
    if (!fill_banks(linker) || !decode_members(linker)) return false;
    describe(linked);
    return true;
}

LinkedKernel *link_kernel(Module *module, const CubinSymbol *symbol, Error *error) {
    size_t function_count = module->cubin.sections.count + module->cubin.symbols.count;
    LinkedKernel *linked = NEW(LinkedKernel, 1);
    linked->kernel = (ModuleKernel){.module = module, .symbol = symbol->name};
    linked->function_starts = NEW(uint32_t, function_count);
    for (size_t i = 0; i < function_count; i++) linked->function_starts[i] = NOT_LINKED;
    Linker linker = {.module = module, .linked = linked, .error = error};
    bool done = find_members(&linker, symbol) && link_members(&linker, function_count);
    free((void *)linker.members.items);
    free(linker.listed.items);
    if (done) return linked;
    link_destroy(linked);
    return NULL;
}

void link_destroy(LinkedKernel *linked) {
    if (linked->program) linked->program->workload.destroy(&linked->program->workload);
    free((void *)linked->kernel.parameters);
    free(linked->function_starts);
    free(linked->constant_readers.items);
    free(linked);
}
