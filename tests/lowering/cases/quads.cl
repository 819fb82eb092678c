/* No other compiler of OpenCL C has these built-ins. Each expected value follows from the comments. */

/* Lanes 1 and 6 leave, so the others are 0b10111101. */
kernel void killed(global uint *out) {
    uint id = get_global_id(0);
    amdgcn_kill(id != 1 && id != 6);
    out[id] = sub_group_ballot(1).x;
}

/* The squares are 0 1 / 4 9 and 16 25 / 36 49. Lane 1 stores nothing, yet still serves its quad. */
kernel void demoted(global float *across, global float *down) {
    uint id = get_global_id(0);
    amdgcn_wqm_demote(id != 1);
    float square = id * id, ddx = quad_ddx(square), ddy = quad_ddy(square);
    across[id] = amdgcn_live_mask() ? ddx : -1;
    down[id] = ddy;
}

/* Sums and differences of denormals are zero, but moving one or its sign keeps it. */
kernel void flushed(global uint *out, global const float *tiny) {
    uint id = get_global_id(0);
    float x = tiny[id], sum = sub_group_reduce_add(x), ddx = quad_ddx(x);
    if (id) return;
    out[0] = as_uint(sum);
    out[1] = as_uint(ddx);
    out[2] = as_uint(x + x);
    out[3] = as_uint(-x);
    out[4] = as_uint(FLT_MIN / (tiny[1] > 0 ? 1 : 4));
    out[5] = as_uint(sqrt(x));
    out[6] = convert_int_rtp(x);
}
