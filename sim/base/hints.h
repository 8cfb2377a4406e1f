// Hints that keep the common path of a hot loop short and straight.
#pragma once
#include <stddef.h>
#include <stdint.h> // defines __GLIBC__, whatever was included before

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define OUT_OF_LINE __attribute__((noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define INLINE_CALLEES __attribute__((flatten))

enum { HOST_LINE_BYTES = 64 };

// Tells the host that this will be used soon. Without the empty statement, gcc takes a function
// that only prefetches to have no effect, and drops its calls.
static inline void prefetch(const void *address) {
    __builtin_prefetch(address);
    __asm__ volatile("");
}

// Brings a range into the host's cache. It reads, since some hosts drop a long run of prefetches.
static inline void prefetch_between(const void *first, const void *end) {
    const volatile char *bytes = first;
    ptrdiff_t count = (const char *)end - (const char *)first;
    for (ptrdiff_t at = 0; at < count; at += HOST_LINE_BYTES) (void)bytes[at];
    if (count) (void)bytes[count - 1];
}

// With gcc on x86-64, a hot loop is also built for AVX2 and FMA, and chosen as the program starts.
#if defined(__x86_64__) && defined(__GLIBC__) && __GNUC__ >= 12 &&                                 \
    !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define VECTORISED __attribute__((target_clones("arch=x86-64-v3", "default")))
#else
#define VECTORISED
#endif

// For the helpers of such loops, which gcc would otherwise call in their baseline form.
#define LANE_HELPER static inline __attribute__((always_inline))
