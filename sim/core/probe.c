// A piece of memory is fetched by the first block that touches it. If a block's neighbour along x,
// y or z touches it too, then so do the blocks of that row in turn, and a wave fetches it once.
#include "core/probe.h"

#include <stdlib.h>

#include "core/footprint.h"

// Several neighbours along x, since narrow blocks can share a sector in twos or fours.
enum { AXES = 3, REFERENCE_BLOCKS = 4 };

typedef struct Axis {
    int64_t stride, length; // in blocks
    int64_t in_wave;        // of its blocks, how many run at once
} Axis;

typedef struct Sums {
    int64_t touches, inherited, unfilled;
    Fraction own, own_remainder;
} Sums;

typedef struct Prober {
    const Workload *workload;
    Runner *runner;
    int64_t sm_count;
    Axis axes[AXES];
    int64_t sharers[1 << AXES]; // SMs, for each set of axes along which a piece is shared
    Sums (*sums)[2];            // by buffer, for reads and writes
} Prober;

static void add_up(Prober *prober, const Footprint *block, const Footprint *neighbours) {
    for (size_t i = 0; i < block->touches.count; i++) {
        const Touch *touch = &block->touches.items[i];
        unsigned shared_along = 0;
        bool inherited = false;
        for (int axis = 0; axis < AXES; axis++) {
            if (!footprint_has(&neighbours[axis], touch->key)) continue;
            shared_along |= 1U << axis;
            inherited |= prober->axes[axis].in_wave < prober->axes[axis].length;
        }
        Sums *sums = &prober->sums[touch->buffer][touch->written != 0];
        Fraction own = divide_up(WHOLE, prober->sharers[shared_along]);
        sums->touches++;
        sums->own += own;
        sums->unfilled += touch->written != UINT32_MAX && !shared_along;
        sums->inherited += inherited;
        sums->own_remainder += inherited ? 0 : own;
    }
}

static Sharing sharing_of(const Sums *sums) {
    if (!sums->touches) return UNSHARED;
    return (Sharing){
        .own = sums->own / sums->touches,
        .inherited = sums->inherited * WHOLE / sums->touches,
        .unfilled = sums->unfilled * WHOLE / sums->touches,
        .own_remainder = sums->own_remainder / max64(sums->touches - sums->inherited, 1),
    };
}

static bool take(const Prober *prober, Footprint *footprint, int64_t block, Error *error) {
    footprint_release(footprint);
    return footprint_take(footprint, prober->workload, prober->runner, block, error);
}

// Compares blocks from `first` on along x with their neighbours, and gives the last one's work.
static bool compare_row(Prober *prober, int64_t first, int64_t count, int64_t *work, Error *error) {
    Footprint block = {0}, neighbours[AXES] = {0};
    bool ok = prober->axes[0].length == 1 || take(prober, &block, first - 1, error);
    for (int64_t id = first; ok && id < first + count; id++) {
        Footprint spare = neighbours[0];
        neighbours[0] = block;
        block = spare;
        ok = take(prober, &block, id, error);
        *work = block.instructions;
        if (!block.touches.count) break;
        for (int axis = 1; ok && axis < AXES; axis++)
            if (prober->axes[axis].length > 1)
                ok = take(prober, &neighbours[axis], id - prober->axes[axis].stride, error);
        if (ok) add_up(prober, &block, neighbours);
    }
    footprint_release(&block);
    for (int axis = 0; axis < AXES; axis++) footprint_release(&neighbours[axis]);
    return ok;
}

// A light last block is the ordinary remainder of the work, and no cause for a warning.
static bool compare_ends(const Prober *prober, int64_t middle, int64_t middle_work, Text *warnings,
                         Error *error) {
    int64_t last = dim3_count(prober->workload->launch.grid) - 1;
    Footprint first_block = {0}, last_block = {0};
    bool ok = take(prober, &first_block, 0, error) && take(prober, &last_block, last, error);
    int64_t other = last_block.instructions > 2 * middle_work ? last : 0;
    int64_t work = other ? last_block.instructions : first_block.instructions;
    if (ok && (work > 2 * middle_work || (2 * work < middle_work)) && middle != last)
        text_printf(warnings,
                    "blocks differ in work (block %lld issues %lld instructions where block %lld "
                    "issues %lld), so the one simulated SM may not stand for the others\n",
                    (long long)other, (long long)work, (long long)middle, (long long)middle_work);
    footprint_release(&first_block);
    footprint_release(&last_block);
    return ok;
}

// Blocks are dealt to the SMs in turn. Those that land on one SM count once, since all but the
// first of them find the piece in its caches.
static int64_t sms_sharing(const Prober *prober, unsigned shared_along) {
    int64_t count = 1, sm_count = prober->sm_count;
    int64_t *sms = NEW(int64_t, (size_t)sm_count);
    bool *seen = NEW(bool, (size_t)sm_count);
    seen[0] = true;
    for (; shared_along; shared_along &= shared_along - 1) {
        const Axis *axis = &prober->axes[lowest_bit(shared_along)];
        // Each round goes one block further from the SMs that the last round reached.
        for (int64_t round = 1, first = 0; round < axis->in_wave && first < count; round++)
            for (int64_t end = count; first < end; first++) {
                int64_t next = (sms[first] + axis->stride) % sm_count;
                if (!seen[next]) sms[count++] = next;
                seen[next] = true;
            }
    }
    free(sms);
    free(seen);
    return count;
}

static bool probe_grid(Prober *prober, int64_t wave, Text *warnings, Error *error) {
    Dim3 grid = prober->workload->launch.grid;
    int64_t lengths[AXES] = {grid.x, grid.y, grid.z}, stride = 1, middle = 0;
    int64_t count = grid.x > REFERENCE_BLOCKS ? REFERENCE_BLOCKS : max64(grid.x - 1, 1);
    for (int axis = 0; axis < AXES; axis++) {
        int64_t length = lengths[axis];
        prober->axes[axis] = (Axis){stride, length, min64(length, max64(wave / stride, 1))};
        middle += stride * (axis ? length / 2 : (length - count + 1) / 2);
        stride *= length;
    }
    for (unsigned axes = 0; axes < COUNT_OF(prober->sharers); axes++)
        prober->sharers[axes] = sms_sharing(prober, axes);
    int64_t work = 0;
    return compare_row(prober, middle, count, &work, error) &&
           compare_ends(prober, middle, work, warnings, error);
}

bool probe_blocks(const Workload *workload, int64_t sm_count, int64_t blocks_per_sm,
                  int64_t step_budget, Probe *probe, Error *error) {
    *probe = (Probe){0};
    Prober prober = {
        .workload = workload,
        .sm_count = sm_count,
        .runner = workload->open(workload, 1, step_budget),
        .sums = alloc_zeroed(workload->buffer_count, sizeof *prober.sums),
    };
    bool ok = dim3_count(workload->launch.grid) == 1 ||
              probe_grid(&prober, sm_count * blocks_per_sm, &probe->warnings, error);
    if (ok) {
        probe->sharing = NEW(BufferSharing, workload->buffer_count);
        for (uint32_t i = 0; i < workload->buffer_count; i++)
            probe->sharing[i] =
                (BufferSharing){sharing_of(&prober.sums[i][0]), sharing_of(&prober.sums[i][1])};
    }
    prober.runner->close(prober.runner);
    free(prober.sums);
    return ok;
}
