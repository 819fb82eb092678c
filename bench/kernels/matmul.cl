// A matrix product: one contiguous load and one that neighbours share, for each multiplication.
kernel void matmul(global uint *c, global const uint *a, global const uint *b, uint n) {
    uint id = get_global_id(0), row = id / n, column = id % n, total = 0;
    for (uint k = 0; k < n; k++) total += a[row * n + k] * b[k * n + column];
    c[id] = total;
}
