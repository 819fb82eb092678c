// Whole-wave mode. A scan hands values from lane to lane, through lanes that are off as well, so
// the lowering turns every lane on, gives the idle ones a neutral value, and then puts EXEC back.
// Here the odd values add up among themselves while the even ones wait.
// wavesim: --grid 12 --arg in=3,8,5,2,2,7,1,4,6,9,0,11
// wavesim: --expect sums=3,0,8,0,0,15,16,0,0,25,0,36 --expect largest=11
kernel void whole_wave(global uint *sums, global uint *largest, global const uint *in) {
    uint i = get_global_id(0), x = in[i];
    if (x % 2) {
        sums[i] = sub_group_scan_inclusive_add(x);
        *largest = sub_group_reduce_max(x);
    }
}
