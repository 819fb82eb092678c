// A waterfall loop. v_readlane_b32 takes its lane number from an SGPR, but here each lane asks for
// its own. So the wave serves the first live lane's number, and every lane that shares it, and
// goes round again for the rest: three trips for these three numbers.
// wavesim: --grid 8 --arg from=5,0,5,2,0,0,2,5 --expect out=50,0,50,20,0,0,20,50
kernel void waterfall(global uint *out, global const uint *from) {
    uint i = get_global_id(0);
    out[i] = sub_group_shuffle(10 * i, from[i]);
}
