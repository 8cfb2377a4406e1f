// Each addition needs the result of the one before it.
template <int count> __global__ void chain(float *out) {
    float x = threadIdx.x;
#pragma unroll
    for (int i = 0; i < count; i++) x += 1;
    out[threadIdx.x] = x;
}

int main() {
    float *out;
    cudaMalloc(&out, 32 * sizeof(float));
    // The difference between the two is the time of 100 additions.
    chain<100><<<1, 32>>>(out);
    chain<200><<<1, 32>>>(out);
    return cudaDeviceSynchronize();
}
