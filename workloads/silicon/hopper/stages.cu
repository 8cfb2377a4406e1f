// The GEMM with one block on each SM, by its stages, tile and cluster.
#include "gemm.cuh"

template <typename Product, int groups, int cluster = 1> void run_stages(int m, int n, int k) {
    run_gemm<Product, groups, 2, cluster>(m, n, k, 120 << 10);
    run_gemm<Product, groups, 3, cluster>(m, n, k, 120 << 10);
    run_gemm<Product, groups, 4, cluster>(m, n, k, 120 << 10);
}

int main() {
    run_stages<Ss128, 2>(1024, 2048, 2048);
    run_stages<Ss256, 2>(2048, 2048, 1024);
    run_stages<Ss64, 1>(512, 1024, 4096);
    run_stages<Ss128, 2, 2>(2048, 2048, 1024);
}
