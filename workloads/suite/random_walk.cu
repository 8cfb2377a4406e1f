// Random walks through a graph, as node embeddings take them: each step needs the last one's load.
// limit: latency
// grid: 1/SM
// block: 64
// args: data:uniform:16K/SM:2K/SM zeros:24K/SM i32:96
extern "C" __global__ void random_walk(const int *__restrict__ neighbours, int *paths, int steps) {
    int walker = blockIdx.x * blockDim.x + threadIdx.x, node = walker * 32;
    unsigned dice = walker;
    for (int step = 0; step < steps; step++) {
        dice = dice * 1664525 + 1013904223;
        node = neighbours[node * 8 + (dice >> 29)];
        paths[step * gridDim.x * blockDim.x + walker] = node;
    }
}
