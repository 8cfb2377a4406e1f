// The gravitational pull on each body from a cluster of 512 others.
// limit: FP32 pipe
// grid: 16/SM
// block: 256
// args: random:64K/SM:f32 random:8K:f32 zeros:64K/SM i32:512
extern "C" __global__ void nbody(const float4 *__restrict__ bodies,
                                 const float4 *__restrict__ cluster, float4 *forces, int count) {
    __shared__ float4 others[256];
    int body = blockIdx.x * 256 + threadIdx.x;
    float4 own = bodies[body], force = {};
    for (int start = 0; start < count; start += 256) {
        others[threadIdx.x] = cluster[start + threadIdx.x];
        __syncthreads();
#pragma unroll 8
        for (float4 other : others) {
            float x = other.x - own.x, y = other.y - own.y, z = other.z - own.z;
            float inverse = rsqrtf(x * x + y * y + z * z + 0.01f);
            float pull = other.w * inverse * inverse * inverse;
            force = {force.x + pull * x, force.y + pull * y, force.z + pull * z};
        }
        __syncthreads();
    }
    forces[body] = force;
}
