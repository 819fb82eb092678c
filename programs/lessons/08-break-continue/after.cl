// Fix: Only note the hit, and break. The costly part then runs once, after the loop, for all the
//   lanes that had one.
// wavesim: -O0 --grid 1024 --group 64 --arg data=[6144]:random:100

kernel void search(global uint *found,
                   global uint *data) {
  uint i = get_global_id(0), x = 0;
  for (uint k = 0; k < 6; k++) {
    uint v = data[i * 6 + k];
    if (v & 1) continue;
    if (v >= 50) {
      x = v;
      break;
    }
  }
  if (x != 0)
    for (uint j = 0; j < 6; j++)
      x = x * x + j;
  found[i] = x;
}
