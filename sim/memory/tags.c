#include "memory/tags.h"

#include <stdlib.h>

#include "base/alloc.h"

Tags tags_create(int64_t lines) {
    size_t sets = (size_t)divide_up(lines, TAG_WAYS);
    return (Tags){.index = NEW(TagSet, sets), .tags = NEW(Tag, sets * TAG_WAYS), .sets = sets};
}

void tags_release(Tags *tags) {
    free(tags->index);
    free(tags->tags);
}
