#include "gpu/choice.h"

#include <math.h>

#include "base/arithmetic.h"
#include "base/number.h"
#include "model/position.h"

// The share of the work or of the traffic that may escape the estimate.
#define NEGLIGIBLE 0.03
#define NEGLIGIBLE_TRAFFIC 0.05

#define COMMON_SHARE 0.2 // of a block's bytes

// How many instructions take as long to simulate as a line in L1, one beyond it, and a new warp.
enum { LINE_WORK = 2, FAR_LINE_WORK = 10, WARP_WORK = 4 };

static bool blame(Text *cause, const char *words, const Workload *workload,
                  const Instruction *instruction) {
    text_printf(cause, "%s (%s)", words, position_of(workload, instruction).text);
    return true;
}

bool choice_blocks_interact(const Workload *workload, Text *cause) {
    for (uint32_t i = 0; i < workload->instruction_count; i++) {
        const Instruction *instruction = &workload->instructions[i];
        if (instruction->listens)
            return blame(cause, "blocks act on what others write", workload, instruction);
        if (instruction->spins)
            return blame(cause, "warps poll an mbarrier, so no block can be sampled", workload,
                         instruction);
    }
    return false;
}

// What share of the launch a sampled block's difference puts in doubt. A heavier one can hold up
// its SM. The simulated SM takes the first block for others, but never the last.
static double doubt_of(const Census *census, const SampledBlock *sample, int64_t blocks,
                       int64_t sm_count) {
    if (sample->weight >= census->samples[0].weight)
        return sample->difference > NEGLIGIBLE ? sample->difference : 0;
    int64_t among = sample->block == 0            ? divide_up(blocks, sm_count)
                    : sample->block == blocks - 1 ? blocks
                                                  : census->sample_count;
    return sample->difference / (double)among;
}

bool choice_blocks_differ(const Workload *workload, const Census *census, int64_t sm_count,
                          Text *cause) {
    const SampledBlock *middle = census->samples, *worst = middle;
    double most = 0, total = 0;
    for (const SampledBlock *sample = middle + 1; sample < middle + census->sample_count;
         sample++) {
        double doubt = doubt_of(census, sample, dim3_count(workload->launch.grid), sm_count);
        total += doubt;
        if (doubt <= most) continue;
        most = doubt;
        worst = sample;
    }
    if (total <= NEGLIGIBLE) return false;
    text_add(cause, "blocks differ in work");
    if (worst->instructions != middle->instructions && !census->cut_short)
        text_printf(cause, " (block %lld issues about %s instructions, and block %lld %s)",
                    (long long)worst->block,
                    number_grouped((int64_t)fmin(worst->instructions, 1e18)).text,
                    (long long)middle->block,
                    number_grouped((int64_t)fmin(middle->instructions, 1e18)).text);
    return true;
}

// Such kernels need a fence within the block before each copy from shared memory.
static bool has_bulk_copies(const Workload *workload) {
    for (uint32_t i = 0; i < workload->instruction_count; i++)
        if (workload->instructions[i].operation == OP_BULK_COPY) return true;
    return false;
}

static bool meets_other_blocks(const Workload *workload, const Census *census, Text *cause) {
    for (uint32_t i = 0; i < workload->instruction_count; i++) {
        const Instruction *instruction = &workload->instructions[i];
        if (census->uses[i].issues == 0) continue;
        if (operation_is_atomic(instruction->operation) && instruction->pipe == PIPE_GLOBAL)
            return blame(cause, "blocks use global atomics", workload, instruction);
        if (instruction->operation == OP_FENCE &&
            (instruction->bypass_l1 || !has_bulk_copies(workload)))
            return blame(cause, "blocks order their stores with a fence", workload, instruction);
    }
    return false;
}

// If the sampled blocks are alike, and between them took every way that depends on the block, then
// another can only do less. That holds only while trips and conditions change evenly over the grid.
bool choice_paths_may_differ(const Workload *workload, const Census *census, Text *cause) {
    Variation any = workload->exits_vary;
    for (uint32_t i = 0; i < workload->instruction_count; i++) {
        const Instruction *instruction = &workload->instructions[i];
        Variation path = instruction->path_varies;
        any |= path;
        if (path & VARIES_WITH_DATA)
            return blame(cause, "a branch depends on loaded data", workload, instruction);
        if (path & VARIES_FREELY || (path && census->uses[i].issues == 0))
            return blame(cause, "some blocks may take another path", workload, instruction);
    }
    if (any < VARIES_FREELY && !(any && census->cut_short)) return false;
    text_add(cause, any & VARIES_WITH_DATA ? "a branch depends on loaded data"
                                           : "some blocks may take another path");
    return true;
}

static bool addresses_are_irregular(const Workload *workload, const Census *census, Text *cause) {
    double lines = 0;
    for (uint32_t i = 0; i < workload->instruction_count; i++) {
        const Instruction *instruction = &workload->instructions[i];
        if (variation_is_even(instruction->address_varies)) continue;
        lines += census->uses[i].lines;
        if (lines > NEGLIGIBLE * census->lines)
            return blame(cause,
                         instruction->address_varies & VARIES_WITH_DATA
                             ? "addresses depend on loaded data"
                             : "addresses vary irregularly from block to block",
                         workload, instruction);
    }
    return false;
}

// The probe sees only the start of a block, and takes the rest of a buffer's accesses to be alike.
static bool sharing_changes(const Workload *workload, const Census *census, const Probe *probe,
                            Text *cause) {
    double lines = 0;
    for (uint32_t i = 0; i < workload->instruction_count; i++) {
        const InstructionUse *use = &census->uses[i];
        if (!use->highest || probe->reached[i] || probe->unshared[use->buffer] == 1) continue;
        lines += use->lines;
        if (lines > NEGLIGIBLE * census->lines)
            return blame(cause, "blocks share less, or otherwise, later on", workload,
                         &workload->instructions[i]);
    }
    return false;
}

// If the blocks bring in more bytes than lie where they reach, then distant blocks share them.
static bool sharing_is_hidden(const Workload *workload, const Census *census, const Probe *probe,
                              Text *cause) {
    double blocks = (double)dim3_count(workload->launch.grid), total = 0, most = 0;
    const char *name = NULL;
    for (uint32_t i = 0; i < workload->buffer_count; i++) {
        const BufferUse *use = &census->buffers[i];
        double bytes = blocks * use->bytes * probe->unshared[i];
        total += bytes;
        if (bytes - (double)use->extent <= most) continue;
        most = bytes - (double)use->extent;
        name = workload->buffers[i].name;
    }
    if (most <= NEGLIGIBLE_TRAFFIC * total) return false;
    text_printf(cause, "distant blocks share data (%.60s)", name);
    return true;
}

// Only the full memory system merges the reads that neighbouring SMs make of one line, and kernels
// that stream tiles this fast depend on that.
static bool tiles_are_shared(const Workload *workload, const Census *census, const Probe *probe,
                             Text *cause) {
    bool streams = false;
    const Instruction *shared = NULL;
    for (uint32_t i = 0; i < workload->instruction_count; i++) {
        const Instruction *instruction = &workload->instructions[i];
        const InstructionUse *use = &census->uses[i];
        streams |= instruction->operation == OP_PRODUCT || instruction->operation == OP_BULK_COPY;
        if (use->highest && use->lines > NEGLIGIBLE * census->lines &&
            probe->unshared[use->buffer] < 1 - COMMON_SHARE)
            shared = instruction;
    }
    return streams && shared && blame(cause, "blocks read the same tiles", workload, shared);
}

static bool sectors_are_split(const Workload *workload, const Census *census, Text *cause) {
    double partial = 0, total = 0;
    for (uint32_t i = 0; i < workload->buffer_count; i++) {
        partial += census->buffers[i].partial_sectors;
        total += census->buffers[i].sectors;
    }
    if (partial <= NEGLIGIBLE_TRAFFIC * total) return false;
    text_add(cause, "blocks write parts of sectors that others may complete");
    return true;
}

bool choice_doubts_one_sm(const Workload *workload, const Census *census, const Probe *probe,
                          int64_t sm_count, Text *cause) {
    return choice_blocks_differ(workload, census, sm_count, cause) ||
           meets_other_blocks(workload, census, cause) ||
           choice_paths_may_differ(workload, census, cause) ||
           addresses_are_irregular(workload, census, cause) ||
           tiles_are_shared(workload, census, probe, cause) ||
           sharing_changes(workload, census, probe, cause) ||
           sharing_is_hidden(workload, census, probe, cause) ||
           sectors_are_split(workload, census, cause);
}

bool choice_blocks_read_the_same(const Workload *workload, const Census *census, Text *cause) {
    double total = 0;
    for (uint32_t i = 0; i < workload->buffer_count; i++) total += census->buffers[i].bytes;
    for (uint32_t i = 0; i < workload->buffer_count; i++) {
        const BufferUse *use = &census->buffers[i];
        if (use->bytes <= COMMON_SHARE * total || (double)use->extent > 1.5 * use->bytes) continue;
        text_printf(cause, "all blocks read the same data (%.60s)", workload->buffers[i].name);
        return true;
    }
    return false;
}

double choice_work_of_all(const Workload *workload, const Census *census) {
    return (double)dim3_count(workload->launch.grid) *
           (census->instructions + LINE_WORK * census->lines +
            FAR_LINE_WORK * census->lines_beyond_l1 + WARP_WORK * launch_warps(&workload->launch));
}
