// Fix: Make groups of whole waves, round the grid up, and check the bound. Fewer waves run. The
//   spare lanes of the last one are launched, and then return.
// Follow: 87
// wavesim: -O0 --grid 2816 --group 64 --arg n=2800
// wavesim: --arg sum=[2800] --arg a=[2800]:iota --arg b=[2800]:iota

kernel void add(global int *sum,
                global const int *a,
                global const int *b,
                int n) {
  int i = get_global_id(0);
  if (i >= n) return;
  int x = a[i];
  int y = b[i];
  sum[i] = x + y;
}
