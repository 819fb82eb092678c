// Fix: Pass the mode as an argument. It lives in a scalar register, s_cmp sets SCC, and the wave
//   branches as one. EXEC is never written.
// wavesim: -O0 --grid 1024 --group 64 --arg data=iota --arg mode=1

kernel void scale(global int *data,
                  int mode) {
  int i = get_global_id(0);
  int x = data[i];
  if (mode == 1)
    x = x * 3 + 1;
  else
    x = x * 5 - 1;
  data[i] = x;
}
