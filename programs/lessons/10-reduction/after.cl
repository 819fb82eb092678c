// Fix: Pack the live lanes at the front. There are as many additions, but far fewer waves issue
//   them: press ] to see the others skip the arm.
// wavesim: -O0 --grid 4096 --group 256 --arg data=iota

kernel void total(global int *data) {
  local int part[256];
  uint id = get_local_id(0);
  part[id] = data[get_global_id(0)];
  for (uint s = 128; s > 0; s /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (id < s)
      part[id] += part[id + s];
  }
  if (id == 0)
    data[get_global_id(0)] = part[0];
}
