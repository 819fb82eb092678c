// keeps: simple-if
kernel void k(global uint *out, global const uint *in, uint n) {
    uint i = get_global_id(0), x = in[i];
    if (x & 1) {
        out[i] = 1;
        amdgcn_kill(x & 2);
    }
    out[i] += x;
}
