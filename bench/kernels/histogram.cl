// Byte loads and scattered atomics in a very short kernel, so starting a wave is much of the work.
kernel void histogram(global uint *bins, global const uchar *pixels) {
    uint at = get_global_id(0) & 0xfffff;
    uint grey = (77 * pixels[at] + 150 * pixels[at + 1] + 29 * pixels[at + 2]) >> 8;
    atomic_add(&bins[grey], 1);
}
