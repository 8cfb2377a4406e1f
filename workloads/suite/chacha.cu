// Encrypts with the ChaCha20 stream cipher, whose rounds only add, rotate and exclusive-or.
// limit: ALU pipe
// grid: 16/SM
// block: 256
// args: random:64:u32 random:256K/SM:u32
static __device__ void quarter_round(unsigned &a, unsigned &b, unsigned &c, unsigned &d) {
    a += b, d ^= a, d = __funnelshift_l(d, d, 16);
    c += d, b ^= c, b = __funnelshift_l(b, b, 12);
    a += b, d ^= a, d = __funnelshift_l(d, d, 8);
    c += d, b ^= c, b = __funnelshift_l(b, b, 7);
}

extern "C" __global__ void chacha(const unsigned *__restrict__ key, unsigned *text) {
    unsigned counter = blockIdx.x * blockDim.x + threadIdx.x, start[16], x[16];
    for (int i = 0; i < 16; i++) x[i] = start[i] = i == 12 ? counter : key[i];
#pragma unroll 1
    for (int round = 0; round < 20; round += 2) {
        for (int i = 0; i < 4; i++) quarter_round(x[i], x[4 + i], x[8 + i], x[12 + i]);
        for (int i = 0; i < 4; i++)
            quarter_round(x[i], x[4 + (i + 1) % 4], x[8 + (i + 2) % 4], x[12 + (i + 3) % 4]);
    }
    text += blockIdx.x * 16 * 256 + threadIdx.x;
    for (int i = 0; i < 16; i++) text[i * 256] ^= x[i] + start[i];
}
