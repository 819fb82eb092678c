kernel void k(global uint *out, global const uint *in) {
    uint t = get_global_id(0);
    uint v = in[t];
    bool b1 = 0;
    uint i2 = 0;
    for (;;) {
        i2++;
        uint i3 = 0;
        for (;;) {
            i3++;
            if (1) {
                uint i4 = 0;
                do b1 ^= 1; while (v && ++i4 < 4);
            }
            if (b1) {
            } else {
                v += 1;
                if (i3 < 2) continue;
            }
            if (i3 < (v & 2)) continue;
            break;
        }
        if (i3 & 6) break;
    }
    out[t] = i2;
}
