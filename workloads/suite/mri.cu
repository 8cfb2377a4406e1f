// Sums the sines and cosines of 512 samples at each voxel, as MRI reconstruction does.
// limit: SFU pipe
// grid: 16/SM
// block: 256
// args: random:64K/SM:f32 random:8K:f32 zeros:32K/SM
extern "C" __global__ void mri(const float4 *__restrict__ voxels, const float4 *__restrict__ scan,
                               float2 *image) {
    __shared__ float4 samples[512];
    int i = blockIdx.x * 256 + threadIdx.x;
    samples[threadIdx.x] = scan[threadIdx.x];
    samples[threadIdx.x + 256] = scan[threadIdx.x + 256];
    float4 voxel = voxels[i];
    float2 sum = {};
    __syncthreads();
#pragma unroll 8
    for (float4 sample : samples) {
        float phase = sample.x * voxel.x + sample.y * voxel.y + sample.z * voxel.z;
        sum = {sum.x + sample.w * __cosf(phase), sum.y + sample.w * __sinf(phase)};
    }
    image[i] = sum;
}
