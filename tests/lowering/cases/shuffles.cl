/* The warp idioms of CUDA, in one wave of 8 work-items. The expected values are worked out from the
 * definitions in docs/language.md. */
kernel void relative(global int *up, global long *down, global float *flipped) {
    int i = get_local_id(0);
    up[i] = sub_group_shuffle_up(10 * i, i == 7 ? UINT_MAX : 3);
    down[i] = sub_group_shuffle_down(-1L << 32 | i, i == 1 ? UINT_MAX : 2) + (1L << 32);
    flipped[i] = sub_group_shuffle_xor(i + 0.5f, 5);
}

kernel void idioms(global int *tree, global int *butterfly, global int *scan) {
    int i = get_local_id(0), a = 1 << i, b = a, c = a;
    for (int step = 4; step; step /= 2) a += sub_group_shuffle_down(a, step);
    for (int step = 4; step; step /= 2) b += sub_group_shuffle_xor(b, step);
    for (int step = 1; step < 8; step *= 2) {
        int below = sub_group_shuffle_up(c, step);
        if (i >= step) c += below;
    }
    if (i == 0) *tree = a;
    butterfly[i] = b;
    scan[i] = c;
}

kernel void non_uniform(global int *sums, global int *votes) {
    int i = get_local_id(0);
    if (i % 2 == 0) return;
    sums[i] = 100 * sub_group_non_uniform_reduce_add(i) + sub_group_non_uniform_scan_exclusive_add(i);
    votes[i] = 100 * sub_group_non_uniform_all(i & 1) + 10 * sub_group_non_uniform_any(i == 2) +
               sub_group_non_uniform_broadcast(i, 5);
}
