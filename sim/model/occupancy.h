// How many blocks of a launch fit on an SM, by the rules of NVIDIA's occupancy calculator.
#pragma once
#include "model/hardware.h"
#include "model/launch.h"

typedef enum Resource {
    RESOURCE_BLOCKS,
    RESOURCE_WARPS,
    RESOURCE_REGISTERS,
    RESOURCE_SHARED_MEMORY,
    RESOURCE_BARRIERS,
    RESOURCE_COUNT
} Resource;

#define NO_LIMIT INT64_MAX

// CUDA's, on every GPU.
enum { MAX_BLOCK_Z = 64, MAX_GRID_X = INT32_MAX, MAX_GRID_YZ = 65535 };

typedef struct Occupancy {
    int64_t blocks_per_sm, warps_per_block;
    int64_t limit[RESOURCE_COUNT];     // blocks that each resource allows, or NO_LIMIT
    int64_t per_block[RESOURCE_COUNT]; // allocated to a block, after rounding
    int64_t capacity[RESOURCE_COUNT];
    unsigned limiters; // as NVIDIA names them: the exhausted resources, and after barriers the next
    int64_t carveout;  // the one asked for, made legal; else the smallest that holds the blocks
} Occupancy;

const char *resource_name(Resource resource); // "shared_memory"

// Ignores the grid. Gives 0 blocks for a block that cannot launch.
Occupancy occupancy_compute(const Hardware *hardware, const Launch *launch);

// Bit r is set if limit[r] equals blocks_per_sm.
unsigned occupancy_exhausted(const Occupancy *occupancy);

// The blocks that the whole GPU holds at once. Clusters can leave some of its SMs unused.
int64_t occupancy_wave(const Hardware *hardware, const Launch *launch, int64_t blocks_per_sm);

double occupancy_pct(const Occupancy *occupancy); // the theoretical one

// Fails, with the cause and the nearest remedy, for a launch that the hardware would refuse.
bool occupancy_check_launch(const Hardware *hardware, const Launch *launch, Error *error);
