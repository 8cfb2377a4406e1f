// What the application kernels share.
#pragma once

#define KERNEL extern "C" __global__ void
#define GID (blockIdx.x * blockDim.x + threadIdx.x)

// Buffers hold only zeros or ones, so kernels that need varied data add a hash to what they load.
__device__ inline unsigned scramble(unsigned h) {
    h *= 2654435761u;
    h = (h ^ h >> 15) * 2246822519u;
    return h ^ h >> 13;
}
