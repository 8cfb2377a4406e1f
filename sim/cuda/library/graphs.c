// Graphs. A node is added after those that it depends on, so running them in that order is right.
#include "cuda/library/copies.h"
#include "cuda/library/launch.h"

#include <stdlib.h>
#include <string.h>

static void node_set(Node *node, Work work) {
    void *details = alloc_zeroed(1, work.bytes + 1);
    if (work.bytes) memcpy(details, work.details, work.bytes);
    free((void *)node->work.details);
    node->work = (Work){work.perform, details, work.bytes};
}

Node *graph_add(Graph *graph, Work work) {
    Node *node = NEW(Node, 1);
    node_set(node, work);
    // NOLINTNEXTLINE(bugprone-sizeof-expression): the list does hold pointers
    return *LIST_PUSH(graph->nodes) = node;
}

API CudaStatus cudaGraphCreate(Graph **graph) {
    *graph = NEW(Graph, 1);
    return CUDA_OK;
}

API CudaStatus cudaGraphDestroy(Graph *graph) {
    if (!graph) return noted(CUDA_INVALID_VALUE);
    for (size_t i = 0; i < graph->nodes.count; i++) {
        free((void *)graph->nodes.items[i]->work.details);
        free(graph->nodes.items[i]);
    }
    free((void *)graph->nodes.items);
    free(graph);
    return CUDA_OK;
}

// An executable graph is a copy too.
API CudaStatus cudaGraphClone(Graph **copy, const Graph *graph) {
    if (!copy || !graph) return noted(CUDA_INVALID_VALUE);
    *copy = NEW(Graph, 1);
    for (size_t i = 0; i < graph->nodes.count; i++)
        graph_add(*copy, graph->nodes.items[i]->work)->origin = graph->nodes.items[i];
    return CUDA_OK;
}

API CudaStatus cudaGraphLaunch(const Graph *graph, Stream *stream) {
    LOCKED;
    if (!graph) return noted(CUDA_INVALID_VALUE);
    CudaStatus status = CUDA_OK;
    for (size_t i = 0; status == CUDA_OK && i < graph->nodes.count; i++)
        status = submit(stream, graph->nodes.items[i]->work);
    return status;
}

API CudaStatus cudaGraphGetNodes(const Graph *graph, Node **nodes, size_t *count) {
    for (size_t i = 0; nodes && i < *count; i++)
        nodes[i] = i < graph->nodes.count ? graph->nodes.items[i] : NULL;
    if (!nodes || *count > graph->nodes.count) *count = graph->nodes.count;
    return CUDA_OK;
}

static CudaStatus add_node(Node **node, Graph *graph, Node *const *after, size_t count, Work work) {
    if (!node || !graph || (count && !after)) return noted(CUDA_INVALID_VALUE);
    *node = graph_add(graph, work);
    return CUDA_OK;
}

static CudaStatus perform_nothing(const void *details) {
    (void)details;
    return CUDA_OK;
}

API CudaStatus cudaGraphAddEmptyNode(Node **node, Graph *graph, Node *const *after, size_t count) {
    return add_node(node, graph, after, count, (Work){.perform = perform_nothing});
}

API CudaStatus cudaGraphAddHostNode(Node **node, Graph *graph, Node *const *after, size_t count,
                                    const HostCall *call) {
    return add_node(node, graph, after, count, WORK(perform_host_call, *call));
}

API CudaStatus cudaGraphAddKernelNode(Node **node, Graph *graph, Node *const *after, size_t count,
                                      const Invocation *invocation) {
    Work work;
    CudaStatus status = launch_work(invocation, (Manner){0}, &work);
    if (status != CUDA_OK) return noted(status);
    status = add_node(node, graph, after, count, work);
    free((void *)work.details);
    return status;
}

API CudaStatus cudaGraphKernelNodeSetParams(Node *node, const Invocation *invocation) {
    Work work;
    CudaStatus status = node ? launch_work(invocation, (Manner){0}, &work) : CUDA_INVALID_VALUE;
    if (status != CUDA_OK) return noted(status);
    node_set(node, work);
    free((void *)work.details);
    return CUDA_OK;
}

API CudaStatus cudaGraphExecKernelNodeSetParams(Graph *ready, const Node *origin,
                                                const Invocation *invocation) {
    for (size_t i = 0; i < ready->nodes.count; i++)
        if (ready->nodes.items[i]->origin == origin)
            return cudaGraphKernelNodeSetParams(ready->nodes.items[i], invocation);
    return noted(CUDA_INVALID_VALUE);
}

typedef enum Update { UPDATE_DONE, UPDATE_OTHER_SHAPE = 2, UPDATE_OTHER_KIND } Update;

typedef struct UpdateResult {
    Update update;
    const Node *node, *after;
} UpdateResult;

API CudaStatus cudaGraphExecUpdate(Graph *ready, const Graph *graph, UpdateResult *result) {
    if (!ready || !graph || !result) return noted(CUDA_INVALID_VALUE);
    Node *const *old = ready->nodes.items, *const *new = graph->nodes.items;
    *result = (UpdateResult){
        .update = ready->nodes.count == graph->nodes.count ? UPDATE_DONE : UPDATE_OTHER_SHAPE};
    for (size_t i = 0; !result->update && i < graph->nodes.count; i++)
        if (old[i]->work.perform != new[i]->work.perform)
            *result = (UpdateResult){.update = UPDATE_OTHER_KIND, .node = new[i]};
    if (result->update) return noted(CUDA_GRAPH_UPDATE_FAILED);
    for (size_t i = 0; i < graph->nodes.count; i++) node_set(old[i], new[i]->work);
    return CUDA_OK;
}

API CudaStatus cudaGraphAddMemcpyNode(Node **node, Graph *graph, Node *const *after, size_t count,
                                      const Copy3D *parameters) {
    Copy copy = copy_of_3d(parameters);
    return add_node(node, graph, after, count, WORK(perform_copy, copy));
}

API CudaStatus cudaGraphAddMemcpyNode1D(Node **node, Graph *graph, Node *const *after, size_t count,
                                        void *to, const void *from, size_t bytes,
                                        Direction direction) {
    Copy copy = copy_of_bytes(to, from, bytes, direction);
    return add_node(node, graph, after, count, WORK(perform_copy, copy));
}

typedef struct SetParameters {
    void *to;
    size_t pitch;
    uint32_t pattern, pattern_bytes;
    size_t elements, rows;
} SetParameters;

API CudaStatus cudaGraphAddMemsetNode(Node **node, Graph *graph, Node *const *after, size_t count,
                                      const SetParameters *set) {
    uint32_t bytes = set->pattern_bytes;
    if (bytes != 1 && bytes != 2 && bytes != 4) return noted(CUDA_INVALID_VALUE);
    Copy copy = set_of_rows(set->to, set->pitch, set->pattern, bytes, set->elements, set->rows);
    return add_node(node, graph, after, count, WORK(perform_copy, copy));
}
