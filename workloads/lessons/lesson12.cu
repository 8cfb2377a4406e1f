// A row's work grows with the square of its number.
__global__ void rows(float *out, bool longest_first) {
    int row = longest_first ? gridDim.x - 1 - blockIdx.x : blockIdx.x;
    int trips = 2400 * row * row / (gridDim.x * gridDim.x);
    float x = threadIdx.x;
    for (int i = 0; i < trips; i++) x = x * x + 1;
    out[row * blockDim.x + threadIdx.x] = x;
}

int main() {
    float *out;
    cudaMalloc(&out, 384 * 1024 * sizeof(float));
    for (bool longest_first : {false, true}) rows<<<384, 1024>>>(out, longest_first);
    return cudaDeviceSynchronize();
}
