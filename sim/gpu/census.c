#include "gpu/census.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/arithmetic.h"
#include "base/table.h"
#include "sm/coalesce.h"

// Instructions: of one block at most, and of all where each further sample is a luxury.
enum { LONGEST_BLOCK = 1 << 23, SMALL_CENSUS = 1 << 15 };
enum { FEWEST_SAMPLES = 4, ROUNDS_PER_SAMPLE = 8, MOST_LINES = 1 << 16 };

// Roughly how many plain instructions take as long.
enum { SLOW_PIPE_WEIGHT = 8, GLOBAL_WEIGHT = 16 };

typedef struct TouchedLine {
    uint64_t line;
    ByteMask touched, written;
    uint32_t buffer;
    double stands_for;
} TouchedLine;

typedef struct Counter {
    Census *census;
    const Workload *workload;
    Runner *runner;
    int64_t allowance, executed; // instructions: of a warp, and of all so far

    // Of the block that is running.
    double share;       // of the grid's blocks, that it stands for
    double *weights;    // of each instruction's work
    double *references; // the same, of the block in the middle
    int64_t *passes;    // as Untimed has them
    double instructions;
    bool keeps_lines;
    LIST(TouchedLine) lines;
    Table table;
    double distinct_lines;
    double lines_seen, lines_missed; // while there was room, and after
} Counter;

static TouchedLine *find_line(Counter *counter, uint64_t line, uint32_t buffer, double stands_for) {
    uint32_t hash = (uint32_t)scramble(line), probes = 0;
    for (uint32_t item; (item = table_next(&counter->table, hash, &probes));)
        if (counter->lines.items[item - 1].line == line) return &counter->lines.items[item - 1];
    TouchedLine *added = LIST_PUSH(counter->lines);
    *added = (TouchedLine){.line = line, .buffer = buffer, .stands_for = stands_for};
    table_add(&counter->table, hash, (uint32_t)counter->lines.count);
    return added;
}

static void keep_lines(Counter *counter, const Coalesced *access, uint32_t buffer, bool writes,
                       Skimmed skimmed) {
    bool full = counter->lines.count >= MOST_LINES;
    *(full ? &counter->lines_missed : &counter->lines_seen) += access->count * skimmed.issues;
    for (int i = 0; i < access->count && !full; i++) {
        const LineAccess *line = &access->lines[i];
        TouchedLine *kept = find_line(counter, line->line, buffer, skimmed.addresses);
        for (unsigned sectors = line->sectors; sectors; sectors &= sectors - 1) {
            int at = lowest_bit(sectors);
            uint32_t bytes = line->partial >> at & 1 ? access->bytes[i].sectors[at] : UINT32_MAX;
            kept->touched.sectors[at] |= bytes;
            if (writes) kept->written.sectors[at] |= bytes;
        }
    }
}

static void count_lines_of(Counter *counter, Pc at, const Coalesced *access, uint32_t buffer,
                           Skimmed skimmed) {
    const Instruction *instruction = &counter->workload->instructions[at];
    Census *census = counter->census;
    InstructionUse *use = &census->uses[at];
    bool bulk = instruction->operation == OP_BULK_COPY;
    bool writes =
        bulk ? bulk_writes_global(instruction->bulk)
             : instruction->operation != OP_LOAD && instruction->operation != OP_ASYNC_COPY;
    if (!use->highest) *use = (InstructionUse){use->issues, use->lines, buffer, UINT64_MAX, 0};
    for (int i = 0; i < access->count && use->buffer == buffer; i++) {
        uint64_t start = access->lines[i].line * LINE_BYTES;
        if (start < use->lowest) use->lowest = start;
        if (start + LINE_BYTES > use->highest) use->highest = start + LINE_BYTES;
    }
    if (writes || bulk || instruction->bypass_l1)
        census->lines_beyond_l1 += counter->share * skimmed.issues * access->count;
    if (counter->keeps_lines) keep_lines(counter, access, buffer, writes, skimmed);
}

// Returns its lines.
static int count_access(Counter *counter, Pc at, const Effect *effect, Skimmed skimmed) {
    const Instruction *instruction = &counter->workload->instructions[at];
    bool bulk = instruction->operation == OP_BULK_COPY;
    int lines = 0;
    if (instruction->place != PLACE_NONE || effect->space != SPACE_GLOBAL) {
        lines =
            (int)divide_up(bulk ? effect->copy.bytes : instruction->bytes * WARP_SIZE, LINE_BYTES);
        if (instruction->place > PLACE_L1)
            counter->census->lines_beyond_l1 += counter->share * skimmed.issues * lines;
        return lines;
    }
    Coalesced access;
    if (!bulk) {
        coalesce(&effect->addresses, effect->mask, instruction->bytes, &access);
        count_lines_of(counter, at, &access, effect->buffer, skimmed);
        return access.count;
    }
    for (BulkCursor cursor = {0}; coalesce_bulk(&effect->copy, &cursor, &access);
         lines += access.count)
        count_lines_of(counter, at, &access, effect->buffer, skimmed);
    return lines;
}

static void add_issues(Counter *counter, Pc at, double issues, double weight) {
    counter->census->uses[at].issues += counter->share * issues;
    counter->weights[at] += weight * issues;
    counter->instructions += issues;
}

static double weight_of(const Instruction *instruction) {
    return instruction->pipe >= PIPE_FP64 && instruction->pipe <= PIPE_TENSOR ? SLOW_PIPE_WEIGHT
                                                                              : 1;
}

static void count_issue(void *context, Pc at, const Effect *effect, Skimmed skimmed) {
    Counter *counter = context;
    const Instruction *instruction = &counter->workload->instructions[at];
    double weight = weight_of(instruction);
    if (instruction_reaches_global(instruction) && effect->mask) {
        int lines = count_access(counter, at, effect, skimmed);
        counter->census->uses[at].lines += counter->share * skimmed.issues * lines;
        weight = GLOBAL_WEIGHT + lines;
    }
    add_issues(counter, at, skimmed.issues, weight);
    counter->executed++;
}

static void count_passes(Counter *counter) {
    int64_t passes = 0;
    for (uint32_t i = 0; i < counter->workload->instruction_count; i++) {
        passes += counter->passes[i];
        counter->passes[i] = 0;
        add_issues(counter, (Pc)i, (double)passes, weight_of(&counter->workload->instructions[i]));
        counter->executed += passes;
    }
}

// The lines for which there was no room are taken to be like the rest.
static void count_lines(Counter *counter) {
    double scale = counter->lines_seen > 0 ? 1 + counter->lines_missed / counter->lines_seen : 1;
    for (size_t i = 0; i < counter->lines.count; i++) {
        const TouchedLine *line = &counter->lines.items[i];
        BufferUse *buffer = &counter->census->buffers[line->buffer];
        double times = scale * line->stands_for;
        counter->distinct_lines += times;
        for (int at = 0; at < LINE_SECTORS; at++) {
            uint32_t written = line->written.sectors[at];
            buffer->bytes += times * count_bits(line->touched.sectors[at]);
            buffer->sectors += times * (line->touched.sectors[at] != 0);
            buffer->partial_sectors += times * (written && written != UINT32_MAX);
        }
    }
}

static bool sample_block(Counter *counter, int64_t block, double share, Error *error) {
    Census *census = counter->census;
    uint32_t count = counter->workload->instruction_count;
    counter->share = share;
    counter->instructions = 0;
    counter->keeps_lines = census->sample_count == 0;
    memset(counter->weights, 0, count * sizeof(double));
    Untimed run = {counter->workload, counter->runner,    count_issue,
                   counter,           counter->allowance, counter->passes};
    Stop stop = untimed_run_block(&run, block, error);
    if (stop == STOP_FAILED) return false;
    count_passes(counter);
    census->cut_short |= stop == STOP_SPENT;
    if (census->sample_count == 0) {
        count_lines(counter);
        memcpy(counter->references, counter->weights, count * sizeof(double));
    }
    SampledBlock *sample = &census->samples[census->sample_count++];
    *sample = (SampledBlock){.block = block, .instructions = counter->instructions};
    for (uint32_t i = 0; i < count; i++) {
        sample->weight += counter->weights[i];
        sample->difference += fabs(counter->weights[i] - counter->references[i]);
    }
    sample->difference /= census->samples[0].weight > 1 ? census->samples[0].weight : 1;
    return true;
}

static void scale_uses(Census *census, uint32_t count, double factor) {
    for (InstructionUse *use = census->uses; use < census->uses + count; use++) {
        census->instructions += use->issues *= factor;
        census->lines += use->lines *= factor;
    }
}

// One of the others lies just before the end, to tell a light last block from an idle tail.
static int64_t other_block(int64_t blocks, int number) {
    if (number == 0) return blocks - 2 - (blocks - 2) / 50;
    return 1 + (int64_t)(scramble((uint64_t)number) % (uint64_t)(blocks - 2));
}

// Blocks that take the same path differ only in their addresses, whose range the ends show.
static bool sample_grid(Counter *counter, int64_t sm_count, Error *error) {
    const Workload *workload = counter->workload;
    Dim3 grid = workload->launch.grid;
    int64_t blocks = dim3_count(grid);
    Variation paths = workload->exits_vary, addresses = 0;
    for (uint32_t i = 0; i < workload->instruction_count; i++) {
        paths |= workload->instructions[i].path_varies;
        addresses |= workload->instructions[i].address_varies;
    }
    bool alike = !paths && variation_is_even(addresses);
    int64_t middle = (grid.z / 2 * grid.y + grid.y / 2) * grid.x + grid.x / 2;
    double end_share = alike ? 1 : (double)FEWEST_SAMPLES / (double)blocks, shares = 1;
    if (!sample_block(counter, alike ? 0 : middle, 1, error)) return false;
    int64_t ends[] = {blocks - 1, 0};
    for (int i = 0; i < (!alike ? 2 : addresses ? 1 : 0); i++) {
        if (!sample_block(counter, ends[i], end_share, error)) return false;
        shares += end_share;
    }
    int64_t due = FEWEST_SAMPLES + launch_rounds(&workload->launch, sm_count) / ROUNDS_PER_SAMPLE;
    for (int i = 0; !alike && i < blocks - 2 && counter->census->sample_count < MOST_SAMPLES; i++) {
        if (counter->census->sample_count >= due && counter->executed > SMALL_CENSUS) break;
        if (!sample_block(counter, other_block(blocks, i), 1, error)) return false;
        shares++;
    }
    scale_uses(counter->census, workload->instruction_count, 1 / shares);
    counter->census->lines_beyond_l1 =
        counter->census->lines_beyond_l1 / shares + counter->distinct_lines;
    return true;
}

static int compare_stretches(const void *first, const void *second) {
    const InstructionUse *a = first, *b = second;
    return (a->lowest > b->lowest) - (a->lowest < b->lowest);
}

static void find_extents(Census *census, uint32_t count) {
    LIST(InstructionUse) stretches = {0};
    for (uint32_t i = 0; i < count; i++)
        if (census->uses[i].highest) *LIST_PUSH(stretches) = census->uses[i];
    if (!stretches.count) return;
    qsort(stretches.items, stretches.count, sizeof(InstructionUse), compare_stretches);
    int64_t covered = 0;
    for (const InstructionUse *use = stretches.items; use < stretches.items + stretches.count;
         use++) {
        census->buffers[use->buffer].extent +=
            max64(0, (int64_t)use->highest - max64(covered, (int64_t)use->lowest));
        covered = max64(covered, (int64_t)use->highest);
    }
    free(stretches.items);
}

bool census_take(Census *census, const Workload *workload, int64_t sm_count, int64_t step_budget,
                 Error *error) {
    uint32_t count = workload->instruction_count;
    *census = (Census){.uses = NEW(InstructionUse, count),
                       .buffers = NEW(BufferUse, workload->buffer_count)};
    Counter counter = {.census = census,
                       .workload = workload,
                       .runner = workload->open(workload, 1, step_budget),
                       .allowance =
                           min64(step_budget, LONGEST_BLOCK) / launch_warps(&workload->launch),
                       .passes = NEW(int64_t, count),
                       .weights = NEW(double, count),
                       .references = NEW(double, count)};
    if (counter.runner->skim) counter.runner->skim(counter.runner);
    bool ok = sample_grid(&counter, sm_count, error);
    find_extents(census, count);
    counter.runner->close(counter.runner);
    free(counter.passes);
    free(counter.weights);
    free(counter.references);
    free(counter.lines.items);
    free(counter.table.entries);
    return ok;
}

void census_release(Census *census) {
    free(census->uses);
    free(census->buffers);
}
