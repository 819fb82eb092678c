// Whole-quad mode. A derivative is the difference between neighbours in a quad of four lanes, so
// a lane that is demoted stays on as a helper for as long as its quad has a live lane. Helpers
// compute, but each store turns them off. A lane that is killed is gone at once.
// Lane 1 helps lane 0; all of lanes 4 to 7 are demoted; lanes 10 and 11 were never launched.
// wavesim: --grid 10 --arg height=1,-3,4,9,-1,-1,-1,-1,100,7 --arg scale=2
// wavesim: --expect slope=-8,0,10,10,0,0,0,0,-186,-186 --expect seen=2,0,2,2,0,0,0,0,0,2
kernel void whole_quad(global float *slope, global int *seen, global const float *height, int scale) {
    uint i = get_global_id(0);
    float h = height[i];
    amdgcn_wqm_demote(h >= 0);
    // One compare serves both choices, so at -O2 SCC is saved across the switch to exact mode.
    slope[i] = quad_ddx(h) * (scale > 0 ? scale : 1);
    int mark = scale > 0 ? scale : -1;
    amdgcn_kill(h < 50);
    seen[i] = mark;
}
