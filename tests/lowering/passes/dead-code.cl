// fires: dead-code
kernel void k(global uint *out, global const uint *in, uint n) {
    uint i = get_global_id(0), x = in[i];
    for (uint unused = 1; x < 9; x += 3) unused *= x;
    out[i] = x;
}
