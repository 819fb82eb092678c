// keeps: mask-merges
kernel void k(global uint *out, global const uint *in, uint n) {
    uint i = get_global_id(0), x = in[i];
    bool chosen = x & 1, other = x & 4;
    if (x & 2) {
        out[i] = 1;
        chosen = other;
    }
    out[i] += chosen;
}
