// keeps: divide-by-constants
kernel void k(global uint *out, global const uint *in, uint n) {
    uint i = get_global_id(0), x = in[i];
    out[i] = x * 1000 / n;
}
