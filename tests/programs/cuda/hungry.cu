// A kernel whose occupancy is limited by its registers.
__global__ void hungry(float *data) {
    float own[56];
    for (int k = 0; k < 56; k++) own[k] = data[k * 256 + threadIdx.x];
#pragma unroll 1
    for (int j = 0; j < 4; j++)
        for (int k = 0; k < 56; k++) own[k] = own[k] * own[(k + 1) % 56] + j;
    float sum = 0;
    for (int k = 0; k < 56; k++) sum += own[k];
    data[16384 + blockIdx.x * 256 + threadIdx.x] = sum;
}

int main() {
    float *data;
    cudaMalloc(&data, 1 << 20);
    hungry<<<132, 256>>>(data);
    return cudaDeviceSynchronize();
}
