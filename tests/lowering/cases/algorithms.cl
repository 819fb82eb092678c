#include "check.inc"

#define TILE 4

kernel void multiply(global float *c, global const float *a, global const float *b, int n) {
    local float a_tile[TILE][TILE], b_tile[TILE][TILE + 1];
    const int row = get_global_id(1), column = get_global_id(0), y = get_local_id(1), x = get_local_id(0);
    float sum = 0.0;
    for (int first = 0; first < n; first += TILE) {
        a_tile[y][x] = row < n && first + x < n ? a[row * n + first + x] : 0;
        b_tile[y][x] = column < n && first + y < n ? b[(first + y) * n + column] : 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < TILE; ++k) sum += a_tile[y][k] * b_tile[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (row < n && column < n) c[row * n + column] = sum;
}

/* Blelloch's exclusive scan, two elements to a work-item. */
kernel void scan(global uint *out, local uint *tree) {
    int id = get_local_id(0), n = 2 * get_local_size(0), stride = 1;
    tree[2 * id] = bits(0);
    tree[2 * id + 1] = bits(1);
    for (int pairs = n >> 1; pairs > 0; pairs >>= 1, stride *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < pairs) tree[stride * (2 * id + 2) - 1] += tree[stride * (2 * id + 1) - 1];
    }
    if (!id) tree[n - 1] = 0;
    for (int pairs = 1; pairs < n; pairs *= 2) {
        stride >>= 1;
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < pairs) {
            local uint *right = &tree[stride * (2 * id + 2) - 1], *left = right - stride;
            uint kept = *left;
            *left = *right;
            *right += kept;
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    PUT(tree[2 * id]); PUT(tree[2 * id + 1]);
}

TEST(bitonic_sort) {
    local long keys[128];
    size_t id = get_local_id(0);
    keys[id] = bits(0);
    for (uint size = 2; size <= 128; size <<= 1)
        for (uint stride = size / 2; stride; stride /= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            size_t other = id ^ stride;
            if (other > id && (keys[id] > keys[other]) == !(id & size)) {
                long kept = keys[id];
                keys[id] = keys[other];
                keys[other] = kept;
            }
        }
    barrier(CLK_LOCAL_MEM_FENCE);
    PUT(keys[id]);
}

TEST(insertion_sort) {
    short keys[9];
    for (int i = 0, j; i < 9; i++) {
        short key = bits(i);
        for (j = i; j > 0 && keys[j - 1] > key; j--) keys[j] = keys[j - 1];
        keys[j] = key;
    }
    PUT(keys[0]); PUT(keys[4]); PUT(keys[8]);
}

kernel void bodies(global float *pull, constant float *places, int count, float softening) {
    float sum[2] = {0};
    for (int other = 0; other < count; other++) {
        float dx = places[2 * other] - places[2 * ID], dy = places[2 * other + 1] - places[2 * ID + 1];
        if (fabs(dx) + fabs(dy) < 1e-6) continue;
        float inverse = rsqrt(dx * dx + dy * dy + softening), weight = pown(inverse, 3);
        sum[0] += dx * weight;
        sum[1] += dy * weight;
    }
    pull[ID] = hypot(sum[0], sum[1]);
}

constant char sobel[3][3] = {-1, 0, 1, -2, 0, 2, -1, 0, 1};

kernel void convolve(global uchar *edges, global const uchar *image, short width, uchar height) {
    int x = get_global_id(0), y = get_global_id(1), sum = 0;
    if (x >= width || y >= height) return;
    for (int dy = -1; dy <= 1; dy++)
        for (int dx = -1; dx <= 1; dx++)
            sum += sobel[dy + 1][dx + 1] * image[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
    edges[y * width + x] = convert_uchar_sat(abs(sum));
}
