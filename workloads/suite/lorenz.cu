// Integrates an ensemble of Lorenz systems in double precision by the midpoint method.
// limit: FP64 pipe
// grid: 4/SM
// block: 256
// args: random:32K/SM:f64 f64:0.001 i32:160
static __device__ double3 advanced(double3 from, double3 at, double step) {
    return {from.x + step * (10 * (at.y - at.x)), from.y + step * (at.x * (28 - at.z) - at.y),
            from.z + step * (at.x * at.y - 8.0 / 3 * at.z)};
}

extern "C" __global__ void lorenz(double *states, double step, int steps) {
    int i = blockIdx.x * blockDim.x + threadIdx.x, count = gridDim.x * blockDim.x;
    double3 state = {states[i], states[count + i], states[2 * count + i]};
    for (int n = 0; n < steps; n++) state = advanced(state, advanced(state, state, step / 2), step);
    states[i] = state.x;
    states[count + i] = state.y;
    states[2 * count + i] = state.z;
}
