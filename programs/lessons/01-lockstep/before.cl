// Lesson: Lanes move in lockstep
// Question: This adds 2800 numbers in work-groups of 70. A wave has 32 or 64 lanes, and never
//   spans two groups. How many lanes work in the last wave of a group?
// Answer: Six. The others are never launched, yet the wave issues every instruction as if it
//   were full. Step with the arrow keys: all live lanes take each step together.
// Follow: 2
// wavesim: -O0 --grid 2800 --group 70

kernel void add(global int *sum,
                global const int *a,
                global const int *b) {
  int i = get_global_id(0);
  int x = a[i];
  int y = b[i];
  sum[i] = x + y;
}
