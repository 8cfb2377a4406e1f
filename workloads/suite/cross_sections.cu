// Looks up nuclear cross-sections at scattered energies, as Monte Carlo neutron transport does.
// limit: L2
// grid: 4/SM
// block: 256
// args: random:16K/SM:f32 data:uniform:1K/SM:1M zeros:4K/SM u32:1K/SM
extern "C" __global__ void cross_sections(const float4 *__restrict__ table,
                                          const unsigned *__restrict__ energies, float *totals,
                                          unsigned entries) {
    int particle = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned energy = energies[particle];
    float above = (energy & 255) / 256.0f, total = 0;
#pragma unroll 4
    for (unsigned nuclide = 1; nuclide <= 8; nuclide++) {
        float4 entry = table[__umulhi((energy + nuclide) * 2654435761u * nuclide, entries)];
        total += (entry.x + above * entry.y) * (entry.z + above * entry.w);
    }
    totals[particle] = total;
}
