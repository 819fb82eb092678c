kernel void k(global uint *out, global const uint *in) {
    uint t = get_global_id(0);
    bool b3 = 0;
    uint v4 = 0;
    uint i9 = 0;
    for (;;) {
        i9++;
        if (b3) v4 = 1;
        b3 ^= 1;
        if (i9 < in[t]) continue;
        for (uint i10 = 0; i10 < (v4 & 3); i10++) v4 *= 3u;
        if (i9 >= 5) break;
    }
    out[t] = v4;
}
