// Microbenchmarks for mechanisms that the first set leaves open. Every `zero` is 0, which the compiler cannot know.
#include "micro.cuh"

// Each trip reads 16 bytes from each of READS planes, and writes their sum to each of WRITES planes.
template <int READS, int WRITES> __device__ void streams(float4 *dst, const float4 *src, int trips) {
    unsigned threads = gridDim.x * blockDim.x, plane = threads * trips, i = GID;
#pragma unroll 1
    for (int t = 0; t < trips; t++, i += threads) {
        float4 v[READS + 1], sum = {};
        for (int j = 0; j < READS; j++) v[j] = src[i + j * plane];
        for (int j = 0; j < READS; j++) sum = {sum.x + v[j].x, sum.y + v[j].y, sum.z + v[j].z, sum.w + v[j].w};
        for (int j = 0; j < WRITES; j++) dst[i + j * plane] = sum;
    }
}
#define STREAMS(r, n) KERNEL read##r##_write##n(float4 *dst, const float4 *src, int trips) { streams<r, n>(dst, src, trips); }
STREAMS(2, 1) STREAMS(3, 1) STREAMS(7, 1) STREAMS(1, 2) STREAMS(0, 1)

// The grid writes (mask + 1) 16-byte elements over and over.
KERNEL rewrite(float4 *dst, int trips, unsigned mask, float v) {
    unsigned i = GID;
#pragma unroll 1
    for (int t = 0; t < trips; t++, i += gridDim.x * blockDim.x) dst[i & mask] = make_float4(v, v, v, v);
}

// The grid copies (mask + 1) 16-byte elements over and over.
KERNEL recopy(float4 *dst, const float4 *src, int trips, unsigned mask) {
    unsigned i = GID;
#pragma unroll 1
    for (int t = 0; t < trips; t++, i += gridDim.x * blockDim.x) dst[i & mask] = src[i & mask];
}

// As `reread`, over any number of elements.
KERNEL reread_any(float *out, const float4 *src, int trips, unsigned size) {
    unsigned i = (blockIdx.x * blockDim.x * 4 + threadIdx.x) % size, step = gridDim.x * blockDim.x * 4 % size;
    float acc = 0;
#pragma unroll 1
    for (int t = 0; t < trips; t++) {
        float4 v[4];
        for (int j = 0; j < 4; j++) v[j] = src[i + j * blockDim.x];
        for (int j = 0; j < 4; j++) acc += total(v[j]);
        i = min(i + step, i + step - size);
    }
    out[GID] = acc;
}

// One warp makes dependent loads, `step` words apart, around a ring of `size` words. src is 0.
KERNEL hop(int *out, const int *src, int trips, unsigned step, unsigned size) {
    unsigned i = threadIdx.x;
#pragma unroll 1
    for (int t = 0; t < trips; t++) {
#pragma unroll
        for (int k = 0; k < 4; k++) {
            i += step + src[i];
            i = min(i, i - size);
        }
    }
    out[GID] = i;
}

// Neighbouring lanes write words `stride` apart, within (mask + 1) words.
KERNEL scatter(float *dst, int trips, unsigned stride, unsigned mask) {
    unsigned i = GID * stride;
#pragma unroll 1
    for (int t = 0; t < trips; t++, i += gridDim.x * blockDim.x * stride) dst[i & mask] = 1;
}

// Neighbouring lanes read words `stride` apart, within (mask + 1) words, four loads in flight.
KERNEL sparse(float *out, const float *src, int trips, unsigned stride, unsigned mask) {
    unsigned i = (blockIdx.x * blockDim.x * 4 + threadIdx.x) * stride;
    float acc = 0;
#pragma unroll 1
    for (int t = 0; t < trips; t++, i += gridDim.x * blockDim.x * 4 * stride) {
        float v[4];
        for (int j = 0; j < 4; j++) v[j] = src[(i + j * blockDim.x * stride) & mask];
        for (int j = 0; j < 4; j++) acc += v[j];
    }
    out[GID] = acc;
}

__device__ inline unsigned fold(unsigned v) { return v; }
__device__ inline unsigned fold(uint2 v) { return v.x ^ v.y; }
__device__ inline unsigned fold(uint4 v) { return v.x ^ v.y ^ v.z ^ v.w; }

// Lanes share an element in runs of `run`; there are `distinct` elements, `stride` apart.
struct Pattern {
    unsigned run, distinct, stride;
    __device__ unsigned element() const { return threadIdx.x % 32 / run % distinct * stride; }
};

// Eight independent loads per trip, GAP bytes apart.
template <int GAP, class T> __device__ void load_rate(unsigned *out, const T *at, int trips, int zero) {
    unsigned acc = 0;
#pragma unroll 1
    for (int t = 0; t < trips; t++, at += zero) {
        T v[8];
        for (int j = 0; j < 8; j++) v[j] = at[j * GAP / sizeof(T)];
        for (int j = 0; j < 8; j++) acc ^= fold(v[j]);
    }
    out[GID] = acc;
}

template <class T> __device__ T *shared_words() {
    extern __shared__ uint4 words[];
    return reinterpret_cast<T *>(words);
}

template <class T> __device__ void store_rate(T *at, int trips, int zero) {
    T v = {threadIdx.x};
#pragma unroll 1
    for (int t = 0; t < trips; t++, at += zero) {
        for (int j = 0; j < 8; j++) at[j * 1024 / sizeof(T)] = v;
        asm volatile("" ::: "memory");
    }
}

#define PATTERN int trips, unsigned run, unsigned distinct, unsigned stride, int zero
#define ELEMENT Pattern{run, distinct, stride}.element()
#define RATES(bits, T) \
    KERNEL __launch_bounds__(1024, 1) ldg##bits(unsigned *out, const T *src, PATTERN) { load_rate<8192>(out, src + ELEMENT, trips, zero); } \
    KERNEL __launch_bounds__(1024, 1) lds##bits(unsigned *out, PATTERN) { load_rate<1024>(out, shared_words<T>() + ELEMENT, trips, zero); } \
    KERNEL sts##bits(PATTERN) { store_rate(shared_words<T>() + ELEMENT, trips, zero); }
RATES(32, unsigned) RATES(64, uint2) RATES(128, uint4)

// Threads share a word in runs of `run`; the grid uses `distinct` words, `stride` apart.
KERNEL red_global(float *sums, int trips, unsigned run, unsigned distinct, unsigned stride) {
    float *at = sums + GID / run % distinct * stride;
#pragma unroll 1
    for (int t = 0; t < trips; t++) atomicAdd(at, 1.f);
}

// The same, but each atomic waits for the result of the last.
KERNEL atom_global(unsigned *sums, int trips, unsigned run, unsigned distinct, unsigned stride) {
    unsigned *at = sums + GID / run % distinct * stride, v = threadIdx.x;
#pragma unroll 1
    for (int t = 0; t < trips; t++) v = atomicAdd(at, v);
}

KERNEL atom_shared(PATTERN) {
    unsigned *at = shared_words<unsigned>() + ELEMENT;
#pragma unroll 1
    for (int t = 0; t < trips; t++, at += zero)
        for (int j = 0; j < 8; j++) atomicAdd(at + j * 256, threadIdx.x);
}

// Streams 16 bytes per thread and trip into shared memory, with STAGES copies in flight.
template <int STAGES> __device__ void prefetch(const float4 *src, int trips) {
    unsigned slot = __cvta_generic_to_shared(shared_words<float4>() + threadIdx.x), i = GID;
#pragma unroll 1
    for (int t = 0; t < trips; t++, i += gridDim.x * blockDim.x) {
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(slot + t % STAGES * blockDim.x * 16), "l"(src + i));
        asm volatile("cp.async.commit_group;");
        asm volatile("cp.async.wait_group %0;" ::"n"(STAGES - 1));
    }
    asm volatile("cp.async.wait_group 0;");
}
KERNEL async1(const float4 *src, int trips) { prefetch<1>(src, trips); }
KERNEL async4(const float4 *src, int trips) { prefetch<4>(src, trips); }

// BODY additions per trip in ILP chains: short bodies show the cost of a branch, long ones the instruction cache.
template <int BODY, int ILP> __device__ void loop(float *out, int trips) {
    float x[ILP];
    for (int j = 0; j < ILP; j++) x[j] = threadIdx.x + j;
#pragma unroll 1
    for (int t = 0; t < trips; t++) {
#pragma unroll
        for (int k = 0; k < BODY; k++) Fadd::step(x[k % ILP], 0, 0);
    }
    for (int j = 1; j < ILP; j++) x[0] += x[j];
    out[GID] = x[0];
}
#define LOOP(body, ilp) KERNEL loop##body(float *out, int trips) { loop<body, ilp>(out, trips); }
LOOP(1, 1) LOOP(4, 4) LOOP(16, 4) LOOP(1024, 4) LOOP(2560, 4)

// The inner loop makes from 1 to `ways` trips, depending on the lane.
KERNEL uneven(float *out, int trips, unsigned ways) {
    float x = threadIdx.x;
#pragma unroll 1
    for (int t = 0; t < trips; t++) {
#pragma unroll 1
        for (unsigned n = 0; n <= (threadIdx.x + t) % ways; n++)
            for (int k = 0; k < 8; k++) Fadd::step(x, x, x);
    }
    out[GID] = x;
}

struct Wide {
    using T = unsigned long long;
    static __device__ void step(T &x, unsigned a) { asm volatile("mad.wide.u32 %0, %1, %2, %0;" : "+l"(x) : "r"(unsigned(x)), "r"(a)); }
};
struct Half {
    using T = unsigned;
    static __device__ void step(T &x, unsigned a) { asm volatile("fma.rn.f16x2 %0, %0, %0, %1;" : "+r"(x) : "r"(a)); }
};
struct Convert {
    using T = unsigned;
    static __device__ void step(T &x, unsigned) { x = __float2int_rz(__uint_as_float(x)); }
};
struct Popc {
    using T = unsigned;
    static __device__ void step(T &x, unsigned) { asm volatile("popc.b32 %0, %0;" : "+r"(x)); }
};
struct Special {
    using T = unsigned;
    static __device__ void step(T &x, unsigned) {
        unsigned id;
        asm volatile("mov.u32 %0, %%warpid;" : "=r"(id));
        x += id;
    }
};
struct Add {
    using T = float;
    static __device__ void step(T &x, unsigned) { Fadd::step(x, x, x); }
};
struct Multiply {
    using T = int;
    static __device__ void step(T &x, unsigned) { Imad::step(x, 0, 3); }
};
struct Rotate {
    using T = int;
    static __device__ void step(T &x, unsigned a) { Shf::step(x, x, a); }
};
struct Exponent {
    using T = float;
    static __device__ void step(T &x, unsigned) { Mufu::step(x, x, x); }
};
struct Double {
    using T = double;
    static __device__ void step(T &x, unsigned) { asm volatile("add.rn.f64 %0, %0, 0d3ff8000000000000;" : "+d"(x)); }
};

// 48 steps per trip of A in ILP chains, each followed by OTHERS steps of B in four chains.
template <class A, int ILP, class B, int OTHERS> __device__ void pair(typename A::T *out, int trips, unsigned seed) {
    typename A::T x[ILP];
    typename B::T y[4];
    for (int j = 0; j < ILP; j++) x[j] = threadIdx.x + j;
    for (int j = 0; j < 4; j++) y[j] = threadIdx.x * seed + j;
#pragma unroll 1
    for (int t = 0; t < trips; t++) {
#pragma unroll
        for (int k = 0; k < 48; k++) {
            A::step(x[k % ILP], seed);
            for (int j = 0; j < OTHERS; j++) B::step(y[(k * OTHERS + j) % 4], seed);
        }
    }
    for (int j = 1; j < ILP; j++) x[0] += x[j];
    if (OTHERS) x[0] += y[0] + y[1] + y[2] + y[3];
    out[GID] = x[0];
}
#define PAIR(name, A, ilp, B, others) KERNEL name(A::T *out, int trips, unsigned seed) { pair<A, ilp, B, others>(out, trips, seed); }
#define ALONE(name, A) PAIR(name##_ilp1, A, 1, Add, 0) PAIR(name##_ilp4, A, 4, Add, 0)
ALONE(wide, Wide) ALONE(hfma2, Half) ALONE(f2i, Convert) ALONE(popc, Popc) ALONE(dadd, Double) PAIR(s2r_ilp1, Special, 1, Add, 0)
PAIR(imad_fadd, Multiply, 4, Add, 1) PAIR(shf_fadd, Rotate, 4, Add, 1) PAIR(shf_imad, Rotate, 4, Multiply, 1)
PAIR(mufu_fadd, Exponent, 4, Add, 4) PAIR(dadd_fadd, Double, 4, Add, 1)

// Dependent loads from the kernel's own arguments, which are 0.
struct Words {
    unsigned at[2];
};
KERNEL ldc_chain(unsigned *out, int trips, const __grid_constant__ Words words) {
    unsigned x = threadIdx.x >> 10;
#pragma unroll 1
    for (int t = 0; t < trips; t++) {
#pragma unroll
        for (int k = 0; k < 16; k++) x = words.at[x];
    }
    out[GID] = x;
}
