// Raises numbers to a power modulo a prime by Montgomery multiplication, as cryptography does.
// limit: IMAD pipe
// grid: 16/SM
// block: 256
// args: random:64K/SM:u32 u32:2013265921 u32:2013265919 i32:48
static __device__ unsigned product(unsigned a, unsigned b, unsigned prime, unsigned inverse) {
    unsigned long long whole = (unsigned long long)a * b;
    return (whole + (unsigned long long)((unsigned)whole * inverse) * prime) >> 32;
}

extern "C" __global__ void modular_power(uint4 *numbers, unsigned prime, unsigned inverse,
                                         int squarings) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    uint4 v = numbers[i];
    unsigned x[] = {v.x >> 2, v.y >> 2, v.z >> 2, v.w >> 2};
#pragma unroll 4
    for (int n = 0; n < squarings; n++)
        for (unsigned &value : x) {
            value = product(value, value, prime, inverse);
            value = min(value, value - prime);
        }
    numbers[i] = {x[0], x[1], x[2], x[3]};
}
