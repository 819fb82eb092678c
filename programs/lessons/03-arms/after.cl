// Fix: Deal the items so that a wave has only even ones or only odd ones. The other arm then
//   gets no lane, and s_cbranch_execz jumps over it.
// wavesim: -O0 --grid 1024 --group 64

kernel void arms(global uint *out) {
  uint t = get_global_id(0);
  uint i = (t & 511) * 2 + (t >> 9);
  uint x = i;
  if (i & 1) {
    for (uint k = 0; k < 8; k++)
      x = x * 3 + k;
  } else {
    for (uint k = 0; k < 8; k++)
      x = x * 5 + k;
  }
  out[i] = x;
}
