// Fix: Guard the work, not the barrier. Every lane reaches it, and the check finds nothing.
// Follow: 1
// wavesim: -O0 --grid 64 --group 64 --arg data=iota --arg n=52

kernel void reverse(global int *data,
                    int n) {
  local int copy[64];
  int i = get_local_id(0);
  if (i < n) copy[i] = data[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  if (i < n) data[i] = copy[n - 1 - i];
}
