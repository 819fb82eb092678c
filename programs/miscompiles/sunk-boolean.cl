kernel void k(global uint *out) {
    uint t = get_global_id(0);
    uint u5 = 0;
    uint i6 = 0;
    for (;;) {
        i6++;
        u5 = i6;
        if (i6 < (t & 2)) continue;
        for (uint i7 = 0; out[0] & 1; 0) out[0]++;
        if (i6 >= 2) break;
    }
    out[t + 1] = u5;
}
