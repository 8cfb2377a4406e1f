#include "sass/heap.h"

#include "sass/decode/op.h"

static uint64_t end_before(const DeviceHeap *heap, size_t index) {
    return index ? heap->taken.items[index - 1].address + heap->taken.items[index - 1].bytes
                 : heap->base;
}

uint64_t device_heap_top(const DeviceHeap *heap) {
    return end_before(heap, heap->taken.count);
}

// Returns the number of pieces if there is none.
static size_t find_gap(DeviceHeap *heap, uint64_t bytes) {
    size_t count = heap->taken.count, at = 0;
    if (heap->refused && bytes >= heap->refused) return count;
    while (at < count && heap->taken.items[at].address - end_before(heap, at) < bytes) at++;
    if (at == count) heap->refused = bytes;
    return at;
}

// It looks for a gap only once the top is used up.
uint64_t device_heap_take(DeviceHeap *heap, uint64_t bytes) {
    if (bytes > heap->bytes) return 0;
    bytes = (uint64_t)round_up(max64((int64_t)bytes, 1), HEAP_ALIGNMENT);
    size_t count = heap->taken.count, at = count;
    if (device_heap_top(heap) + bytes > heap->base + heap->bytes) {
        at = find_gap(heap, bytes);
        if (at == count) return 0;
    }
    (void)LIST_PUSH(heap->taken);
    HeapPiece *piece = &heap->taken.items[at];
    memmove(piece + 1, piece, (count - at) * sizeof *piece);
    *piece = (HeapPiece){end_before(heap, at), bytes};
    return piece->address;
}

bool device_heap_give_back(DeviceHeap *heap, uint64_t address) {
    size_t at = heap->taken.count;
    while (at > 0 && heap->taken.items[at - 1].address > address) at--;
    if (at == 0 || heap->taken.items[at - 1].address != address) return false;
    heap->refused = 0;
    HeapPiece *piece = &heap->taken.items[at - 1];
    memmove(piece, piece + 1, (heap->taken.count-- - at) * sizeof *piece);
    return true;
}
