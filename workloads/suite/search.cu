// Binary searches in a sorted index, in which every load waits for the one before.
// limit: latency
// grid: 1/SM
// block: 64
// args: data:ascending:8K/SM:1G data:uniform:256/SM:1G zeros:1K/SM i32:8K/SM i32:256/SM
extern "C" __global__ void search(const int *__restrict__ sorted, const int *__restrict__ queries,
                                  int *places, int count, int query_count) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < query_count;
         i += gridDim.x * blockDim.x) {
        int wanted = queries[i], low = 0;
        for (int span = count; span > 1; span -= span / 2)
            if (sorted[low + span / 2] <= wanted) low += span / 2;
        places[i] = low;
    }
}
