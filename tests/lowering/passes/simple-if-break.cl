// keeps: simple-if
kernel void k(global uint *out, global const uint *in, uint n) {
    uint i = get_global_id(0), x = in[i];
    for (uint trip = 0; trip < n; trip++) {
        if (x >> trip & 1) {
            out[i] += 10;
            if (x & 4) break;
        }
        out[i]++;
    }
}
