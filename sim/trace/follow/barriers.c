// Barriers, and the order that they give. Each cuts a warp's life into numbered stretches, and a
// warp's clock has the last stretch of each other warp that is known to lie before it.
#include "trace/follow/state.h"

static void join_clock(const Follower *follower, uint32_t *clock, const uint32_t *other) {
    for (int i = 0; i < follower->warp_count; i++)
        if (other[i] > clock[i]) clock[i] = other[i];
}

void barriers_start_block(Follower *follower) {
    size_t bytes = (size_t)follower->warp_count * sizeof(uint32_t);
    memset(follower->ended_clock, 0, bytes);
    for (Meeting *meeting = follower->meetings; meeting < follower->meetings + MAX_BARRIERS;
         meeting++)
        if (meeting->arrived) *meeting = (Meeting){0};
    for (int i = 0; i < follower->warp_count; i++) {
        follower->warps[i].barrier = -1;
        memset(follower->warps[i].clock, 0, bytes);
        follower->warps[i].clock[i] = 1;
    }
}

static void release_if_complete(Follower *follower, int id) {
    Meeting *meeting = &follower->meetings[id];
    if (!meeting->arrived ||
        meeting->arrived < (meeting->expected ? meeting->expected : follower->running))
        return;
    if (!meeting->expected) join_clock(follower, meeting->clock, follower->ended_clock);
    for (FollowedWarp *warp = follower->warps; warp < follower->warps + follower->warp_count;
         warp++) {
        if (warp->barrier != id) continue;
        warp->barrier = -1;
        join_clock(follower, warp->clock, meeting->clock);
    }
    *meeting = (Meeting){0};
}

void barriers_arrive(const Event *event, const Effect *effect) {
    FollowedWarp *warp = event->warp;
    Meeting *meeting = &event->follower->meetings[effect->barrier];
    meeting->arrived++;
    meeting->expected = (int)(effect->barrier_threads / WARP_SIZE);
    join_clock(event->follower, meeting->clock, warp->clock);
    warp->clock[warp->number]++;
    if (event->instruction->operation == OP_BARRIER) warp->barrier = (int)effect->barrier;
    release_if_complete(event->follower, (int)effect->barrier);
}

void barriers_leave(Follower *follower, const FollowedWarp *warp) {
    follower->running--;
    join_clock(follower, follower->ended_clock, warp->clock);
    for (int id = 0; id < MAX_BARRIERS; id++) release_if_complete(follower, id);
}
