// How many Collatz steps take each of 1 to 64 down to 1?
// Each lane leaves the loop at its own time, and the wave runs until the slowest has.
// wavesim: --grid 64 --expect steps=0,1,7,2,5,8,16,3,19,6
kernel void collatz(global uint *steps) {
    uint i = get_global_id(0);
    uint n = i + 1, count = 0;
    while (n != 1) {
        if (n % 2 == 0)
            n = n / 2;
        else
            n = 3 * n + 1;
        count++;
    }
    steps[i] = count;
}
