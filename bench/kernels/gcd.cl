// Binary GCD: a divergent loop round divergent branches, so masks are much of the work.
kernel void gcd(global uint *sums) {
    uint id = get_global_id(0), a = (id * 40503u & 0xfffff) | 1, b = id * 69069u >> 12, steps = 0;
    while (b != 0) {
        if (b % 2 == 0) {
            b /= 2;
        } else if (a > b) {
            uint rest = a - b;
            a = b;
            b = rest;
        } else {
            b -= a;
        }
        steps++;
    }
    atomic_add(&sums[id % 256], a + steps);
}
