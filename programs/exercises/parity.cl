kernel void parity(global uint *out, global const uint *in) {
    uint t = get_local_id(0), left = in[t];
    bool odd = false;
    do odd = !odd;
    while (--left);
    out[t] = odd;
}
