// Fix: Make groups of whole waves, round the grid up, and check the bound. Fewer waves run. The
//   spare lanes of the last one are launched, and then return.
// Follow: 8
// wavesim: -O0 --grid 320 --group 64 --arg n=280 --arg sum=[280] --arg a=[280]:iota --arg b=[280]:iota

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
