// Hands libFuzzer's inputs to the target that the build names.
#include "base/alloc.h"
#include "fuzz/targets.h"

#include <stdlib.h>

#ifndef FUZZ_TARGET
#define FUZZ_TARGET fuzz_trace
#endif

int test_one_input(const uint8_t *bytes, size_t length) __asm__("LLVMFuzzerTestOneInput");

int test_one_input(const uint8_t *bytes, size_t length) {
    char *text = alloc_string((const char *)bytes, length);
    FUZZ_TARGET(&(Source){"input", text, length});
    free(text);
    return 0;
}
