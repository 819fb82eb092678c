// fires: if-break
kernel void k(global uint *out, global const uint *in, uint n) {
    uint i = get_global_id(0), x = in[i];
    do x += 3;
    while (x < 9);
    out[i] = x;
}
