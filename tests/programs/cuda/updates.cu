// Memory pools, graphs that change after they are built, and warps that compute the same element.
#include "check.h"

__global__ void add(int *values, int amount) { values[threadIdx.x] += amount; }

// Every warp of the block has the same threadIdx.x, and stores on each trip.
__global__ void accumulate(int *sums, const int *terms, int count) {
    for (int i = 0; i < count; i++) sums[threadIdx.x] += terms[i];
}

static int *from_a_pool() {
    cudaMemPool_t pool;
    uint64_t threshold = 1 << 20, kept = 0;
    int *values, reuses = 0;
    CHECK(cudaDeviceGetDefaultMemPool(&pool, 0));
    CHECK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
    CHECK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept));
    CHECK(cudaMemPoolGetAttribute(pool, cudaMemPoolReuseAllowOpportunistic, &reuses));
    printf("threshold %d, reuse %d\n", int(kept), reuses);
    CHECK(cudaMallocFromPoolAsync(&values, 32 * sizeof(int), pool, nullptr));
    CHECK(cudaMemset(values, 0, 32 * sizeof(int)));
    return values;
}

static cudaGraph_t graph_of(int count, cudaKernelNodeParams *launch, cudaGraphNode_t *node) {
    cudaGraph_t graph;
    CHECK(cudaGraphCreate(&graph, 0));
    for (int i = 0; i < count; i++) CHECK(cudaGraphAddKernelNode(node, graph, nullptr, 0, launch));
    return graph;
}

static void update_a_graph(int *values) {
    int amount = 1;
    void *arguments[] = {&values, &amount};
    cudaKernelNodeParams launch = {(void *)add, 1, 32, 0, arguments, nullptr};
    cudaGraphNode_t node;
    cudaGraphExec_t ready;
    cudaGraphExecUpdateResultInfo result;
    cudaGraph_t graph = graph_of(1, &launch, &node);
    amount = 20;
    CHECK(cudaGraphKernelNodeSetParams(node, &launch));
    CHECK(cudaGraphInstantiate(&ready, graph));
    CHECK(cudaGraphLaunch(ready, nullptr));
    amount = 300;
    CHECK(cudaGraphExecKernelNodeSetParams(ready, node, &launch));
    CHECK(cudaGraphLaunch(ready, nullptr));
    amount = 4000;
    CHECK(cudaGraphExecUpdate(ready, graph_of(1, &launch, &node), &result));
    CHECK(cudaGraphLaunch(ready, nullptr));
    show("updated", values, 32);
    cudaGraphExecUpdate(ready, graph_of(2, &launch, &node), &result);
    printf("%s, %d\n", cudaGetErrorName(cudaGetLastError()), result.result);
}

int main() {
    int *values = from_a_pool();
    update_a_graph(values);
    accumulate<<<1, dim3(32, 4)>>>(values, random_on_device<int>(64, 100), 64);
    show("accumulated", values, 32);
}
