// Fix: Never make one lane wait for another of its wave. One atomic add does the whole job.
// wavesim: -O0 --grid 32 --group 32 --arg count=[1]:zeros --expect count=32

kernel void tally(global int *count) {
  atomic_add(count, 1);
}
