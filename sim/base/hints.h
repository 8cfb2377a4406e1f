// Hints that keep the common path of a hot loop short and straight.
#pragma once

#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define OUT_OF_LINE __attribute__((noinline))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define INLINE_CALLEES __attribute__((flatten))
