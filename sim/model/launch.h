// A kernel launch, and what a user may say about one.
#pragma once
#include "base/alloc.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Dim3 {
    int64_t x, y, z;
} Dim3;

static inline int64_t dim3_count(Dim3 size) {
    return size.x * size.y * size.z;
}

static inline Dim3 dim3_position(Dim3 size, int64_t linear) {
    return (Dim3){linear % size.x, linear / size.x % size.y, linear / size.x / size.y};
}

enum { NOT_GIVEN = -1 };

static inline int64_t given_or(int64_t given, int64_t otherwise) {
    return given == NOT_GIVEN ? otherwise : given;
}

typedef struct Launch {
    Dim3 grid, block;
    int64_t regs;                      // per thread
    int64_t static_smem, dynamic_smem; // per block, without the driver's reserved bytes
    int64_t barriers;
    int64_t carveout;    // bytes, or NOT_GIVEN for the driver's choice
    int64_t block_bound; // threads, from __launch_bounds__; 0 if there is none
    Dim3 required_block; // the only size that may launch; x is 0 if there is none
    Dim3 cluster;        // in blocks; x is 0 for a launch without clusters
} Launch;

// Static and dynamic together, or INT64_MAX if they are more.
static inline int64_t launch_shared_bytes(const Launch *launch) {
    int64_t bytes = 0;
    return __builtin_add_overflow(launch->static_smem, launch->dynamic_smem, &bytes) ? INT64_MAX
                                                                                     : bytes;
}

static inline int launch_warps(const Launch *launch) {
    return (int)((dim3_count(launch->block) + 31) / 32);
}

static inline Dim3 launch_cluster(const Launch *launch) {
    return launch->cluster.x ? launch->cluster : (Dim3){1, 1, 1};
}

static inline int launch_cluster_blocks(const Launch *launch) {
    return (int)dim3_count(launch_cluster(launch));
}

// Within its cluster. Blocks are given by their linear index in the grid.
static inline int launch_rank(const Launch *launch, int64_t block) {
    if (!launch->cluster.x) return 0;
    Dim3 at = dim3_position(launch->grid, block), size = launch->cluster;
    return (int)((at.z % size.z * size.y + at.y % size.y) * size.x + at.x % size.x);
}

// The block that is dealt in this turn: the clusters in order, and in each the blocks by rank.
static inline int64_t launch_block_in_turn(const Launch *launch, int64_t turn) {
    if (!launch->cluster.x) return turn;
    Dim3 grid = launch->grid, size = launch->cluster;
    Dim3 clusters = {grid.x / size.x, grid.y / size.y, grid.z / size.z};
    Dim3 outer = dim3_position(clusters, turn / dim3_count(size));
    Dim3 inner = dim3_position(size, turn % dim3_count(size));
    return ((outer.z * size.z + inner.z) * grid.y + outer.y * size.y + inner.y) * grid.x +
           outer.x * size.x + inner.x;
}

// The blocks of the busiest SM, if they are dealt to all SMs in turn.
static inline int64_t launch_rounds(const Launch *launch, int64_t sms) {
    return (dim3_count(launch->grid) + sms - 1) / sms;
}

static inline bool launch_allows_block(const Launch *launch, Dim3 block) {
    Dim3 required = launch->required_block;
    if (required.x) return block.x == required.x && block.y == required.y && block.z == required.z;
    // Sizes that nothing has checked yet could overflow as integers.
    double threads = (double)block.x * (double)block.y * (double)block.z;
    return !launch->block_bound || threads <= (double)launch->block_bound;
}

typedef struct Define {
    const char *name, *value;
} Define;

// One --arg or --symbol. For `file:PATH` the caller has read the file.
typedef struct Argument {
    const char *text;
    const uint8_t *file_bytes;
    size_t file_length;
    const char *variable; // that a --symbol sets
} Argument;

typedef LIST(Argument) ArgumentList;

// What the command line says; it replaces the workload's own.
typedef struct LaunchOptions {
    Dim3 grid, block, cluster;        // x is 0 if not given
    int64_t regs, barriers, carveout; // or NOT_GIVEN
    int64_t dynamic_smem;
    const Define *defines;
    size_t define_count;
    bool no_places;
    bool keeps_meanings; // of a trace's instructions, for the check of its work
    const char *kernel;  // or NULL
    const Argument *arguments;
    size_t argument_count;
    const Argument *symbols; // in order of name
    size_t symbol_count;
} LaunchOptions;

#define LAUNCH_OPTIONS_NONE                                                                        \
    ((LaunchOptions){.regs = NOT_GIVEN, .barriers = NOT_GIVEN, .carveout = NOT_GIVEN})
