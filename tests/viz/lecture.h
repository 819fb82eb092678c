int limit(int x) {
    x *= 2;
    if (x > MOST) return MOST;
    return x + 1;
}
