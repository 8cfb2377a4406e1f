#include "study/shard.h"

#include <string.h>

bool shard_parse(const char *text, Shard *shard, Error *error) {
    const char *slash = strchr(text, '/');
    int64_t part = 0;
    if (!slash || !text_to_integer(text, (size_t)(slash - text), &part) ||
        !text_to_integer(slash + 1, strlen(slash + 1), &shard->count) || part < 1 ||
        part > shard->count || shard->count > INT32_MAX)
        return error_set(error, "--shard takes I/N, with I from 1 to N, not '%.60s'", text);
    shard->index = part - 1;
    return true;
}
