// Integer arithmetic, with every lane live.
kernel void xorshift(global uint *sums, uint rounds) {
    uint id = get_global_id(0), x = id * 2 + 1, total = 0;
    for (uint i = 0; i < rounds; i++) {
        x ^= x << 13;
        x ^= x >> 17;
        x ^= x << 5;
        total += x * 0x9e3779bbu >> 8;
    }
    atomic_add(&sums[id % 256], total);
}
