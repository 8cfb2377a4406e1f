// The bookkeeping of a kernel's malloc and free. It lies outside the memory that it hands out.
#pragma once
#include "base/alloc.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct HeapPiece {
    uint64_t address, bytes;
} HeapPiece;

// Release it with free(heap.taken.items).
typedef struct DeviceHeap {
    uint64_t base, bytes;
    uint64_t refused;      // the least size that no gap held since the last free, or 0
    LIST(HeapPiece) taken; // in order of address
} DeviceHeap;

uint64_t device_heap_take(DeviceHeap *heap, uint64_t bytes); // 0 if there is no room
bool device_heap_give_back(DeviceHeap *heap,
                           uint64_t address);     // false unless device_heap_take gave it
uint64_t device_heap_top(const DeviceHeap *heap); // above all that is taken
