// Where the blocks of a thread block cluster can run: on different SMs of one group.
#pragma once
#include "model/hardware.h"
#include "model/launch.h"

// Each group is a run of SMs. This is the number after the last SM of the one that `first` starts.
int64_t cluster_group_end(const Hardware *hardware, int64_t first);

// How many clusters of that size the GPU holds at once.
int64_t clusters_resident(const Hardware *hardware, int64_t size, int64_t blocks_per_sm);

// Fails for a cluster that the hardware would refuse.
bool clusters_check(const Hardware *hardware, const Launch *launch, Error *error);
