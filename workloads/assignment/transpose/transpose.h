// Both matrices are in device memory. `side` is a multiple of 32.
void transpose(const float *in, float *out, int side);
