// Mutations that keep an input valid, which changes of single bytes seldom do.
#include "base/alloc.h"
#include "base/text.h"
#include "model/hardware.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

size_t mutate_bytes(char *bytes, size_t length, size_t room) __asm__("LLVMFuzzerMutate");
size_t mutate(char *bytes, size_t length, size_t room,
              unsigned seed) __asm__("LLVMFuzzerCustomMutator");

static size_t below(unsigned *seed, size_t count) {
    return (size_t)rand_r(seed) % count;
}

// Replaces the first number from `start` with one near a power of two, or with a small one.
static void change_number(const char *start, const char *end, unsigned *seed, Text *out) {
    const char *number = start;
    while (number < end && !isdigit((unsigned char)*number)) number++;
    bool hex = end - number > 1 && number[1] == 'x';
    const char *rest = number + (hex ? 2 : 0);
    while (rest < end && (hex ? isxdigit((unsigned char)*rest) : isdigit((unsigned char)*rest)))
        rest++;
    uint64_t power = UINT64_C(1) << below(seed, below(seed, 2) ? 11 : 64);
    text_add_bytes(out, start, (size_t)(number - start));
    text_printf(out, hex ? "0x%" PRIx64 : "%" PRIu64, power + 1 - below(seed, 4));
    text_add_bytes(out, rest, (size_t)(end - rest));
}

// Adds a line that sets a config key to a value in its range, most often at one of its ends.
static void add_key(unsigned *seed, Text *out) {
    const HardwareKey *key = &hardware_keys[below(seed, hardware_key_count)];
    int64_t between = key->lowest + ((key->highest - key->lowest) >> below(seed, 20));
    int64_t value = (int64_t[]){key->lowest, key->highest, between}[below(seed, 3)];
    text_printf(out, "\n%s: ", key->name);
    if (key->type == KEY_CHOICE)
        text_add(out, key->choices[value]);
    else if (key->type == KEY_DECIMAL)
        text_printf(out, "%.3f", (double)value / MILLI);
    else
        text_printf(out, "%" PRId64, value);
}

// Changes a few bytes in place, since a file of offsets is ruined at once by any that move.
static size_t mutate_window(char *bytes, size_t length, unsigned *seed) {
    size_t window = (size_t)1 << below(seed, 4);
    mutate_bytes(bytes + below(seed, length / window) * window, window, window);
    return length;
}

size_t mutate(char *bytes, size_t length, size_t room, unsigned seed) {
    enum { LONG_INPUT = 1000 };
    if (getenv("FUZZ_BINARY"))
        return length > LONG_INPUT && below(&seed, 20) ? mutate_window(bytes, length, &seed)
                                                       : mutate_bytes(bytes, length, room);
    static const char config_start[] = "extends:";
    if (length < sizeof config_start || below(&seed, 2)) return mutate_bytes(bytes, length, room);
    Text out = {0};
    if (memcmp(bytes, config_start, strlen(config_start)) == 0 && below(&seed, 4)) {
        text_add_bytes(&out, bytes, length);
        for (size_t keys = 1 + below(&seed, 4); keys > 0; keys--) add_key(&seed, &out);
    } else {
        size_t kept = below(&seed, length);
        text_add_bytes(&out, bytes, kept);
        change_number(bytes + kept, bytes + length, &seed, &out);
    }
    length = out.length < room ? out.length : room;
    memcpy(bytes, out.data, length);
    text_free(&out);
    return length;
}
