kernel void k(global uint *out) {
    uint t = get_global_id(0);
    bool b4 = 0;
    uint i7 = 0;
    for (;;) {
        i7++;
        uint i8 = 0;
        for (;;) {
            i8++;
            if (b4) {
                if (i8 < 3) continue;
                if (i8 < 0) continue;
            }
            if (i8 < t) continue;
            b4 ^= 1;
            if (i8 >= 3) break;
        }
        if (i7 >= 2) break;
    }
    out[t] = b4;
}
