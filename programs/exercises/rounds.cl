kernel void rounds(global uint *out, global const uint *in) {
    uint t = get_local_id(0), v = in[t], steps = 0;
    for (uint round = 0; round < 2; round++)
        for (uint left = v; left; left--) steps++;
    out[t] = steps;
}
