// fires: mask-merges
kernel void k(global uint *out, global const uint *in, uint n) {
    uint i = get_global_id(0), x = in[i];
    bool seen = x & 1;
    if (x & 2) {
        out[i] = 1;
        seen = true;
    }
    out[i] += seen;
}
