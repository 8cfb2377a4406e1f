// The GPU's one dispatcher. It deals the blocks in order, each to the SM that has had room longest.
// The blocks of a cluster go together, to the emptiest SMs of the next group that has room.
#pragma once
#include "sm/sm.h"
#include "sm/wakeups.h"

typedef struct Dispatcher {
    const DecodedKernel *kernel;
    int64_t dealt, blocks;
    int64_t first_wave; // blocks, which go to the SMs in turn
    int sm_count;
    Heap vacancies; // the SMs, by the cycle from which they have a slot free
    Ticks interval, turn;

    int *free_slots; // of each SM, if the launch has clusters; else NULL
    int next_group;  // its first SM
    Cycle room_from; // for the next cluster; END_OF_TIME until a vacancy has made some
} Dispatcher;

Dispatcher dispatcher_create(const DecodedKernel *kernel, int sm_count);
void dispatcher_release(Dispatcher *dispatcher);

void dispatcher_add_vacancy(Dispatcher *dispatcher, int sm, Cycle from);

// When it may deal the next block, as far as it knows; or END_OF_TIME.
Cycle dispatcher_next(const Dispatcher *dispatcher);

// Offers the SMs the blocks that start in the cycles [start, end).
void dispatcher_deal(Dispatcher *dispatcher, Sm *const *sms, Cycle start, Cycle end);
