// keeps: if-break
kernel void k(global uint *out, global const uint *in, uint n) {
    uint i = get_global_id(0), x = in[i];
    bool odd = x & 1;
    for (uint trip = 0; trip < n; trip++) {
        if (x & 2) {
            out[i]++;
            if (odd) break;
        }
    }
    out[i] += odd;
}
