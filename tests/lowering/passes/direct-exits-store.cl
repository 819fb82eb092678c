// keeps: direct-exits
kernel void k(global uint *out, global const uint *in, uint n) {
    uint i = get_global_id(0), x = in[i];
    if (x & 1) {
        out[i] = 1;
        return;
    }
    out[i] = x;
}
