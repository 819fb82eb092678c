// Fix: Sort the inputs by how long they take. The lanes of a wave then leave at about the same
//   time, and only the slow waves are slow.
// Follow: 1
// wavesim: -O0 --grid 2048 --group 64
// wavesim: --arg start=1,2,4,8,16,5,32,10,64,3,20,21,128,6,40,42,12,13,80,84,85,24,26,48,52,53,17,96,104,106,113,34,35,11,68,69,70,75,22,23,7,44,45,46,14,15,88,90,92,93,28,29,30,9,56,58,60,61,18,19,112,116,117,120,122,36,37,38,72,74,76,77,81,25,49,50,51,98,99,100,101,102,33,65,66,67,43,86,87,89,57,59,114,115,118,119,39,78,79,105,123,127,111,103,91,121,107,71,47,94,95,31,62,63,124,125,126,41,82,83,27,54,55,108,109,110,73,97

kernel void collatz(global uint *steps,
                    global uint *start) {
  uint i = get_global_id(0);
  uint x = start[i], n = 0;
  while (x != 1) {
    if (x & 1) x = 3 * x + 1;
    else       x = x >> 1;
    n++;
  }
  steps[i] = n;
}
