// Control flow whose lowering goes wrong in known ways. Expected values are from Oclgrind and PoCL.

// A counter that is uniform inside a loop, and a boolean, both read after lanes left it one by one.
kernel void outlive(global uint *out, global const uint *in, uint limit) {
    uint i = get_global_id(0), trips, scaled = 1;
    bool odd = false;
    for (trips = 0; trips < limit; trips++) {
        odd = !odd;
        scaled = scaled * 3 + 1;
        if (scaled % 7 == in[i] % 7) break;
    }
    out[i] = trips * 1000 + scaled % 100 * 2 + odd;
}

// Values that swap on each trip, where what a lane leaves with is not what the next trip starts with.
kernel void swap(global uint *out, global const uint *in, uint limit) {
    uint i = get_global_id(0), a = in[i], b = 1, count = 0;
    do {
        uint old = a;
        a = b;
        b = old + a;
        count++;
    } while (count < limit && b % 5 != 0);
    out[i] = a * 64 + count;
}

// A uniform break that only the lanes which did not continue can take, and a return from two loops.
uint search(uint x, uint limit) {
    for (uint row = 0; row < 6; row++)
        for (uint column = 0; column < 6; column++) {
            if ((x >> column) & 1) continue;
            if (column + row == limit - 2) break;
            if (row * column == x % 11 + 1) return row * 10 + column;
        }
    return 99;
}

kernel void mixed_exits(global uint *out, global const uint *in, uint limit) {
    uint i = get_global_id(0);
    out[i] = search(in[i], limit);
    if (in[i] % 4 == 0) return;
    out[i] += 100 * search(in[i] / 2, limit);
}

// No lane takes the arm, so its endless loop and its stray scalar load must be skipped.
kernel void untaken(global uint *out, global const uint *in, uint limit) {
    uint i = get_global_id(0), x = in[i];
    if (x > 1000) {
        x = in[limit << 20];
        while (limit) x++;
    }
    out[i] = x + 1;
}

kernel void cases(global uint *out, global const uint *in, uint limit) {
    uint i = get_global_id(0), total = 0;
    for (uint code = in[i] * 37; code; code /= 5) {
        switch (code % 5) {
        case 3: total += 3;
        default: total *= 2; break;
        case 0: if (total & 2) continue;
        case 1: total += limit; if (total > 40) { out[i] = total; return; }
        }
        total++;
    }
    out[i] = ~total;
}
