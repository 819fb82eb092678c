// The hardware's atomics are 32 bits wide, so one on a byte merges its field into the word, in a
// compare-and-swap loop. Lanes that share a word succeed one to a trip: the loop is divergent.
// The first counter wraps round without carrying into its neighbour.
// wavesim: --grid 12 --arg counts=[8]:254,0,0,0,0,0,0,0 --arg bins=0,0,0,1,2,2,5,5,5,5,7,1
// wavesim: --expect counts=1,2,2,0,0,4,0,1
kernel void byte_atomics(global uchar *counts, global const uint *bins) {
    __sync_fetch_and_add(&counts[bins[get_global_id(0)]], 1);
}
