// fires: mask-merges
kernel void k(global uint *out, global const uint *in, uint n) {
    uint i = get_global_id(0), x = in[i];
    bool large = x & 1;
    if (x & 2) large = in[i] + out[i] > 5;
    out[i] += large;
}
