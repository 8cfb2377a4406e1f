#include "memory/tags.h"

#include "base/alloc.h"

Tags tags_create(int64_t lines) {
    int64_t sets = divide_up(lines, TAG_WAYS);
    return (Tags){.tags = NEW(Tag, (size_t)sets * TAG_WAYS), .sets = (uint64_t)sets};
}
