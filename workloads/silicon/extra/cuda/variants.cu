// The microbenchmarks of the first set at other widths and amounts of parallelism.
#include "micro.cuh"

CHAIN(fadd, Fadd, 3) CHAIN(ffma, Ffma, 3) CHAIN(ffma, Ffma, 6) CHAIN(dfma, Dfma, 3) CHAIN(dfma, Dfma, 6)
CHAIN(imad, Imad, 3) CHAIN(shf, Shf, 3) CHAIN(mufu, Mufu, 3) CHAIN(shfl, Shfl, 3) CHAIN(shfl, Shfl, 6)
HMMA(3) HMMA(6)
COPY(8, uint8_t, 4) COPY(16, uint16_t, 4) COPY(32, float, 3) COPY(32, float, 6)
COPY(64, float2, 1) COPY(64, float2, 2) COPY(64, float2, 4) COPY(128, float4, 3)
SUM(32, float, 2) SUM(32, float, 6) SUM(64, float2, 1) SUM(64, float2, 4) SUM(128, float4, 2) SUM(128, float4, 3)
MIX(8) MIX(48) MIX(96) MIX(256)
BARRIER(4) BARRIER(48)
PRESSURE(48, 32) PRESSURE(48, 40) PRESSURE(64, 56) PRESSURE(96, 80)

KERNEL once64(float2 *dst, const float2 *src) { dst[GID] = src[GID]; }
KERNEL fill32(float *dst, float v) { dst[GID] = v; }
