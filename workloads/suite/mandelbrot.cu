// Draws the Mandelbrot set, where pixels inside it take a hundred times as long as those outside.
// limit: imbalance
// grid: 4x1/SM
// block: 32x4
// args: zeros:2K/SM i32:400
extern "C" __global__ void mandelbrot(int *image, int most) {
    int x = blockIdx.x * blockDim.x + threadIdx.x, width = gridDim.x * blockDim.x;
    int y = blockIdx.y * blockDim.y + threadIdx.y, height = gridDim.y * blockDim.y;
    float2 c = {__fdividef(3.0f * x, width) - 2.2f, __fdividef(3.0f * y, height) - 1.5f}, z = c;
    int steps = 0;
    for (; steps < most && z.x * z.x + z.y * z.y < 4; steps++)
        z = {z.x * z.x - z.y * z.y + c.x, 2 * z.x * z.y + c.y};
    image[y * width + x] = steps;
}
