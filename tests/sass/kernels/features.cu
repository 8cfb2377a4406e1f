// Kernels that show values as the offsets of stores. tests/sass/features.c says what each should be.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>
#include <cuda_pipeline.h>
#include <mma.h>

#define SHOW(value) shown[(unsigned)(value)] = 0
#define ROLLED _Pragma("unroll 1")
constexpr unsigned ALL = ~0U;

__global__ void exchange(volatile char *shown) {
    namespace cg = cooperative_groups;
    unsigned t = threadIdx.x, v = t * t;
    SHOW(__shfl_up_sync(ALL, v, 3));
    SHOW(__shfl_down_sync(ALL, v, 2, 8));
    SHOW(__shfl_xor_sync(ALL, v, 5));
    SHOW(__shfl_sync(ALL, v, 3, 16));
    SHOW(__ballot_sync(ALL, t % 3 == 0));
    SHOW(__any_sync(ALL, t == 40) + 2 * __all_sync(ALL, t < 40));
    SHOW(__match_any_sync(ALL, t / 4));
    SHOW(cg::reduce(cg::tiled_partition<16>(cg::this_thread_block()), t, cg::plus<unsigned>()));
    SHOW(__syncthreads_count(t % 5 == 0));
    SHOW(!!__syncthreads_or(t == 63) + 2 * !!__syncthreads_and(t != 63));
}

__global__ void collatz(volatile char *shown) {
    unsigned steps = 0;
    ROLLED for (unsigned n = threadIdx.x + 1; n != 1; steps++) {
        if (steps == 100) return;
        n = n % 2 ? 3 * n + 1 : n / 2;
    }
    SHOW(steps);
}

__device__ __noinline__ int fibonacci(int n) {
    return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}

__device__ __noinline__ int increment(int *anywhere) {
    return ++*anywhere;
}

__global__ void calls(volatile char *shown, int *global) {
    __shared__ int shared[64];
    int t = threadIdx.x, local[4];
    SHOW(fibonacci(t % 9));
    shared[t] = 100;
    global[t] = 200;
    ROLLED for (int k = 0; k < 4; k++) local[k] = 300 + k;
    SHOW(increment(t % 3 == 0 ? &shared[t] : t % 3 == 1 ? &global[t] : &local[t % 4]));
    SHOW(shared[t] + global[t] + local[t % 4]);
}

__constant__ short primes[8] = {2, 3, 5, 7, 11, 13, 17, -19};
__device__ int squares[4] = {0, 1, 4, 9};
__device__ int counter;

__global__ void tables(volatile char *shown) {
    unsigned t = threadIdx.x;
    SHOW(primes[t % 8]);
    SHOW(squares[t % 4]);
    SHOW(atomicAdd(&counter, 2));
}

__global__ void cases(volatile char *shown, const int *zeros) {
    int t = threadIdx.x;
    switch (t % 8 + zeros[0]) {
    case 0: SHOW(t + 1); break;
    case 1: SHOW(zeros[t] + 2), SHOW(0); break;
    case 2: SHOW(t * t); break;
    case 3: SHOW(__popc(t)), SHOW(1), SHOW(2); break;
    case 4: SHOW(t << zeros[1]); break;
    case 5: SHOW(t ^ 21), SHOW(zeros[2]); break;
    case 6: break;
    default: SHOW(t / 3);
    }
}

__global__ void atomics(volatile char *shown, int *global) {
    __shared__ int bins[4];
    __shared__ float total;
    int t = threadIdx.x;
    bins[t % 4] = total = 0;
    __syncthreads();
    atomicAdd(&bins[t % 4], 1);
    atomicAdd(&total, t);
    atomicMin(&global[0], 7 - t);
    atomicOr(&global[1], 1 << t % 16);
    atomicInc((unsigned *)&global[2], 9);
    atomicAdd((double *)&global[4], 0.5);
    for (int old = global[3], seen; (seen = atomicCAS(&global[3], old, old + t)) != old;) old = seen;
    __syncthreads();
    volatile int *now = global;
    SHOW(bins[t % 4]), SHOW(total), SHOW(now[0]), SHOW(now[1]), SHOW(now[2]), SHOW(now[3]);
    SHOW(*(volatile double *)&now[4]);
}

__global__ void lock(volatile char *shown, volatile int *state) {
    while (atomicCAS((int *)state, 0, 1)) continue;
    state[1] = state[1] + 1;
    __threadfence();
    atomicExch((int *)state, 0);
    __syncthreads();
    SHOW(state[1]);
}

__global__ void staged(volatile char *shown, const int4 *source) {
    __shared__ int4 stage[64];
    int t = threadIdx.x;
    stage[t].w = 1;
    __pipeline_memcpy_async(&stage[t], &source[t], 16, 4);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    SHOW(stage[63 - t].z + stage[63 - t].w);
}

// Element k of A is k % 7 - 3 and of B, k % 5. Each thread shows four elements of A x B + 1.
template <typename Factor, typename Sum, typename Layout>
__global__ void multiply(volatile char *shown) {
    using namespace nvcuda::wmma;
    __shared__ __align__(32) Factor a[256], b[256];
    __shared__ __align__(32) Sum c[256];
    ROLLED for (int k = threadIdx.x; k < 256; k += 64) a[k] = k % 7 - 3, b[k] = k % 5;
    __syncthreads();
    fragment<matrix_a, 16, 16, 16, Factor, row_major> left;
    fragment<matrix_b, 16, 16, 16, Factor, Layout> right;
    fragment<accumulator, 16, 16, 16, Sum> sums;
    fill_fragment(sums, 1);
    load_matrix_sync(left, a, 16);
    load_matrix_sync(right, b, 16);
    mma_sync(sums, left, right, sums);
    store_matrix_sync(c, sums, 16, mem_row_major);
    __syncthreads();
    ROLLED for (int k = threadIdx.x; k < 256; k += 64) SHOW((int)c[k]);
}
template __global__ void multiply<half, float, nvcuda::wmma::row_major>(volatile char *);
template __global__ void multiply<half, half, nvcuda::wmma::col_major>(volatile char *);
template __global__ void multiply<signed char, int, nvcuda::wmma::col_major>(volatile char *);

struct Shape {
    short rows;
    char step;
    double scale;
};

__global__ void by_value(volatile char *shown, char first, Shape shape) {
    if (first < 0) printf("negative\n");
    SHOW(first + shape.rows * shape.step * shape.scale + blockIdx.y * gridDim.x + threadIdx.z * blockDim.y);
}
