// Gathers: each load's address depends on the load before.
kernel void chase(global uint *sums, global const uint *table, uint hops) {
    uint id = get_global_id(0), at = id;
    for (uint i = 0; i < hops; i++) at = table[at & 0xffff] * 2654435761u >> 11 ^ id;
    atomic_add(&sums[id % 256], at);
}
