// The tutorial's three transposes, as a program that checks them.
#include <cstdio>
#include <vector>

constexpr int n = 1024;

__global__ void naive(const int *in, int *out) {
    int x = blockIdx.x * 32 + threadIdx.x, y = blockIdx.y * 32 + threadIdx.y;
    for (int j = 0; j < 32; j += 8) out[x * n + y + j] = in[(y + j) * n + x];
}

template <int pitch> __global__ void tiled(const int *in, int *out) {
    __shared__ int tile[32][pitch];
    int x = threadIdx.x, y = threadIdx.y, left = blockIdx.x * 32, top = blockIdx.y * 32;
    for (int j = 0; j < 32; j += 8) tile[y + j][x] = in[(top + y + j) * n + left + x];
    __syncthreads();
    for (int j = 0; j < 32; j += 8) out[(left + y + j) * n + top + x] = tile[x][y + j];
}

int main() {
    std::vector<int> matrix(n * n), result(n * n);
    size_t bytes = n * n * sizeof(int);
    for (int i = 0; i < n * n; i++) matrix[i] = i;
    int *in, *out, wrong = 0;
    cudaMalloc(&in, bytes);
    cudaMalloc(&out, bytes);
    cudaMemcpy(in, matrix.data(), bytes, cudaMemcpyHostToDevice);
    for (auto kernel : {naive, tiled<32>, tiled<33>}) {
        cudaMemset(out, 0, bytes);
        kernel<<<dim3(n / 32, n / 32), dim3(32, 8)>>>(in, out);
        cudaMemcpy(result.data(), out, bytes, cudaMemcpyDeviceToHost);
        for (int i = 0; i < n * n; i++) wrong += result[i] != matrix[i % n * n + i / n];
    }
    printf("%d results are wrong\n", wrong);
    return wrong != 0;
}
