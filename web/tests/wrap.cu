// wrap.sass is this as Compiler Explorer lists it with no filters: nvcc -arch=sm_89 -cubin -Xptxas -O1, then nvdisasm -c -g -hex.
__global__ void wrap(const float *x, float *y, int n) { int i = blockIdx.x * blockDim.x + threadIdx.x; for (int k = 0; k < n % 7; k++) y[i] += x[(i + k) % n]; }
