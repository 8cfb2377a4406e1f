// One step of PageRank, in which each edge adds its source's share to its target with an atomic.
// limit: L2
// grid: 24/SM
// block: 256
// args: data:ascending:6K/SM:768/SM data:uniform:6K/SM:768/SM random:3K/SM:f32 zeros:3K/SM
extern "C" __global__ void pagerank(const int *__restrict__ sources,
                                    const int *__restrict__ targets,
                                    const float *__restrict__ shares, float *ranks) {
    int edge = blockIdx.x * blockDim.x + threadIdx.x;
    atomicAdd(&ranks[targets[edge]], 0.85f * shares[sources[edge]]);
}
