// The microbenchmarks of the first set at widths and amounts of parallelism that no other set has.
#include "micro.cuh"

CHAIN(fadd, Fadd, 5) CHAIN(ffma, Ffma, 5) CHAIN(dfma, Dfma, 5) CHAIN(imad, Imad, 5) CHAIN(shf, Shf, 5) CHAIN(mufu, Mufu, 6)
HMMA(8)
COPY(16, uint16_t, 2) COPY(32, float, 5) COPY(64, float2, 3) COPY(64, float2, 8) COPY(128, float4, 5)
SUM(32, float, 3) SUM(32, float, 12) SUM(64, float2, 2) SUM(64, float2, 6) SUM(128, float4, 6)
MIX(24) MIX(80) MIX(192)
BARRIER(2) BARRIER(24)

KERNEL once16(uint16_t *dst, const uint16_t *src) { dst[GID] = src[GID]; }
