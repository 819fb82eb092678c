// fires: hoist
kernel void k(global uint *out, global const uint *in, uint n) {
    uint i = get_global_id(0), x = in[i];
    do x += n * n;
    while (x < 40);
    out[i] = x;
}
