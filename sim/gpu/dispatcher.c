#include "gpu/dispatcher.h"

#include <stdlib.h>

#include "model/clusters.h"

Dispatcher dispatcher_create(const DecodedKernel *kernel, int sm_count) {
    const Launch *launch = &kernel->workload->launch;
    Dispatcher dispatcher = {.kernel = kernel,
                             .blocks = dim3_count(launch->grid),
                             .first_wave = (int64_t)sm_count * kernel->block_slots,
                             .sm_count = sm_count,
                             .vacancies = heap_create(sm_count * kernel->block_slots),
                             .interval = ticks_from_milli(kernel->hardware->launch.block_interval)};
    if (launch_cluster_blocks(launch) == 1) return dispatcher;
    dispatcher.first_wave = 0;
    dispatcher.free_slots = NEW(int, (size_t)sm_count);
    for (int sm = 0; sm < sm_count; sm++) dispatcher.free_slots[sm] = kernel->block_slots;
    return dispatcher;
}

void dispatcher_release(Dispatcher *dispatcher) {
    free(dispatcher->vacancies.keys);
    free(dispatcher->free_slots);
}

void dispatcher_add_vacancy(Dispatcher *dispatcher, int sm, Cycle from) {
    heap_add(&dispatcher->vacancies, from, sm);
}

Cycle dispatcher_next(const Dispatcher *dispatcher) {
    if (dispatcher->dealt == dispatcher->blocks) return END_OF_TIME;
    Cycle room = dispatcher->dealt < dispatcher->first_wave ? 0 : dispatcher->vacancies.first;
    if (dispatcher->free_slots) room = min64(room, dispatcher->room_from);
    return max64(room, ticks_to_cycles(dispatcher->turn));
}

static void offer_next(Dispatcher *dispatcher, Sm *sm, Cycle time, const ClusterSeats *seats) {
    const Launch *launch = &dispatcher->kernel->workload->launch;
    sm_offer_seated(sm, launch_block_in_turn(launch, dispatcher->dealt++), time, seats);
    dispatcher->turn = max64(dispatcher->turn, ticks_from_cycles(time)) + dispatcher->interval;
}

// Among the SMs from `first` to `end`. Returns the free slots of the fullest that it chose.
static int choose_seats(const Dispatcher *dispatcher, int first, int end, int size,
                        ClusterSeats *seats) {
    int chosen = 0;
    for (int room = dispatcher->kernel->block_slots; room > 0; room--) {
        for (int sm = first; sm < end && chosen < size; sm++)
            if (dispatcher->free_slots[sm] == room) seats->sms[chosen++] = (uint16_t)sm;
        if (chosen == size) return room;
    }
    return 0;
}

// Returns false if no group has room.
static bool deal_cluster(Dispatcher *dispatcher, Sm *const *sms, Cycle time) {
    int size = launch_cluster_blocks(&dispatcher->kernel->workload->launch);
    int start = dispatcher->next_group, first = start, most_room = 0;
    ClusterSeats best, seats = {.first_turn = dispatcher->dealt};
    do {
        int end = (int)cluster_group_end(dispatcher->kernel->hardware, first);
        int room = choose_seats(dispatcher, first, end, size, &seats);
        first = end % dispatcher->sm_count;
        if (room <= most_room) continue;
        most_room = room;
        best = seats;
        dispatcher->next_group = first;
    } while (first != start);
    if (!most_room) return false;
    for (int rank = 0; rank < size; rank++) {
        dispatcher->free_slots[best.sms[rank]]--;
        offer_next(dispatcher, sms[best.sms[rank]], time, &best);
    }
    dispatcher->turn += dispatcher->interval; // a cluster takes a turn of its own
    return true;
}

void dispatcher_deal(Dispatcher *dispatcher, Sm *const *sms, Cycle start, Cycle end) {
    for (Cycle time; (time = max64(dispatcher_next(dispatcher), start)) < end;) {
        if (dispatcher->free_slots) {
            while (dispatcher->vacancies.first <= time)
                dispatcher->free_slots[heap_take(&dispatcher->vacancies)]++;
            dispatcher->room_from = deal_cluster(dispatcher, sms, time) ? time : END_OF_TIME;
            continue;
        }
        int sm = dispatcher->dealt < dispatcher->first_wave
                     ? (int)(dispatcher->dealt % dispatcher->sm_count)
                     : heap_take(&dispatcher->vacancies);
        offer_next(dispatcher, sms[sm], time, &(ClusterSeats){0});
    }
}
