// fires: fold
kernel void k(global uint *out, global const uint *in, uint n) {
    uint i = get_global_id(0), x = in[i];
    out[i] = (uint)((ulong)x * 8 + (3 << 2) - 0) ^ 0;
}
