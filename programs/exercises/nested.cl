kernel void nested(global uint *out, global const uint *in) {
    uint t = get_local_id(0), v = in[t];
    if (v > 2) {
        if (v & 1) out[t] = 1;
        else out[t] = 2;
    }
}
