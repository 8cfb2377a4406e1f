// C = A B, where both A and B have a row for each k. A thread computes T x T outputs.
template <int T> __global__ void product(const float *a, const float *b, float *c, int n, int depth) {
    __shared__ float of_a[16][16 * T], of_b[16][16 * T];
    int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * 16 * T, left = blockIdx.x * 16 * T;
    float sums[T][T] = {};
    for (int first = 0; first < depth; first += 16) {
        for (int j = 0; j < T; j++) {
            of_a[y][j * 16 + x] = a[(first + y) * n + top + j * 16 + x];
            of_b[y][j * 16 + x] = b[(first + y) * n + left + j * 16 + x];
        }
        __syncthreads();
        for (int k = 0; k < 16; k++)
            for (int i = 0; i < T; i++)
                for (int j = 0; j < T; j++) sums[i][j] += of_a[k][i * 16 + y] * of_b[k][j * 16 + x];
        __syncthreads();
    }
    for (int i = 0; i < T; i++)
        for (int j = 0; j < T; j++) c[(top + i * 16 + y) * n + left + j * 16 + x] = sums[i][j];
}

int main() {
    const int n = 2048, depth = 128;
    float *a, *b, *c;
    cudaMalloc(&a, depth * n * sizeof(float));
    cudaMalloc(&b, depth * n * sizeof(float));
    cudaMalloc(&c, n * n * sizeof(float));
    product<1><<<dim3(128, 128), dim3(16, 16)>>>(a, b, c, n, depth);
    product<2><<<dim3(64, 64), dim3(16, 16)>>>(a, b, c, n, depth);
    product<4><<<dim3(32, 32), dim3(16, 16)>>>(a, b, c, n, depth);
    product<8><<<dim3(16, 16), dim3(16, 16)>>>(a, b, c, n, depth);
    return cudaDeviceSynchronize();
}
