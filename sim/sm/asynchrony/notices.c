// The notices of one SM, in order of time and then of posting.
#include "sm/asynchrony/state.h"

static bool comes_first(const Notice *a, const Notice *b) {
    return a->time != b->time ? a->time < b->time : a->order < b->order;
}

void notices_post(Sm *sm, Notice notice) {
    Asynchrony *own = sm->asynchrony;
    notice.order = own->posted++;
    size_t at = own->notices.count;
    (void)LIST_PUSH(own->notices);
    Notice *heap = own->notices.items;
    for (; at && comes_first(&notice, &heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = notice;
    own->signals_under_way += notice.kind != NOTICE_TIME_LIMIT;
    sm->next_notice = heap->time;
    sm->admission.next = min64(sm->admission.next, notice.time);
}

Notice notices_take(Sm *sm) {
    Asynchrony *own = sm->asynchrony;
    size_t count = --own->notices.count, at = 0;
    Notice *heap = own->notices.items, first = heap[0], last = heap[count];
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += child + 1 < count && comes_first(&heap[child + 1], &heap[child]);
        if (!comes_first(&heap[child], &last)) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    own->signals_under_way -= first.kind != NOTICE_TIME_LIMIT;
    sm->next_notice = count ? heap->time : END_OF_TIME;
    return first;
}
