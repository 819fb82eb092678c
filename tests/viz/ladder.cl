kernel void ladder(global int *out) {
    int id = get_local_id(0), n = 0;
    if (id >= 28) return;
    while (n < (id & 3)) {
        n++;
        if (id == 7) break;
        if (id & 4) continue;
    }
    if (id & 1) n += 10;
    else n += 20;
    out[id] = n;
}
