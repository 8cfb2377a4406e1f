// The teacher's part. It exits with 0 only if the result is right, and else its last line says why.
#include "transpose.h"

#include <cstdio>
#include <random>
#include <vector>

int main() {
    const int side = 1024;
    std::vector<float> given(side * side), found(side * side);
    std::minstd_rand random(2026);
    for (float &value : given) value = random();

    size_t bytes = given.size() * sizeof(float);
    float *in, *out;
    cudaMalloc(&in, bytes);
    cudaMalloc(&out, bytes);
    cudaMemcpy(in, given.data(), bytes, cudaMemcpyHostToDevice);
    transpose(in, out, side);
    cudaMemcpy(found.data(), out, bytes, cudaMemcpyDeviceToHost);

    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            if (found[row * side + column] == given[column * side + row]) continue;
            printf("row %d, column %d of the result does not hold row %d, column %d of the input\n", row, column,
                   column, row);
            return 1;
        }
    }
}
