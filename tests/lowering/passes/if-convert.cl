// fires: if-convert
kernel void k(global uint *out, global const uint *in, uint n) {
    uint i = get_global_id(0), x = in[i];
    if (x & 1) x += 100;
    else x ^= n;
    out[i] = x;
}
