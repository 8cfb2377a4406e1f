// The memory system as one SM sees it when it stands for them all. It answers at once.
#pragma once
#include "memory/estimate/l2.h"
#include "memory/port.h"

typedef struct Estimate Estimate;

// `sharing` has an element for each of the workload's buffers.
Estimate *estimate_create(const Hardware *hardware, const Workload *workload,
                          const BufferSharing *sharing, int block_slots);
void estimate_destroy(Estimate *estimate);

// Earlier work has written these bytes, and new writes push out those that are still dirty.
void estimate_inherit_dirty(Estimate *estimate, int64_t bytes);

Port *estimate_port(Estimate *estimate);

// From now on the requests of this slot stand for those of as many SMs.
void estimate_start_block(Estimate *estimate, int slot, int64_t sms);

MemoryCounters estimate_counters(const Estimate *estimate);
