// Declarations and the command line, which together make the launch.
#include "base/number.h"
#include "trace/lower.h"
#include <inttypes.h>
#include <string.h>

enum { DEFAULT_BLOCK = 128, BUFFER_ALIGNMENT = 256 };
#define FIRST_BUFFER_BASE (UINT64_C(1) << 32)

static const char *name_of(const Syntax *syntax, const Statement *statement) {
    return syntax->names.items[statement->name].text;
}

static bool check_define(const Syntax *syntax, const Define *define, Error *error) {
    Nearest nearest = nearest_start(define->name, strlen(define->name));
    Text known = {0};
    bool found = false;
    for (StatementId id = syntax->first; id && !found; id = syntax->statements.items[id].next) {
        const Statement *statement = &syntax->statements.items[id];
        if (statement->kind != STATEMENT_PARAM) continue;
        found = strcmp(name_of(syntax, statement), define->name) == 0;
        nearest_offer(&nearest, name_of(syntax, statement));
        text_printf(&known, "%s%s", known.length ? ", " : "; it has ", name_of(syntax, statement));
    }
    if (!found) {
        error_set(error, "%s has no param '%s'", syntax->source->name, define->name);
        error_suggest(error, &nearest);
        if (!nearest.best) error_append(error, "%s", known.length ? known.data : "; it has none");
    }
    text_free(&known);
    int64_t value = 0;
    if (found && !number_parse(define->value, 1, &value))
        return error_set(error, "param '%s' needs an integer, such as 42, 1e6 or 16K, not '%s'%s",
                         define->name, define->value, number_hint(define->value));
    return found;
}

static bool check_given_size(Dim3 size, const char *what, Error *error) {
    if (!size.x) return true;
    if (min64(size.x, min64(size.y, size.z)) >= 1 &&
        max64(size.x, max64(size.y, size.z)) <= TRACE_MAX_SIZE)
        return true;
    return error_set(error, "each size of the %s must be from 1 to %" PRId64, what, TRACE_MAX_SIZE);
}

static bool check_options(const Syntax *syntax, const LaunchOptions *options, Error *error) {
    for (size_t i = 0; i < options->define_count; i++)
        if (!check_define(syntax, &options->defines[i], error)) return false;
    if (options->dynamic_smem < 0 || options->dynamic_smem > TRACE_MAX_SIZE)
        return error_set(error, "dynamic shared memory must be from 0 to %" PRId64 " bytes",
                         TRACE_MAX_SIZE);
    return check_given_size(options->block, "block", error) &&
           check_given_size(options->grid, "grid", error);
}

static const char *base_name(Program *program, const char *path) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    const char *dot = strrchr(name, '.');
    return program_keep(program, name, dot && dot != name ? (size_t)(dot - name) : strlen(name));
}

void lower_start_launch(Lowering *lowering) {
    const Syntax *syntax = lowering->syntax;
    const LaunchOptions *options = lowering->options;
    Workload *workload = &lowering->program->workload;
    lowering->failed = !check_options(syntax, options, lowering->error);
    workload->name = base_name(lowering->program, syntax->source->name);
    workload->launch = (Launch){.grid = options->grid.x ? options->grid : (Dim3){0},
                                .block = options->block.x ? options->block : (Dim3){0},
                                .cluster = options->cluster,
                                .regs = options->regs,
                                .dynamic_smem = options->dynamic_smem,
                                .barriers = options->barriers,
                                .carveout = options->carveout};
    if (!options->block.x && !syntax->declarations[STATEMENT_BLOCK])
        workload->launch.block = (Dim3){DEFAULT_BLOCK, 1, 1};
    if (!options->grid.x && !syntax->declarations[STATEMENT_GRID])
        workload->launch.grid = (Dim3){lowering->hardware->gpu.sm_count, 1, 1};
}

static int64_t declare_param(Lowering *lowering, const Statement *statement) {
    const Syntax *syntax = lowering->syntax;
    const LaunchOptions *options = lowering->options;
    Program *program = lowering->program;
    const char *name = name_of(syntax, statement);
    const char *given = NULL;
    for (size_t i = 0; i < options->define_count; i++)
        if (strcmp(options->defines[i].name, name) == 0) given = options->defines[i].value;
    Param param = {.name = program_keep(program, name, strlen(name))};
    param.help = program_keep(program, syntax->source->text + statement->text.offset,
                              statement->text.length);
    if (!given || !number_parse(given, 1, &param.value))
        param.value = fold_constant(lowering, statement->terms[0], "a param");
    *LIST_PUSH(program->params) = param;
    return param.value;
}

static int64_t declare_buffer(Lowering *lowering, const Statement *statement) {
    Program *program = lowering->program;
    const char *name = name_of(lowering->syntax, statement);
    Buffer buffer = {.name = program_keep(program, name, strlen(name)), .base = FIRST_BUFFER_BASE};
    buffer.bytes = (uint64_t)fold_in_range(lowering, statement->terms[0], "a buffer's size", 1,
                                           TRACE_MAX_BUFFER_BYTES);
    if (program->buffers.count) {
        const Buffer *last = &program->buffers.items[program->buffers.count - 1];
        buffer.base = last->base + (uint64_t)round_up((int64_t)last->bytes, BUFFER_ALIGNMENT);
    }
    if (buffer.base - FIRST_BUFFER_BASE + buffer.bytes > TRACE_MAX_BUFFER_BYTES)
        lower_fail(lowering, statement->span, "together the buffers pass the limit of %d TiB",
                   (int)(TRACE_MAX_BUFFER_BYTES >> 40));
    if (program->buffers.count == TRACE_MAX_BUFFERS)
        lower_fail_size(lowering, statement->span, TRACE_MAX_BUFFERS, "buffers");
    *LIST_PUSH(program->buffers) = buffer;
    return (int64_t)program->buffers.count - 1;
}

static void declare_size(Lowering *lowering, const Statement *statement, const char *what,
                         Dim3 *size) {
    if (size->x) return;
    int64_t sizes[3] = {1, 1, 1};
    for (int axis = 0; axis < 3 && statement->terms[axis]; axis++)
        sizes[axis] = fold_in_range(lowering, statement->terms[axis], what, 1, TRACE_MAX_SIZE);
    *size = (Dim3){sizes[0], sizes[1], sizes[2]};
}

void lower_declaration(Lowering *lowering, StatementId id) {
    const Statement *statement = &lowering->syntax->statements.items[id];
    Program *program = lowering->program;
    Launch *launch = &program->workload.launch;
    TermId term = statement->terms[0];
    switch (statement->kind) {
    case STATEMENT_PARAM: lowering->values[id].value = declare_param(lowering, statement); break;
    case STATEMENT_BUFFER: lowering->values[id].value = declare_buffer(lowering, statement); break;
    case STATEMENT_BLOCK:
        declare_size(lowering, statement, "a block's size", &launch->block);
        break;
    case STATEMENT_GRID: declare_size(lowering, statement, "a grid's size", &launch->grid); break;
    case STATEMENT_CLUSTER:
        declare_size(lowering, statement, "a cluster's size", &launch->cluster);
        break;
    case STATEMENT_SMEM:
        launch->static_smem = fold_in_range(lowering, term, "`smem`", 0, TRACE_MAX_SIZE);
        break;
    case STATEMENT_REGS:
        if (launch->regs == NOT_GIVEN)
            launch->regs = fold_in_range(lowering, term, "`regs`", 1, TRACE_MAX_SIZE);
        break;
    case STATEMENT_BARRIERS:
        if (launch->barriers == NOT_GIVEN)
            launch->barriers = fold_in_range(lowering, term, "`barriers`", 0, MAX_BARRIERS);
        break;
    default:
        program->workload.name =
            program_keep(program, lowering->syntax->source->text + statement->text.offset,
                         statement->text.length);
        break;
    }
}

static bool has_countable_threads(const Launch *launch) {
    const int64_t sizes[] = {launch->block.x, launch->block.y, launch->block.z,
                             launch->grid.x,  launch->grid.y,  launch->grid.z};
    int64_t threads = 1;
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        if (__builtin_mul_overflow(threads, sizes[i], &threads)) return false;
    return threads <= TRACE_MAX_THREADS;
}

void lower_finish_launch(Lowering *lowering) {
    const Syntax *syntax = lowering->syntax;
    Program *program = lowering->program;
    Workload *workload = &program->workload;
    // So that a param can turn clusters off, on any GPU.
    Dim3 cluster = workload->launch.cluster;
    if (cluster.x == 1 && cluster.y == 1 && cluster.z == 1) workload->launch.cluster = (Dim3){0};
    if (workload->launch.barriers == NOT_GIVEN) workload->launch.barriers = lowering->barriers_used;
    workload->buffers = program->buffers.items;
    workload->buffer_count = (uint32_t)program->buffers.count;
    workload->params = program->params.items;
    workload->param_count = (uint32_t)program->params.count;
    if (lowering->failed || has_countable_threads(&workload->launch)) return;

    static const char message[] = "the launch has more than the limit of 2^56 threads";
    StatementId grid = lowering->options->grid.x ? 0 : syntax->declarations[STATEMENT_GRID];
    if (grid)
        lower_fail(lowering, syntax->statements.items[grid].span, message);
    else
        lowering->failed = !error_set(lowering->error, message);
}
