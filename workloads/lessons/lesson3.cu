// The compiler keeps each x[j] in a register of its own.
template <int chains> __global__ void sums(float *out) {
    float x[chains];
    for (int j = 0; j < chains; j++) x[j] = threadIdx.x + j;
#pragma unroll
    for (int i = 0; i < 1200 / chains; i++)
        for (int j = 0; j < chains; j++) x[j] += 1;
    for (int j = 0; j < chains; j++) out[j * blockDim.x + threadIdx.x] = x[j];
}

int main() {
    float *out;
    cudaMalloc(&out, 128 * sizeof(float));
    sums<1><<<1, 32>>>(out);
    sums<2><<<1, 32>>>(out);
    sums<4><<<1, 32>>>(out);
    sums<2><<<1, 64>>>(out);
    return cudaDeviceSynchronize();
}
